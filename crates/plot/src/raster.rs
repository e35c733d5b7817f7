//! A number for each square of a grid over the plane.

use contour::ContourBuilder;

use crate::{Point, add_scaled};

/// The closed curves of one level. A curve inside another is a hole.
pub(crate) type Rings = Vec<Vec<Point>>;

#[derive(Clone)]
pub(crate) struct Raster {
    origin: Point,
    step: f64,
    pub columns: usize,
    pub rows: usize,
    /// Row by row.
    pub values: Vec<f64>,
}

impl Raster {
    /// Zeros, from the corner `low` to at least `high`, in squares of side `step`.
    pub fn new(low: Point, high: Point, step: f64) -> Self {
        let [columns, rows] = [0, 1].map(|at| ((high[at] - low[at]) / step).ceil() as usize + 1);
        Self {
            origin: low,
            step,
            columns,
            rows,
            values: vec![0.0; columns * rows],
        }
    }

    /// The square that a position is in.
    pub fn square(&self, at: Point) -> Option<usize> {
        let [x, y] = [0, 1].map(|axis| (at[axis] - self.origin[axis]) / self.step);
        let is_inside =
            (0.0..self.columns as f64).contains(&x) && (0.0..self.rows as f64).contains(&y);
        is_inside.then(|| y as usize * self.columns + x as usize)
    }

    /// The middle of the nth square along an axis.
    pub fn middle(&self, axis: usize, nth: usize) -> f64 {
        self.origin[axis] + (nth as f64 + 0.5) * self.step
    }

    /// Adds each mass to its square, if it has one.
    pub fn add_masses(mut self, masses: impl Iterator<Item = (Point, f64)>) -> Self {
        for (at, mass) in masses {
            if let Some(square) = self.square(at) {
                self.values[square] += mass;
            }
        }
        self
    }

    /// At each square, the sum of all values, weighed by exp(−distance² / 2 bandwidth²).
    pub fn blurred(&self, bandwidth: f64) -> Self {
        let (columns, width) = (self.columns, bandwidth / self.step);
        let reach = ((4.0 * width) as usize).min(columns.max(self.rows));
        let weight = |at: usize| (-0.5 * (at.abs_diff(reach) as f64 / width).powi(2)).exp();
        let weights: Vec<f64> = (0..=2 * reach).map(weight).collect();
        let mut values = vec![0.0; self.values.len()];
        for (row, own) in self.values.chunks(columns).enumerate() {
            if own.iter().all(|&value| value == 0.0) {
                continue;
            }
            let mut across = vec![0.0; columns + 2 * reach];
            for (column, &value) in own.iter().enumerate().filter(|cell| *cell.1 != 0.0) {
                add_scaled(&mut across[column..], &weights, value);
            }
            for other in row.saturating_sub(reach)..self.rows.min(row + reach + 1) {
                let sums = &mut values[other * columns..][..columns];
                add_scaled(sums, &across[reach..], weights[other + reach - row]);
            }
        }
        Self { values, ..*self }
    }

    /// The curves on which the raster equals each of `levels`.
    pub fn contours(&self, levels: &[f64]) -> Vec<Rings> {
        let lines = ContourBuilder::new(self.columns, self.rows, true).lines(&self.values, levels);
        let [left, low] = self.origin;
        let place = |x: f64, y: f64| [left + x * self.step, low + y * self.step];
        let rings = |line: &contour::Line| {
            let rings = line.geometry().iter().map(|ring| ring.coords());
            Vec::from_iter(rings.map(|ring| ring.map(|at| place(at.x, at.y)).collect()))
        };
        lines.unwrap_or_default().iter().map(rings).collect()
    }
}
