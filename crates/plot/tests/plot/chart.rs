use roxmltree::Document;
use wasserbed_plot::{Chart, ChartPanel, Measurement, Series};

use crate::texts;

fn series(name: &str, means: &[f64]) -> Series {
    let measure = |(i, &mean): (usize, &f64)| Measurement {
        x: f64::from(4 << i),
        mean,
        low: 0.9 * mean,
        high: 1.1 * mean,
    };
    Series {
        name: name.into(),
        measurements: means.iter().enumerate().map(measure).collect(),
        dashed: false,
    }
}

fn chart(panels: Vec<Vec<Series>>) -> Chart {
    let panel = |(i, series)| ChartPanel {
        title: format!("graph {i}"),
        series,
    };
    let panels = panels.into_iter().enumerate().map(panel).collect();
    Chart {
        panels,
        ..Chart::default()
    }
}

#[test]
fn panels_share_one_legend_and_tick_the_measured_sizes() {
    let (cloud, vector) = (
        series("cloud", &[0.3, 0.1, 0.02]),
        series("vector", &[0.3, 0.2, 0.1]),
    );
    let texts = texts(
        &chart(vec![
            vec![cloud.clone(), vector.clone()],
            vec![vector, cloud],
        ])
        .draw(),
    );
    let count = |wanted: &str| texts.iter().filter(|text| *text == wanted).count();
    assert_eq!(
        [
            count("cloud"),
            count("vector"),
            count("graph 1"),
            count("16")
        ],
        [1, 1, 1, 2]
    );
}

#[test]
fn a_line_far_below_leaves_the_others_their_scale() {
    let labels = |lowest: f64| {
        let lines = [("a", 0.1), ("b", 0.04), ("c", lowest)];
        let lines = lines.map(|(name, last)| series(name, &[0.3, last]));
        texts(&chart(vec![lines.into()]).draw()).join(" ")
    };
    let (near, far) = (labels(0.03), labels(1e-6));
    assert!(!near.contains("squeezed") && far.contains("squeezed"));
    assert!(
        ["0.05", "0.2"].iter().all(|tick| far.contains(tick)),
        "{far}"
    );
}

#[test]
fn awkward_values_still_give_a_valid_picture() {
    for means in [
        &[][..],
        &[0.5],
        &[0.0, 0.0],
        &[0.1, 0.0, f64::NAN, f64::INFINITY],
        &[1e-30, 1e30],
    ] {
        assert!(
            texts(&chart(vec![vec![series("only", means)]]).draw()).contains(&"only".to_owned())
        );
    }
    assert!(texts(&Chart::default().draw()).is_empty());
}

#[test]
fn rows_are_even_and_have_up_to_four_panels() {
    let rows = |count| {
        let panels = chart(vec![vec![series("only", &[0.3, 0.1])]; count]);
        let picture = panels.draw();
        let document = Document::parse(&picture).unwrap();
        let heights: Vec<_> = document
            .descendants()
            .filter(|node| node.has_tag_name("text"))
            .filter(|node| node.text().is_some_and(|text| text.starts_with("graph")))
            .map(|title| title.attribute("y").unwrap())
            .collect();
        let rows = heights.chunk_by(|a, b| a == b);
        rows.map(<[_]>::len).collect::<Vec<_>>()
    };
    assert_eq!(rows(4), [4]);
    assert_eq!(rows(6), [3, 3]);
    assert_eq!(rows(7), [4, 3]);
}
