//! A step's pairs in the device's layout, with an index from rows to their gradients. The index
//! lets each row sum its gradients in one order, where atomic additions would have none.

use std::ops::Range;

use super::sort::sort_by_row;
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

/// A [`Step`] that is ready for the device. Making one is the host's main work, and steps
/// can be made on several threads at once.
#[derive(Clone, Debug, Default)]
pub struct Feed {
    pub(super) words: Vec<u32>,
    /// Its offsets count from the start of `words`.
    job: Job,
}

/// The range of a step's index that belongs to some rows of the table.
pub(super) struct Span {
    /// Among the rows that have runs.
    pub rows: Range<usize>,
    pub runs: Range<usize>,
    pub entries: usize,
}

impl Feed {
    /// Indexes a step in which the first `frozen` rows of the table do not move, and a pair's
    /// right row moves only if `moves_right`.
    pub fn new(step: &Step, frozen: usize, moves_right: bool) -> Self {
        let mut feed = Self::default();
        feed.renew(step, frozen, moves_right);
        feed
    }

    /// [`Self::new`], in the memory of an earlier step.
    pub fn renew(&mut self, step: &Step, frozen: usize, moves_right: bool) {
        let pairs = step.left.len();
        assert!([step.right.len(), step.targets.len(), step.weights.len()] == [pairs; 3]);
        let (mut keys, mut count) = (vec![[0; 2]; 2 * pairs], 0);
        for (pair, (&left, &right)) in (0..).zip(step.left.iter().zip(&step.right)) {
            for (row, entry, moves) in [(left, 2 * pair, true), (right, 2 * pair + 1, moves_right)]
            {
                keys[count] = [row, entry];
                count += usize::from(moves & (row as usize >= frozen));
            }
        }
        keys.truncate(count);
        let keys = sort_by_row(keys);

        // A key starts a run about every other time, which no branch could predict. So each is
        // written as if it did, and the next overwrites it if it did not.
        let [mut run_starts, mut run_rows, mut row_starts] = [(); 3].map(|()| vec![0; count + 1]);
        let (mut runs, mut rows, mut last_row, mut in_row) = (0, 0, u64::MAX, 0);
        for (at, &[row, _]) in (0..).zip(&keys) {
            let is_new = std::mem::replace(&mut last_row, row.into()) != u64::from(row);
            in_row = std::hint::select_unpredictable(is_new, 0, in_row + 1);
            (run_starts[runs], run_rows[runs], row_starts[rows]) = (at, row, runs as u32);
            runs += usize::from(in_row % LONGEST_RUN == 0);
            rows += usize::from(is_new);
        }
        (run_starts[runs], row_starts[rows]) = (count as u32, runs as u32);

        let words = &mut self.words;
        words.clear();
        words.reserve(4 * pairs + count + 2 * runs + rows + 2);
        words.extend(keys.iter().map(|&[_, entry]| entry));
        self.job = Job {
            pairs: pairs as u32,
            entries: 0,
            left: append(words, &step.left),
            right: append(words, &step.right),
            targets: append(words, &step.targets),
            weights: append(words, &step.weights),
            runs: runs as u32,
            run_starts: append(words, &run_starts[..=runs]),
            run_rows: append(words, &run_rows[..runs]),
            rows: rows as u32,
            row_starts: append(words, &row_starts[..=rows]),
            rate: step.rate,
            scale_rate: step.scale_rate,
            smoothing: step.smoothing,
            softness: step.softness,
            ..Job::default()
        };
    }

    /// The index is sorted by row, so some rows that follow one another have one range of it.
    pub(super) fn span(&self, of_table: &Range<usize>) -> Span {
        let list = |offset: u32, len: u32| &self.words[offset as usize..][..len as usize];
        let Job { runs, rows, .. } = self.job;
        let (run_rows, row_starts) = (
            list(self.job.run_rows, runs),
            list(self.job.row_starts, rows),
        );
        let runs = [of_table.start, of_table.end]
            .map(|bound| run_rows.partition_point(|&row| (row as usize) < bound));
        let rows = runs.map(|bound| row_starts.partition_point(|&run| (run as usize) < bound));
        // A feed that was never filled has no words.
        let entries = runs.map(|run| self.words.get(self.job.run_starts as usize + run));
        let [first, end] = entries.map(|entry| entry.map_or(0, |&entry| entry as usize));
        Span {
            rows: rows[0]..rows[1],
            runs: runs[0]..runs[1],
            entries: end - first,
        }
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
        for offset in [
            &mut job.left,
            &mut job.right,
            &mut job.targets,
            &mut job.weights,
            &mut job.entries,
            &mut job.run_starts,
            &mut job.run_rows,
            &mut job.row_starts,
        ] {
            *offset += first as u32;
        }
        job
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_that_moves_has_its_gradients_in_order_and_in_short_runs() {
        let step = Step {
            left: (0..300).map(|pair| [9, 1][pair / 299]).collect(),
            right: (0..300).map(|pair| [70_000, 5][pair / 298]).collect(),
            targets: vec![0.0; 300],
            weights: vec![1.0; 300],
            ..Step::default()
        };
        let mut feed = Feed::new(&step, 0, false);
        assert_eq!((feed.job.rows, feed.job.runs), (2, 4));
        feed.renew(&step, 2, true);
        let (job, list) = (feed.job, |offset: u32, len| {
            &feed.words[offset as usize..][..len]
        });
        let entries = [597, 599].into_iter().chain((0..598).step_by(2));
        let entries: Vec<u32> = entries.chain((1..596).step_by(2)).collect();
        assert_eq!(list(job.entries, 599), entries);
        assert_eq!((job.rows, job.runs), (3, 7));
        assert_eq!(
            list(job.run_starts, 8),
            [0, 2, 130, 258, 301, 429, 557, 599]
        );
        assert_eq!(list(job.run_rows, 7), [5, 9, 9, 9, 70_000, 70_000, 70_000]);
        assert_eq!(list(job.row_starts, 4), [0, 1, 4, 7]);
        let span = feed.span(&(6..70_000));
        assert_eq!((span.rows, span.runs, span.entries), (1..2, 1..4, 299));
    }
}
