//! A thin writer of SVG elements, in pixels from the top left corner.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use crate::Point;
use crate::palette::Style;
use crate::text::{FONT_FAMILY, Font, escape};

/// The blank border of every picture.
pub(crate) const MARGIN: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn around(center: Point, width: f64, height: f64) -> Rect {
        Rect {
            left: center[0] - width / 2.0,
            top: center[1] - height / 2.0,
            width,
            height,
        }
    }

    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn center(self) -> Point {
        [self.left + self.width / 2.0, self.top + self.height / 2.0]
    }

    /// The area shared with `other`.
    pub fn overlap(self, other: Rect) -> f64 {
        let width = self.right().min(other.right()) - self.left.max(other.left);
        let height = self.bottom().min(other.bottom()) - self.top.max(other.top);
        width.max(0.0) * height.max(0.0)
    }

    /// The point of the rectangle that is nearest to `point`.
    pub fn nearest(self, [x, y]: Point) -> Point {
        let x = x.clamp(self.left, self.right());
        [x, y.clamp(self.top, self.bottom())]
    }

    pub fn contains(self, point: Point) -> bool {
        self.nearest(point) == point
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Align {
    Start,
    Middle,
    End,
}

pub(crate) struct Svg {
    body: String,
    pub width: f64,
    /// Where the next block of the page begins.
    pub top: f64,
}

impl Svg {
    /// Starts a page with its title, if it has one.
    pub fn new(title: &str, width: f64) -> Self {
        let (body, top) = (String::new(), MARGIN - 4.0);
        let mut svg = Self { body, width, top };
        svg.paragraph(title, Font::TITLE);
        svg.top += if title.is_empty() { 0.0 } else { 6.0 };
        svg
    }

    fn element(&mut self, element: String) {
        self.body.push_str(&element);
        self.body.push('\n');
    }

    pub fn rect(&mut self, rect: Rect, attributes: &str) {
        self.element(format!(
            r#"<rect x="{:.1}" y="{:.1}" width="{:.1}" height="{:.1}" {attributes}/>"#,
            rect.left, rect.top, rect.width, rect.height
        ));
    }

    /// An open line through `points`.
    pub fn line(&mut self, points: &[Point], color: &str, width: f64, attributes: &str) {
        let path = path(points);
        self.element(format!(
            r#"<path d="{path}" fill="none" stroke="{color}" stroke-width="{width:.2}" {attributes}/>"#
        ));
    }

    /// Dots of one look, at most one a pixel.
    pub fn dots(&mut self, points: &[Point], color: &str, size: f64, opacity: f64) {
        let pixels = BTreeSet::from_iter(points.iter().map(|at| at.map(|x| x.round() as i32)));
        if !pixels.is_empty() {
            let path: String = pixels.iter().map(|[x, y]| format!("M{x} {y}h.1")).collect();
            self.element(format!(
                r#"<path d="{path}" stroke="{color}" stroke-opacity="{opacity}" stroke-width="{size:.1}" stroke-linecap="round"/>"#
            ));
        }
    }

    /// [`Self::dots`] with an equal slice for each colour, clockwise from the top.
    pub fn pies(&mut self, points: &[Point], colors: &[&str], size: f64, opacity: f64) {
        if let [color] = colors {
            return self.dots(points, color, size, opacity);
        }
        let r = size / 2.0;
        let rim = |slice: usize| (TAU * slice as f64 / colors.len() as f64).sin_cos();
        for (slice, color) in colors.iter().enumerate() {
            let [[x, y], [u, v]] = [rim(slice), rim(slice + 1)].map(|it| [r * it.0, -r * it.1]);
            let shape = format!(
                "l{x:.2} {y:.2}a{r:.2} {r:.2} 0 0 1 {:.2} {:.2}z",
                u - x,
                v - y
            );
            let path: String = points
                .iter()
                .map(|[x, y]| format!("M{x} {y}{shape}"))
                .collect();
            self.element(format!(
                r#"<path d="{path}" fill="{color}" fill-opacity="{opacity}"/>"#
            ));
        }
    }

    /// Hollow dots of one look.
    pub fn rings(&mut self, points: &[Point], color: &str, size: f64, opacity: f64) {
        let r = (size / 2.0).max(1.2);
        // An arc that ends almost where it began is a circle.
        let ring = |[x, y]: &Point| format!("M{x} {:.1}a{r:.1} {r:.1} 0 1 0 .01 0", y - r);
        let path: String = points.iter().map(ring).collect();
        self.element(format!(
            r#"<path d="{path}" fill="none" stroke="{color}" stroke-opacity="{opacity}" stroke-width="0.7"/>"#
        ));
    }

    /// A shape bounded by closed `rings`; a ring inside another is a hole.
    pub fn shape(&mut self, rings: &[Vec<Point>], attributes: &str) {
        if !rings.is_empty() {
            let path: String = rings.iter().map(|ring| path(ring) + "Z").collect();
            self.element(format!(
                r#"<path d="{path}" fill-rule="evenodd" {attributes}/>"#
            ));
        }
    }

    pub fn mark(&mut self, [x, y]: Point, radius: f64, style: Style, is_hollow: bool) {
        let color = style.color;
        let paint = match is_hollow {
            true => format!(r#"fill="none" stroke="{color}" stroke-width="1.2""#),
            false => format!(r#"fill="{color}" stroke="white" stroke-width="0.7""#),
        };
        let Some((corners, turn, stretch)) = style.polygon() else {
            return self.element(format!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {paint}/>"#
            ));
        };
        let corner = |i: usize| {
            let degrees = turn + 360.0 * i as f64 / corners as f64;
            let (sin, cos) = degrees.to_radians().sin_cos();
            [x + radius * stretch * cos, y + radius * stretch * sin]
        };
        self.shape(&[(0..corners).map(corner).collect()], &paint);
    }

    /// One line of text, whose middle is at the height of `at`.
    pub fn text(&mut self, at: Point, text: &str, font: Font, align: Align) {
        let anchor = match align {
            Align::Start => "",
            Align::Middle => r#" text-anchor="middle""#,
            Align::End => r#" text-anchor="end""#,
        };
        let Font { size, bold, color } = font;
        let weight = if bold { r#" font-weight="bold""# } else { "" };
        let (x, y, text) = (at[0], at[1] + 0.35 * size, escape(text));
        self.element(format!(
            r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" fill="{color}"{anchor}{weight}>{text}</text>"#
        ));
    }

    /// Centred text that reads upwards.
    pub fn vertical_text(&mut self, [x, y]: Point, text: &str, font: Font) {
        self.element(format!(
            r#"<g transform="translate({x:.1} {y:.1}) rotate(-90)">"#
        ));
        self.text([0.0, 0.0], text, font, Align::Middle);
        self.element("</g>".to_owned());
    }

    /// Wraps `text` across the page.
    fn paragraph(&mut self, text: &str, font: Font) {
        for line in font.wrap(text, self.width - 2.0 * MARGIN) {
            let at = [MARGIN, self.top + font.line_height() / 2.0];
            self.text(at, &line, font, Align::Start);
            self.top += font.line_height();
        }
    }

    /// The document, with a caption at `top`. Screen readers announce the `description`.
    pub fn finish(mut self, description: &str, caption: &str, top: f64) -> String {
        self.top = top;
        self.paragraph(caption, Font::SMALL);
        let (width, height) = (self.width.ceil(), (self.top + MARGIN - 6.0).ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" stroke-linejoin=\"round\" \
             font-family=\"'{FONT_FAMILY}', Verdana, sans-serif\">\n<title>{}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n{}</svg>\n",
            escape(description),
            self.body
        )
    }
}

fn path(points: &[Point]) -> String {
    let pairs = Vec::from_iter(points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")));
    format!("M{}", pairs.join(" "))
}
