//! One point in the plane for each row of the affinities, by t-SNE (van der Maaten and Hinton, 2008).
//!
//! The loop is ours because every sum must keep its order at any thread count.

use multiversion::multiversion;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use wasserbed_stats::Share;

use super::affinities::Affinities;
use super::repulsion::Tree;
use crate::{Context, MapParams, Point};

/// Clusters form while attraction is this many times as strong.
const EARLY_EXAGGERATION: f32 = 12.0;
const EARLY_STEPS: usize = 120;
const STEPS: usize = 400;
const MOMENTUM: f32 = 0.8;
const LONGEST_MOVE: f32 = 5.0;
const STEPS_A_TREE: usize = 6;
/// Rounds of power iteration, for a spectral start.
const SMOOTHING_ROUNDS: usize = 150;
const START_DEVIATION: f32 = 0.01;
/// Moving a point takes as long as this many of its affinities.
const POINT_WORK: usize = 12;
const POINTS_A_TASK: usize = 512;

/// A point for each row, in t-SNE's own units. It starts from the components of `pull`, and is drawn
/// its share of the way to them in each step; without any, it starts from the graph's smoothest eigenvectors.
pub(super) fn embed<E>(
    affinities: &Affinities,
    pull: Option<(&[Point], f32)>,
    params: &MapParams,
    context: &Context<E>,
) -> Result<Vec<Point>, E> {
    let (rows, ranks) = (affinities.rows(), context.ranks);
    let sizes = (0..rows).map(|row| affinities.of(row).len() + POINT_WORK);
    let own = ranks.own_by_size(&Vec::from_iter(sizes));
    let mut random = ChaCha8Rng::seed_from_u64(params.seed);
    let mut noise = || [(); 2].map(|()| random.random::<f32>() - 0.5);
    let mut points = match pull {
        Some((components, _)) => components.into(),
        None => smooth(
            (0..rows).map(|_| noise()).collect(),
            affinities,
            &own,
            context,
        )?,
    };
    for point in &mut points {
        // Rows with the same neighbours must not start at one point.
        let jitter = noise();
        *point = [0, 1].map(|axis| START_DEVIATION * (point[axis] + 0.1 * jitter[axis]));
    }

    let entries = (0..rows).flat_map(|row| affinities.of(row));
    let weight: f64 = entries.map(|entry| f64::from(entry.1)).sum();
    let (mut pushes, mut motions) = (vec![[0.0; 2]; rows], vec![Motion::default(); own.len()]);
    let mut tree = Tree::new(&points);
    let late_exaggeration = params.exaggeration(rows, pull.is_some());
    for step in 0..EARLY_STEPS + STEPS {
        (context.progress)("laying out", step as f64 / (EARLY_STEPS + STEPS) as f64)?;
        if step % STEPS_A_TREE == 0 {
            tree.renew(&points);
        }
        if step == EARLY_STEPS {
            motions.fill(Motion::default());
        }
        let exaggeration = if step < EARLY_STEPS {
            EARLY_EXAGGERATION
        } else {
            late_exaggeration
        };
        let attraction = exaggeration / (weight as f32).max(f32::MIN_POSITIVE);
        let repulsion = 1.0 / (tree.push(&points, ranks, &mut pushes)? as f32).max(1e-6);
        let moving = motions.par_iter_mut().zip(own.clone());
        let moved = moving.with_min_len(POINTS_A_TASK).map(|(motion, row)| {
            let pulls = pulls(points[row], affinities.of(row), &points);
            let gradient =
                [0, 1].map(|axis| attraction * pulls[axis] - repulsion * pushes[row][axis]);
            motion.accelerate(gradient, rows as f32 / exaggeration);
            [0, 1].map(|axis| points[row][axis] + motion.velocity[axis])
        });
        points = joined(ranks, moved.collect())?;
        if let Some((components, share)) = pull {
            draw_towards(components, share, &mut points);
        }
    }
    Ok(points)
}

/// Moves each point a `share` of the way to its `components`, which have a mean of 0 and a mean square
/// of 1, and are scaled to the points' own size. DREAMS (Kury, Kobak and Damrich, 2025) has a penalty
/// to the same end.
fn draw_towards(components: &[Point], share: f32, points: &mut [Point]) {
    let squares = points.as_flattened().iter().map(|&x| f64::from(x * x));
    let size = (squares.sum::<f64>() / points.len() as f64).sqrt() as f32;
    for (x, component) in points
        .as_flattened_mut()
        .iter_mut()
        .zip(components.as_flattened())
    {
        *x += share * (size * component - *x);
    }
}

/// Power iteration on a lazy random walk: nearly the two smoothest eigenvectors of the graph.
fn smooth<E>(
    mut points: Vec<Point>,
    affinities: &Affinities,
    own: &std::ops::Range<usize>,
    context: &Context<E>,
) -> Result<Vec<Point>, E> {
    for _ in 0..SMOOTHING_ROUNDS {
        (context.progress)("laying out", 0.0)?;
        let averaged = own
            .clone()
            .into_par_iter()
            .with_min_len(POINTS_A_TASK)
            .map(|row| {
                let (mut sum, mut total) = ([0.0; 2], 0.0);
                for &(other, weight) in affinities.of(row) {
                    sum = [0, 1].map(|axis| sum[axis] + weight * points[other as usize][axis]);
                    total += weight;
                }
                // A fifth stays, or the two sides of a bipartite graph would swap for ever.
                let mean = sum.map(|sum| sum / f32::max(total, f32::MIN_POSITIVE));
                [0, 1].map(|axis| 0.2 * points[row][axis] + 0.8 * mean[axis])
            });
        points = joined(context.ranks, averaged.collect())?;
        whiten(&mut points);
    }
    Ok(points)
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
