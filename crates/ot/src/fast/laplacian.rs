//! The linear system behind Newton's step and the implicit gradient:
//! `(diag(c + damping · b) - QᵀQ) z = rhs`, where `Q` is the plan with each row divided by the root
//! of its mass, and `c` holds the plan's column sums.

use super::lanes::{Lanes, vectorized};
use super::matrix::{Size, by_size, rows, window};

/// Every link starts here, which keeps the factor clear of subnormal numbers.
const LEAST_LINK: f32 = 1e-20;

/// The distance between rows of `n` entries. Columns are read again and again, and with a power of
/// two a long one would crowd into a few sets of the cache.
#[inline(always)]
pub fn stride(n: usize) -> usize {
    if n > 16 && n.is_multiple_of(4) {
        n + 2
    } else {
        n
    }
}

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
            rows: vec![zero; (m + n) * stride(n)],
            inverses: vec![zero; n],
        }
    }

    /// Where the caller writes `Q`, with rows [`stride`] apart.
    #[inline(always)]
    pub fn scaled_plan(&mut self) -> &mut [V] {
        &mut self.rows[..self.size.0 * stride(self.size.1)]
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
        let stride = stride(n);
        let (above, below) = self.rows.split_at_mut((m + first) * stride);
        let below = &mut below[..P * stride];
        let (c, b) = (window::<V, P>(c, first), window::<V, P>(b, first));
        let seed = damping.all(LEAST_LINK);
        let mut corner = [[seed; P]; P];
        for row in above.chunks_exact(stride) {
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
            inverses[k] = pivot.inverse_root();
            let reciprocal = pivot.all(1.0).over(pivot);
            for j in k + 1..P {
                let share = corner[k][j] * reciprocal;
                for l in j..P {
                    corner[j][l] = share.mul_add(corner[k][l], corner[j][l]);
                }
                below[k * stride + first + j] = corner[k][j] * inverses[k];
            }
        }
        for tile in 0..(n - first - P) / 2 {
            let column = first + P + 2 * tile;
            let mut links = [[seed; 2]; P];
            for row in above.chunks_exact(stride) {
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
                    below[k * stride + column + j] = entry;
                    for l in k + 1..P {
                        links[l][j] = entry.mul_add(below[k * stride + first + l], links[l][j]);
                    }
                }
            }
        }
    }

    /// How many groups the columns, of masses `c`, fall into without their links below `weak`.
    /// Each group's last column has a pivot that small.
    #[inline(always)]
    pub fn components(&self, c: &[V], weak: f32) -> V {
        let mut count = c[0].all(0.0);
        for (&inverse, &mass) in self.inverses.iter().zip(c) {
            let is_linked = (inverse * inverse * (mass * 0.1).min(weak)).simd_le(1.0);
            count += count.all(1.0).zero_where(is_linked);
        }
        count
    }

    /// Replaces the right side by the solution.
    pub fn solve(&self, rhs: &mut [V]) {
        by_size!(self.size, self.solve_sized(rhs))
    }

    fn solve_sized<const N: usize>(&self, rhs: &mut [V]) {
        vectorized!(self.isa, {
            let (m, n) = self.size.known::<N>();
            let (factor, inverses, z) = (
                &self.rows[m * stride(n)..][..n * stride(n)],
                &self.inverses[..n],
                &mut rhs[..n],
            );

            for k in 0..n % 4 {
                forward::<V, 1>(factor, inverses, z, k);
            }
            for panel in 0..n / 4 {
                forward::<V, 4>(factor, inverses, z, n % 4 + 4 * panel);
            }
            for panel in (0..n / 4).rev() {
                backward::<V, 4>(factor, inverses, z, n % 4 + 4 * panel);
            }
            for k in (0..n % 4).rev() {
                backward::<V, 1>(factor, inverses, z, k);
            }
        })
    }
}

/// Forward substitution for `P` unknowns, whose sums run side by side.
#[inline(always)]
fn forward<V: Lanes, const P: usize>(factor: &[V], inverses: &[V], z: &mut [V], first: usize) {
    let (n, mut sums) = (z.len(), *window::<V, P>(z, first));
    for (row, &known) in factor.chunks_exact(stride(n)).zip(&z[..first]) {
        let links = window::<V, P>(row, first);
        for k in 0..P {
            sums[k] = links[k].mul_add(known, sums[k]);
        }
    }
    let (rows, inverses) = (
        rows::<V, P>(factor, stride(n), first),
        window::<V, P>(inverses, first),
    );
    for k in 0..P {
        sums[k] *= inverses[k];
        for j in k + 1..P {
            sums[j] = rows[k][first + j].mul_add(sums[k], sums[j]);
        }
    }
    z[first..][..P].copy_from_slice(&sums);
}

#[inline(always)]
fn backward<V: Lanes, const P: usize>(factor: &[V], inverses: &[V], z: &mut [V], first: usize) {
    let (n, mut sums) = (z.len(), *window::<V, P>(z, first));
    let (rows, inverses) = (
        rows::<V, P>(factor, stride(n), first),
        window::<V, P>(inverses, first),
    );
    for j in (first + P..n).rev() {
        for k in 0..P {
            sums[k] = rows[k][j].mul_add(z[j], sums[k]);
        }
    }
    for j in (0..P).rev() {
        sums[j] *= inverses[j];
        for k in 0..j {
            sums[k] = rows[k][first + j].mul_add(sums[j], sums[k]);
        }
    }
    z[first..][..P].copy_from_slice(&sums);
}
