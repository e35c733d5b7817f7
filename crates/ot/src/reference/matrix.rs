use std::ops::{Index, IndexMut};

/// A dense matrix, row by row.
#[derive(Clone, Default)]
pub(super) struct Matrix {
    pub height: usize,
    pub width: usize,
    pub entries: Vec<f64>,
}

impl Matrix {
    pub fn from_fn(
        height: usize,
        width: usize,
        mut entry: impl FnMut(usize, usize) -> f64,
    ) -> Self {
        let mut entries = Vec::with_capacity(height * width);
        for i in 0..height {
            entries.extend((0..width).map(|j| entry(i, j)));
        }
        Self {
            height,
            width,
            entries,
        }
    }

    /// A matrix of the same size, from each entry's row, column and value.
    pub fn map(&self, mut entry: impl FnMut(usize, usize, f64) -> f64) -> Self {
        Self::from_fn(self.height, self.width, |i, j| entry(i, j, self[i][j]))
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(self.width, self.height, |j, i| self[i][j])
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f64]> {
        self.entries.chunks_exact(self.width)
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        self.entries.chunks_exact_mut(self.width)
    }

    /// Subtracts row minima, then column minima, and returns what was taken from each.
    pub fn reduce(&mut self) -> (Vec<f64>, Vec<f64>) {
        let by_row: Vec<f64> = self
            .rows()
            .map(|row| row.iter().copied().fold(f64::INFINITY, f64::min))
            .collect();
        let least = |j| {
            (0..self.height)
                .map(|i| self[i][j] - by_row[i])
                .fold(f64::INFINITY, f64::min)
        };
        let by_column: Vec<f64> = (0..self.width).map(least).collect();
        *self = self.map(|i, j, entry| entry - by_row[i] - by_column[j]);
        (by_row, by_column)
    }
}

impl Index<usize> for Matrix {
    type Output = [f64];

    fn index(&self, row: usize) -> &[f64] {
        &self.entries[row * self.width..][..self.width]
    }
}

impl IndexMut<usize> for Matrix {
    fn index_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.entries[row * self.width..][..self.width]
    }
}

#[inline(always)]
pub(super) fn add_scaled(sums: &mut [f64], factor: f64, terms: &[f64]) {
    sums.iter_mut()
        .zip(terms)
        .for_each(|(sum, term)| *sum += factor * term);
}
