//! The parameters of a map.

use crate::Neighbors;

/// What decides a map, beside its items. docs/vectors.md has what each default is worth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapParams {
    /// M, the points of an item.
    pub points: usize,
    /// From 0 to 1. An overflow place costs `price · ((1 − spread) / spread)²`.
    pub spread: f32,
    /// The price of an overflow place at a spread of 0.5.
    pub price: f32,
    /// For the layout's start.
    pub seed: u64,
    /// How many of its nearest attract an item in the layout.
    pub n_neighbors: usize,
    /// After each step, the layout moves towards the source's first two principal components: this
    /// share of the way, times their share of the variance.
    pub pull: f32,
    /// The longest step within a place, as a share of the map's width. Parts that are nearer have one.
    pub step: f32,
    /// The radius of a place, as a share of the map's width.
    pub radius: f32,
    /// Items within this rank of each other are related.
    pub related: usize,
    /// The weight of the purity term.
    pub purity: f32,
}

impl MapParams {
    /// The effective number of an item's [`Self::n_neighbors`], among which the nearer count more.
    pub fn perplexity(&self) -> f64 {
        0.75 * self.n_neighbors as f64
    }

    /// The factor on attraction in the layout of this many items, once clusters have formed. Above 1 it
    /// brings more neighbours within a place of each other, but would make a small layout collapse. It
    /// also blurs their order, which one point an item could not mend.
    pub(crate) fn exaggeration(&self, items: usize, are_vectors: bool) -> f32 {
        let thousands = items as f32 / 1000.0;
        // On a small, sparse graph it would make regions that are not there.
        let least = if are_vectors {
            thousands.clamp(1.0, 1.5)
        } else {
            1.0
        };
        match self.points {
            1 => 1.0,
            _ => (thousands / 2.0).powf(0.25).clamp(least, 2.0),
        }
    }
}

impl Default for MapParams {
    fn default() -> Self {
        Self {
            points: 16,
            spread: 0.0,
            price: 0.04,
            seed: 0,
            n_neighbors: Neighbors::NEAR,
            pull: 0.1,
            step: 1.0 / 36.0,
            radius: 1.0 / 22.0,
            related: 100,
            purity: 1.0,
        }
    }
}
