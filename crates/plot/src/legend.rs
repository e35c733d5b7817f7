//! Legends, which wrap across the page.

use crate::svg::{Align, MARGIN, Rect, Svg};
use crate::text::Font;
use crate::{Coloring, Point};

const KEY_WIDTH: f64 = 26.0;
const ROW_HEIGHT: f64 = 22.0;
/// The name of a column or of a region is cut to this many pixels.
pub(crate) const WIDEST_NAME: f64 = 210.0;

/// `key` draws the sample of the nth entry around a point.
pub(crate) fn draw(svg: &mut Svg, entries: &[&str], key: impl Fn(&mut Svg, usize, Point)) {
    let (mut x, mut y) = (MARGIN, svg.top + ROW_HEIGHT / 2.0);
    for (index, name) in entries.iter().enumerate() {
        let name = Font::BODY.shorten(name, svg.width - 2.0 * MARGIN - KEY_WIDTH - 6.0);
        let width = KEY_WIDTH + 6.0 + Font::BODY.width(&name);
        if x > MARGIN && x + width > svg.width - MARGIN {
            (x, y) = (MARGIN, y + ROW_HEIGHT);
        }
        key(svg, index, [x + KEY_WIDTH / 2.0, y]);
        svg.text([x + KEY_WIDTH + 6.0, y], &name, Font::BODY, Align::Start);
        x += width + 20.0;
        svg.top = y + ROW_HEIGHT / 2.0 + 8.0;
    }
}

/// The categories or the colour scale of dots that have this opacity.
pub(crate) fn draw_coloring(svg: &mut Svg, coloring: &Coloring, opacity: f64) {
    let name = Font::NAME.shorten(&coloring.name, WIDEST_NAME);
    let y = svg.top + 11.0;
    svg.text([MARGIN, y], &name, Font::NAME, Align::Start);
    let Some([low, high]) = coloring.scale.as_ref().map(|scale| &scale.ends) else {
        let key = coloring.key();
        if coloring
            .items()
            .any(|item| coloring.colors_of(item).len() > 1)
        {
            let at = [MARGIN + Font::NAME.width(&name) + 12.0, y];
            svg.text(
                at,
                "A dot has a slice for each of these that its item has.",
                Font::SMALL,
                Align::Start,
            );
        }
        svg.top = y + 11.0;
        let names = Vec::from_iter(key.iter().map(|entry| &*entry.0));
        return draw(svg, &names, |svg, index, [x, y]| {
            svg.dots(&[[x + 6.0, y]], key[index].1, 12.0, opacity);
        });
    };
    let mut x = MARGIN + Font::NAME.width(&name) + 16.0 + Font::BODY.width(low);
    svg.text([x, y], low, Font::BODY, Align::End);
    for color in &coloring.colors {
        x += 4.0;
        let paint = format!(r#"fill="{color}" opacity="{opacity}" shape-rendering="crispEdges""#);
        svg.rect(Rect::around([x + 4.0, y], 4.0, 12.0), &paint);
    }
    svg.text([x + 12.0, y], high, Font::BODY, Align::Start);
    svg.top = y + 19.0;
}
