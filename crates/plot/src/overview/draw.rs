//! An overview as a figure.

use std::collections::{BTreeMap, HashSet};

use super::{Overview, distinct};
use crate::Point;
use crate::legend::{self, WIDEST_NAME};
use crate::palette::{COLORS, INK, PLAIN};
use crate::svg::{Align, MARGIN, Rect, Svg};
use crate::text::Font;

const WIDTH: f64 = 860.0;
const PADDING: f64 = 24.0;
/// For the names of the large regions of level 0, and for the first terms of others.
const REGION_FONTS: [Font; 2] = [Font::new(13.0, true, INK), Font::new(11.0, false, INK)];
/// A region is large from one in this many spots, at level 0 and at level 1.
const BOLD_ONE_IN: usize = 200;
const NAMED_ONE_IN: usize = 250;
/// Items are labelled on a map of up to this many spots, and on what has no regions.
const MOST_LABELLED_SPOTS: usize = 300;
const MOST_LABELS: usize = 150;

impl Overview {
    /// The SVG document: the dots over their density, the key to their colours, and the regions' names.
    pub fn draw(&self, title: &str, caption: &str) -> String {
        let mut svg = Svg::new(title, WIDTH);
        if let Some(coloring) = &self.coloring {
            legend::draw_coloring(&mut svg, coloring, 1.0);
        }
        let [low, high] = self.frame;
        let scale = (WIDTH - 2.0 * (MARGIN + PADDING)) / self.width();
        let rect = Rect {
            left: MARGIN,
            top: svg.top,
            width: WIDTH - 2.0 * MARGIN,
            height: (scale * (high[1] - low[1]) + 2.0 * PADDING).max(120.0),
        };
        let pixel = |at: Point| {
            let [x, y] = [0, 1].map(|axis| scale * (at[axis] - low[axis].midpoint(high[axis])));
            [rect.center()[0] + x, rect.center()[1] - y]
        };
        for mut rings in self.shading() {
            (rings.iter_mut().flatten()).for_each(|at| *at = rect.nearest(pixel(*at)));
            svg.shape(&rings, r##"fill="#5b7c99" fill-opacity="0.055""##);
        }
        self.draw_dots(&mut svg, rect, pixel, 0.85);
        let mut taken: Vec<Rect> = Vec::new();
        // Writes a name at the first of the `shifts`, in lines downwards, that is free, or else fewer of its terms.
        let mut put = |text: &str, font: Font, at: Point, shifts: &[f64]| {
            let ([x, y], height) = (pixel(at), font.line_height() + 1.0);
            let shorter =
                std::iter::successors(Some(text), |text| Some(text.rsplit_once(" · ")?.0));
            let fitting =
                shorter.filter(|text| !text.contains(" · ") || font.width(text) <= WIDEST_NAME);
            let mut tried = fitting.flat_map(|text| {
                let text = font.shorten(text, WIDEST_NAME);
                let width = font.width(&text) + 8.0;
                let middle = x.clamp(rect.left + width / 2.0, rect.right() - width / 2.0);
                shifts.iter().map(move |shift| {
                    (
                        text.clone(),
                        Rect::around([middle, y + shift * height], width, height),
                    )
                })
            });
            let found =
                tried.find(|(_, free)| taken.iter().all(|other| other.overlap(*free) == 0.0));
            if let Some((text, free)) = found.filter(|_| rect.contains([x, y])) {
                if font.color == INK {
                    svg.rect(free, r#"rx="4" fill="white" fill-opacity="0.8""#);
                }
                svg.text(free.center(), &text, font, Align::Middle);
                taken.push(free);
            }
        };
        let mut named = HashSet::new();
        for region in self.regions.iter().filter(|region| region.level < 2) {
            let is_large = |one_in: usize| region.items * one_in >= self.spots.len();
            let mut terms = region.name.split(" · ");
            if region.level == 0 && is_large(BOLD_ONE_IN) {
                put(&region.name, REGION_FONTS[0], region.at, &[-0.6, 0.6]);
                named.extend(terms);
            } else if let Some(term) = terms.next().filter(|_| region.level == 0 || is_large(NAMED_ONE_IN))
                // A region that is called by its number alone has nothing to add.
                && term != format!("region {}", region.id)
                && named.insert(term)
            {
                put(term, REGION_FONTS[1], region.at, &[-0.6, 0.6]);
            }
        }
        if self.regions.is_empty() || self.spots.len() <= MOST_LABELLED_SPOTS {
            for (item, text) in self.labels.iter().take(MOST_LABELS) {
                let from = &self.spots[self.spots.partition_point(|spot| spot.item < *item)..];
                for spot in from
                    .iter()
                    .take_while(|it| it.item == *item && !it.is_overflow)
                {
                    put(text, Font::SMALL, spot.at, &[-0.7, 0.7]);
                }
            }
        }
        let description = match title {
            "" => "An overview of the items",
            title => title,
        };
        svg.finish(description, caption, rect.bottom() + 6.0)
    }

    /// The dots that fall in `rect`. Of those on one pixel only the largest is drawn, and a
    /// solid one before any hollow one.
    pub(crate) fn draw_dots(
        &self,
        svg: &mut Svg,
        rect: Rect,
        pixel: impl Fn(Point) -> Point,
        opacity: f64,
    ) {
        let whole =
            (0.6 * rect.width / (distinct(&self.spots).count() as f64).sqrt()).clamp(2.4, 9.0);
        let mut largest = BTreeMap::new();
        for spot in &self.spots {
            let color = match &self.coloring {
                Some(coloring) => coloring.colors_of(spot.item),
                None if self.regions.is_empty() => vec![COLORS[0]],
                None => vec![self.color_of(spot.region)],
            };
            let (at, quarters) = (pixel(spot.at), (4.0 * spot.share).ceil() as u8);
            let rank = (!spot.is_overflow, quarters);
            let rounded = at.map(|x| x.round() as i32);
            if rect.contains(at) && largest.get(&rounded).is_none_or(|&(_, most)| rank > most) {
                largest.insert(rounded, (color, rank));
            }
        }
        let mut alike = BTreeMap::<_, Vec<Point>>::new();
        for (at, (color, (is_solid, quarters))) in largest {
            let look = (is_solid, color != [PLAIN], quarters, color);
            alike.entry(look).or_default().push(at.map(f64::from));
        }
        for ((is_solid, _, quarters, color), dots) in alike {
            let size = whole * (f64::from(quarters) / 4.0).sqrt();
            match is_solid {
                true => svg.pies(&dots, &color, size, opacity),
                false => svg.rings(&dots, color[0], size, opacity),
            }
        }
    }
}
