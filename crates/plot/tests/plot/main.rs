//! Tests of the public API, which read pictures back as XML and as pixels.

mod chart;
mod figure;
mod geometry;

#[cfg(feature = "png")]
use resvg::tiny_skia::Pixmap;
use roxmltree::Document;

/// The content of each `<text>` element. Parsing also proves the SVG well formed.
fn texts(svg: &str) -> Vec<String> {
    assert!(!svg.contains("NaN") && !svg.contains("inf"));
    let document = Document::parse(svg).unwrap();
    let elements = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    elements
        .map(|node| node.text().unwrap_or("").to_owned())
        .collect()
}

#[cfg(feature = "png")]
fn pixels(svg: &str) -> Pixmap {
    Pixmap::decode_png(&wasserbed_plot::png::render(svg).unwrap()).unwrap()
}
