//! The rows and the rank of an explanation.

use wasserbed::{Geometry, Model, PlotOptions};

use crate::search::clustered;

/// `count` sites in a row, 10 apart, which are one place.
fn sites([x, y]: [f32; 2], count: usize) -> Vec<f32> {
    Vec::from_iter((0..count).flat_map(|site| [x + 10.0 * site as f32, y]))
}

/// `(from, to, from_mass, to_mass)` of each row, with the masses in points.
fn rows(a: Vec<f32>, b: Vec<f32>) -> Vec<(Option<usize>, Option<usize>, f64, f64)> {
    let map = Model::new(["a", "b"], [a, b].concat(), Geometry::MAP).unwrap();
    let parts = map.explain("a", "b").unwrap().parts;
    assert!((parts.iter().map(|it| it.share).sum::<f64>() - 1.0).abs() < 1e-6);
    Vec::from_iter(
        (parts.iter()).map(|it| (it.from, it.to, 16.0 * it.from_mass, 16.0 * it.to_mass)),
    )
}

#[test]
fn a_shared_place_is_one_row_with_the_share_of_each() {
    let a = [sites([0.0, 0.0], 12), sites([0.0, 300.0], 4)].concat();
    let b = [sites([300.0, 0.0], 10), sites([0.0, 0.0], 6)].concat();
    let expected = [
        (Some(0), Some(1), 12.0, 6.0),
        (Some(1), None, 4.0, 0.0),
        (None, Some(0), 0.0, 10.0),
    ];
    assert_eq!(rows(a, b), expected);
}

#[test]
fn one_pair_of_points_joins_no_places() {
    let apart = [(Some(0), None, 16.0, 0.0), (None, Some(0), 0.0, 16.0)];
    let a = || sites([0.0, 0.0], 16);
    assert_eq!(rows(a(), sites([150.0, 0.0], 16)), apart);
    assert_eq!(rows([0.0; 32].into(), a()), apart);
    assert_eq!(
        rows(a(), sites([140.0, 0.0], 16)),
        [(Some(0), Some(0), 16.0, 16.0)]
    );
}

#[test]
fn places_that_lie_on_each_other_are_one_unless_they_never_touch() {
    let with = |b| rows(sites([0.0, 0.0], 16), b)[0];
    let and_one = |y| [sites([0.0, y], 15), sites([70.0, 0.0], 1)].concat();
    assert_eq!(with(and_one(15.0)), (Some(0), Some(0), 16.0, 16.0));
    assert_eq!(with(and_one(300.0)), (Some(0), Some(1), 16.0, 1.0));
    assert_eq!(with(sites([0.0, 15.0], 16)), (Some(0), None, 16.0, 0.0));
}

#[test]
fn a_place_that_overlaps_two_is_in_one_row() {
    let b = [sites([0.0, 0.0], 4), sites([100.0, 0.0], 12)].concat();
    let expected = [(Some(0), Some(0), 16.0, 12.0), (None, Some(1), 0.0, 4.0)];
    assert_eq!(rows(sites([0.0, 0.0], 16), b), expected);
}

#[test]
fn the_rank_is_the_position_among_the_neighbours() {
    for (items, geometry) in [(1500, Geometry::MAP), (60, Geometry::new(4, 3))] {
        let model = clustered(items, geometry, true);
        let neighbors = model.neighbors("n7", items).unwrap();
        for (at, neighbor) in neighbors.iter().enumerate().step_by(items / 40) {
            let explanation = model.explain("n7", neighbor.item).unwrap();
            assert_eq!(explanation.items, items);
            if !model.is_map() || explanation.distance < 0.999_999 {
                assert_eq!(explanation.rank, Some(at + 1));
            }
        }
        assert_eq!(model.explain("n7", "n7").unwrap().rank, None);
    }
}

#[test]
fn items_are_unrelated_if_neither_is_near_the_other() {
    let labels = (0..200).map(|at| format!("n{at}"));
    let line = (0..199).map(|at| at as f32).chain([1000.0]).collect();
    let model = Model::new(labels, line, Geometry::new(1, 1)).unwrap();
    let is_unrelated = |a, b| model.explain(a, b).unwrap().unrelated;
    assert!(!is_unrelated("n0", "n66") && is_unrelated("n0", "n67"));
    assert!(!is_unrelated("n198", "n199"));
    let figure = |b| model.plot_plan("n0", b, &PlotOptions::default()).unwrap();
    assert!(
        figure("n3")
            .svg()
            .contains("distance 3, 3rd nearest of 200<")
    );
    let far = figure("n90");
    assert!(far.svg().contains("distance 90, unrelated in this model<"));
}

#[test]
fn at_the_greatest_distance_the_rank_goes_by_the_gap() {
    let points = [0.0, 3e5, 2e5, 1e5].map(|y| sites([0.0, y], 16)).concat();
    let map = Model::new(["a", "b", "c", "d"], points, Geometry::MAP).unwrap();
    for (other, rank) in [("d", 1), ("c", 2), ("b", 3)] {
        let explanation = map.explain("a", other).unwrap();
        assert_eq!(
            (explanation.rank, explanation.unrelated),
            (Some(rank), false)
        );
    }
}
