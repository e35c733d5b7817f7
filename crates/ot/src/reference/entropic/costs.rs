//! A cost matrix, less the potentials `f` of its rows and `g` of its columns.

use crate::reference::matrix::Matrix;
use crate::reference::simd::{dot, larger, least, most, smaller, vectorized};

/// Below this spread over `reg`, the kernel is too near 1 to keep the digits of the potentials.
pub(super) const FLAT: f64 = 1e-3;
/// Above this, the potentials have too few digits for the kernel, and the reduced cost is held.
pub(super) const SHARP: f64 = 1e6;

/// `C`, and the reduced cost `R = C - f - g`.
pub(super) struct Costs {
    pub matrix: Matrix,
    pub f: Vec<f64>,
    pub g: Vec<f64>,
    /// `R` itself, where computing it afresh would lose the digits that `reg` needs.
    pub held: Option<Matrix>,
    /// The widest range of a row of `C`, which bounds both `R` and the cost of misplaced mass.
    pub spread: f64,
    /// The largest magnitude in `C`.
    pub largest: f64,
    /// `<a, f> + <b, g>` at the start, which is a lower bound on any plan's cost.
    pub bound: f64,
    /// `<R, a × b>` at the start.
    pub mean: f64,
}

impl Costs {
    /// Takes the row minima for `f`, and the column minima of what remains for `g`.
    pub fn new(matrix: Matrix, a: &[f64], b: &[f64]) -> Self {
        let (mut f, mut g) = (vec![0.0; a.len()], vec![f64::INFINITY; b.len()]);
        let (mut spread, mut largest, mut mean) = (0.0, 0.0, 0.0);
        vectorized!(_ => for ((row, f), a) in matrix.rows().zip(&mut f).zip(a) {
            let (low, high) = (least(row), most(row));
            for (g, cost) in g.iter_mut().zip(row) {
                // A plain comparison would become a masked store, which is slow on AMD's cores.
                *g = g.min(cost - low);
            }
            *f = low;
            spread = larger(spread, high - low);
            largest = larger(largest, larger(high, -low));
            mean += a * dot(row, b);
        });
        let bound = dot(a, &f) + dot(b, &g);
        Self {
            matrix,
            f,
            g,
            held: None,
            spread,
            largest,
            bound,
            mean: (mean - bound).max(0.0),
        }
    }

    /// Sets `logs` to `bias - R[i] / temperature`, held above -1e300.
    #[inline(always)]
    pub fn logs(&self, i: usize, temperature: f64, bias: &[f64], logs: &mut [f64]) {
        let sharpness = smaller(1.0 / temperature, f64::MAX);
        let log = |reduced: f64, bias: f64| larger(bias - reduced * sharpness, -1e300);
        let logs = logs.iter_mut().zip(bias);
        match &self.held {
            Some(held) => (logs.zip(&held[i])).for_each(|((to, &bias), &r)| *to = log(r, bias)),
            None => {
                let f = self.f[i];
                for (((to, &bias), cost), g) in logs.zip(&self.matrix[i]).zip(&self.g) {
                    *to = log(cost - f - g, bias);
                }
            }
        }
    }

    /// A copy of `R` as it is at the start.
    pub fn reduced(&self) -> Matrix {
        self.matrix.map(|i, j, cost| cost - self.f[i] - self.g[j])
    }
}
