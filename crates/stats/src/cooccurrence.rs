//! Weighted counts of the words around each word, held within a cap.

use std::ops::Range;

use rayon::prelude::*;

use crate::share::{Share, join_lengths, join_rows};
use crate::sparse::{Entry, SparseMatrix, group_by_row};

/// Stands between two sentences in a run of word numbers. No window reaches across it.
pub const BREAK: u32 = u32::MAX;

/// Which words count as a word's context.
#[derive(Clone, Debug)]
pub struct Window {
    /// The weight of a word 1, 2, … positions away, on either side. Each is above zero.
    pub weights: Vec<f32>,
    /// Whether each side and distance has columns of its own, so that word order counts.
    pub ordered: bool,
    /// Only words numbered below this are contexts.
    pub contexts: usize,
}

impl Window {
    fn columns_per_context(&self) -> usize {
        if self.ordered {
            2 * self.weights.len()
        } else {
            1
        }
    }

    fn columns(&self) -> usize {
        self.contexts * self.columns_per_context()
    }

    /// Adds the contexts of `tokens[at]`.
    fn tally(&self, tokens: &[u32], at: usize, tally: &mut Tally) {
        self.tally_side(tokens[..at].iter().rev(), 0, tally);
        self.tally_side(tokens[at + 1..].iter(), 1, tally);
    }

    fn tally_side<'a>(&self, words: impl Iterator<Item = &'a u32>, side: usize, tally: &mut Tally) {
        let words = words.take_while(|&&word| word != BREAK);
        for (distance, (&weight, &word)) in self.weights.iter().zip(words).enumerate() {
            if (word as usize) < self.contexts {
                let slot = if self.ordered { 2 * distance + side } else { 0 };
                tally.add(word as usize * self.columns_per_context() + slot, weight);
            }
        }
    }
}

/// One row while it is counted: dense sums, and a bit for each that is in use.
struct Tally {
    sums: Vec<f32>,
    used: Vec<u64>,
}

impl Tally {
    fn new(columns: usize) -> Self {
        Self {
            sums: vec![0.0; columns],
            used: vec![0; columns.div_ceil(64)],
        }
    }

    fn add(&mut self, column: usize, weight: f32) {
        self.sums[column] += weight;
        self.used[column / 64] |= 1 << (column % 64);
    }

    /// The entries by rising column. Leaves the tally empty.
    fn take(&mut self) -> Vec<Entry> {
        let length: u32 = self.used.iter().map(|bits| bits.count_ones()).sum();
        let mut entries = Vec::with_capacity(length as usize);
        for (block, bits) in self.used.iter_mut().enumerate() {
            while *bits != 0 {
                let column = 64 * block + bits.trailing_zeros() as usize;
                entries.push((column as u32, std::mem::take(&mut self.sums[column])));
                *bits &= *bits - 1;
            }
        }
        entries
    }
}

/// A table of words by contexts that never keeps more than a set number of entries.
#[derive(Debug)]
pub struct Cooccurrence {
    window: Window,
    counts: SparseMatrix,
    cap: usize,
    dropped: u64,
}

impl Cooccurrence {
    /// An empty table for words numbered below `words`, to hold at most `cap` entries of 8 bytes.
    pub fn new(words: usize, window: Window, cap: usize) -> Self {
        let counts = SparseMatrix {
            rows: vec![Vec::new(); words],
            columns: window.columns(),
        };
        Self {
            window,
            counts,
            cap,
            dropped: 0,
        }
    }

    /// Counts a run of word numbers and [`BREAK`]s, for this process's `own` words, which are the same
    /// in every call. A call rewrites the row of every word in it, so runs of millions are the fastest.
    pub fn add<E>(
        &mut self,
        tokens: &[u32],
        own: Range<usize>,
        ranks: &dyn Share<E>,
    ) -> Result<(), E> {
        let numbered = tokens.iter().map(|&word| word as usize).enumerate();
        let occurrences = numbered.filter(|(_, word)| own.contains(word));
        let occurrences = occurrences.map(|(at, word)| (word - own.start, at));
        let (starts, positions) = group_by_row(own.len(), occurrences);
        let window = &self.window;
        let rows = &mut self.counts.rows[own];
        rows.par_iter_mut().enumerate().for_each_init(
            || Tally::new(window.columns()),
            |tally, (word, row)| {
                let positions = &positions[starts[word]..starts[word + 1]];
                if positions.is_empty() {
                    return;
                }
                for &(column, count) in row.iter() {
                    tally.add(column as usize, count);
                }
                for &at in positions {
                    window.tally(tokens, at, tally);
                }
                *row = tally.take();
            },
        );
        let lengths = join_lengths(rows, ranks)?;
        if lengths.iter().sum::<usize>() > self.cap {
            self.shorten_rows(&lengths);
        }
        Ok(())
    }

    /// How many entries were dropped to keep within the cap.
    pub fn dropped(&self) -> u64 {
        self.dropped
    }

    /// The counts of every process, a row for each word.
    pub fn into_counts<E>(
        mut self,
        own: Range<usize>,
        ranks: &dyn Share<E>,
    ) -> Result<SparseMatrix, E> {
        self.counts.rows = join_rows(self.counts.rows.drain(own).collect(), ranks)?;
        Ok(self.counts)
    }

    /// Cuts the longest rows down to their largest counts. One threshold for the whole table would
    /// empty the rows of rare words, whose counts are all small.
    fn shorten_rows(&mut self, lengths: &[usize]) {
        let rows = &mut self.counts.rows;
        let kept = |limit: usize| {
            lengths
                .iter()
                .map(|&length| length.min(limit))
                .sum::<usize>()
        };
        let limits: Vec<_> = (1..=self.counts.columns).collect();
        let limit = limits.partition_point(|&limit| kept(limit) <= self.cap);
        rows.par_iter_mut()
            .filter(|row| row.len() > limit)
            .for_each(|row| {
                row.select_nth_unstable_by(limit, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
                row.truncate(limit);
                row.shrink_to_fit();
                row.sort_unstable_by_key(|entry| entry.0);
            });
        self.dropped += (kept(usize::MAX) - kept(limit)) as u64;
    }
}
