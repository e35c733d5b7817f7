//! Graphs, tables of pairs and vectors, from a file or from arrays.

use std::path::PathBuf;

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyString;
use wasserbed::io::{Column, Edge, Entries, ReadOptions, Relations, Sides, read_relations};
use wasserbed::{Ends, Graph, GraphOrPairs, Observer, PairTable, Result, VectorTable, Weights};

use crate::error::raise;

/// What errors call a DataFrame. They count its lines as in a CSV file.
pub const FRAME: &str = "the DataFrame, as CSV";

/// A path, or one of the classes of `_relations`.
pub enum Related {
    File(PathBuf),
    Table(Vec<(String, Column)>),
    Rows(Relations),
}

impl FromPyObject<'_, '_> for Related {
    type Error = PyErr;

    fn extract(input: Borrowed<PyAny>) -> PyResult<Self> {
        if input.hasattr("columns")? {
            columns(&input).map(Self::Table)
        } else if input.hasattr("cells")? {
            matrix(&input).map(Self::Rows)
        } else if input.hasattr("ends")? {
            rows(&input).map(Self::Rows)
        } else {
            input.extract().map(Self::File)
        }
    }
}

fn columns(table: &Bound<PyAny>) -> PyResult<Vec<(String, Column)>> {
    let column = |(name, cells): (String, Bound<PyAny>)| {
        let column = if let Ok(numbers) = cells.extract::<PyReadonlyArray1<i64>>() {
            Column::Integers(numbers.as_slice()?.to_vec())
        } else if let Ok(numbers) = cells.extract::<PyReadonlyArray1<f64>>() {
            Column::Floats(numbers.as_slice()?.to_vec())
        } else {
            Column::Text(cells.extract()?)
        };
        Ok((name, column))
    };
    let columns: Vec<_> = table.getattr("columns")?.extract()?;
    columns.into_iter().map(column).collect()
}

fn matrix(matrix: &Bound<PyAny>) -> PyResult<Relations> {
    let labels = matrix.getattr("labels")?.extract()?;
    let is_graph = matrix.getattr("is_graph")?.is_truthy()?;
    let entries = if is_graph {
        Entries::Adjacency
    } else {
        Entries::Distances
    };
    let cells = matrix.getattr("cells")?;
    let relations = match cells.extract::<PyReadonlyArray2<f64>>() {
        Ok(dense) => Relations::from_dense(labels, dense.as_slice()?, entries),
        Err(_) => Relations::from_sparse(labels, rows(&cells)?.edges, entries),
    };
    relations.map_err(raise)
}

fn rows(rows: &Bound<PyAny>) -> PyResult<Relations> {
    let ends: PyReadonlyArray2<u32> = rows.getattr("ends")?.extract()?;
    let values: Option<PyReadonlyArray1<f64>> = rows.getattr("values")?.extract()?;
    let weights = values.as_ref().map(|values| values.as_slice());
    let weights = weights.transpose()?.unwrap_or_default().iter().copied();
    let edges = (ends.as_slice()?.as_chunks().0.iter())
        .zip(weights.chain(std::iter::repeat(1.0)))
        .map(|(&[from, to], weight)| Edge { from, to, weight });
    Ok(Relations {
        labels: rows.getattr("labels")?.extract()?,
        edges: edges.collect(),
        weighted: values.is_some(),
        directed: rows.getattr("directed")?.extract()?,
        description: rows.getattr("description")?.extract()?,
        ..Relations::default()
    })
}

impl Related {
    pub fn either(
        self,
        is_graph: bool,
        read: &ReadOptions,
        weights: Weights,
        ends: Ends,
    ) -> Result<GraphOrPairs> {
        match is_graph {
            true => self.graph(read, weights, ends).map(GraphOrPairs::Graph),
            false => self.table(read, ends).map(GraphOrPairs::Pairs),
        }
    }

    pub fn graph(self, read: &ReadOptions, weights: Weights, ends: Ends) -> Result<Graph> {
        let mut read = read.clone();
        read.ignore_weights |= weights == Weights::Ignore;
        self.build(&read, Entries::Adjacency, ends, |rows| {
            Graph::from_relations(rows, weights, ends)
        })
    }

    fn table(self, read: &ReadOptions, ends: Ends) -> Result<PairTable> {
        self.build(read, Entries::Distances, ends, |rows| {
            PairTable::from_relations(rows, ends)
        })
    }

    fn build<T>(
        self,
        read: &ReadOptions,
        entries: Entries,
        ends: Ends,
        from_rows: impl FnOnce(Relations) -> Result<T>,
    ) -> Result<T> {
        let sides = ends.sides();
        let read = &ReadOptions {
            sides,
            ..read.clone()
        };
        let (rows, name) = match self {
            Self::File(path) => (read_relations(&path, read, entries)?, Some(path)),
            Self::Table(columns) => {
                let rows = Relations::from_columns(FRAME, columns, read)?;
                (rows, Some(FRAME.into()))
            }
            Self::Rows(rows) => (with_sides(rows.without_rounding(), sides), None),
        };
        from_rows(rows).map_err(|error| match name {
            Some(name) => error.in_file(&name),
            None => error,
        })
    }
}

fn with_sides(mut rows: Relations, sides: Sides) -> Relations {
    match sides {
        Sides::Two => rows.keep_sides_apart(["", ""]),
        Sides::Roles => {
            // Python has listed both ways of an edge that leads both ways.
            rows.directed = true;
            rows.with_roles()
        }
        _ => rows,
    }
}

/// A path; labels and an array with a row for each; or labels, a size, and the rows, columns and
/// values of a sparse matrix.
pub enum Vectors {
    File(PathBuf),
    Table(VectorTable),
}

impl FromPyObject<'_, '_> for Vectors {
    type Error = PyErr;

    fn extract(input: Borrowed<PyAny>) -> PyResult<Self> {
        if input.is_instance_of::<PyString>() {
            return Ok(Self::File(input.extract()?));
        }
        let table = if input.len()? == 2 {
            let (labels, values): (_, PyReadonlyArray2<f32>) = input.extract()?;
            VectorTable::dense(labels, values.as_slice()?.to_vec())
        } else {
            let (labels, dim, places, values): (
                _,
                _,
                PyReadonlyArray2<u32>,
                PyReadonlyArray1<f32>,
            ) = input.extract()?;
            let entries = places
                .as_slice()?
                .as_chunks()
                .0
                .iter()
                .zip(values.as_slice()?);
            VectorTable::sparse(
                labels,
                dim,
                entries.map(|(&[row, column], &value)| (row, column, value)),
            )
        };
        table.map(Self::Table).map_err(raise)
    }
}

impl Vectors {
    pub fn table(self, read: &ReadOptions, observer: &mut dyn Observer) -> Result<VectorTable> {
        match self {
            Self::Table(table) => Ok(table),
            Self::File(path) => VectorTable::read(path, read, observer),
        }
    }
}
