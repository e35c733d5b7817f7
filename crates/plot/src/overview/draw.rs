//! An overview as a figure.

use std::collections::BTreeMap;

use super::{Name, Overview, Prominence, distinct};
use crate::Point;
use crate::legend::{self, WIDEST_NAME};
use crate::palette::INK;
use crate::svg::{Align, MARGIN, Rect, Svg};
use crate::text::Font;

const WIDTH: f64 = 860.0;
const PADDING: f64 = 24.0;
pub(crate) const OPACITY: f64 = 0.85;
/// The colour and the opacity of each level of the density.
pub(crate) const SHADE: (&str, f64) = ("#5b7c99", 0.055);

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
            svg.shape(
                &rings,
                &format!(r#"fill="{}" fill-opacity="{}""#, SHADE.0, SHADE.1),
            );
        }
        self.draw_dots(&mut svg, rect, pixel, OPACITY);
        let mut taken: Vec<Rect> = Vec::new();
        // A name goes at the first of the `shifts`, in lines downwards, that is free, or else fewer of its terms do.
        for Name {
            text,
            at,
            prominence,
        } in self.names()
        {
            let (font, shifts) = match prominence {
                Prominence::Major => (Font::new(13.0, true, INK), [-0.6, 0.6]),
                Prominence::Minor => (Font::new(11.0, false, INK), [-0.6, 0.6]),
                Prominence::Item => (Font::SMALL, [-0.7, 0.7]),
            };
            let ([x, y], height) = (pixel(at), font.line_height() + 1.0);
            let shorter =
                std::iter::successors(Some(&*text), |text| Some(text.rsplit_once(" · ")?.0));
            let fitting =
                shorter.filter(|text| !text.contains(" · ") || font.width(text) <= WIDEST_NAME);
            let mut tried = fitting.flat_map(|text| {
                let text = font.shorten(text, WIDEST_NAME);
                let width = font.width(&text) + 8.0;
                let middle = x.clamp(rect.left + width / 2.0, rect.right() - width / 2.0);
                shifts.map(move |shift| {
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
        }
        let description = match title {
            "" => "An overview of the items",
            title => title,
        };
        svg.finish(description, caption, rect.bottom() + 6.0)
    }

    /// The dots that fall in `rect`. Of those on one pixel only the [highest](Self::height) is drawn, and
    /// among equals the largest.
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
            let color = self.colors_of(spot);
            let (at, quarters) = (pixel(spot.at), (4.0 * spot.share).ceil() as u8);
            let rank = (self.height(spot, &color), quarters);
            let rounded = at.map(|x| x.round() as i32);
            if rect.contains(at) && largest.get(&rounded).is_none_or(|&(_, most)| rank > most) {
                largest.insert(rounded, (color, rank));
            }
        }
        let mut alike = BTreeMap::<_, Vec<Point>>::new();
        for (at, (color, rank)) in largest {
            alike
                .entry((rank, color))
                .or_default()
                .push(at.map(f64::from));
        }
        for ((((is_solid, ..), quarters), color), dots) in alike {
            let size = whole * (f64::from(quarters) / 4.0).sqrt();
            match is_solid {
                true => svg.pies(&dots, &color, size, opacity),
                false => svg.rings(&dots, color[0], size, opacity),
            }
        }
    }
}
