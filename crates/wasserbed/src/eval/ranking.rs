//! Where one item's held-out edges fall among its non-edges.

use crate::{Model, Result};

/// The length of the list that recall and NDCG look at.
const TOP: usize = 10;

pub(super) struct Ranking {
    pub edges: f64,
    pub rank_sum: f64,
    pub average_precision: f64,
    pub recall: f64,
    pub ndcg: f64,
}

impl Ranking {
    /// From the sorted distances of the held-out edges, of which there is at least one, and of the
    /// non-edges.
    pub fn new(near: &[f64], far: &[f64]) -> Self {
        let precision = |&distance: &f64| {
            let found = count_within(near, distance);
            found / (found + count_within(far, distance))
        };
        // A tie goes against the edge, so that clouds that coincide score nothing.
        let places = (near.iter().zip(0..))
            .map(|(&distance, before)| before + count_within(far, distance) as usize)
            .take_while(|&place| place < TOP);
        let gain = |place: usize| (place as f64 + 2.0).log2().recip();
        let most = near.len().min(TOP);
        Self {
            edges: near.len() as f64,
            rank_sum: (near.iter().map(|&edge| 1.0 + count_below(far, edge))).sum(),
            average_precision: near.iter().map(precision).sum::<f64>() / near.len() as f64,
            recall: places.clone().count() as f64 / most as f64,
            ndcg: places.map(gain).fold(0.0, |sum, gain| sum + gain)
                / (0..most).map(gain).sum::<f64>(),
        }
    }
}

/// The distances of pairs of rows, in rising order.
pub(super) fn sorted_distances(model: &Model, pairs: &[(u32, u32)]) -> Result<Vec<f64>> {
    let mut distances = model.row_distances(pairs)?;
    distances.sort_unstable_by(f64::total_cmp);
    Ok(distances)
}

pub(super) fn count_within(sorted: &[f64], limit: f64) -> f64 {
    sorted.partition_point(|&distance| distance <= limit) as f64
}

/// A tie counts half.
pub(super) fn count_below(sorted: &[f64], limit: f64) -> f64 {
    (sorted.partition_point(|&distance| distance < limit) as f64 + count_within(sorted, limit))
        / 2.0
}

#[cfg(test)]
mod tests {
    use super::Ranking;

    #[test]
    fn recall_and_ndcg_count_the_first_ten_places() {
        let far = Vec::from_iter((1..=20).map(f64::from));
        // The edges are first, third and eleventh.
        let three = Ranking::new(&[0.5, 1.5, 8.5], &far);
        assert_eq!(three.recall, 2.0 / 3.0);
        assert!((three.ndcg - 1.5 / (1.5 + 3_f64.log2().recip())).abs() < 1e-12);

        let more_than_fit = Ranking::new(&[0.0; 12], &far);
        assert_eq!((more_than_fit.recall, more_than_fit.ndcg), (1.0, 1.0));
        let tied = Ranking::new(&[1.0], &[1.0; 10]);
        assert_eq!((tied.recall, tied.ndcg), (0.0, 0.0));
    }
}
