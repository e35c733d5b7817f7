//! The anchor of a group of pairs: the row that all of them have.

use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;

use crate::base::random::Random;

/// With fewer rows than this in a part, sharing them out is not worth it.
const LEAST_A_PART: usize = 4;

pub(super) struct Anchors {
    /// In order, each with its weight.
    rows: Vec<(u32, f64)>,
    /// The rows of the whole table.
    end: usize,
    /// Each part's first place in `rows`, and its chances.
    parts: Vec<(usize, WeightedAliasIndex<f64>)>,
}

impl Anchors {
    /// Rows from `first` to the table's end, by their `weights`, of which some are above 0.
    pub fn new(first: usize, weights: impl Iterator<Item = f64>) -> Self {
        let mut rows = Vec::from_iter((first as u32..).zip(weights));
        let end = first + rows.len();
        rows.retain(|row| row.1 > 0.0);
        let parts = vec![(0, chances(&rows).expect("a moving item has a link"))];
        Self { rows, end, parts }
    }

    /// See [`Sampler::divide`](crate::train::Sampler::divide).
    pub fn divide(&mut self, parts: usize) -> Option<Vec<usize>> {
        if self.rows.len() < LEAST_A_PART * parts {
            return None;
        }
        let total: f64 = self.rows.iter().map(|row| row.1).sum();
        let (mut firsts, mut before) = (Vec::new(), 0.0);
        for (at, row) in self.rows.iter().enumerate() {
            let part = firsts.len();
            let is_due = before >= total * part as f64 / parts as f64;
            if part < parts && (is_due || self.rows.len() - at == parts - part) {
                firsts.push(at);
            }
            before += row.1;
        }
        let ends = firsts[1..].iter().copied().chain([self.rows.len()]);
        let part = |(&first, end): (&usize, usize)| Some((first, chances(&self.rows[first..end])?));
        self.parts = firsts.iter().zip(ends).map(part).collect::<Option<_>>()?;
        let inner = firsts[1..].iter().map(|&at| self.rows[at].0 as usize);
        Some([0].into_iter().chain(inner).chain([self.end]).collect())
    }

    pub fn draw(&self, part: usize, random: &mut Random) -> u32 {
        let (first, chances) = &self.parts[part];
        self.rows[first + chances.sample(random)].0
    }
}

fn chances(rows: &[(u32, f64)]) -> Option<WeightedAliasIndex<f64>> {
    WeightedAliasIndex::new(rows.iter().map(|row| row.1).collect()).ok()
}
