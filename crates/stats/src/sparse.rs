//! A sparse matrix stored by rows.

use rayon::prelude::*;

/// A column and its value.
pub(crate) type Entry = (u32, f32);

/// A stable counting sort of `(row, value)` items, in two passes over them. Row `r` of the result
/// is `values[starts[r]..starts[r + 1]]`.
pub fn group_by_row<T: Clone + Default>(
    rows: usize,
    items: impl Iterator<Item = (usize, T)> + Clone,
) -> (Vec<usize>, Vec<T>) {
    let mut starts = vec![0; rows + 1];
    items.clone().for_each(|(row, _)| starts[row + 1] += 1);
    (0..rows).for_each(|row| starts[row + 1] += starts[row]);
    let (mut next, mut values) = (starts.clone(), vec![T::default(); starts[rows]]);
    items.for_each(|(row, value)| {
        values[next[row]] = value;
        next[row] += 1;
    });
    (starts, values)
}

/// A matrix of which only the entries that are not zero are stored.
#[derive(Clone, Debug, PartialEq)]
pub struct SparseMatrix {
    pub(crate) rows: Vec<Vec<Entry>>,
    pub(crate) columns: usize,
}

impl SparseMatrix {
    /// From each row's `(column, value)` entries, in any order. Repeated ones add up.
    ///
    /// # Panics
    /// If a column is not below `columns`.
    pub fn new(mut rows: Vec<Vec<(u32, f32)>>, columns: usize) -> Self {
        for row in &mut rows {
            row.sort_by_key(|entry| entry.0);
            assert!(row.last().is_none_or(|last| (last.0 as usize) < columns));
            row.dedup_by(|next, kept| {
                let is_repeat = next.0 == kept.0;
                kept.1 += if is_repeat { next.1 } else { 0.0 };
                is_repeat
            });
            row.retain(|entry| entry.1 != 0.0);
            row.shrink_to_fit();
        }
        Self { rows, columns }
    }

    /// The rows that [`Self::new`] takes.
    pub fn into_rows(self) -> Vec<Vec<(u32, f32)>> {
        self.rows
    }

    /// The square of the Euclidean distance between two rows.
    pub fn squared_distance(&self, a: usize, b: usize) -> f32 {
        let (mut a, mut b, mut sum) = (self.row(a), self.row(b), 0.0);
        while let ([x, ..], [y, ..]) = (a, b) {
            let (takes_x, takes_y) = (x.0 <= y.0, y.0 <= x.0);
            sum += (f32::from(takes_x) * x.1 - f32::from(takes_y) * y.1).powi(2);
            (a, b) = (&a[usize::from(takes_x)..], &b[usize::from(takes_y)..]);
        }
        sum + a
            .iter()
            .chain(b)
            .map(|entry| entry.1 * entry.1)
            .sum::<f32>()
    }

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
    /// rows, which have more counts, then weigh more in a decomposition.
    pub fn stress_long_rows(mut self, power: f32) -> Self {
        self.rows.par_iter_mut().for_each(|row| {
            let squares: f32 = row.iter().map(|entry| entry.1 * entry.1).sum();
            let factor = squares.sqrt().powf(power);
            row.iter_mut().for_each(|entry| entry.1 *= factor);
        });
        self
    }
}
