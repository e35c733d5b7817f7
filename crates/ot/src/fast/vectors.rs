//! Clouds of one point are plain vectors. Their lanes run along the coordinates, which needs no
//! transposing, and their distance is the ground's at any `p` and `reg`.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::Engine;
use super::flat::{LEAST_SOFTNESS, share};
use super::lanes::{Lanes, vectorized};
use super::matrix::window;
use super::tolerance::{BOUND_MARGIN, LARGEST_COST, LEAST_COST};
use crate::bound::{bound, bound_derivative};
use crate::job::{Job, Outcome, Results};
use crate::{Ground, Pairs, Settings, Shape};

const WIDTH: usize = 8;
/// Pairs whose distances are found before their gradients: enough to overlap their cache misses.
const BATCH: usize = 32;

pub struct Vectors<S: Simd> {
    isa: S,
    dim: usize,
    /// The last window ends with the vector. This is 1 where no other window covers it.
    fresh: f32x8<S>,
}

impl<S: Simd> Engine for Vectors<S> {
    fn solve(&mut self, job: &Job, mut results: Results) {
        let shape = Shape {
            left: 1,
            right: 1,
            dim: self.dim,
        };
        for (left, right) in job
            .pairs
            .left
            .chunks(BATCH)
            .zip(job.pairs.right.chunks(BATCH))
        {
            let (pairs, mut place) = (
                Pairs {
                    left,
                    right,
                    ..job.pairs
                },
                results.split_off(left.len(), shape),
            );
            self.measure(job.settings.ground, pairs, place.distance);
            for (outcome, &distance) in place.outcome.iter_mut().zip(&*place.distance) {
                *outcome = if in_range(distance) {
                    Outcome::Converged
                } else {
                    Outcome::Unsolved
                };
            }
            place.plan.fill(1.0);
            place.grad_a.fill(0.0);
            place.grad_b.fill(0.0);
            if job.rule.is_some() {
                self.backprop(&job.settings, pairs, &mut place);
            }
            if job.settings.bounded {
                self.bound(place);
            }
        }
    }

    fn lower_bounds(&mut self, settings: &Settings, pairs: Pairs, bounds: &mut [f32]) {
        self.measure(settings.ground, pairs, bounds);
        for distance in bounds {
            *distance = match (in_range(*distance), settings.bounded) {
                (false, _) => 0.0,
                (true, false) => *distance * BOUND_MARGIN,
                (true, true) => bound(f64::from(*distance)) as f32 * BOUND_MARGIN,
            };
        }
    }
}

fn in_range(distance: f32) -> bool {
    LEAST_COST < distance && distance < LARGEST_COST
}

impl<S: Simd> Vectors<S> {
    pub fn suits(ground: Ground, shape: Shape) -> bool {
        (shape.left, shape.right) == (1, 1) && shape.dim >= WIDTH && ground != Ground::Hyperbolic
    }

    pub fn new(isa: S, dim: usize) -> Self {
        let covered = dim.next_multiple_of(WIDTH) - dim;
        Self {
            isa,
            dim,
            fresh: f32x8::from_fn(isa, |lane| f32::from(lane >= covered)),
        }
    }

    fn measure(&self, ground: Ground, pairs: Pairs, distances: &mut [f32]) {
        vectorized!(self.isa, {
            for (pair, distance) in distances.iter_mut().enumerate() {
                let gaps = self.gaps(pairs, pair);
                *distance = match ground {
                    Ground::Chebyshev => {
                        let mut largest = gaps.last().abs();
                        for at in 0..gaps.leading() {
                            largest = largest.larger(gaps.get(at).abs());
                        }
                        f32::from_bits(largest.to_bits().reduce_max())
                    }
                    Ground::Manhattan => {
                        let mut sum = gaps.last().abs() * self.fresh;
                        for at in 0..gaps.leading() {
                            sum += gaps.get(at).abs();
                        }
                        sum.reduce_sum()
                    }
                    _ => {
                        let mut sum = gaps.last() * self.fresh * gaps.last();
                        for at in 0..gaps.leading() {
                            sum = gaps.get(at).mul_add(gaps.get(at), sum);
                        }
                        sum.reduce_sum().sqrt()
                    }
                };
            }
        })
    }

    fn backprop(&self, settings: &Settings, pairs: Pairs, place: &mut Results) {
        vectorized!(self.isa, {
            let (dim, softness) = (self.dim, settings.softness.max(LEAST_SOFTNESS));
            let (all_x, all_y) = (&mut *place.grad_x, &mut *place.grad_y);
            for (pair, &distance) in place.distance.iter().enumerate() {
                let (gaps, distance) = (self.gaps(pairs, pair), f32x8::splat(self.isa, distance));
                let (grad_x, grad_y) = (
                    &mut all_x[pair * dim..][..dim],
                    &mut all_y[pair * dim..][..dim],
                );
                macro_rules! write {
                    (|$gap:ident| $grad:expr) => {{
                        let leading = grad_x
                            .as_chunks_mut()
                            .0
                            .iter_mut()
                            .zip(grad_y.as_chunks_mut().0);
                        for (at, (grad_x, grad_y)) in (0..gaps.leading()).zip(leading) {
                            let $gap = gaps.get(at);
                            let grad = $grad;
                            (*grad_x, *grad_y) = (grad.to_array(), (-grad).to_array());
                        }
                        let $gap = gaps.last();
                        let grad = $grad;
                        grad.store_slice(&mut grad_x[dim - WIDTH..]);
                        (-grad).store_slice(&mut grad_y[dim - WIDTH..]);
                    }};
                }
                match settings.ground {
                    Ground::Chebyshev => {
                        let margin = distance * softness;
                        let mut total = share(gaps.last(), distance, margin) * self.fresh;
                        for at in 0..gaps.leading() {
                            total += share(gaps.get(at), distance, margin);
                        }
                        let weight = total.reduce_sum().recip();
                        write!(|gap| gap.sign() * share(gap, distance, margin) * weight)
                    }
                    Ground::Manhattan => write!(|gap| gap.sign()),
                    _ => {
                        let weight = distance.recip();
                        write!(|gap| gap * weight)
                    }
                }
            }
        })
    }

    /// Turns the ground's distances and gradients into those of its bound.
    fn bound(&self, place: Results) {
        for gradients in [place.grad_x, place.grad_y] {
            for (gradient, &r) in gradients.chunks_mut(self.dim).zip(&*place.distance) {
                let grad = bound_derivative(r.into()) as f32;
                gradient.iter_mut().for_each(|z| *z *= grad);
            }
        }
        for distance in place.distance {
            *distance = bound(f64::from(*distance)) as f32;
        }
    }

    #[inline(always)]
    fn gaps<'a>(&self, pairs: Pairs<'a>, pair: usize) -> Gaps<'a, S> {
        let x = &pairs.x[pairs.left[pair] as usize * self.dim..][..self.dim];
        let y = &pairs.y[pairs.right[pair] as usize * self.dim..][..self.dim];
        Gaps {
            isa: self.isa,
            x,
            y,
        }
    }
}

/// `x - y`, a window at a time.
struct Gaps<'a, S> {
    isa: S,
    x: &'a [f32],
    y: &'a [f32],
}

impl<S: Simd> Gaps<'_, S> {
    /// How many windows come before the last.
    #[inline(always)]
    fn leading(&self) -> usize {
        (self.x.len() - 1) / WIDTH
    }

    #[inline(always)]
    fn get(&self, window: usize) -> f32x8<S> {
        self.starting(window * WIDTH)
    }

    #[inline(always)]
    fn last(&self) -> f32x8<S> {
        self.starting(self.x.len() - WIDTH)
    }

    #[inline(always)]
    fn starting(&self, first: usize) -> f32x8<S> {
        f32x8::load_array_ref(self.isa, window(self.x, first))
            - f32x8::load_array_ref(self.isa, window(self.y, first))
    }
}
