//! A sparse matrix stored by rows.

use rayon::prelude::*;

/// A column and its value.
pub(crate) type Entry = (u32, f32);

/// A matrix of which only the entries that are not zero are stored.
#[derive(Clone, Debug, PartialEq)]
pub struct SparseMatrix {
    pub(crate) rows: Vec<Vec<Entry>>,
    pub(crate) columns: usize,
}

impl SparseMatrix {
    /// The numbers of rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.rows.len(), self.columns)
    }

    /// The number of stored entries.
    pub fn entries(&self) -> usize {
        self.rows.iter().map(Vec::len).sum()
    }

    /// The stored `(column, value)` entries of a row, by rising column.
    pub fn row(&self, row: usize) -> &[(u32, f32)] {
        &self.rows[row]
    }

    /// Turns counts into positive pointwise mutual information,
    /// `max(0, ln(P(row, column) / (shift·P(row)·P(column))))`, where `P(column)` follows the
    /// column's total to the power `smoothing`. A power below 1 stops rare columns from dominating,
    /// and a shift above 1 keeps only the stronger associations.
    pub fn into_ppmi(mut self, smoothing: f64, shift: f64) -> Self {
        let mut totals = vec![0.0; self.columns];
        for &(column, count) in self.rows.iter().flatten() {
            totals[column as usize] += f64::from(count);
        }
        let sum: f64 = totals.iter().map(|total| total.powf(smoothing)).sum();
        let share = |total: &f64| (shift * total.powf(smoothing) / sum) as f32;
        let shares: Vec<_> = totals.iter().map(share).collect();
        self.rows.par_iter_mut().for_each(|row| {
            let total = row.iter().map(|entry| f64::from(entry.1)).sum::<f64>() as f32;
            row.retain_mut(|(column, value)| {
                *value = (*value / (total * shares[*column as usize])).ln();
                *value > 0.0
            });
        });
        self
    }

    /// Multiplies each row by its length to the power `power`. A row keeps its direction, but long
    /// rows, which rest on more counts, then have more say in a decomposition.
    pub fn stress_long_rows(mut self, power: f32) -> Self {
        self.rows.par_iter_mut().for_each(|row| {
            let squares: f32 = row.iter().map(|entry| entry.1 * entry.1).sum();
            let factor = squares.sqrt().powf(power);
            row.iter_mut().for_each(|entry| entry.1 *= factor);
        });
        self
    }
}
