//! The cells of a map, by their means in the source and their positions.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};

use super::ward::Dendrogram;

/// The positions have this share of the source's variance, so that regions hold together on the map.
const POSITION_WEIGHT: f32 = 0.4;
/// A cell is outlying past this many times its region's median distance. A disc ends at √2.
const OUTLYING: f32 = 2.0;
/// An outlying cell with less [`likeness`] to its region is in none.
const LEAST_LIKENESS: f32 = 0.5;

pub(super) struct Cells {
    /// For each, its mean in the source and then its scaled position.
    features: Array2<f32>,
    counts: Vec<usize>,
}

impl Cells {
    pub fn new(means: Array2<f32>, centres: ArrayView2<f32>, counts: Vec<usize>) -> Self {
        let variance = |table: ArrayView2<f32>| table.var_axis(Axis(0), 0.0).sum();
        let scale = (POSITION_WEIGHT * variance(means.view()) / variance(centres)).sqrt();
        let positions = &centres * if scale.is_finite() { scale } else { 0.0 };
        let features = ndarray::concatenate![Axis(1), means, positions];
        Self { features, counts }
    }

    pub fn all(&self) -> Vec<usize> {
        (0..self.counts.len()).collect()
    }

    /// The number of items in `cells`.
    pub fn count(&self, cells: &[usize]) -> usize {
        cells.iter().map(|&cell| self.counts[cell]).sum()
    }

    /// The mean features of their items.
    pub fn mean(&self, cells: &[usize]) -> Array1<f32> {
        let (mut mean, count) = (
            Array1::zeros(self.features.ncols()),
            self.count(cells) as f32,
        );
        for &cell in cells {
            mean.scaled_add(self.counts[cell] as f32 / count, &self.features.row(cell));
        }
        mean
    }

    /// Ward's tree over sets of cells.
    pub fn tree(&self, sets: &[Vec<usize>]) -> Dendrogram {
        let means = Vec::from_iter(sets.iter().map(|set| self.mean(set).to_vec()));
        Dendrogram::new(
            &means,
            sets.iter().map(|set| self.count(set) as f32).collect(),
        )
    }

    /// Takes from each region the cells that lie outside its bulk, and are unlike it.
    pub fn drop_strays(&self, sets: &mut [Vec<usize>]) {
        let whole = self.mean(&self.all());
        sets.iter_mut()
            .for_each(|set| self.drop_own_strays(set, &whole));
    }

    fn drop_own_strays(&self, set: &mut Vec<usize>, whole: &Array1<f32>) {
        let mean = self.mean(set);
        let gap = |cell: usize| {
            (&self.features.slice(s![cell, -2..]) - &mean.slice(s![-2..]))
                .pow2()
                .sum()
                .sqrt()
        };
        let mut gaps = Vec::from_iter(set.iter().map(|&cell| gap(cell)));
        let median = *gaps.select_nth_unstable_by(set.len() / 2, f32::total_cmp).1;
        set.retain(|&cell| {
            gap(cell) <= OUTLYING * median
                || likeness(&self.mean(&[cell]), &mean, whole) > LEAST_LIKENESS
        });
    }
}

/// The cosine in the source between the mean of a `part` and that of a `region`, as seen from that of the `whole`.
pub(super) fn likeness(part: &Array1<f32>, region: &Array1<f32>, whole: &Array1<f32>) -> f32 {
    let [a, b] = [part, region].map(|mean| (mean - whole).slice_move(s![..-2]));
    a.dot(&b) / (a.dot(&a) * b.dot(&b)).sqrt().max(f32::MIN_POSITIVE)
}
