//! The linear system behind Newton's step and the implicit gradient:
//! `(diag(c + damping · b) - QᵀQ) z = rhs`, where `Q` is the plan with each row divided by the root
//! of its mass, and `c` holds the plan's column sums.

use super::lanes::{Lanes, vectorized};
use super::matrix::{Size, by_size, window};

/// Every link starts here, which keeps the factor clear of subnormal numbers.
const LEAST_LINK: f32 = 1e-20;

/// A Cholesky factorisation that never forms the matrix.
pub struct Laplacian<V: Lanes> {
    isa: V::Isa,
    size: Size,
    /// `Q`, and under it the negated factor. A new row of the factor needs the products of two
    /// columns over all rows above, whichever kind they are, so one loop does both.
    rows: Vec<V>,
    /// The reciprocals of the factor's diagonal.
    inverses: Vec<V>,
}

impl<V: Lanes> Laplacian<V> {
    pub fn new(isa: V::Isa, size: Size) -> Self {
        let (Size(m, n), zero) = (size, V::splat(isa, 0.0));
        Self {
            isa,
            size,
            rows: vec![zero; (m + n) * n],
            inverses: vec![zero; n],
        }
    }

    /// Where the caller writes `Q`.
    #[inline(always)]
    pub fn scaled_plan(&mut self) -> &mut [V] {
        &mut self.rows[..self.size.0 * self.size.1]
    }

    pub fn factor(&mut self, c: &[V], b: &[V], damping: V) {
        by_size!(self.size, self.factor_sized(c, b, damping))
    }

    fn factor_sized<const N: usize>(&mut self, c: &[V], b: &[V], damping: V) {
        vectorized!(self.isa, {
            let n = self.size.known::<N>().1;
            // With the odd panel first, an even number of columns is always left.
            match n % 4 {
                1 => self.panel::<N, 1>(0, c, b, damping),
                2 => self.panel::<N, 2>(0, c, b, damping),
                3 => self.panel::<N, 3>(0, c, b, damping),
                _ => {}
            }
            for panel in 0..n / 4 {
                self.panel::<N, 4>(n % 4 + 4 * panel, c, b, damping);
            }
        })
    }

    /// Finds rows `first..first + P` of the factor.
    #[inline(always)]
    fn panel<const N: usize, const P: usize>(
        &mut self,
        first: usize,
        c: &[V],
        b: &[V],
        damping: V,
    ) {
        let (m, n) = self.size.known::<N>();
        let (above, below) = self.rows.split_at_mut((m + first) * n);
        let below = &mut below[..P * n];
        let (c, b) = (window::<V, P>(c, first), window::<V, P>(b, first));
        let seed = damping.all(LEAST_LINK);
        let mut corner = [[seed; P]; P];
        for row in above.chunks_exact(n) {
            let own = *window::<V, P>(row, first);
            for k in 0..P {
                for j in k..P {
                    corner[k][j] = own[k].mul_add(own[j], corner[k][j]);
                }
            }
        }
        let inverses = &mut self.inverses[first..][..P];
        for k in 0..P {
            let leak = damping * b[k];
            let pivot = (c[k] + leak - corner[k][k]).max(leak);
            let reciprocal = pivot.recip();
            inverses[k] = pivot.sqrt() * reciprocal;
            for j in k + 1..P {
                let share = corner[k][j] * reciprocal;
                for l in j..P {
                    corner[j][l] = share.mul_add(corner[k][l], corner[j][l]);
                }
                below[k * n + first + j] = corner[k][j] * inverses[k];
            }
        }
        for tile in 0..(n - first - P) / 2 {
            let column = first + P + 2 * tile;
            let mut links = [[seed; 2]; P];
            for row in above.chunks_exact(n) {
                let (own, other) = (window::<V, P>(row, first), *window::<V, 2>(row, column));
                for k in 0..P {
                    for j in 0..2 {
                        links[k][j] = own[k].mul_add(other[j], links[k][j]);
                    }
                }
            }
            for k in 0..P {
                for j in 0..2 {
                    let entry = links[k][j] * inverses[k];
                    below[k * n + column + j] = entry;
                    for l in k + 1..P {
                        links[l][j] = entry.mul_add(below[k * n + first + l], links[l][j]);
                    }
                }
            }
        }
    }

    /// Replaces the right side by the solution.
    pub fn solve(&self, rhs: &mut [V]) {
        by_size!(self.size, self.solve_sized(rhs))
    }

    fn solve_sized<const N: usize>(&self, rhs: &mut [V]) {
        vectorized!(self.isa, {
            let (m, n) = self.size.known::<N>();
            let (factor, inverses, z) = (
                &self.rows[m * n..][..n * n],
                &self.inverses[..n],
                &mut rhs[..n],
            );
            for k in 0..n {
                let mut sum = z[k];
                for l in 0..k {
                    sum = factor[l * n + k].mul_add(z[l], sum);
                }
                z[k] = sum * inverses[k];
            }
            for k in (0..n).rev() {
                let mut sum = z[k];
                for j in (k + 1..n).rev() {
                    sum = factor[k * n + j].mul_add(z[j], sum);
                }
                z[k] = sum * inverses[k];
            }
        })
    }
}
