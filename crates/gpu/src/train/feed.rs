//! A step's pairs as the device wants them, with an index from rows to their gradients. The index
//! lets each row sum its gradients in one order, where atomic additions would have none.

use crate::job::{Job, append};

/// The most gradients that one thread adds up, so that a popular row does not hold up the step.
const LONGEST_RUN: usize = 128;

/// The pairs of one step, and the schedule at it.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// Each pair's first row.
    pub left: Vec<u32>,
    /// Each pair's second row.
    pub right: Vec<u32>,
    /// What the loss compares each distance with.
    pub targets: Vec<f32>,
    /// Each pair's weight in the loss.
    pub weights: Vec<f32>,
    /// The learning rate of the points.
    pub rate: f32,
    /// The learning rate of the logarithm of the scale.
    pub scale_rate: f32,
    /// The relative error within which the distortion loss is rounded.
    pub smoothing: f32,
    /// See [`wasserbed_ot::Settings::softness`].
    pub softness: f32,
}

/// A [`Step`] that is ready for the device. Making one is the host's share of the work, and steps
/// can be made on several threads at once.
#[derive(Clone, Debug)]
pub struct Feed {
    pub(super) words: Vec<u32>,
    /// Its places count from the start of `words`.
    job: Job,
}

impl Feed {
    /// Indexes a step in which the first `frozen` rows of the table do not move, and a pair's
    /// right row moves only if `moves_right`.
    pub fn new(step: &Step, frozen: usize, moves_right: bool) -> Self {
        let pairs = step.left.len();
        assert!([step.right.len(), step.targets.len(), step.weights.len()] == [pairs; 3]);
        let rows = (step.left.iter().zip(&step.right)).flat_map(|(&left, &right)| [left, right]);
        let mut keys: Vec<u64> = (rows.zip(0_u64..))
            .filter(|&(row, entry)| row as usize >= frozen && (moves_right || entry % 2 == 0))
            .map(|(row, entry)| u64::from(row) << 32 | entry)
            .collect();
        keys.sort_unstable();
        let (mut run_starts, mut run_rows, mut row_starts) = (vec![0], Vec::new(), vec![0]);
        for row in keys.chunk_by(|first, second| first >> 32 == second >> 32) {
            for run in row.chunks(LONGEST_RUN) {
                run_starts.push(run_starts[run_rows.len()] + run.len() as u32);
                run_rows.push((run[0] >> 32) as u32);
            }
            row_starts.push(run_rows.len() as u32);
        }
        let entries: Vec<u32> = keys.iter().map(|&key| key as u32).collect();
        let mut words = Vec::with_capacity(6 * pairs + 3 * run_starts.len());
        let job = Job {
            pairs: pairs as u32,
            left: append(&mut words, &step.left),
            right: append(&mut words, &step.right),
            targets: append(&mut words, &step.targets),
            weights: append(&mut words, &step.weights),
            entries: append(&mut words, &entries),
            runs: run_rows.len() as u32,
            run_starts: append(&mut words, &run_starts),
            run_rows: append(&mut words, &run_rows),
            rows: row_starts.len() as u32 - 1,
            row_starts: append(&mut words, &row_starts),
            rate: step.rate,
            scale_rate: step.scale_rate,
            smoothing: step.smoothing,
            softness: step.softness,
            ..Job::default()
        };
        Self { words, job }
    }

    /// The most runs in a step of `pairs` pairs on a table of `rows` rows.
    pub(super) fn most_runs(pairs: usize, rows: usize) -> usize {
        (2 * pairs).min(rows + 2 * pairs / LONGEST_RUN)
    }

    pub(super) fn most_words(pairs: usize, rows: usize) -> usize {
        6 * pairs + 3 * Self::most_runs(pairs, rows) + 2
    }

    /// The job, once `words` has been copied to `first` in the device's feed.
    pub(super) fn job_at(&self, first: usize) -> Job {
        let mut job = self.job;
        for place in [
            &mut job.left,
            &mut job.right,
            &mut job.targets,
            &mut job.weights,
            &mut job.entries,
            &mut job.run_starts,
            &mut job.run_rows,
            &mut job.row_starts,
        ] {
            *place += first as u32;
        }
        job
    }
}
