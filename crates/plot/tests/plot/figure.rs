use wasserbed_plot::{Figure, Kernel, Layer, Point, Tag};

#[cfg(feature = "png")]
use crate::pixels;
use crate::texts;

fn figure(name: &str, points: &[Point]) -> Figure {
    let tags = vec![Tag::new(points[0], name)];
    Figure {
        title: String::new(),
        caption: String::new(),
        kernel: Kernel::fit(&[points.to_vec()], None, None),
        vertical_axis: true,
        layers: vec![Layer {
            tags,
            ..Layer::new(name, points.to_vec())
        }],
        panel_titles: Vec::new(),
        flows: Vec::new(),
        backdrop: Vec::new(),
        colored: None,
    }
}

#[test]
fn labels_stay_text() {
    for (label, shown) in [
        ("</text><script>&amp;", "</text><script>&amp;"),
        ("a\0b\u{1b}\n", r"a\u{0}b\u{1b}\n"),
        ("\u{202e}naïve 東京", r"\u{202e}naïve 東京"),
    ] {
        let texts = texts(&figure(label, &[[0.0, 0.0]]).draw());
        assert_eq!(
            texts.iter().filter(|text| *text == shown).count(),
            2,
            "{texts:?}"
        );
    }
}

#[test]
#[cfg(feature = "png")]
fn single_points_and_collapsed_clouds_of_any_size_have_a_region() {
    let clouds: [&[Point]; 4] = [
        &[[3.0, 4.0]],
        &[[1.0, 1.0]; 8],
        &[[0.0, 0.0], [1e-20, 0.0]],
        &[[-1e30, 0.0], [1e30, 1e30]],
    ];
    for cloud in clouds {
        let picture = figure("x", cloud).draw();
        assert!(texts(&picture).contains(&"x".to_owned()));
        let tinted = pixels(&picture)
            .pixels()
            .iter()
            .filter(|p| p.blue().saturating_sub(p.red()) > 20)
            .count();
        assert!(tinted > 10_000, "{cloud:?}: {tinted}");
    }
}

#[test]
#[cfg(feature = "png")]
fn the_png_shows_the_text() {
    let dark = |title: &str| {
        let picture = Figure {
            title: title.into(),
            ..figure("x", &[[0.0, 0.0]])
        }
        .draw();
        pixels(&picture)
            .pixels()
            .iter()
            .filter(|pixel| pixel.blue() < 60)
            .count()
    };
    assert!(dark("Ångström Ångström") > dark("Ångström") + 1000);
}
