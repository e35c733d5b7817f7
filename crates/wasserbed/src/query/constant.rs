//! The one distance that has the least distortion on all pairs. A fit that does no better has not
//! shown that it knows anything.

use std::collections::BTreeMap;

use serde::Serialize;

/// Distances share a bin if they agree in all but this many bits, which is to one part in 1,024.
const DROPPED_BITS: u32 = 42;

/// The best single answer for every pair.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Constant {
    /// The answer, in the input's units.
    pub constant: f64,
    /// Its mean relative error.
    pub constant_distortion: f64,
}

/// For each bin of distances d above 0: their number, and Σ 1 / d.
#[derive(Default)]
pub(super) struct Histogram(BTreeMap<u64, (f64, f64)>);

impl Histogram {
    pub fn new(distances: &[f64]) -> Self {
        let (mut histogram, bin) = (Self::default(), |d: &f64| d.to_bits() >> DROPPED_BITS);
        for same in distances.chunk_by(|a, b| bin(a) == bin(b)) {
            let inverses = same.iter().map(|d| d.recip()).sum();
            histogram.add(bin(&same[0]), (same.len() as f64, inverses));
        }
        histogram
    }

    pub fn join(mut self, other: Self) -> Self {
        (other.0.into_iter()).for_each(|(bin, sums)| self.add(bin, sums));
        self
    }

    fn add(&mut self, bin: u64, (count, inverses): (f64, f64)) {
        let sums = self.0.entry(bin).or_default();
        *sums = (sums.0 + count, sums.1 + inverses);
    }

    /// Σ |c − d| / d is least at the median of d under the weights 1 / d.
    pub fn best_constant(&self) -> Constant {
        let bins = || self.0.values().copied();
        let mut rest = bins().map(|bin| bin.1).sum::<f64>() / 2.0;
        let median = bins().find(|bin| {
            rest -= bin.1;
            rest <= 0.0
        });
        let constant = median.map_or(0.0, |(count, inverses)| count / inverses);
        let errors = bins().map(|(count, inverses)| (constant * inverses - count).abs());
        Constant {
            constant,
            constant_distortion: errors.sum::<f64>() / bins().map(|bin| bin.0).sum::<f64>(),
        }
    }
}
