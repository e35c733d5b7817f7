use wasserbed::{Class, Geometry, Ground, Model, Picture, PlotOptions};

use crate::search::clustered;

/// The height of each `<text>` element that reads `text`.
fn heights(picture: &Picture, text: &str) -> Vec<f64> {
    let lines = picture
        .svg()
        .lines()
        .filter(|line| line.ends_with(&format!(">{text}</text>")));
    lines
        .map(|line| line.split('"').nth(3).unwrap().parse().unwrap())
        .collect()
}

fn class(name: &str, items: &[&str]) -> Class {
    let (name, items) = (name.into(), items.iter().map(|&item| item.into()).collect());
    Class { name, items }
}

#[test]
fn every_shape_draws_and_a_projection_is_declared() {
    for (points, dim) in [(1, 1), (5, 1), (1, 2), (8, 2), (1, 9), (8, 4)] {
        let model = clustered(30, Geometry::new(points, dim), false);
        let options = PlotOptions::default();
        let classes = [class("one", &["n0", "n5"]), class("n4", &["n4"])];
        for picture in [
            model.plot(&["n0", "n4"], &options),
            model.plot_plan("n0", "n4", &options),
            model.plot_classes(&classes, &options),
        ] {
            let picture = picture.unwrap();
            assert!(!heights(&picture, "n4").is_empty() && !picture.svg().contains("NaN"));
            assert_eq!(picture.svg().contains("projected"), dim > 2);
            assert_eq!(picture.warnings.len(), usize::from(dim > 2));
        }
    }
}

#[test]
fn one_kernel_serves_the_whole_model_unless_it_is_set() {
    let model = clustered(30, Geometry::new(8, 2), false);
    let kernel = |item: &str, options: &PlotOptions| {
        let picture = model.plot(&[item], options).unwrap();
        let lines = picture
            .svg()
            .lines()
            .filter_map(|line| line.strip_suffix("</text>")?.split_once('>'));
        let text: String = lines.map(|(_, text)| format!("{text} ")).collect();
        text.split_once("(bandwidth")
            .unwrap()
            .1
            .split_once(')')
            .unwrap()
            .0
            .to_owned()
    };
    let mut options = PlotOptions::default();
    assert_eq!(kernel("n1", &options), kernel("n2", &options));
    (options.bandwidth, options.threshold) = (Some(0.25), Some(0.125));
    assert_eq!(kernel("n1", &options), " 0.25, outlined at 0.125");
    for (bandwidth, threshold) in [(0.0, 0.5), (f64::NAN, 0.5), (1.0, 0.0), (1.0, 1.0)] {
        (options.bandwidth, options.threshold) = (Some(bandwidth), Some(threshold));
        assert!(model.plot(&["n1"], &options).is_err());
    }
}

#[test]
fn each_blob_is_named_after_the_item_that_lies_in_it() {
    let (top, bottom, aside) = (
        [0.0, 9.0, 0.3, 9.0],
        [0.0, 0.0, 0.3, 0.0],
        [9.0, 4.0, 9.3, 4.0],
    );
    let points = [top, bottom, bottom, bottom, top, top, aside, aside].concat();
    let model = Model::new(
        ["bank", "river", "money", "zebra"],
        points,
        Geometry::new(4, 2),
    )
    .unwrap();
    let options = PlotOptions {
        blob_labels: Some(3),
        bandwidth: Some(0.5),
        threshold: Some(0.1),
        ..Default::default()
    };
    let picture = model.plot(&["bank"], &options).unwrap();
    assert!(heights(&picture, "money")[0] + 200.0 < heights(&picture, "river")[0]);
    assert!(heights(&picture, "zebra").is_empty());
}

#[test]
fn the_moves_are_a_plan_and_add_up_to_the_distance() {
    for (ground, p, reg) in [
        (Ground::Euclidean, 1.0, 0.1),
        (Ground::Hyperbolic, 2.0, 0.0),
    ] {
        let mut geometry = Geometry::new(6, 3);
        (geometry.ground, geometry.p, geometry.reg, geometry.scale) = (ground, p, reg, 7.0);
        let model = clustered(20, geometry, false);
        let explanation = model.explain("n3", "n1").unwrap();
        let moves = || explanation.moves.iter();
        let cost: f64 = moves().map(|step| step.mass * step.length.powf(p)).sum();
        assert!((cost.powf(1.0 / p) / model.distance("n1", "n3").unwrap() - 1.0).abs() < 1e-3);
        assert!((moves().map(|step| step.share).sum::<f64>() - 1.0).abs() < 1e-9);
        for point in 0..6 {
            let leaving: f64 = moves()
                .filter(|step| step.from == point)
                .map(|step| step.mass)
                .sum();
            assert!((6.0 * leaving - 1.0).abs() < 1e-6);
        }
    }
}

#[test]
fn the_summary_of_a_plan_joins_points_that_coincide() {
    let model = Model::new(
        ["a", "b"],
        vec![0.0, 0.0, 0.0, 9.0, 1.0, 1.0, 1.0, 11.0],
        Geometry::new(4, 1),
    )
    .unwrap();
    let explanation = model.explain("a", "b").unwrap();
    let row = |step: &wasserbed::Move| {
        format!(
            "{} {} {:.2} {:.2}",
            step.from, step.to, step.mass, step.length
        )
    };
    assert_eq!(
        explanation.main_moves.iter().map(row).collect::<Vec<_>>(),
        ["0 0 0.75 1.00", "3 3 0.25 2.00"]
    );
}

#[test]
fn the_explorer_says_when_it_leaves_items_out() {
    let model = clustered(1200, Geometry::new(2, 2), false);
    let explorer = model.explore(Some(3), &Default::default()).unwrap();
    assert!(explorer.warnings[0].text.contains("only 3 of 1,200"));
    assert!(
        explorer.html.contains("The first 3 of 1,200 items")
            && explorer.html.contains(r#"["n0","n1","n2"]"#)
    );
}

#[test]
fn the_explorer_warns_when_it_rounds_coordinates() {
    let warnings = |items| {
        let model = clustered(items, Geometry::new(64, 8), false);
        model.explore(None, &Default::default()).unwrap().warnings
    };
    assert!(warnings(30).is_empty());
    assert!(warnings(7900)[0].text.contains("five digits"));
}

#[test]
fn an_overview_warns_of_the_dots_that_it_leaves_out() {
    let labels = (0..50).map(|item| format!("n{item}"));
    let points = (0..49).flat_map(|item| [(item % 7) as f32, (item / 7) as f32]);
    let geometry = Geometry {
        bounded: true,
        p: 2.0,
        ..Geometry::new(1, 2)
    };
    let model = Model::new(labels, points.chain([1e4, 0.0]).collect(), geometry).unwrap();
    let warnings = model.overview(&Default::default()).unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.text.ends_with("too far from the rest: 1")));
}

#[test]
#[cfg(feature = "png")]
fn a_picture_saves_in_both_formats() {
    let model = clustered(20, Geometry::new(4, 2), false);
    let picture = model.plot(&["n1"], &PlotOptions::default()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [("a.svg", &b"<svg"[..]), ("a.png", b"\x89PNG")] {
        let path = folder.path().join(name);
        picture.save(&path, &mut ()).unwrap();
        assert!(std::fs::read(path).unwrap().starts_with(start));
    }
    let error = picture
        .save(folder.path().join("a.pdf"), &mut ())
        .unwrap_err();
    assert!(error.to_string().contains(".svg or .png"));
}

#[test]
#[cfg(not(feature = "png"))]
fn a_png_without_the_feature_is_an_error_that_names_it() {
    let model = clustered(20, Geometry::new(4, 2), false);
    let error = model
        .overview(&Default::default())
        .unwrap()
        .png()
        .unwrap_err();
    assert!(error.to_string().contains("feature `png`"), "{error}");
}
