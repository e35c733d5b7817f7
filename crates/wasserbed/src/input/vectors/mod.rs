//! Tables of vectors, as training and scoring see them.

mod columns;
mod kept;
mod normalize;
mod rows;
mod view;

use std::fmt::Display;
use std::path::Path;

use ndarray::Array2;
use wasserbed_io::{ReadOptions, Values, Vectors, read_vectors};
use wasserbed_stats::SparseMatrix;

pub(crate) use rows::Rows;
pub(crate) use view::{Index, View};

use crate::{Error, Observer, Result};

/// Vectors of one size, dense or sparse, each with a label of its own.
#[derive(Clone, Debug)]
pub struct VectorTable {
    pub(crate) labels: Vec<String>,
    /// NaN is a missing value, which the reader was told to leave for its column's mean.
    pub(crate) rows: Rows,
    /// What rounding to 32 bits took from each number.
    remainders: Option<Array2<f32>>,
    /// A name for each number, or none.
    pub(crate) columns: Vec<String>,
    /// Whether the labels only count the rows.
    pub(crate) is_numbered: bool,
    pub(crate) label_column: String,
    pub(crate) is_words: bool,
    pub(crate) is_sparse: bool,
    pub(crate) representation: Option<String>,
    /// For each row, the sets that it is in. Empty if the rows are the items.
    pub(crate) groups: Vec<Vec<String>>,
    pub(crate) group_column: String,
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
        Self::from_read(path.display(), read, observer).map_err(|error| error.in_file(path))
    }

    /// Takes what a reader found in the input called `name`, and reports that.
    pub fn from_read(
        name: impl Display,
        read: Vectors,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        observer.read(name, &read.description, read.warnings);
        let shape = (read.labels.len(), read.dim);
        let table = match read.values {
            Values::Dense(values) => {
                let table = Array2::from_shape_vec(shape, values);
                let table =
                    table.map_err(|_| Error::data("there is not one label for each vector"))?;
                Self::unchecked(read.labels, Rows::Dense(table))
            }
            Values::Sparse(entries) => Self::sparse(read.labels, read.dim, entries)?,
        };
        Ok(Self {
            remainders: Array2::from_shape_vec(shape, read.remainders).ok(),
            columns: read.columns,
            is_numbered: read.is_numbered,
            label_column: read.label_column,
            is_words: read.is_words,
            representation: read.representation,
            groups: read.groups,
            group_column: read.group_column,
            ..table
        })
    }

    fn unchecked(labels: Vec<String>, rows: Rows) -> Self {
        Self {
            labels,
            rows,
            remainders: None,
            columns: Vec::new(),
            is_numbered: false,
            label_column: String::new(),
            is_words: false,
            is_sparse: false,
            representation: None,
            groups: Vec::new(),
            group_column: String::new(),
        }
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
        let table = Self::checked(labels, rows.in_best_form())?;
        Ok(Self {
            is_sparse: true,
            ..table
        })
    }

    fn checked(labels: Vec<String>, rows: Rows) -> Result<Self> {
        let labels = Vec::from_iter(
            labels
                .iter()
                .map(|it| wasserbed_io::normal_form(it).into_owned()),
        );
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
            None => Ok(Self::unchecked(labels, rows)),
        }
    }

    /// Makes the rows members, and the items their sets: `groups` has the names of each row's.
    pub fn with_groups(self, groups: Vec<Vec<String>>) -> Result<Self> {
        let (rows, given) = (self.labels.len(), groups.len());
        if rows != given {
            let problem =
                format!("must give the sets of each of the {rows} rows, but has {given} items");
            return Err(Error::option("group", problem));
        }
        let normal = |names: Vec<String>| {
            names
                .iter()
                .map(|it| wasserbed_io::normal_form(it).into())
                .collect()
        };
        let groups = groups.into_iter().map(normal).collect();
        Ok(Self { groups, ..self })
    }

    /// Just these rising rows.
    pub(crate) fn select(self, rows: &[usize]) -> Self {
        if rows.len() == self.labels.len() {
            return self;
        }
        Self {
            labels: rows.iter().map(|&row| self.labels[row].clone()).collect(),
            rows: self.rows.select(rows),
            remainders: (self.remainders).map(|all| all.select(ndarray::Axis(0), rows)),
            ..self
        }
    }

    /// Moves the table out, and leaves one with no rows.
    pub(crate) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::unchecked(Vec::new(), self.rows.select(&[])))
    }

    /// The vectors' labels.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }
}
