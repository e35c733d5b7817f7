use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wasserbed::ot::reference::{self, Problem};
use wasserbed::{Geometry, Ground, Model, Query};

/// Clouds around five centres. On a coarse `grid`, many distances tie; the last ten clouds are copies.
pub fn clustered(items: usize, geometry: Geometry, grid: bool) -> Model {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let mut points: Vec<f32> = (0..(items - 10) * geometry.numbers())
        .map(|at| (at / geometry.numbers() % 5) as f32 * 0.5 + random.random::<f32>())
        .map(|x| if grid { (2.0 * x).round() / 2.0 } else { x })
        .collect();
    (0..10).for_each(|_| points.extend_from_within(..geometry.numbers()));
    Model::new((0..items).map(|row| format!("n{row}")), points, geometry).unwrap()
}

fn scan(model: &Model, query: Query, n: usize) -> Vec<(usize, f64)> {
    let mut all: Vec<_> = model
        .distances_from(query, Some(1))
        .unwrap()
        .into_iter()
        .enumerate()
        .collect();
    all.retain(|&(row, _)| !matches!(query, Query::Item(own) if own == &model.labels()[row]));
    all.sort_by(|a, b| a.1.total_cmp(&b.1));
    all.truncate(n);
    all
}

#[test]
fn neighbors_are_those_of_a_full_scan_on_every_ground_and_p() {
    for ground in [
        Ground::Euclidean,
        Ground::Manhattan,
        Ground::Chebyshev,
        Ground::Hyperbolic,
    ] {
        for p in [1.0, 1.5, 2.0] {
            for (points, reg, grid) in [
                (4, 0.05, false),
                (9, 0.0, true),
                (16, 0.05, false),
                (3, 0.0, true),
                (3, 0.5, true),
                (1, 0.1, true),
            ] {
                let mut geometry = Geometry::new(points, 2);
                (geometry.ground, geometry.p, geometry.reg, geometry.scale) = (ground, p, reg, 0.3);
                let model = clustered(160, geometry, grid);
                let new = [0.5, 1.0, 1.5, 1.0];
                for query in ["n0".into(), "n81".into(), "n155".into(), Query::Cloud(&new)] {
                    let all = scan(&model, query, usize::MAX);
                    for n in [1, 7, 40, usize::MAX] {
                        let found = model.neighbors(query, n).unwrap();
                        let found: Vec<_> =
                            found.iter().map(|near| (near.row, near.distance)).collect();
                        assert_eq!(found, all[..n.min(all.len())], "{geometry:?} {query:?} {n}");
                    }
                }
            }
        }
    }
}

#[test]
fn neighbors_are_those_of_a_full_scan_at_any_magnitude() {
    for (dim, factor) in [(3, 1e-23), (4, 1.0), (4, 1e20)] {
        let mut geometry = Geometry::new(8, dim);
        geometry.reg = 0.0;
        let plain = clustered(120, geometry, false);
        let points = plain.points().iter().map(|x| x * factor).collect();
        let model = Model::new(plain.labels().iter(), points, geometry).unwrap();
        let found = model.neighbors("n3", 10).unwrap();
        let found: Vec<_> = found.iter().map(|near| (near.row, near.distance)).collect();
        assert_eq!(found, scan(&model, "n3".into(), 10), "{factor}");
    }
}

#[test]
fn more_ties_than_one_batch_come_in_row_order() {
    let model = Model::new(
        (0..200).map(|row| row.to_string()),
        vec![1.0; 800],
        Geometry::new(2, 2),
    )
    .unwrap();
    let items: Vec<_> = model
        .neighbors("1", 3)
        .unwrap()
        .iter()
        .map(|near| near.item)
        .collect();
    assert_eq!(items, ["0", "2", "3"]);
}

#[test]
fn every_route_gives_the_converged_distance() {
    let mut geometry = Geometry::new(5, 3);
    geometry.scale = 4.0;
    let model = clustered(40, geometry, false);
    let matrix = model.pairwise(None, Some(2), &mut ()).unwrap();
    let table = model.neighbor_table(None, 3, Some(2), &mut ()).unwrap();
    let widen = |row| {
        model
            .cloud(row)
            .iter()
            .map(|&x| f64::from(x))
            .collect::<Vec<_>>()
    };
    for (row, label) in model.labels().iter().enumerate() {
        assert_eq!(
            matrix[row * 40..][..40],
            model.distances_from(label, None).unwrap()
        );
        assert_eq!(table[row], model.neighbors(label, 3).unwrap());
        let near = table[row][2];
        assert_eq!(near.distance, model.distance(label, near.item).unwrap());
        let exact = reference::solve(
            &geometry.settings(),
            Problem::uniform(&widen(row), &widen(near.row), 3),
            None,
        );
        let as_cloud = model.distances_from(model.cloud(row), None).unwrap()[near.row];
        for distance in [near.distance, as_cloud] {
            assert!((distance / (4.0 * exact.distance) - 1.0).abs() < 1e-3);
        }
    }
    let some = model.pairwise(Some(&["n9", "n2"]), None, &mut ()).unwrap();
    assert_eq!(
        some,
        [9 * 40 + 9, 9 * 40 + 2, 2 * 40 + 9, 2 * 40 + 2].map(|at| matrix[at])
    );
}

#[test]
fn bad_queries_are_refused_and_a_lone_item_has_no_neighbors() {
    let model = Model::new(["Paris"], vec![0.0, 0.0], Geometry::new(1, 2)).unwrap();
    assert!(model.neighbors("Paris", 5).unwrap().is_empty());
    for (query, n, complaint) in [
        (Query::Item("paris"), 1, "did you mean \"Paris\""),
        (Query::Item("Paris"), 0, "at least 1"),
        (Query::Cloud(&[]), 1, "2 coordinates"),
        (Query::Cloud(&[1.0, 2.0, 3.0]), 1, "2 coordinates"),
        (Query::Cloud(&[1.0, f32::NAN]), 1, "finite"),
    ] {
        let error = model.neighbors(query, n).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn features_ignore_point_order_and_keep_clusters_together() {
    let model = clustered(100, Geometry::new(6, 3), false);
    let features = model.features(8, Some(1), &mut ()).unwrap();
    assert_eq!(features, model.features(8, Some(3), &mut ()).unwrap());
    let of = |row: usize| &features[row * 8..][..8];
    let gap = |a: &[f32], b: &[f32]| {
        a.iter()
            .zip(b)
            .map(|(x, y)| (x - y).powi(2))
            .sum::<f32>()
            .sqrt()
    };
    let is_among_its_own = |&row: &usize| {
        let others = (0..90).filter(|&other| other != row);
        let nearest = others.min_by(|&a, &b| gap(of(row), of(a)).total_cmp(&gap(of(row), of(b))));
        nearest.unwrap() % 5 == row % 5
    };
    // The clusters touch, so a few items lie nearer to the next one. Chance would give 18.
    assert!((0..90).filter(is_among_its_own).count() >= 85);

    let reversed: Vec<f32> = model.cloud(33).chunks(3).rev().flatten().copied().collect();
    let map = model.feature_map(8, None, &mut ()).unwrap();
    let again = map
        .apply(Some(&[Query::Cloud(&reversed)]), None, &mut ())
        .unwrap();
    assert!(gap(&again, of(33)) < 0.01 * gap(of(33), &[0.0; 8]));
}

#[test]
fn features_have_the_length_asked_for_even_of_equal_clouds() {
    let model = Model::new(["a", "b"], vec![1.0; 2], Geometry::new(1, 1)).unwrap();
    let features = model.features(5, None, &mut ()).unwrap();
    assert!(features.len() == 10 && features.iter().all(|x| x.is_finite()));
    assert!(model.features(0, None, &mut ()).is_err());
}

/// Clouds at a few of many sites. The last items are ever farther from all others.
fn scattered(items: usize, mut geometry: Geometry) -> Model {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut points = Vec::new();
    for item in 0..items {
        let sites = [(); 3].map(|()| [(); 2].map(|()| 7.0 * random.random_range(0..14) as f32));
        let away = 3_f32.powi((item + 8).saturating_sub(items) as i32) - 1.0;
        for point in 0..geometry.points {
            let site = if away > 0.0 {
                [-9.0 * away; 2]
            } else {
                sites[point % 5 % 3]
            };
            points.extend(site.map(|x| x + 0.3 * random.random::<f32>()));
        }
    }
    geometry.bounded = true;
    Model::new((0..items).map(|row| format!("n{row}")), points, geometry).unwrap()
}

#[test]
fn neighbors_on_a_map_are_those_of_a_full_scan_at_every_reach() {
    for (points, p, reg) in [
        (16, 2.0, 0.12),
        (5, 1.0, 0.05),
        (4, 3.0, 0.0),
        (1, 2.0, 0.12),
    ] {
        let mut geometry = Geometry::new(points, 2);
        (geometry.p, geometry.reg) = (p, reg);
        let model = scattered(400, geometry);
        let labels = model.labels().iter().skip(385).map(Query::Item);
        for query in labels.chain([Query::Cloud(&[3.5, 3.5, 50.0, 20.0])]) {
            let all = scan(&model, query, usize::MAX);
            for n in [1, 10, 150, usize::MAX] {
                let found = model.neighbors(query, n).unwrap();
                let found = Vec::from_iter(found.iter().map(|near| (near.row, near.distance)));
                assert!(
                    found == all[..n.min(all.len())],
                    "{geometry:?} {query:?} {n}"
                );
            }
        }
    }
}

#[test]
fn clouds_that_do_not_touch_still_have_the_converged_distance() {
    let mut geometry = Geometry::new(16, 2);
    (geometry.p, geometry.reg) = (2.0, 0.12);
    let model = scattered(60, geometry);
    let widen = |row| Vec::from_iter(model.cloud(row).iter().map(|&x| f64::from(x)));
    let mut apart = 0;
    for (row, found) in model
        .distances_from("n0", None)
        .unwrap()
        .into_iter()
        .enumerate()
    {
        let (x, y) = (widen(0), widen(row));
        let problem = Problem::uniform(&x, &y, 2);
        let exact = reference::solve(&model.geometry().settings(), problem, None).distance;
        let tolerance = if exact > 0.999 { 1e-5 } else { 1e-3 };
        assert!(
            (found / exact - 1.0).abs() < tolerance,
            "{found} against {exact}"
        );
        assert_eq!(found, model.distance("n0", &format!("n{row}")).unwrap());
        apart += usize::from(exact > 0.999);
    }
    assert!(apart >= 5);
}

#[test]
fn an_index_finds_nearly_all_neighbors_whatever_the_order_of_points() {
    let (mut random, mut points) = (ChaCha8Rng::seed_from_u64(1), Vec::new());
    for _ in 0..9000 {
        let first = random.random_range(0..4);
        for corner in (first..first + 4).map(|point| [point % 2, point / 2 % 2]) {
            points.extend(corner.map(|x| x as f32 + 0.6 * random.random::<f32>()));
        }
    }
    let labels = Vec::from_iter((0..9000).map(|row| format!("n{row}")));
    let model = Model::new(&labels, points, Geometry::new(4, 2)).unwrap();
    let mut recorder = crate::support::Recorder::default();
    let index = model.approximate_index(Some(2), &mut recorder).unwrap();
    assert!(
        recorder.notes.contains("the index finds"),
        "{}",
        recorder.notes
    );
    let mut searcher = model.searcher();
    searcher.approximate(&index).unwrap();

    let mut queries = Vec::from_iter(labels[..100].iter().map(Query::from));
    queries.push(Query::Cloud(&model.cloud(7)[..6]));
    let table = searcher
        .neighbor_table(Some(&queries), 10, Some(3), &mut ())
        .unwrap();
    let mut hits = 0;
    for (&query, found) in queries.iter().zip(&table) {
        assert_eq!(*found, searcher.neighbors(query, 10).unwrap());
        let exact = model.neighbors(query, 10).unwrap();
        hits += found.iter().filter(|near| exact.contains(near)).count();
    }
    assert!(hits >= 960, "{hits}");

    searcher.among(&labels[50..70]).unwrap();
    let few = searcher.neighbors("n0", 10).unwrap();
    assert!(few.len() == 10 && few.iter().all(|near| (50..70).contains(&near.row)));
    let other = clustered(40, Geometry::new(4, 2), false);
    assert!(other.searcher().approximate(&index).is_err());
}

#[test]
fn copies_are_found_as_by_a_full_scan_in_any_order_and_among_any_items() {
    for bounded in [true, false] {
        let mut geometry = Geometry::new(8, 2);
        (geometry.bounded, geometry.p) = (bounded, 2.0);
        let few = clustered(40, geometry, false);
        let original = |row: usize| if row % 4 == 1 { row % 30 } else { row % 2 * 7 };
        let points = (0..400).flat_map(|row| few.cloud(original(row))).copied();
        let labels = Vec::from_iter((0..400).map(|row| format!("n{row}")));
        let model = Model::new(&labels, points.collect(), geometry).unwrap();
        let reversed = model.subset(&Vec::from_iter(labels.iter().rev())).unwrap();
        for model in [&model, &reversed] {
            let mut late = model.searcher();
            late.among(&labels[300..]).unwrap();
            for query in ["n0", "n1", "n3", "n202", "n399"] {
                let mut all = scan(model, query.into(), usize::MAX);
                for searcher in [&model.searcher(), &late] {
                    for n in [1, 10, 250] {
                        let found = searcher.neighbors(query, n).unwrap();
                        let found = Vec::from_iter(found.iter().map(|it| (it.row, it.distance)));
                        assert_eq!(found, all[..n.min(all.len())], "{query} {n}");
                    }
                    all.retain(|&(row, _)| {
                        labels[300..].iter().any(|it| it == &model.labels()[row])
                    });
                }
            }
        }
    }
}
