//! The Euclidean, Manhattan and Chebyshev grounds: distances between points, and their gradients.
//!
//! `K` is the dimension, or 0 if it is known only at run time.

use super::lanes::{Lanes, vectorized};
use crate::Ground;

/// Added to a squared distance, so that coincident points get a gradient of 0, not NaN.
pub const LEAST_SQUARE: f32 = 1e-36;
/// With this softness, the largest differences share a Chebyshev gradient equally.
pub const LEAST_SOFTNESS: f32 = 1e-8;

/// The points of both clouds.
#[derive(Clone, Copy)]
pub struct Points<'a, V> {
    pub x: &'a [V],
    pub y: &'a [V],
    pub dim: usize,
}

/// Writes the distance between every two points, and returns the largest.
pub fn distances<V: Lanes>(ground: Ground, points: Points<V>, out: &mut [V]) -> V {
    match (ground, points.dim) {
        (Ground::Euclidean, 2) => euclidean::<V, 2>(points, out),
        (Ground::Euclidean, 3) => euclidean::<V, 3>(points, out),
        (Ground::Euclidean, 4) => euclidean::<V, 4>(points, out),
        (Ground::Euclidean, 5) => euclidean::<V, 5>(points, out),
        _ => any_distances(ground, points, out),
    }
}

fn euclidean<V: Lanes, const K: usize>(points: Points<V>, out: &mut [V]) -> V {
    vectorized!(out[0].token(), {
        let (xs, ys) = (points.x.as_chunks::<K>().0, points.y.as_chunks::<K>().0);
        let mut largest = out[0].all(0.0);
        for (&x, row) in xs.iter().zip(out.chunks_mut(ys.len())) {
            for (y, entry) in ys.iter().zip(row) {
                let mut square = largest.all(LEAST_SQUARE);
                for axis in 0..K {
                    let gap = x[axis] - y[axis];
                    square = gap.mul_add(gap, square);
                }
                *entry = square.root();
                largest = largest.larger(square);
            }
        }
        largest.sqrt()
    })
}

fn any_distances<V: Lanes>(ground: Ground, points: Points<V>, out: &mut [V]) -> V {
    vectorized!(out[0].token(), {
        let zero = out[0].all(0.0);
        let (mut largest, mut at) = (zero, 0);
        for x in points.x.chunks(points.dim) {
            for y in points.y.chunks(points.dim) {
                let mut distance = zero;
                match ground {
                    Ground::Manhattan => {
                        for (&x, &y) in x.iter().zip(y) {
                            distance += (x - y).abs();
                        }
                    }
                    Ground::Chebyshev => {
                        for (&x, &y) in x.iter().zip(y) {
                            distance = distance.larger((x - y).abs());
                        }
                    }
                    _ => {
                        distance = zero.all(LEAST_SQUARE);
                        for (&x, &y) in x.iter().zip(y) {
                            distance = (x - y).mul_add(x - y, distance);
                        }
                        distance = distance.sqrt();
                    }
                }
                out[at] = distance;
                largest = largest.larger(distance);
                at += 1;
            }
        }
        largest
    })
}

/// The derivative of the result by each distance, and where its gradients go.
pub struct Backprop<'a, V> {
    pub grads: &'a [V],
    pub distances: &'a [V],
    pub grad_x: &'a mut [V],
    pub grad_y: &'a mut [V],
}

/// Writes the gradients of `<grads, distances>`.
pub fn backprop<V: Lanes>(ground: Ground, softness: f32, points: Points<V>, back: Backprop<V>) {
    match (ground, points.dim) {
        (Ground::Euclidean, 2) => euclidean_backprop::<V, 2>(points, back),
        (Ground::Euclidean, 3) => euclidean_backprop::<V, 3>(points, back),
        (Ground::Euclidean, 4) => euclidean_backprop::<V, 4>(points, back),
        (Ground::Euclidean, 5) => euclidean_backprop::<V, 5>(points, back),
        _ => any_backprop(ground, softness.max(LEAST_SOFTNESS), points, back),
    }
}

/// The same for square `grads` that are 0 off their diagonal.
pub fn backprop_diagonal<V: Lanes>(
    ground: Ground,
    softness: f32,
    points: Points<V>,
    back: Backprop<V>,
) {
    let (dim, size) = (points.dim, points.x.len() / points.dim);
    for i in 0..size {
        let (point, entry) = (i * dim..(i + 1) * dim, i * (size + 1));
        let (x, y) = (&points.x[point.clone()], &points.y[point.clone()]);
        let back = Backprop {
            grads: &back.grads[entry..=entry],
            distances: &back.distances[entry..=entry],
            grad_x: &mut back.grad_x[point.clone()],
            grad_y: &mut back.grad_y[point],
        };
        backprop(ground, softness, Points { x, y, dim }, back);
    }
}

fn euclidean_backprop<V: Lanes, const K: usize>(points: Points<V>, back: Backprop<V>) {
    vectorized!(points.x[0].token(), {
        let (xs, ys) = (points.x.as_chunks::<K>().0, points.y.as_chunks::<K>().0);
        let zero = points.x[0].all(0.0);
        back.grad_y.fill(zero);
        let grad_y = back.grad_y.as_chunks_mut::<K>().0;
        let rows = back
            .grads
            .chunks(ys.len())
            .zip(back.distances.chunks(ys.len()));
        for ((&x, grad_x), (grads, distances)) in
            xs.iter().zip(back.grad_x.as_chunks_mut::<K>().0).zip(rows)
        {
            let mut sum = [zero; K];
            for ((y, grad_y), (&grad, &distance)) in
                ys.iter().zip(&mut *grad_y).zip(grads.iter().zip(distances))
            {
                let weight = grad.over(distance);
                for axis in 0..K {
                    let gap = x[axis] - y[axis];
                    sum[axis] = gap.mul_add(weight, sum[axis]);
                    grad_y[axis] = (-gap).mul_add(weight, grad_y[axis]);
                }
            }
            *grad_x = sum;
        }
    })
}

fn any_backprop<V: Lanes>(ground: Ground, softness: f32, points: Points<V>, back: Backprop<V>) {
    vectorized!(points.x[0].token(), {
        let (zero, dim) = (points.x[0].all(0.0), points.dim);
        back.grad_x.fill(zero);
        back.grad_y.fill(zero);
        let mut at = 0;
        for (x, grad_x) in points.x.chunks(dim).zip(back.grad_x.chunks_mut(dim)) {
            for (y, grad_y) in points.y.chunks(dim).zip(back.grad_y.chunks_mut(dim)) {
                let (grad, distance) = (back.grads[at], back.distances[at]);
                at += 1;
                let axes = x.iter().zip(y).zip(grad_x.iter_mut().zip(grad_y));
                macro_rules! add {
                    (|$gap:ident| $term:expr) => {
                        for ((&x, &y), (grad_x, grad_y)) in axes {
                            let $gap = x - y;
                            let term = $term;
                            *grad_x += term;
                            *grad_y -= term;
                        }
                    };
                }
                match ground {
                    Ground::Manhattan => add!(|gap| gap.sign() * grad),
                    Ground::Chebyshev => {
                        let margin = distance * softness;
                        let mut total = zero;
                        for (&x, &y) in x.iter().zip(y) {
                            total += share(x - y, distance, margin);
                        }
                        let weight = (grad / total).zero_where(total.simd_eq(0.0));
                        add!(|gap| gap.sign() * share(gap, distance, margin) * weight)
                    }
                    _ => {
                        let weight = grad / distance;
                        add!(|gap| gap * weight)
                    }
                }
            }
        }
    })
}

/// How far a coordinate's difference is above `distance - margin`.
#[inline(always)]
pub fn share<V: Lanes>(gap: V, distance: V, margin: V) -> V {
    (gap.abs() - distance + margin).max(0.0)
}
