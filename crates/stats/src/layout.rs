//! One point in the plane for each item, by t-SNE (van der Maaten and Hinton, 2008).
//!
//! The loop is ours because every sum must keep its order at any thread count.

use multiversion::multiversion;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::repulsion::{Point, Tree};
use crate::{Affinities, Share, Watch};

/// Clusters form while attraction is this many times as strong.
const EXAGGERATION: f32 = 12.0;
const EXAGGERATED_STEPS: usize = 120;
const STEPS: usize = 400;
const MOMENTUM: f32 = 0.8;
const LONGEST_MOVE: f32 = 5.0;
const STEPS_A_TREE: usize = 6;
/// Rounds of power iteration, for a spectral start.
const SMOOTHING_ROUNDS: usize = 150;
const START_DEVIATION: f32 = 0.01;
/// Moving an item takes as long as this many of its affinities.
const ITEM_WORK: usize = 12;
const ITEMS_A_TASK: usize = 512;

impl Affinities {
    /// This process's items, which have its share of the affinities.
    fn own<E>(&self, ranks: &dyn Share<E>) -> std::ops::Range<usize> {
        let sizes = (0..self.items()).map(|item| self.of(item).len() + ITEM_WORK);
        ranks.own_by_size(&Vec::from_iter(sizes))
    }

    /// A point for each item, in t-SNE's own units.
    pub fn lay_out<E>(
        &self,
        seed: u64,
        ranks: &dyn Share<E>,
        watch: Watch<E>,
    ) -> Result<Vec<[f32; 2]>, E> {
        let mut points = self.start(seed, ranks, &mut |_| watch(0.0))?;
        let share = EXAGGERATED_STEPS as f64 / (EXAGGERATED_STEPS + STEPS) as f64;
        let (exaggeration, steps) = (EXAGGERATION, EXAGGERATED_STEPS);
        self.descend(&mut points, exaggeration, steps, ranks, &mut |done| {
            watch(share * done)
        })?;
        self.descend(&mut points, 1.0, STEPS, ranks, &mut |done| {
            watch(share + (1.0 - share) * done)
        })?;
        Ok(points)
    }

    /// Power iteration on a lazy random walk: nearly the two smoothest eigenvectors of the graph.
    fn start<E>(&self, seed: u64, ranks: &dyn Share<E>, watch: Watch<E>) -> Result<Vec<Point>, E> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut noise = || [(); 2].map(|()| random.random::<f32>() - 0.5);
        let mut points: Vec<Point> = (0..self.items()).map(|_| noise()).collect();
        let own = self.own(ranks);
        for _ in 0..SMOOTHING_ROUNDS {
            watch(0.0)?;
            let own = own.clone().into_par_iter();
            let averaged = own.with_min_len(ITEMS_A_TASK).map(|item| {
                let (mut sum, mut total) = ([0.0; 2], 0.0);
                for &(other, weight) in self.of(item) {
                    sum = [0, 1].map(|axis| sum[axis] + weight * points[other as usize][axis]);
                    total += weight;
                }
                // A fifth stays, or the two sides of a bipartite graph would swap for ever.
                let mean = sum.map(|sum| sum / f32::max(total, f32::MIN_POSITIVE));
                [0, 1].map(|axis| 0.2 * points[item][axis] + 0.8 * mean[axis])
            });
            points = joined(ranks, averaged.collect())?;
            whiten(&mut points);
        }
        for point in &mut points {
            // Items with the same neighbours must not start at one point.
            let jitter = noise();
            *point = [0, 1].map(|axis| START_DEVIATION * (point[axis] + 0.1 * jitter[axis]));
        }
        Ok(points)
    }

    /// Takes steps of t-SNE from `points`, with attraction `exaggeration` times as strong.
    pub fn descend<E>(
        &self,
        points: &mut [[f32; 2]],
        exaggeration: f32,
        steps: usize,
        ranks: &dyn Share<E>,
        watch: Watch<E>,
    ) -> Result<(), E> {
        let items = self.items();
        let entries = (0..items).flat_map(|item| self.of(item));
        let weight: f64 = entries.map(|entry| f64::from(entry.1)).sum();
        let pull = exaggeration / (weight as f32).max(f32::MIN_POSITIVE);
        let rate = items as f32 / exaggeration;
        let own = self.own(ranks);
        let (mut pushes, mut motions) = (vec![[0.0; 2]; items], vec![Motion::default(); own.len()]);
        let mut tree = Tree::new(points);
        for step in 1..=steps {
            watch(step as f64 / steps as f64)?;
            if step % STEPS_A_TREE == 0 {
                tree.renew(points);
            }
            let push = 1.0 / (tree.push(points, ranks, &mut pushes)? as f32).max(1e-6);
            let moving = motions.par_iter_mut().zip(own.clone());
            let moved = moving.with_min_len(ITEMS_A_TASK).map(|(motion, item)| {
                let pulls = pulls(points[item], self.of(item), points);
                let gradient = [0, 1].map(|axis| pull * pulls[axis] - push * pushes[item][axis]);
                motion.accelerate(gradient, rate);
                [0, 1].map(|axis| points[item][axis] + motion.velocity[axis])
            });
            let moved = joined(ranks, moved.collect())?;
            points.copy_from_slice(&moved);
        }
        Ok(())
    }
}

fn joined<E>(ranks: &dyn Share<E>, own: Vec<Point>) -> Result<Vec<Point>, E> {
    Ok(ranks.join(own.into_flattened())?.as_chunks().0.into())
}

/// `Σ p (x - y) / (1 + |x - y|²)` over an item's neighbours, four at a time.
#[multiversion(targets("x86_64+avx2"))]
fn pulls(own: Point, entries: &[(u32, f32)], points: &[Point]) -> Point {
    let (fours, rest) = entries.as_chunks::<4>();
    let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or_default());
    let mut sums = [[0.0_f32; 4]; 2];
    let mut add = |four: &[(u32, f32); 4]| {
        let others = four.map(|(other, _)| points[other as usize]);
        for lane in 0..4 {
            let (x, y) = (own[0] - others[lane][0], own[1] - others[lane][1]);
            let pull = four[lane].1 / (1.0 + x * x + y * y);
            sums[0][lane] += pull * x;
            sums[1][lane] += pull * y;
        }
    };
    fours.iter().for_each(&mut add);
    add(&last);
    sums.map(|sums| sums.iter().sum())
}

#[derive(Clone, Copy, Default)]
struct Motion {
    velocity: Point,
    /// The factor on the rate, less 1. It grows while the gradient keeps its sign.
    boost: Point,
}

impl Motion {
    #[inline]
    fn accelerate(&mut self, gradient: Point, rate: f32) {
        for (axis, gradient) in gradient.into_iter().enumerate() {
            let gain = match gradient * self.velocity[axis] < 0.0 {
                true => self.boost[axis] + 1.2,
                false => (self.boost[axis] + 1.0) * 0.8 + 0.01,
            };
            self.boost[axis] = gain - 1.0;
            self.velocity[axis] = MOMENTUM * self.velocity[axis] - rate * gain * gradient;
        }
        let [x, y] = self.velocity;
        let excess = ((x * x + y * y).sqrt() / LONGEST_MOVE).max(1.0);
        self.velocity = [x / excess, y / excess];
    }
}

/// Gives the two axes a mean of 0, a deviation of 1 and no correlation, as far as they vary.
fn whiten(points: &mut [Point]) {
    let mean_of = |points: &[Point], term: &dyn Fn(&Point) -> f32| {
        (points
            .iter()
            .map(|point| f64::from(term(point)))
            .sum::<f64>()
            / points.len() as f64) as f32
    };
    for axis in 0..2 {
        let mean = mean_of(points, &|point| point[axis]);
        let overlap = axis as f32 * mean_of(points, &|point| point[0] * point[1]);
        (points.iter_mut()).for_each(|point| point[axis] -= mean + overlap * point[0]);
        let deviation = mean_of(points, &|point| point[axis].powi(2))
            .sqrt()
            .max(1e-6);
        points.iter_mut().for_each(|point| point[axis] /= deviation);
    }
}

/// t-SNE's `p(j|i) ∝ exp(-β d²)`, with `β` found by bisection to give `perplexity`.
/// `squared_distances` must be sorted.
pub fn attractions(squared_distances: &[f32], perplexity: f64) -> Vec<f32> {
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
