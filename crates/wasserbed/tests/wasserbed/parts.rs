//! A map divides what is a mixture and nothing else, and keeps the source's large shape.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use wasserbed::task::{self, Fit, GraphOptions, Metric, VectorsOptions};
use wasserbed::{Model, TrainOptions, VectorTable};

use crate::support::{Recorder, brief, graph_of, numbered};

type Rows = Vec<Vec<f32>>;

fn noise(count: usize, dim: usize, seed: u64) -> Rows {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut row = || Vec::from_iter((0..dim).map(|_| random.sample::<f32, _>(StandardNormal)));
    (0..count).map(|_| row()).collect()
}

/// Row r is `apart` along the axis r mod `groups`, plus noise.
fn blobs(count: usize, dim: usize, groups: usize, apart: f32, seed: u64) -> Rows {
    let mut rows = noise(count, dim, seed);
    (rows.iter_mut().enumerate()).for_each(|(at, row)| row[at % groups] += apart);
    rows
}

fn table(rows: &[Vec<f32>]) -> VectorTable {
    VectorTable::dense(numbered(rows.len()), rows.concat()).unwrap()
}

fn map_with(rows: &[Vec<f32>], metric: Metric, options: &TrainOptions) -> Model {
    let metric = Some(metric);
    let trained = task::train_vectors(
        table(rows),
        &VectorsOptions {
            metric,
            standardize: None,
        },
        options,
        &mut (),
    );
    trained.unwrap().model
}

fn map(rows: &[Vec<f32>]) -> Model {
    map_with(rows, Metric::Euclidean, &TrainOptions::default())
}

fn map_of_graph(nodes: usize, edges: impl IntoIterator<Item = (u32, u32)>) -> Model {
    let (graph, fit, budget) = (graph_of(nodes, edges), Some(Fit::Map), None);
    let (task, options) = (GraphOptions { fit, budget }, TrainOptions::default());
    let trained = task::train_graph(&graph, &task, &options, &mut ());
    trained.unwrap().model
}

fn divided(model: &Model) -> usize {
    let counts = model.most_divided().unwrap();
    counts.iter().filter(|item| item.1 > 1.0).count()
}

/// For each meaning, the `group` that all of its nearest items are in, if they have any, and its share.
fn meanings(
    model: &Model,
    row: usize,
    group: impl Fn(usize) -> Option<usize>,
) -> Vec<(usize, f64)> {
    let described = |meaning: wasserbed::Meaning| {
        let items = meaning.neighbors.iter().map(|it| it.parse().unwrap());
        let groups = Vec::from_iter(items.filter_map(&group));
        assert!(groups.iter().all(|&group| group == groups[0]));
        assert!((0.5..=1.0).contains(&meaning.evidence));
        (groups[0], meaning.share)
    };
    let found = model.meanings(&row.to_string(), 8).unwrap();
    let mut found = Vec::from_iter(found.into_iter().map(described));
    found.sort_by_key(|meaning| meaning.0);
    found
}

fn length(a: &[f32], b: &[f32]) -> f32 {
    let squares = a.iter().zip(b).map(|(a, b)| (a - b).powi(2));
    squares.sum::<f32>().sqrt()
}

/// The largest distance between two of `points`.
fn diameter(points: &[f32]) -> f32 {
    let pairs = (points.chunks(2)).flat_map(|a| points.chunks(2).map(move |b| length(a, b)));
    pairs.fold(0.0, f32::max)
}

fn first_points(model: &Model) -> Vec<f32> {
    let firsts = (0..model.len()).flat_map(|row| &model.cloud(row)[..2]);
    firsts.copied().collect()
}

#[test]
fn noise_and_separate_groups_are_not_divided() {
    let mut inputs = Vec::from_iter([2, 6, 12, 30, 300].map(|dim| noise(400, dim, 1)));
    inputs.extend([(100, 20), (400, 5), (400, 40)].map(|(n, dim)| blobs(n, dim, 3, 6.0, 2)));
    for (case, rows) in inputs.iter().enumerate() {
        for metric in [Metric::Euclidean, Metric::Cosine] {
            let model = map_with(rows, metric, &TrainOptions::default());
            assert!(divided(&model) * 33 <= rows.len(), "{case} {metric}");
            let across = diameter(&first_points(&model));
            for row in 0..model.len() {
                let is_whole = model.meanings(&row.to_string(), 1).unwrap().len() == 1;
                assert!(!is_whole || diameter(model.cloud(row)) < across / 10.0);
            }
        }
    }
}

#[test]
fn independent_binary_columns_are_not_divided() {
    let mut rows = noise(3000, 30, 14);
    (rows.iter_mut().flatten()).for_each(|number| *number = f32::from(*number > 1.28));
    for metric in [Metric::Euclidean, Metric::Cosine] {
        let count = divided(&map_with(&rows, metric, &brief(|_| {})));
        assert!(count < 150, "{metric}: {count}");
    }
}

#[test]
fn a_mixture_is_in_both_groups_in_proportion_whether_trained_or_added() {
    let mut rows = blobs(1006, 20, 4, 30.0, 3);
    let shares = [0.5, 0.25, 0.5, 0.75, 0.5, 0.25];
    for (row, (mixture, share)) in (1000..).zip(noise(6, 20, 4).into_iter().zip(shares)) {
        rows[row] = mixture;
        rows[row][0] += 30.0 * share;
        rows[row][2] += 30.0 * (1.0 - share);
    }
    let (options, old) = (TrainOptions::default(), map(&rows[..1000]));
    let added = task::add_vectors(&old, table(&rows), &options, &mut ());
    for model in [map(&rows), added.unwrap().model] {
        assert!(divided(&model) < 6 + 10);
        for (row, share) in (1000..).zip(shares) {
            let [(0, first), (2, _)] =
                meanings(&model, row, |it| (it < 1000).then_some(it % 4))[..]
            else {
                panic!("{row} is not in its two groups");
            };
            assert!((first - f64::from(share)).abs() < 0.07, "{first} {share}");
        }
    }
}

#[test]
fn a_sum_of_two_small_neighbourhoods_is_in_both() {
    // These are too many for k-means, which looks for 0.3 √n groups.
    let mut rows = blobs(960, 60, 60, 12.0, 5);
    let sum = |at: usize| Vec::from_iter(rows[at].iter().zip(&rows[at + 30]).map(|(a, b)| a + b));
    let sums = Vec::from_iter((0..10).map(sum));
    rows.extend(sums);
    let model = map_with(&rows, Metric::Cosine, &TrainOptions::default());
    let is_in_both = |&at: &usize| {
        let found = model.meanings(&(960 + at).to_string(), 1).unwrap();
        let group = |it: &wasserbed::Meaning| it.neighbors[0].parse::<usize>().unwrap() % 60;
        let groups = Vec::from_iter(found.iter().map(group));
        groups == [at, at + 30] || groups == [at + 30, at]
    };
    assert!((0..10).filter(is_in_both).count() >= 8);
    assert!(divided(&model) <= 10 + 960 / 50);
}

#[test]
fn only_a_node_that_is_linked_to_two_cliques_is_divided_and_evenly() {
    let pairs = (0..200).flat_map(|a| (0..a).map(move |b| (a, b)));
    let cliques = pairs.clone().filter(|(a, b)| a / 20 == b / 20);
    let ring = (0..10).map(|clique| (20 * clique, (20 * clique + 21) % 200));
    let hub = (0..20).chain(100..120).map(|node| (200, node));
    let model = map_of_graph(201, cliques.chain(ring).chain(hub));
    assert_eq!(
        meanings(&model, 200, |node| Some(node / 20)),
        [(0, 0.5), (5, 0.5)]
    );
    assert_eq!(divided(&model), 1);

    let mut random = ChaCha8Rng::seed_from_u64(6);
    let by_chance = pairs.filter(|_| random.random_bool(0.05));
    assert!(divided(&map_of_graph(200, by_chance)) <= 6);
}

#[test]
fn a_graph_of_a_smooth_surface_is_not_divided() {
    let rows = noise(1000, 2, 12);
    let edges = (0..1000).flat_map(|node: u32| {
        let apart = |other: &u32| length(&rows[node as usize], &rows[*other as usize]).to_bits();
        let mut others = Vec::from_iter(0..1000);
        others.sort_by_cached_key(apart);
        Vec::from_iter(others[1..13].iter().map(|&other| (node, other)))
    });
    assert!(divided(&map_of_graph(1000, edges)) <= 15);
}

#[test]
fn a_flat_source_is_drawn_as_it_is() {
    let (rows, options) = (noise(1000, 2, 13), brief(|it| it.points = Some(1)));
    let model = map_with(&rows, Metric::Euclidean, &options);
    let scale = |row| length(model.cloud(row), model.cloud(0)) / length(&rows[row], &rows[0]);
    assert!((2..1000).all(|row| (scale(row) / scale(1) - 1.0).abs() < 0.01));
}

#[test]
fn a_trajectory_is_whole_and_in_order() {
    let mut rows = noise(1200, 10, 7);
    for (at, row) in rows.iter_mut().enumerate() {
        let time = at as f32 / 400.0;
        (row[0], row[1]) = (row[0] + 40.0 * time.cos(), row[1] + 40.0 * time.sin());
    }
    let points = first_points(&map(&rows));
    let middle = |stretch: &[f32]| [0, 1].map(|axis| stretch[axis..].iter().step_by(2).sum());
    let middles: Vec<[f32; 2]> = points.chunks(2 * 40).map(middle).collect();
    let across = length(&middles[0], &middles[29]);
    // On the half circle, a step is a twentieth of that.
    for pair in middles.windows(2) {
        assert!(length(&pair[0], &pair[1]) < across / 8.0);
    }
}

#[test]
fn copies_share_a_cloud_and_zeros_have_no_place() {
    let mut rows = blobs(200, 8, 3, 6.0, 8);
    rows.extend([rows[5].clone(), vec![0.0; 8]]);
    let options = TrainOptions::default();
    let model = map_with(&rows, Metric::Cosine, &options);
    assert_eq!(
        (model.cloud(200), model.unplaced()),
        (model.cloud(5), vec!["201"])
    );
    assert!(map(&rows).unplaced().is_empty());

    rows.extend([rows[9].clone(), vec![0.0; 8]]);
    let grown = task::add_vectors(&model, table(&rows), &options, &mut ());
    let grown = grown.unwrap().model;
    assert_eq!(
        (grown.cloud(202), grown.novelty()[202]),
        (model.cloud(9), 0.0)
    );
    assert_eq!(grown.unplaced(), ["201", "203"]);
}

#[test]
fn only_a_stranger_is_warned_of() {
    let (model, mut new) = (map(&blobs(300, 10, 3, 6.0, 9)), blobs(60, 10, 3, 6.0, 10));
    let place = |rows: &Rows| {
        let (mut told, options) = (Recorder::default(), TrainOptions::default());
        let placed = task::place_with_novelty(&model, table(rows), &options, &mut told);
        (placed.unwrap().1, told.warnings)
    };
    let (novelty, warnings) = place(&new);
    assert!(warnings.is_empty(), "{warnings:?}");
    assert!((novelty.iter().sum::<f32>() / 60.0 - 0.5).abs() < 0.15);
    new[7][5] += 15.0;
    let (novelty, warnings) = place(&new);
    assert!(novelty[7] == 1.0 && warnings[0].ends_with("1, such as \"row 7\""));
    new.push(new[7].clone());
    let (novelty, warnings) = place(&new);
    assert!(novelty[60] == 1.0 && warnings[0].contains("2, such as"));
}

#[test]
fn threads_do_not_change_a_map() {
    let mut rows = blobs(600, 12, 4, 20.0, 11);
    rows[0][1] += 20.0;
    rows[0].iter_mut().for_each(|number| *number /= 2.0);
    let [one, three] = [1, 3].map(|threads| {
        let options = TrainOptions {
            threads: Some(threads),
            ..Default::default()
        };
        map_with(&rows, Metric::Euclidean, &options)
    });
    assert!(divided(&one) > 0 && one.to_bytes() == three.to_bytes());
}
