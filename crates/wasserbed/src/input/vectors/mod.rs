//! Tables of vectors, as training and scoring see them.

mod kept;
mod normalize;
mod rows;
mod view;

use std::path::Path;

use ndarray::Array2;
use wasserbed_io::{ReadOptions, Values, read_vectors};
use wasserbed_stats::SparseMatrix;

pub(crate) use rows::Rows;
pub(crate) use view::{Index, View};

use crate::{Error, Observer, Result};

/// Vectors of one size, dense or sparse, each finite and with a label of its own.
#[derive(Clone, Debug)]
pub struct VectorTable {
    pub(crate) labels: Vec<String>,
    pub(crate) rows: Rows,
}

impl VectorTable {
    /// Reads any supported format, and reports what was read. Matrix Market stays sparse.
    pub fn read(
        path: impl AsRef<Path>,
        options: &ReadOptions,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let path = path.as_ref();
        let read = read_vectors(path, options)?;
        observer.read(path.display(), &read.description, read.warnings);
        let table = match read.values {
            Values::Dense(values) => Self::dense(read.labels, values),
            Values::Sparse(entries) => Self::sparse(read.labels, read.dim, entries),
        };
        table.map_err(|error| error.in_file(path))
    }

    /// `values` is `[labels, any size]`.
    pub fn dense(labels: Vec<String>, values: Vec<f32>) -> Result<Self> {
        let (items, numbers) = (labels.len(), values.len());
        if items == 0 || numbers == 0 {
            return Err(Error::data("there are no vectors"));
        }
        let table = Array2::from_shape_vec((items, numbers / items), values).map_err(|_| {
            Error::data(format!(
                "{numbers} numbers do not make {items} vectors of one size, one for each label"
            ))
        })?;
        Self::checked(labels, Rows::Dense(table))
    }

    /// Vectors of `dim` numbers, from `(row, column, value)` in any order. Repeated entries add up.
    pub fn sparse(
        labels: Vec<String>,
        dim: usize,
        entries: impl IntoIterator<Item = (u32, u32, f32)>,
    ) -> Result<Self> {
        let items = labels.len();
        if items == 0 || dim == 0 {
            return Err(Error::data("there are no vectors"));
        }
        let mut rows = vec![Vec::new(); items];
        for (row, column, value) in entries {
            if row as usize >= items || column as usize >= dim {
                return Err(Error::data(format!(
                    "the entry at row {row} and column {column} is outside {items} vectors of {dim} numbers"
                )));
            }
            rows[row as usize].push((column, value));
        }
        let rows = Rows::Sparse(SparseMatrix::new(rows, dim));
        Self::checked(labels, rows.in_best_form())
    }

    fn checked(labels: Vec<String>, rows: Rows) -> Result<Self> {
        for (row, label) in labels.iter().enumerate() {
            if let Some((column, value)) = rows.entries(row).find(|entry| !entry.1.is_finite()) {
                let place = u64::from(column) + 1;
                return Err(Error::data(format!(
                    "number {place} of the vector of {} is {value}; every number must be finite",
                    wasserbed_io::quote(label)
                )));
            }
        }
        let mut seen = foldhash::HashSet::default();
        match labels.iter().find(|label| !seen.insert(*label)) {
            Some(label) => Err(Error::data(format!(
                "the label {} is repeated; each vector needs its own",
                wasserbed_io::quote(label)
            ))),
            None => Ok(Self { labels, rows }),
        }
    }

    /// The vectors' labels.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }
}
