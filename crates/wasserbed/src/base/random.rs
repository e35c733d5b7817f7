//! Seeded random streams.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};

/// A generator whose numbers are the same on every platform.
pub type Random = ChaCha8Rng;

/// An independent stream for each seed, purpose and pair of indices.
pub fn stream(seed: u64, purpose: &str, indices: [u64; 2]) -> Random {
    let purpose = crc32fast::hash(purpose.as_bytes()).into();
    let words = [seed, purpose, indices[0], indices[1]].map(u64::to_le_bytes);
    Random::from_seed(bytemuck::cast(words))
}

/// `count` normal numbers of mean 0 and deviation `spread`.
pub fn normal(random: &mut Random, count: usize, spread: f32) -> Vec<f32> {
    let draws = StandardNormal.sample_iter(random).take(count);
    draws.map(|draw: f32| draw * spread).collect()
}
