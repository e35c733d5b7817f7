use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wasserbed::eval::{self, NeighborsOptions};
use wasserbed::task::{self, Metric, VectorsOptions};
use wasserbed::{Error, ErrorKind, Geometry, Model, Result, TrainOptions, VectorTable};

use crate::support::{Recorder, brief, numbered};

const DIM: usize = 6;

fn random_vectors(count: usize) -> Vec<f32> {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    (0..count * DIM)
        .map(|_| random.random_range(-1.0..1.0))
        .collect()
}

fn small(change: impl FnOnce(&mut TrainOptions)) -> TrainOptions {
    brief(|options| {
        (options.points, options.epochs) = (Some(8), Some(2));
        change(options);
    })
}

fn train(values: &[f32], metric: Metric, options: &TrainOptions) -> Result<Model> {
    let vectors = VectorsOptions {
        metric: Some(metric),
        standardize: None,
    };
    let trained = task::train_vectors(
        VectorTable::dense(numbered(values.len() / DIM), values.into()).unwrap(),
        &vectors,
        options,
        &mut (),
    )?;
    Ok(trained.model)
}

fn recall(model: &Model, values: &[f32]) -> f64 {
    let labels = numbered(values.len() / DIM);
    eval::neighbors(
        model,
        &wasserbed::VectorTable::dense(labels, values.into()).unwrap(),
        &NeighborsOptions::default(),
        &mut (),
    )
    .unwrap()
    .recall
}

#[test]
fn a_map_keeps_neighbours_whatever_the_units() {
    let values = random_vectors(200);
    let stretched: Vec<_> = (values.iter().enumerate())
        .map(|(at, x)| x * 10_f32.powi((at / DIM % 40) as i32 - 20))
        .collect();
    let shifted: Vec<_> = values.iter().map(|x| (x + 1000.0) * 1e30).collect();
    for (metric, values) in [(Metric::Cosine, stretched), (Metric::Euclidean, shifted)] {
        // One point an item keeps 0.56 of the Euclidean neighbours.
        for (spread, least) in [(None, 0.52), (Some(0.5), 0.65)] {
            let model = train(&values, metric, &small(|it| it.spread = spread)).unwrap();
            assert_eq!(model.geometry().dim, 2);
            let kept = recall(&model, &values);
            assert!(kept > least, "{metric}: {kept}");
        }
    }
}

#[test]
fn one_point_an_item_keeps_its_neighbours_on_a_large_map() {
    let (values, options) = (random_vectors(10_000), small(|it| it.points = Some(1)));
    let kept = recall(&train(&values, Metric::Cosine, &options).unwrap(), &values);
    assert!(kept > 0.48, "{kept}");
}

#[test]
fn recall_is_the_share_of_true_neighbours_that_are_kept() {
    let model = Model::new(numbered(4), vec![0.0, 1.0, 3.0, 7.0], Geometry::new(1, 1)).unwrap();
    let mut options = NeighborsOptions::default();
    (options.n, options.metric) = (1, Some(Metric::Euclidean));
    // Item 2 is nearest to 3 here, and to 1 in the model. Item 4 is not in the model.
    let score = eval::neighbors(
        &model,
        &wasserbed::VectorTable::dense(numbered(5), vec![0.0, 1.0, 6.0, 7.0, 0.1]).unwrap(),
        &options,
        &mut (),
    )
    .unwrap();
    assert_eq!(
        (score.recall, score.queries, score.found, score.total),
        (0.75, 4, 4, 5)
    );
}

#[test]
fn added_vectors_find_their_neighbours_from_a_saved_model() {
    let values = random_vectors(200);
    let (old, new) = values.split_at(150 * DIM);
    // New items are not placed by each other, which costs more where each has one place.
    let settings = [(None, 0.09), (Some(0.5), 0.06)];
    let cases = [Metric::Cosine, Metric::Euclidean].map(|metric| settings.map(|it| (metric, it)));
    for &(metric, (spread, loss)) in cases.as_flattened() {
        let options = small(|it| it.spread = spread);
        let model = Model::from_bytes(&train(old, metric, &options).unwrap().to_bytes()).unwrap();
        let add = |model: &Model, first: usize, values: &[f32]| {
            let labels = numbered(first + 25).split_off(first);
            task::add_vectors(
                model,
                VectorTable::dense(labels, values.into())?,
                &TrainOptions::default(),
                &mut (),
            )
            .map(|trained| trained.model)
        };
        let grown = add(
            &add(&model, 150, &new[..25 * DIM]).unwrap(),
            175,
            &new[25 * DIM..],
        )
        .unwrap();
        assert!(grown.points().starts_with(model.points()));
        let whole = train(&values, metric, &options).unwrap();
        let [trained, added] = [whole, grown].map(|model| recall(&model, &values));
        assert!(added > trained - loss, "{metric}: {trained} {added}");
        let renamed = add(&model, 0, &new[..25 * DIM]).unwrap();
        assert_eq!(renamed.points().len(), model.points().len() / 150 * 175);
        assert!(
            add(&model, 0, &old[..25 * DIM])
                .unwrap_err()
                .to_string()
                .contains("nothing to add")
        );
        assert!(
            add(&model, 150, &new[..50])
                .unwrap_err()
                .to_string()
                .contains("of 6 numbers, but the new ones have 2")
        );
    }
}

#[test]
fn a_resumed_run_on_other_threads_ends_in_the_same_points() {
    let (folder, mut values) = (tempfile::tempdir().unwrap(), random_vectors(40));
    let mut options = small(|options| (options.epochs, options.threads) = (Some(20), Some(1)));
    let unbroken = train(&values, Metric::Euclidean, &options).unwrap();
    (options.checkpoint, options.threads) = (Some(folder.path().join("run")), Some(3));
    let mut stopper = Recorder {
        stop_after: Some(1),
        ..Recorder::default()
    };
    let stopped = task::train_vectors(
        VectorTable::dense(numbered(40), values.clone()).unwrap(),
        &VectorsOptions::default(),
        &options,
        &mut stopper,
    );
    assert!(matches!(
        stopped,
        Err(Error {
            kind: ErrorKind::Interrupted(Some(_)),
            ..
        })
    ));

    options.resume = true;
    assert_eq!(
        train(&values, Metric::Euclidean, &options)
            .unwrap()
            .points(),
        unbroken.points()
    );
    let refusal = |values: &[f32], metric| train(values, metric, &options).unwrap_err().to_string();
    assert!(refusal(&values, Metric::Cosine).contains("metric was"));
    values[7] += 0.001;
    assert!(refusal(&values, Metric::Euclidean).contains("the input has changed"));
}

#[test]
fn two_vectors_and_equal_vectors_train_but_not_zeros_alone() {
    for values in [random_vectors(2), vec![1.0; 5 * DIM]] {
        let model = train(&values, Metric::Cosine, &small(|_| {})).unwrap();
        assert_eq!(recall(&model, &values), 1.0);
    }
    let refusal = train(&[0.0; 5 * DIM], Metric::Cosine, &small(|_| {})).unwrap_err();
    assert!(refusal.cause.contains("all zeros"));
}

#[test]
fn unusable_vectors_are_refused_with_the_cause() {
    let refusal = |labels: &str, values: &[f32]| {
        let labels = labels.split_whitespace().map(String::from).collect();
        let outcome = VectorTable::dense(labels, values.into()).and_then(|table| {
            task::train_vectors(table, &VectorsOptions::default(), &small(|_| {}), &mut ())
        });
        outcome.unwrap_err().to_string()
    };
    assert!(refusal("", &[]).contains("no vectors"));
    assert!(refusal("a", &[1.0]).contains("only one"));
    assert!(refusal("a b", &[1.0, 2.0, 3.0]).contains("of one size"));
    assert!(refusal("a b", &[1.0, f32::NAN]).contains("\"b\" is NaN"));
    assert!(refusal("a a", &[1.0, 2.0]).contains("\"a\" is repeated"));
}
