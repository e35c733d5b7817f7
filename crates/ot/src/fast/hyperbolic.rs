//! The hyperbolic ground, in polar coordinates.
//!
//! Far from the origin, a tiny angle is a long way. So radii and directions are found in `f64` and
//! kept as a high and a low `f32`, and no product of two `sinh` is ever formed.

use fearless_simd::prelude::*;

use super::flat::{Backprop, LEAST_SQUARE, Points};
use super::lanes::{Lanes, MOST_LANES, SEED, vectorized};

/// Beyond this radius `sinh` nears the end of `f32`, and the pair is left to `f64`.
const LARGEST_RADIUS: f32 = 80.0;

/// A number as the sum of two.
#[derive(Clone, Copy)]
struct Split<V>(V, V);

impl<V: Lanes> Split<V> {
    #[inline(always)]
    fn new(like: V, exact: &[f64; MOST_LANES]) -> Self {
        let (mut high, mut low) = (like, like);
        for (lane, &exact) in exact[..V::LEN].iter().enumerate() {
            high[lane] = exact as f32;
            low[lane] = (exact - f64::from(exact as f32)) as f32;
        }
        Self(high, low)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> V {
        (self.0 - other.0) + (self.1 - other.1)
    }
}

/// A point's radius `r`, with `sqrt(sinh r)` and `coth r - 1/r`.
#[derive(Clone, Copy)]
struct Radius<V> {
    r: Split<V>,
    root_sinh: V,
    bend: V,
}

/// One cloud in polar coordinates.
struct Polar<V> {
    radii: Vec<Radius<V>>,
    directions: Vec<Split<V>>,
}

impl<V: Lanes> Polar<V> {
    fn new() -> Self {
        Self {
            radii: Vec::new(),
            directions: Vec::new(),
        }
    }

    fn set(&mut self, cloud: &[V], dim: usize) {
        vectorized!(cloud[0].token(), {
            self.radii.clear();
            self.directions.clear();
            for point in cloud.chunks(dim) {
                let (mut norm, mut inverse) = ([1e-40; MOST_LANES], [0.0; MOST_LANES]);
                for z in point {
                    for lane in 0..V::LEN {
                        norm[lane] += f64::from(z[lane]) * f64::from(z[lane]);
                    }
                }
                for lane in 0..V::LEN {
                    norm[lane] = norm[lane].sqrt();
                    inverse[lane] = 1.0 / norm[lane];
                }
                for &z in point {
                    let mut direction = [0.0; MOST_LANES];
                    for lane in 0..V::LEN {
                        direction[lane] = f64::from(z[lane]) * inverse[lane];
                    }
                    self.directions.push(Split::new(z, &direction));
                }
                let r = Split::new(point[0], &norm);
                let (sinh, cosh) = r.0.sinh_cosh();
                let series = r.0
                    * r.0
                        .mul_add(r.0, SEED)
                        .polynomial([2.0 / 945.0, -1.0 / 45.0, 1.0 / 3.0]);
                self.radii.push(Radius {
                    r,
                    root_sinh: r
                        .0
                        .simd_lt(LARGEST_RADIUS)
                        .select(sinh.sqrt(), sinh.all(f32::NAN)),
                    bend: r.0.simd_lt(0.3).select(series, cosh / sinh - r.0.recip()),
                });
            }
        })
    }
}

/// The law of cosines: `sinh²(d/2) = radial² + across²`.
#[derive(Clone, Copy)]
struct Triangle<V> {
    /// `sinh` and `cosh` of half the difference of the radii.
    radial: (V, V),
    /// `sqrt(sinh r · sinh s)` times half the chord between the directions.
    across: V,
    /// `sinh` and `cosh` of half the distance.
    half: (V, V),
}

#[inline(always)]
fn hypotenuse<V: Lanes>(a: V, b: V) -> V {
    let scale = a.abs().larger(b).larger(a.all(1e-18));
    let (a, b) = (a / scale, b / scale);
    scale * a.mul_add(a, b.mul_add(b, LEAST_SQUARE)).sqrt()
}

/// The memory of the hyperbolic ground, which carries the distances' work over to the gradient.
pub struct Hyperbolic<V> {
    x: Polar<V>,
    y: Polar<V>,
    triangles: Vec<Triangle<V>>,
}

impl<V: Lanes> Hyperbolic<V> {
    pub fn new() -> Self {
        Self {
            x: Polar::new(),
            y: Polar::new(),
            triangles: Vec::new(),
        }
    }

    /// Writes the distance between every two points, and returns the largest.
    pub fn distances(&mut self, points: Points<V>, out: &mut [V]) -> V {
        let dim = points.dim;
        self.x.set(points.x, dim);
        self.y.set(points.y, dim);
        vectorized!(out[0].token(), {
            let (zero, one) = (out[0].all(0.0), out[0].all(1.0));
            let mut largest = zero;
            self.triangles.clear();
            for (x, from) in self.x.radii.iter().zip(self.x.directions.chunks(dim)) {
                for (y, to) in self.y.radii.iter().zip(self.y.directions.chunks(dim)) {
                    let mut chord = zero;
                    for (from, &to) in from.iter().zip(to) {
                        let gap = from.minus(to);
                        chord = gap.mul_add(gap, chord);
                    }
                    let radial = (x.r.minus(y.r) * 0.5).sinh_cosh();
                    let across = x.root_sinh * y.root_sinh * (chord.sqrt() * 0.5);
                    let sinh = hypotenuse(radial.0, across);
                    let cosh = hypotenuse(one, sinh);
                    // This is `e^(d/2) - 1`; the last term restores what adding 1 rounds away.
                    let excess = sinh.mul_add(sinh / (cosh + 1.0), sinh);
                    let grown = excess + 1.0;
                    let distance = (grown.ln() + (excess - (grown - 1.0)) / grown) * 2.0;
                    out[self.triangles.len()] = distance;
                    largest = largest.larger(distance);
                    self.triangles.push(Triangle {
                        radial,
                        across,
                        half: (sinh, cosh),
                    });
                }
            }
            largest
        })
    }

    /// Writes the gradients of `<grads, distances>` for the last distances.
    pub fn backprop(&self, dim: usize, back: Backprop<V>) {
        vectorized!(back.grads[0].token(), {
            let zero = back.grads[0].all(0.0);
            back.grad_x.fill(zero);
            back.grad_y.fill(zero);
            let mut at = 0;
            let lefts = self.x.radii.iter().zip(self.x.directions.chunks(dim));
            for ((x, from), grad_x) in lefts.zip(back.grad_x.chunks_mut(dim)) {
                let rights = self.y.radii.iter().zip(self.y.directions.chunks(dim));
                for ((y, to), grad_y) in rights.zip(back.grad_y.chunks_mut(dim)) {
                    let Triangle {
                        radial,
                        across,
                        half,
                    } = self.triangles[at];
                    let (by_sinh, by_cosh) = (half.0.recip(), half.1.recip());
                    let grad = back.grads[at];
                    at += 1;
                    let outward = (radial.0 * by_sinh) * (radial.1 * by_cosh) * grad;
                    let bent = (across * by_sinh) * (across * by_cosh) * grad;
                    let (along_x, along_y) =
                        (bent.mul_add(x.bend, outward), bent.mul_sub(y.bend, outward));
                    let reach = x.root_sinh * y.root_sinh;
                    let turning = reach * by_cosh * 0.5;
                    let (turn_x, turn_y) = (turning / x.r.0 * grad, -turning / y.r.0 * grad);
                    for ((&from, &to), (grad_x, grad_y)) in
                        from.iter().zip(to).zip(grad_x.iter_mut().zip(grad_y))
                    {
                        let side = from.minus(to) * reach * by_sinh;
                        *grad_x = side.mul_add(turn_x, from.0.mul_add(along_x, *grad_x));
                        *grad_y = side.mul_add(turn_y, to.0.mul_add(along_y, *grad_y));
                    }
                }
            }
        })
    }
}
