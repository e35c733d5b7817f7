use wasserbed::{Class, ExploreOptions, Geometry, Ground, Model, PaperWords, Picture, PlotOptions};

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

#[test]
fn every_shape_draws_and_a_projection_is_declared() {
    for (points, dim) in [(1, 1), (5, 1), (1, 2), (8, 2), (1, 9), (8, 4)] {
        let model = clustered(30, Geometry::new(points, dim), false);
        let options = PlotOptions::default();
        let classes = [Class::new("one", ["n0", "n5"]), Class::new("n4", ["n4"])];
        for picture in [
            model.plot(&["n0", "n4"], &options),
            model.plot_plan("n0", "n4", &options),
            model.plot_classes(&classes, &options),
        ] {
            let picture = picture.unwrap();
            assert!(!heights(&picture, "n4").is_empty() && !picture.svg().contains("NaN"));
            assert_eq!(picture.svg().contains("projected"), dim > 2);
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
    let mut options = PlotOptions::default();
    (options.blob_labels, options.bandwidth, options.threshold) = (3, Some(0.5), Some(0.1));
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
        explanation.main_moves().map(row).collect::<Vec<_>>(),
        ["0 0 0.75 1.00", "3 3 0.25 2.00"]
    );
}

#[test]
fn the_explorer_says_when_it_leaves_items_out() {
    let model = clustered(1200, Geometry::new(2, 2), false);
    let mut options = ExploreOptions::default();
    options.max_items = Some(3);
    let explorer = model.explore(&options).unwrap();
    assert!(
        explorer.html.contains("The first 3 of 1,200 items")
            && explorer.html.contains(r#"["n0","n1","n2"]"#)
    );
}

#[test]
fn the_papers_figures_take_any_words_and_save_in_both_formats() {
    let model = clustered(20, Geometry::new(4, 2), false);
    let mut words = PaperWords::default();
    assert!(
        model
            .paper_pictures(&words, &PlotOptions::default())
            .is_err()
    );
    words.words = vec!["n1".into(), "n2".into()];
    (words.meanings, words.association) = (words.words.clone(), words.words.clone());
    words.classes = vec![Class::new("n1", ["n1", "n3"])];
    let pictures = model
        .paper_pictures(&words, &PlotOptions::default())
        .unwrap();
    assert!(
        pictures.len() == 4
            && pictures
                .iter()
                .all(|(_, picture)| !heights(picture, "n1").is_empty())
    );

    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [("a.svg", &b"<svg"[..]), ("a.png", b"\x89PNG")] {
        pictures[0].1.save(folder.path().join(name)).unwrap();
        assert!(
            std::fs::read(folder.path().join(name))
                .unwrap()
                .starts_with(start)
        );
    }
    assert!(
        pictures[0]
            .1
            .save(folder.path().join("a.pdf"))
            .unwrap_err()
            .to_string()
            .contains(".svg or .png")
    );
}
