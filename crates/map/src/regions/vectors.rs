//! Whether some vectors stand further from the rest than any slice of one Gaussian does.
//!
//! Project a set on the line from its mean to that of a share p of it. R² is the share of the variance
//! along that line which lies between the part and the rest. In one Gaussian, of any covariance, a
//! half-space has the most: φ(Φ⁻¹(p))² / p(1 − p).

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};

use super::{Contrast, margin};

/// R² must be this many times a Gaussian's. Half of a uniform interval has 1.18 times.
const ABOVE_GAUSSIAN: f32 = 1.2;
/// Two parts that were picked from many need this R², that of two Gaussians 5.4 deviations apart.
const GAP: f32 = 0.88;
/// An outlier would hide all else, so none is further out than this many times the 95th percentile.
const FARTHEST: f32 = 3.0;

pub(super) struct Vectors {
    /// Each cell's rows.
    cells: Vec<Array2<f32>>,
}

impl Vectors {
    /// `cells` has rows of `table`, which is centred.
    pub fn new(table: ArrayView2<f32>, cells: &[Vec<usize>]) -> Self {
        let length = |row: ArrayView1<f32>| row.dot(&row).sqrt();
        let mut lengths = Vec::from_iter(table.rows().into_iter().map(length));
        let rank = lengths.len() * 19 / 20;
        let most = FARTHEST * *lengths.select_nth_unstable_by(rank, f32::total_cmp).1;
        let clipped = |rows: &Vec<usize>| {
            let mut rows = table.select(Axis(0), rows);
            for mut row in rows.rows_mut() {
                row /= length(row.view()).max(most).max(f32::MIN_POSITIVE);
            }
            rows
        };
        let cells = cells.iter().map(clipped).collect();
        Self { cells }
    }

    /// The number of rows in `cells`, and R² and p for each of `parts` of those.
    fn explained(&self, cells: &[usize], parts: &[Range<usize>]) -> (f32, Vec<[f32; 2]>) {
        let rows = Vec::from_iter(cells.iter().map(|&cell| self.cells[cell].view()));
        let mut rows = ndarray::concatenate(Axis(0), &rows).expect("the cells are as wide");
        let (n, mean) = (
            rows.nrows() as f32,
            rows.mean_axis(Axis(0)).expect("there are rows"),
        );
        rows -= &mean;
        // Running sums over the cells, of x, |x|² and 1.
        let (mut sums, mut squares) = (vec![Array1::<f32>::zeros(mean.len())], vec![0.0]);
        let mut counts = vec![0];
        for (at, &cell) in cells.iter().enumerate() {
            counts.push(counts[at] + self.cells[cell].nrows());
            let own = rows.slice(s![counts[at]..counts[at + 1], ..]);
            sums.push(&sums[at] + own.sum_axis(Axis(0)));
            squares.push(own.fold(squares[at], |sum, &x| sum + f64::from(x * x)));
        }
        let count = |part: &Range<usize>| (counts[part.end] - counts[part.start]) as f32;
        let lines = Array2::from_shape_fn((parts.len(), mean.len()), |(at, axis)| {
            (sums[parts[at].end][axis] - sums[parts[at].start][axis]) / count(&parts[at])
        });
        // wᵀ Σ w for each line w, by the cheaper order of the products.
        let variances = match parts.len() < mean.len() {
            true => lines.dot(&rows.t()).mapv_into(|x| x * x),
            false => lines.dot(&rows.t().dot(&rows)) * &lines,
        };
        let variances = variances.sum_axis(Axis(1)) / n;
        let explained = |((part, line), variance): ((&Range<usize>, ArrayView1<f32>), f32)| {
            let (m, square) = (count(part), line.dot(&line));
            let (p, odds) = (m / n, m / (n - m));
            // The standard errors of the two means lengthen the line by this much. So one outlier makes no part differ.
            let own = squares[part.end] - squares[part.start];
            let others = (squares[cells.len()] - own) as f32 / (n - m) - square * odds * odds;
            let errors = (own as f32 / m - square) / (m - 1.0) + others / (n - m - 1.0);
            let noise = (1.0 - p).powi(2) * errors;
            let between = (square - noise).max(0.0).powi(2) * odds;
            let within = (variance - square * square * odds).max(f32::MIN_POSITIVE);
            [between / (between + within), p]
        };
        (
            n,
            parts
                .iter()
                .zip(lines.rows())
                .zip(variances)
                .map(explained)
                .collect(),
        )
    }
}

/// φ(Φ⁻¹(p))² / p(1 − p), by Tukey's approximation Φ⁻¹(p) = 4.91 (p^0.14 − (1 − p)^0.14).
fn of_gaussian(p: f32) -> f32 {
    let density = (0.687 * (p.powf(-0.86) + (1.0 - p).powf(-0.86))).recip();
    density * density / (p * (1.0 - p))
}

impl Contrast for Vectors {
    fn means(&self) -> Array2<f32> {
        Array2::from_shape_fn((self.cells.len(), self.cells[0].ncols()), |(cell, axis)| {
            self.cells[cell].column(axis).mean().unwrap_or(0.0)
        })
    }

    fn margins(&self, cells: &[usize], parts: &[Range<usize>]) -> Vec<f32> {
        let (n, explained) = self.explained(cells, parts);
        let margin = |[explained, p]: [f32; 2]| {
            let null = of_gaussian(p);
            margin(explained, ABOVE_GAUSSIAN * null, 2.0 * (null / n).sqrt())
        };
        explained.into_iter().map(margin).collect()
    }

    fn has_gap(&self, cells: &[usize], first: usize) -> bool {
        let (n, explained) = self.explained(cells, std::slice::from_ref(&(0..first)));
        margin(explained[0][0], GAP, 4.0 / n.sqrt()) > 0.0
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_gaussian_s_share_is_approximated_closely() {
        for (p, exact) in [
            (0.5, std::f32::consts::FRAC_2_PI),
            (0.1, 0.3422),
            (0.02, 0.1196),
        ] {
            assert!((super::of_gaussian(p) / exact - 1.0).abs() < 0.025, "{p}");
        }
    }
}
