//! What attracts items in the layout.

use rayon::prelude::*;
use wasserbed_stats::group_by_row;

use crate::{MapParams, Neighbors};

/// The sparse, symmetric matrix `P` of t-SNE, not yet normalised.
pub(super) struct Affinities {
    starts: Vec<usize>,
    entries: Vec<(u32, f32)>,
}

impl Affinities {
    /// A row for each of `lists`. `row_of` gives that of a neighbour, if it has one.
    pub fn of_lists(lists: &[&Neighbors], row_of: &[Option<u32>], params: &MapParams) -> Self {
        // Only the first distances are kept, so longer lists go by rank.
        let by_rank = Vec::from_iter((1..=params.n_neighbors).map(|rank| (rank as f32).sqrt()));
        let weights = |list: &&Neighbors| {
            let squares = match params.n_neighbors {
                ..=Neighbors::NEAR => list.squares(),
                _ => &by_rank,
            };
            let count = list.first(params.n_neighbors).len().min(squares.len());
            conditional_probabilities(&squares[..count], params.perplexity())
        };
        let weights: Vec<_> = lists.par_iter().map(weights).collect();
        let listed = lists
            .iter()
            .zip(&weights)
            .zip(0..)
            .flat_map(|((list, weights), row)| {
                let felt = list.items.iter().zip(weights).filter(|pair| *pair.1 > 0.0);
                felt.filter_map(move |(&item, &weight)| Some((row, row_of[item as usize]?, weight)))
            });
        Self::new(lists.len(), listed)
    }

    /// From `(row, other, weight)` in any order. A pair's weight is the sum of all that are listed for
    /// it, either way round.
    fn new(rows: usize, listed: impl Iterator<Item = (u32, u32, f32)> + Clone) -> Self {
        let both_ways = |(a, b, weight)| [(a as usize, (b, weight)), (b as usize, (a, weight))];
        let (mut starts, mut entries) = group_by_row(rows, listed.flat_map(both_ways));
        let mut kept = 0;
        for row in 0..rows {
            let span = starts[row]..starts[row + 1];
            entries[span.clone()].sort_by_key(|entry| entry.0);
            starts[row] = kept;
            for at in span {
                if kept > starts[row] && entries[kept - 1].0 == entries[at].0 {
                    entries[kept - 1].1 += entries[at].1;
                } else {
                    entries[kept] = entries[at];
                    kept += 1;
                }
            }
        }
        starts[rows] = kept;
        entries.truncate(kept);
        entries.shrink_to_fit();
        Self { starts, entries }
    }

    /// A row's `(other, weight)`, by rising `other`.
    #[inline]
    pub fn of(&self, row: usize) -> &[(u32, f32)] {
        &self.entries[self.starts[row]..self.starts[row + 1]]
    }

    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }
}

/// t-SNE's `p(j|i) ∝ exp(-β d²)`, with `β` found by bisection to give `perplexity`.
/// `squared_distances` must be sorted.
pub fn conditional_probabilities(squared_distances: &[f32], perplexity: f64) -> Vec<f32> {
    let nearest = squared_distances
        .first()
        .map_or(0.0, |&square| f64::from(square));
    let beyond = || {
        squared_distances
            .iter()
            .map(|&square| f64::from(square) - nearest)
    };
    let unit = beyond().fold(f64::MIN_POSITIVE, f64::max);
    let (mut low, mut high, mut shares) = (-4.0, 40.0_f64, Vec::new());
    for _ in 0..16 {
        let middle = (low + high) / 2.0;
        let sharpness = middle.exp2();
        shares.clear();
        shares.extend(beyond().map(|square| (-sharpness * (square / unit)).exp()));
        let total: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        let mean: f64 = beyond()
            .zip(&shares)
            .map(|(square, share)| square / unit * share)
            .sum();
        *(if total.ln() + sharpness * mean > perplexity.ln() {
            &mut low
        } else {
            &mut high
        }) = middle;
    }
    // What is dropped would be slow, subnormal numbers.
    let narrow = |share: f64| if share < 1e-9 { 0.0 } else { share as f32 };
    shares.into_iter().map(narrow).collect()
}

#[cfg(test)]
mod tests {
    use super::Affinities;

    #[test]
    fn a_weight_is_the_sum_of_its_listings_either_way_round() {
        let found = Affinities::new(4, [(2, 0, 1.0), (0, 1, 0.5), (0, 2, 2.0)].into_iter());
        assert_eq!(found.of(0), [(1, 0.5), (2, 3.0)]);
        assert_eq!([found.of(1), found.of(2)], [[(0, 0.5)], [(0, 3.0)]]);
        assert!(found.of(3).is_empty());
    }
}
