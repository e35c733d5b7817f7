//! Several processes, played by threads. `tests/mpi` has real ones.

use std::io;
use std::sync::{Arc, Barrier, Mutex};
use std::time::Duration;

use wasserbed::eval::{self, NeighborsOptions};
use wasserbed::task::{self, Fit, GraphOptions, VectorsOptions};
use wasserbed::{
    Error, ErrorKind, Exchange, Graph, Result, Team, TrainOptions, Trained, VectorTable,
};
use wasserbed_studies::generate::{self, Family, GenerateOptions};

use crate::support::{Recorder, brief, numbered};

#[derive(Debug)]
struct Seat {
    rank: usize,
    table: Arc<(Barrier, Mutex<Vec<Vec<u8>>>)>,
}

impl Seat {
    fn everyone(&self, own: Vec<u8>) -> Vec<Vec<u8>> {
        let (barrier, slots) = &*self.table;
        slots.lock().unwrap()[self.rank] = own;
        barrier.wait();
        let all = slots.lock().unwrap().clone();
        barrier.wait();
        all
    }
}

impl Exchange for Seat {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.table.1.lock().unwrap().len()
    }

    fn gather(&self, own: Vec<u8>, sizes: &[usize]) -> io::Result<Vec<u8>> {
        let all = self.everyone(own);
        assert_eq!(Vec::from_iter(all.iter().map(Vec::len)), sizes);
        Ok(all.concat())
    }

    fn sum(&self, own: Vec<i64>) -> io::Result<Vec<i64>> {
        let mut sums = vec![0_i64; own.len()];
        for theirs in self.everyone(own.iter().flat_map(|x| x.to_le_bytes()).collect()) {
            let each = sums.iter_mut().zip(theirs.as_chunks().0);
            each.for_each(|(sum, &bytes)| *sum = sum.wrapping_add(i64::from_le_bytes(bytes)));
        }
        Ok(sums)
    }
}

/// What `train` gives in each of `ranks`.
fn together(
    ranks: usize,
    options: &TrainOptions,
    train: impl Fn(usize, &TrainOptions) -> Result<Trained> + Sync,
) -> Vec<Result<Trained>> {
    let table = Arc::new((Barrier::new(ranks), Mutex::new(vec![Vec::new(); ranks])));
    std::thread::scope(|scope| {
        let start = |rank| {
            let (mut options, table, train) = (options.clone(), table.clone(), &train);
            (options.team, options.threads) = (Team::new(Seat { rank, table }), Some(1));
            scope.spawn(move || train(rank, &options))
        };
        let threads = Vec::from_iter((0..ranks).map(start));
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    })
}

fn small_world() -> Graph {
    let options = GenerateOptions {
        nodes: 300,
        ..Default::default()
    };
    generate::random_graph(Family::SmallWorld, &options).unwrap()
}

fn fit(fit: Fit) -> GraphOptions {
    GraphOptions {
        fit: Some(fit),
        ..Default::default()
    }
}

#[test]
fn more_ranks_than_shards_and_fits_that_are_not_shared_give_the_same_model() {
    let (graph, options) = (
        small_world(),
        brief(|options| (options.epochs, options.shards) = (Some(2), Some(3))),
    );
    let usual = [Fit::Map, Fit::Links, Fit::Distances].map(|kind| (fit(kind), None));
    for (task, p) in usual.into_iter().chain([(fit(Fit::Distances), Some(32.0))]) {
        let options = TrainOptions {
            p,
            ..options.clone()
        };
        let train = |_, options: &TrainOptions| task::train_graph(&graph, &task, options, &mut ());
        let runs = [1, 4]
            .into_iter()
            .flat_map(|ranks| together(ranks, &options, train));
        let models = Vec::from_iter(runs.map(|trained| trained.unwrap().model.to_bytes()));
        assert!(models.iter().all(|model| *model == models[0]), "{task:?}");
    }
}

#[test]
fn a_teams_map_keeps_as_many_neighbors_as_one_machines() {
    let values =
        Vec::from_iter((0..1500 * 6).map(|at: u32| (f64::from(at).powf(1.7).sin()) as f32));
    let train = |_, options: &TrainOptions| {
        task::train_vectors(
            VectorTable::dense(numbered(1500), values.clone()).unwrap(),
            &VectorsOptions::default(),
            options,
            &mut (),
        )
    };
    let recall = |trained: Result<Trained>| {
        let (model, options) = (trained.unwrap().model, NeighborsOptions::default());
        eval::neighbors(
            &model,
            &VectorTable::dense(numbered(1500), values.clone()).unwrap(),
            &options,
            &mut (),
        )
        .unwrap()
        .recall
    };
    let alone = recall(train(0, &TrainOptions::default()));
    let shared = recall(together(2, &TrainOptions::default(), train).remove(0));
    assert!(shared > 0.97 * alone, "{shared} against {alone}");
}

#[test]
fn one_ranks_stop_ends_all_and_saves_a_checkpoint_that_only_a_team_resumes() {
    let (graph, task, folder) = (small_world(), fit(Fit::Links), tempfile::tempdir().unwrap());
    let mut options = brief(|options| options.checkpoint_every = Some(Duration::MAX));
    let train = |_, options: &TrainOptions| task::train_graph(&graph, &task, options, &mut ());
    let whole = together(1, &options, train).remove(0).unwrap().model;
    options.checkpoint = Some(folder.path().join("saved"));
    for stopped in together(3, &options, |rank, options| {
        let mut recorder = Recorder {
            stop_after: (rank == 2).then_some(2),
            ..Recorder::default()
        };
        task::train_graph(&graph, &task, options, &mut recorder)
    }) {
        assert!(matches!(
            stopped,
            Err(Error {
                kind: ErrorKind::Interrupted(Some(_)),
                ..
            })
        ));
    }
    let refusal = train(0, &options).unwrap_err().to_string();
    assert!(refusal.contains("unfinished run"), "{refusal}");
    options.resume = true;
    let refusal = train(0, &options).unwrap_err().to_string();
    assert!(refusal.contains("shards was 16"), "{refusal}");
    let resumed = together(2, &options, train).remove(1).unwrap().model;
    assert!(resumed.points() == whole.points());
}

#[test]
fn a_run_that_diverges_fails_in_every_rank() {
    let (graph, options) = (small_world(), brief(|options| options.rate = Some(1e38)));
    for task in [Fit::Links, Fit::Map].map(fit) {
        for failed in together(2, &options, |_, options| {
            task::train_graph(&graph, &task, options, &mut ())
        }) {
            assert!(failed.unwrap_err().to_string().contains("no longer finite"));
        }
    }
}

#[test]
fn shards_need_a_team() {
    let error = brief(|options| options.shards = Some(4))
        .validate()
        .unwrap_err();
    assert!(error.to_string().contains("several machines"), "{error}");
}

#[test]
fn a_panic_in_one_rank_fails_the_others() {
    let (graph, task) = (small_world(), fit(Fit::Links));
    let results = together(2, &brief(|_| {}), |rank, options| {
        let work = || match rank {
            0 => task::train_graph(&graph, &task, options, &mut ()),
            _ => panic!("on purpose"),
        };
        let attempt = std::panic::AssertUnwindSafe(|| options.team.together(work));
        std::panic::catch_unwind(attempt).unwrap_or(Err(Error::data("it went on")))
    });
    let messages = Vec::from_iter(
        results
            .into_iter()
            .map(|result| result.unwrap_err().to_string()),
    );
    assert_eq!(messages, ["rank 1 failed: it panicked", "it went on"]);
}
