//! Vectors in memory, dense or sparse.

use std::hash::BuildHasher;

use ndarray::{Array2, Axis};
use rayon::iter::Either;
use wasserbed_stats::SparseMatrix;

use super::View;
use super::normalize::mean_row;
use crate::base::fingerprint::Fingerprint;
use crate::model::Metric;

/// Rows this short, or with at least one number in this many, are searched faster as dense ones.
const NARROW: usize = 256;
const DENSE_ONE_IN: usize = 8;

#[derive(Clone, Debug)]
pub(crate) enum Rows {
    /// In standard layout.
    Dense(Array2<f32>),
    Sparse(SparseMatrix),
}

impl Rows {
    pub fn view(&self) -> View<'_> {
        match self {
            Self::Dense(table) => View::Dense(table.view()),
            Self::Sparse(matrix) => View::Sparse(matrix),
        }
    }

    pub fn len(&self) -> usize {
        self.view().len()
    }

    pub fn dim(&self) -> usize {
        match self {
            Self::Dense(table) => table.ncols(),
            Self::Sparse(matrix) => matrix.shape().1,
        }
    }

    /// The memory that the numbers take.
    pub fn bytes(&self) -> f64 {
        match self {
            Self::Dense(table) => 4.0 * table.len() as f64,
            Self::Sparse(matrix) => 8.0 * matrix.entries() as f64,
        }
    }

    /// A row's `(column, value)` that are not 0.
    pub fn entries(&self, row: usize) -> impl Iterator<Item = (u32, f32)> {
        match self {
            Self::Dense(table) => Either::Left(
                (0..)
                    .zip(table.row(row))
                    .map(|(column, &value)| (column, value))
                    .filter(|entry| entry.1 != 0.0),
            ),
            Self::Sparse(matrix) => Either::Right(matrix.row(row).iter().copied()),
        }
    }

    pub fn is_zero(&self, row: usize) -> bool {
        self.entries(row).next().is_none()
    }

    /// For each row, the first that has the same numbers.
    pub fn first_equals(&self) -> Vec<usize> {
        let mut firsts = foldhash::HashMap::<u64, Vec<usize>>::default();
        let hasher = foldhash::fast::FixedState::default();
        let first = |row: usize| {
            let bits = self
                .entries(row)
                .map(|(column, value)| (column, value.to_bits()));
            let alike = firsts
                .entry(hasher.hash_one(Vec::from_iter(bits)))
                .or_default();
            let equal = alike
                .iter()
                .find(|&&other| self.entries(row).eq(self.entries(other)));
            equal.copied().unwrap_or_else(|| {
                alike.push(row);
                row
            })
        };
        (0..self.len()).map(first).collect()
    }

    /// A warning, if rounding to 32 bits may have changed which rows are nearest.
    pub fn rounding_note(&self, metric: Metric) -> Option<String> {
        let (Self::Dense(table), Metric::Euclidean) = (self, metric) else {
            return None;
        };
        let (column, size) = super::normalize::coarse_column(table.view())?;
        Some(format!(
            "number {} of the vectors is about {size:.1e}, which leaves 32 bits few digits for their differences, \
             so neighbours and their scores may be wrong; subtract each column's mean first",
            column + 1
        ))
    }

    pub(super) fn in_best_form(self) -> Self {
        let (rows, dim) = (self.len(), self.dim());
        match &self {
            Self::Sparse(matrix)
                if dim <= NARROW || DENSE_ONE_IN * matrix.entries() / rows >= dim =>
            {
                Self::Dense(self.to_dense())
            }
            _ => self,
        }
    }

    pub(super) fn to_dense(&self) -> Array2<f32> {
        let mut table = Array2::zeros((self.len(), self.dim()));
        for row in 0..self.len() {
            (self.entries(row)).for_each(|(column, value)| table[[row, column as usize]] = value);
        }
        table
    }

    /// Each column's mean, without its missing values.
    pub(super) fn means(&self) -> Vec<f32> {
        let mut sums = vec![(0.0, self.len() as f64); self.dim()];
        for (column, value) in (0..self.len()).flat_map(|row| self.entries(row)) {
            match (&mut sums[column as usize], value.is_nan()) {
                ((_, count), true) => *count -= 1.0,
                ((sum, _), false) => *sum += f64::from(value),
            }
        }
        sums.iter()
            .map(|(sum, count)| (sum / count) as f32)
            .collect()
    }

    /// These rows, and then some of `others`, which have the same size.
    pub fn followed_by(self, others: &Self, rows: impl Iterator<Item = usize>) -> Self {
        let dim = self.dim();
        match self {
            Self::Dense(mut table) => {
                for row in rows {
                    let vector = match others {
                        Self::Dense(others) => others.index_axis(Axis(0), row).into(),
                        Self::Sparse(_) => {
                            let mut vector = ndarray::Array1::zeros(dim);
                            (others.entries(row))
                                .for_each(|(column, value)| vector[column as usize] = value);
                            ndarray::CowArray::from(vector)
                        }
                    };
                    table.push_row(vector.view()).expect("the sizes agree");
                }
                Self::Dense(table)
            }
            Self::Sparse(matrix) => {
                let mut all = matrix.into_rows();
                all.extend(rows.map(|row| others.entries(row).collect()));
                Self::Sparse(SparseMatrix::new(all, dim))
            }
        }
    }

    /// Just these rows.
    pub fn select(&self, rows: &[usize]) -> Self {
        let none = match self {
            Self::Dense(_) => Self::Dense(Array2::zeros((0, self.dim()))),
            Self::Sparse(_) => Self::Sparse(SparseMatrix::new(Vec::new(), self.dim())),
        };
        none.followed_by(self, rows.iter().copied())
    }

    /// The mean of each list of rows, none of which is empty.
    pub fn means_of(&self, lists: impl Iterator<Item = Vec<usize>>) -> Self {
        let Self::Dense(table) = self else {
            let mean = |rows: Vec<usize>| {
                let entries = rows.iter().flat_map(|&row| self.entries(row));
                entries
                    .map(|(column, x)| (column, x / rows.len() as f32))
                    .collect()
            };
            return Self::Sparse(SparseMatrix::new(lists.map(mean).collect(), self.dim()));
        };
        let mut means = Array2::zeros((0, self.dim()));
        for rows in lists {
            let mean = mean_row(table.select(Axis(0), &rows).view()).mapv(|x| x as f32);
            means.push_row(mean.view()).expect("the sizes agree");
        }
        Self::Dense(means)
    }

    /// Rows that Euclidean distance ranks as `metric` does these. The origin and the unit are
    /// fitted on the first `deciding` rows.
    pub fn normalized(self, metric: Metric, deciding: usize) -> Self {
        let dim = self.dim();
        let mut rows = match self {
            Self::Dense(mut table) => {
                metric.normalize(&mut table, deciding);
                return Self::Dense(table);
            }
            Self::Sparse(matrix) => matrix.into_rows(),
        };
        let length = |row: &Vec<(u32, f32)>| {
            row.iter()
                .map(|entry| f64::from(entry.1).powi(2))
                .sum::<f64>()
                .sqrt()
        };
        let longest = rows[..deciding].iter().map(length).fold(0.0, f64::max);
        let longest = if longest > 0.0 { longest } else { 1.0 };
        for row in &mut rows {
            let unit = match metric {
                Metric::Euclidean => longest,
                _ => length(row),
            };
            row.iter_mut()
                .for_each(|entry| entry.1 = (f64::from(entry.1) / unit) as f32);
        }
        Self::Sparse(SparseMatrix::new(rows, dim))
    }

    pub fn add_to(&self, digest: &mut Fingerprint) {
        match self {
            Self::Dense(table) => {
                digest.add(table.as_slice().expect("the layout is standard"));
            }
            Self::Sparse(_) => {
                for (row, (column, value)) in
                    (0..self.len()).flat_map(|row| self.entries(row).map(move |entry| (row, entry)))
                {
                    digest.add(&[row as u32, column, value.to_bits()]);
                }
            }
        }
    }
}
