use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wasserbed::eval::{self, NeighborsOptions, Recall};
use wasserbed::task::{self, Fit, GraphOptions, Metric, VectorsOptions};
use wasserbed::{Geometry, Ground, Model, TrainOptions, VectorTable};

use crate::support::{Recorder, graph_of, numbered};

const DIM: usize = 12;
const TOPICS: usize = 6;
const A_TOPIC: usize = 120;
const PLAIN: usize = TOPICS * A_TOPIC;

/// Rows around one axis for each topic, in turn, and last one that is between the first two topics.
fn topics() -> Vec<f32> {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    let number = |at: usize| f32::from(at % DIM == at / DIM % TOPICS);
    let mut values: Vec<_> = (0..PLAIN * DIM)
        .map(|at| number(at) + random.random_range(-0.15..0.15))
        .collect();
    values.extend((0..DIM).map(|axis| 0.6 * f32::from(axis < 2)));
    values
}

fn table(values: &[f32], dim: usize) -> VectorTable {
    VectorTable::dense(numbered(values.len() / dim), values.into()).unwrap()
}

fn options(change: impl FnOnce(&mut TrainOptions)) -> TrainOptions {
    let mut options = TrainOptions {
        epochs: Some(3),
        ..Default::default()
    };
    change(&mut options);
    options
}

fn map(table: &VectorTable, metric: Metric, options: &TrainOptions) -> Model {
    let vectors = VectorsOptions {
        metric: Some(metric),
        standardize: None,
    };
    let trained = task::train_vectors(table.clone(), &vectors, options, &mut ());
    trained.unwrap().model
}

fn score(model: &Model, table: &VectorTable) -> Recall {
    let options = NeighborsOptions {
        queries: 150,
        ..Default::default()
    };
    eval::neighbors(model, table, &options, &mut ()).unwrap()
}

/// The item with the point that is nearest to each point of `cloud`, of the first `among`.
fn met(model: &Model, cloud: &[f32], among: usize) -> Vec<usize> {
    let size = model.geometry().points;
    let points = &model.points().as_chunks::<2>().0[..among * size];
    let nearest = |[x, y]: &[f32; 2]| {
        let gap = |at: &usize| (points[*at][0] - x).hypot(points[*at][1] - y);
        let nearest = (0..points.len()).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        nearest.unwrap() / size
    };
    cloud.as_chunks().0.iter().map(nearest).collect()
}

#[test]
fn places_are_pure_and_a_mixture_is_in_both_of_its_topics() {
    let table = table(&topics(), DIM);
    let model = map(&table, Metric::Cosine, &options(|_| {}));
    assert!(model.is_map());
    let Recall { recall, purity, .. } = score(&model, &table);
    assert!(recall > 0.7 && purity > Some(0.9), "{recall} {purity:?}");
    let around = met(&model, model.cloud(PLAIN), PLAIN);
    for topic in 0..2 {
        let points = around.iter().filter(|&&item| item % TOPICS == topic);
        assert!(points.count() >= 2, "{around:?}");
    }
}

#[test]
fn spread_trades_places_for_neighbours() {
    // Without topics, the plane cannot hold all of an item's neighbours at one place.
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let values: Vec<_> = (0..PLAIN * DIM)
        .map(|_| random.random_range(-1.0..1.0))
        .collect();
    let table = table(&values, DIM);
    let [none, some, most] = [0.0, 0.5, 1.0].map(|spread| {
        let options = options(|options| options.spread = Some(spread));
        let model = map(&table, Metric::Cosine, &options);
        // Overflow is no meaning.
        assert_eq!(model.most_divided().unwrap()[PLAIN / 50].1, 1.0);
        score(&model, &table)
    });
    assert!(none.places < Some(1.02));
    assert!(some.places > none.places && most.places > some.places);
    assert!(some.recall > none.recall + 0.15, "{none:?} {some:?}");
}

#[test]
fn a_maps_own_values_keep_it_and_a_conflict_is_an_error() {
    let table = table(&topics()[..30 * DIM], DIM);
    let plain = map(&table, Metric::Cosine, &options(|_| {}));
    let spelt_out = options(|options| {
        (options.ground, options.p) = (Some(Ground::Euclidean), Some(2.0));
        (options.bounded, options.dim) = (Some(true), Some(2));
    });
    assert_eq!(
        map(&table, Metric::Cosine, &spelt_out).to_bytes(),
        plain.to_bytes()
    );
    assert!(
        map(
            &table,
            Metric::Cosine,
            &options(|options| options.points = Some(1))
        )
        .is_map()
    );
    assert!(
        !map(
            &table,
            Metric::Cosine,
            &options(|options| options.dim = Some(3))
        )
        .is_map()
    );

    type Change = fn(&mut TrainOptions);
    let conflicts: [(_, Change); 4] = [
        ("bounded", |options| options.bounded = Some(false)),
        ("ground", |options| options.ground = Some(Ground::Manhattan)),
        ("p", |options| options.p = Some(1.0)),
        ("iterations", |options| options.iterations = Some(5)),
    ];
    for (name, change) in conflicts {
        let outcome = task::train_vectors(
            table.clone(),
            &VectorsOptions::default(),
            &options(change),
            &mut (),
        );
        let message = outcome.unwrap_err().worded(&|setting| setting.name.into());
        assert!(
            message.starts_with(name) && message.ends_with("no map, as with dim"),
            "{message}"
        );
    }
    let both = options(|options| (options.spread, options.dim) = (Some(0.5), Some(3)));
    let refusal = task::train_vectors(table, &VectorsOptions::default(), &both, &mut ());
    assert!(refusal.unwrap_err().to_string().contains("is for maps"));
}

#[test]
fn a_placed_cloud_depends_on_its_own_vector_alone() {
    let values = topics();
    let (old, new) = values[..300 * DIM].split_at(288 * DIM);
    for dim in [2, 3] {
        let options = options(|options| options.dim = Some(dim));
        let model = map(&table(old, DIM), Metric::Euclidean, &options);
        let place = |values: &[f32]| {
            task::place(
                &model,
                table(values, DIM),
                &TrainOptions::default(),
                &mut (),
            )
            .unwrap()
        };
        let (together, numbers) = (place(new), model.geometry().numbers());
        for row in [0, 7, 11] {
            let cloud = &together[row * numbers..][..numbers];
            assert_eq!(place(&new[row * DIM..][..DIM]), cloud);
            let nearest = model.neighbors(cloud, 1).unwrap()[0].row;
            assert_eq!(nearest % TOPICS, row % TOPICS);
        }
    }
}

#[test]
fn one_wild_cell_and_distant_cities_cost_no_neighbours() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let cities = [[52.52, 13.40], [-33.87, 151.21], [40.71, -74.01]];
    let positions: Vec<f32> = (0..600)
        .map(|at| cities[at / 2 % 3][at % 2] + random.random_range(-0.02..0.02))
        .collect();
    let mut wild: Vec<f32> = (0..900).map(|_| random.random()).collect();
    wild[400] = 9_999_999.0;
    for (values, dim) in [(positions, 2), (wild, 3)] {
        let table = table(&values, dim);
        let options = options(|options| options.spread = Some(0.5));
        let model = map(&table, Metric::Euclidean, &options);
        let rows: Vec<_> = values.chunks(dim).collect();
        let kept = |row: usize| {
            let gaps = |other: usize| rows[row].iter().zip(rows[other]).map(|(a, b)| a - b);
            let square = |other| gaps(other).map(|gap| f64::from(gap).powi(2)).sum::<f64>();
            let mut squares: Vec<_> = (0..rows.len()).map(square).collect();
            squares.sort_by(f64::total_cmp);
            let found = model.neighbors(&row.to_string(), 10).unwrap();
            (found.iter().filter(|near| square(near.row) <= squares[10])).count()
        };
        let truth = (0..rows.len()).map(kept).sum::<usize>() as f64 / (10 * rows.len()) as f64;
        let all = NeighborsOptions::default();
        let reported = eval::neighbors(&model, &table, &all, &mut ()).unwrap();
        assert!(truth > 0.85, "{truth}");
        assert!(
            (reported.recall - truth).abs() < 0.01,
            "{reported:?} {truth}"
        );
    }
}

#[test]
fn wide_sparse_rows_stay_sparse_and_zero_rows_are_named() {
    // As dense rows, these would take 2.5 TB.
    const WIDTH: u32 = 1 << 31;
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let entries = (0..300 * 8).map(|at| {
        let column = at / 8 % 3 * (WIDTH / 3) + random.random_range(0..40);
        (at / 8, column, random.random_range(0.5..1.0))
    });
    let table = VectorTable::sparse(numbered(301), WIDTH as usize, entries).unwrap();
    let (vectors, mut recorder) = (VectorsOptions::default(), Recorder::default());
    let trained = task::train_vectors(table.clone(), &vectors, &options(|_| {}), &mut recorder);
    let model = trained.unwrap().model;
    assert!(
        recorder.warnings[0].contains("all zeros") && recorder.warnings[0].ends_with("\"300\"")
    );
    assert!(score(&model, &table).recall > 0.55);
    let found = model.neighbors("4", 10).unwrap();
    assert!(found.iter().all(|near| near.row % 3 == 1));
}

#[test]
fn a_node_in_two_circles_is_at_both() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let pairs = (0..160).flat_map(|a| (0..a).map(move |b| (a, b)));
    let inside = pairs.filter(|(a, b)| a / 40 == b / 40 && random.random_bool(0.3));
    let bridge = (0..80).step_by(4).map(|node| (160, node));
    let graph = graph_of(161, inside.chain(bridge));
    let fit = GraphOptions {
        fit: Some(Fit::Map),
        ..Default::default()
    };
    let train = |threads| {
        let options = options(|options| options.threads = Some(threads));
        let trained = task::train_graph(&graph, &fit, &options, &mut ());
        trained.unwrap().model
    };
    let model = train(1);
    assert_eq!(model.to_bytes(), train(3).to_bytes());
    let circles = |row| {
        let around = met(&model, model.cloud(row), 160).into_iter();
        let circles = around.map(|item| model.labels()[item].parse::<usize>().unwrap() / 40);
        circles.collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(circles(model.index("160").unwrap()), [0, 1].into());
}

#[test]
fn bare_clouds_are_a_map_only_with_a_maps_cost() {
    let is_map = |change: fn(&mut Geometry)| {
        let mut geometry = Geometry {
            points: 1,
            ..Geometry::MAP
        };
        change(&mut geometry);
        Model::new(["a"], vec![0.0; 2], geometry).unwrap().is_map()
    };
    assert!(is_map(|geometry| geometry.reg = 0.5));
    assert!(!is_map(|geometry| geometry.p = 1.0));
    assert!(!is_map(|geometry| geometry.bounded = false));
    assert!(!is_map(|geometry| geometry.ground = Ground::Manhattan));
}

#[test]
fn a_far_vector_is_placed_even_beside_one_item() {
    let values = &topics()[..30 * DIM];
    for dim in [2, 3] {
        let model = map(
            &table(values, DIM),
            Metric::Euclidean,
            &options(|options| options.dim = Some(dim)),
        );
        for (model, scale) in [(model.subset(&["3"]).unwrap(), 1.0), (model, 1e30)] {
            let new = Vec::from_iter(values[..2 * DIM].iter().map(|x| x * scale));
            let clouds = task::place(&model, table(&new, DIM), &options(|_| {}), &mut ()).unwrap();
            assert_eq!(clouds.len(), 2 * model.geometry().numbers());
        }
    }
}
