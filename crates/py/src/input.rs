//! Graphs and tables of pairs, from a file or from arrays.

use std::iter::repeat;
use std::path::PathBuf;

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use wasserbed::io::{Column, Edge, Entries, ReadOptions, Relations, Sides, read_relations};
use wasserbed::{Ends, Graph, GraphOrPairs, PairTable, Result, Weighting};

use crate::error::raise;
use crate::table::{FRAME, columns};

/// A path, or one of the classes of `_sources`.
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

fn matrix(matrix: &Bound<PyAny>) -> PyResult<Relations> {
    let labels = matrix.getattr("labels")?.extract()?;
    let entries = match matrix.getattr("is_graph")?.is_truthy()? {
        true => Entries::Adjacency,
        false => Entries::Distances,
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
        .zip(weights.chain(repeat(1.0)))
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
        weights: Weighting,
        ends: Ends,
    ) -> Result<GraphOrPairs> {
        if is_graph {
            return self.graph(read, weights, ends).map(GraphOrPairs::Graph);
        }
        let build = |rows| PairTable::from_relations(rows, ends);
        let table = self.build(read.clone(), Entries::Distances, ends, build)?;
        Ok(GraphOrPairs::Pairs(table.taken_as(weights)))
    }

    pub fn graph(self, read: &ReadOptions, weights: Weighting, ends: Ends) -> Result<Graph> {
        let mut read = read.clone();
        read.ignore_weights |= weights.ignores();
        let build = |rows| Graph::from_relations(rows, weights, ends);
        self.build(read, Entries::Adjacency, ends, build)
    }

    fn build<T>(
        self,
        mut read: ReadOptions,
        entries: Entries,
        ends: Ends,
        build: impl FnOnce(Relations) -> Result<T>,
    ) -> Result<T> {
        read.sides = ends.sides();
        let (rows, name) = match self {
            Self::File(path) => (read_relations(&path, &read, entries), path),
            Self::Table(table) => (Relations::from_columns(FRAME, table, &read), FRAME.into()),
            Self::Rows(rows) => return build(with_sides(rows.without_rounding(), read.sides)),
        };
        let rows = rows.map_err(|error| entries.with_own_advice(error))?;
        build(rows).map_err(|error| error.in_file(&name))
    }
}

fn with_sides(mut rows: Relations, sides: Sides) -> Relations {
    match sides {
        Sides::Two => rows.keep_sides_apart(["", ""]),
        Sides::Roles => {
            // Python has listed both directions of an undirected edge.
            rows.directed = true;
            rows.with_roles()
        }
        _ => rows,
    }
}
