//! Whether some nodes keep more of their edges among themselves than any part of a random graph does.
//!
//! A part's assortativity is 1 − (weight of its cut) / (that of a random part of its volume). The best
//! bisection of a random graph with degrees k has 2 P* ⟨√k⟩ / ⟨k⟩, where P* = 0.763 is Parisi's constant.

use std::ops::Range;

use foldhash::HashMap;
use ndarray::{Array1, Array2};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Contrast, margin};

const TWICE_PARISI: f32 = 1.53;
/// The formula is for large degrees, and passes 1 on a tree.
const MOST_OF_RANDOM: f32 = 0.9;
/// A cell's vector is where walks of this many steps from it end, projected on random axes.
const STEPS: usize = 4;
const AXES: usize = 64;

/// The graph between the cells.
pub(super) struct Edges {
    /// For each cell, `(cell, weight)`.
    arcs: Vec<Vec<(usize, f32)>>,
    /// The sums over its nodes of 1, of Σ w, and of √Σ w², which is √k if all weights are 1.
    counts: Vec<f32>,
    volumes: Vec<f32>,
    roots: Vec<f32>,
}

impl Edges {
    /// `edges` has each once, between nodes of `cells`.
    pub fn new(edges: &[(u32, u32, f32)], cells: &[Vec<usize>]) -> Self {
        let nodes = cells.iter().map(Vec::len).sum();
        let (mut cell_of, mut squares) = (vec![0; nodes], vec![0.0; nodes]);
        for (cell, nodes) in cells.iter().enumerate() {
            nodes.iter().for_each(|&node| cell_of[node] = cell);
        }
        let mut weights = vec![HashMap::<usize, f32>::default(); cells.len()];
        for &(a, b, weight) in edges {
            for (from, to) in [(a as usize, b as usize), (b as usize, a as usize)] {
                *weights[cell_of[from]].entry(cell_of[to]).or_default() += weight;
                squares[from] += weight * weight;
            }
        }
        let mut arcs = Vec::from_iter(weights.into_iter().map(Vec::from_iter));
        arcs.iter_mut()
            .for_each(|arcs| arcs.sort_by_key(|arc| arc.0));
        let roots = |nodes: &Vec<usize>| nodes.iter().map(|&node| squares[node].sqrt()).sum();
        Self {
            counts: cells.iter().map(|nodes| nodes.len() as f32).collect(),
            volumes: (arcs.iter().map(|arcs| arcs.iter().map(|arc| arc.1).sum())).collect(),
            roots: cells.iter().map(roots).collect(),
            arcs,
        }
    }
}

impl Contrast for Edges {
    fn means(&self) -> Array2<f32> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut means = Array2::from_shape_fn((self.arcs.len(), AXES), |_| random.random::<f32>());
        let volumes = Array1::from(self.volumes.clone());
        for _ in 0..STEPS {
            let mut next = Array2::zeros(means.dim());
            for (cell, mut mean) in next.rows_mut().into_iter().enumerate() {
                for &(other, weight) in &self.arcs[cell] {
                    mean.scaled_add(weight / volumes[cell], &means.row(other));
                }
            }
            means = &next - volumes.dot(&next) / volumes.sum().max(f32::MIN_POSITIVE);
        }
        wasserbed_stats::normalize_rows(&mut means);
        means
    }

    fn margins(&self, cells: &[usize], parts: &[Range<usize>]) -> Vec<f32> {
        let mut positions = vec![None; self.arcs.len()];
        (cells.iter().enumerate()).for_each(|(at, &cell)| positions[cell] = Some(at));
        // The volume of a part, and its cut, in the subgraph of `cells`.
        let weights = |part: &Range<usize>| {
            let arcs = cells[part.clone()]
                .iter()
                .flat_map(|&cell| &self.arcs[cell]);
            arcs.fold([0.0; 2], |[volume, cut], &(to, weight)| {
                match positions[to] {
                    None => [volume, cut],
                    Some(to) if part.contains(&to) => [volume + f64::from(weight), cut],
                    Some(_) => [volume, cut].map(|sum| sum + f64::from(weight)),
                }
            })
        };
        let sum = |of: &[f32], cells: &[usize]| cells.iter().map(|&cell| of[cell]).sum::<f32>();
        let ([whole, _], n) = (weights(&(0..cells.len())), sum(&self.counts, cells));
        // With a share s of the edges left, each √k is about √s of what it was.
        let roots = sum(&self.roots, cells) / (sum(&self.volumes, cells) * whole as f32).sqrt();
        let of_random = (TWICE_PARISI * roots).min(MOST_OF_RANDOM);
        let margin = |part: &Range<usize>| {
            let ([volume, cut], count) = (weights(part), sum(&self.counts, &cells[part.clone()]));
            let expected = volume * (whole - volume) / whole;
            let assortativity = if expected > 0.0 {
                1.0 - cut / expected
            } else {
                0.0
            };
            margin(
                assortativity as f32,
                of_random,
                3.0 / count.min(n - count).sqrt(),
            )
        };
        parts.iter().map(margin).collect()
    }
}
