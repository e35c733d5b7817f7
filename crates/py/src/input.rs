//! Graphs and tables of pairs, from a file or from arrays.

use std::iter::repeat;
use std::path::PathBuf;

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use wasserbed::io::{Column, Edge, Entries, ReadOptions, Relations, Sides, read_relations};
use wasserbed::{Ends, Graph, GraphOrPairs, PairTable, Result, Weighting};

use crate::error::raise;
use crate::options::Keywords;
use crate::table::{FRAME, columns};

/// What `_relations.relations` gives.
pub enum Related {
    File(PathBuf),
    Table(Vec<(String, Column)>),
    /// A table, and the name that its weights had as a Series.
    Series(Vec<(String, Column)>, String),
    Rows(Relations, Direction),
    /// Its sides are settled, since its cells are only borrowed.
    Matrix(Relations),
}

/// Whether rows say for themselves if they have a direction, as a networkx graph does.
type Direction = Option<bool>;

impl FromPyObject<'_, '_> for Related {
    type Error = PyErr;

    fn extract(input: Borrowed<PyAny>) -> PyResult<Self> {
        if let Ok((table, weight_name)) = input.extract() {
            Ok(Self::Series(columns(&table)?, weight_name))
        } else if input.hasattr("columns")? {
            columns(&input).map(Self::Table)
        } else if input.hasattr("cells")? {
            matrix(&input).map(Self::Matrix)
        } else if input.hasattr("ends")? {
            Ok(Self::Rows(
                rows(&input)?,
                input.getattr("directed")?.extract()?,
            ))
        } else {
            input.extract().map(Self::File)
        }
    }
}

fn matrix(matrix: &Bound<PyAny>) -> PyResult<Relations> {
    let labels: [Vec<String>; 2] = matrix.getattr("labels")?.extract()?;
    let entries = match matrix.getattr("is_graph")?.is_truthy()? {
        true => Entries::Adjacency,
        false => Entries::Distances,
    };
    let mut keywords: Keywords = matrix.getattr("options")?.extract()?;
    let options = ReadOptions {
        sides: keywords.ends()?.sides(),
        ..ReadOptions::default()
    };
    let cells = matrix.getattr("cells")?;
    let relations = match cells.extract::<PyReadonlyArray2<f64>>() {
        Ok(dense) => Relations::from_matrix(labels, dense.as_slice()?, entries, &options),
        Err(_) => {
            let [labels, _] = labels;
            Relations::from_sparse(labels, rows(&cells)?.edges, entries)
        }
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
        weight_name: rows.getattr("weight_name")?.extract()?,
        description: rows.getattr("description")?.extract()?,
        ..Relations::default()
    })
}

/// Which of the names of the edges' attributes is that of their weight.
#[pyfunction]
pub fn weight_attribute(names: Vec<String>) -> Option<usize> {
    wasserbed::io::weight_attribute(&Vec::from_iter(names.iter().map(String::as_str)))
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
        let from_columns = |table| Relations::from_columns(FRAME, table, &read, entries);
        let (rows, name) = match self {
            Self::File(path) => (read_relations(&path, &read, entries), path),
            Self::Table(table) => (from_columns(table), FRAME.into()),
            Self::Series(table, name) => {
                let weight_name = Some(name);
                let named = |rows| Relations {
                    weight_name,
                    ..rows
                };
                (from_columns(table).map(named), FRAME.into())
            }
            Self::Rows(rows, directed) => return build(with_sides(rows, directed, read.sides)),
            Self::Matrix(rows) => return build(rows.in_normal_form().without_rounding()),
        };
        let rows = rows.map_err(|error| entries.with_own_advice(error))?;
        build(rows).map_err(|error| error.in_file(&name))
    }
}

fn with_sides(rows: Relations, directed: Direction, sides: Sides) -> Relations {
    let mut rows = rows.in_normal_form().without_rounding();
    rows.directed = directed.unwrap_or(sides == Sides::Roles);
    match sides {
        Sides::Two => rows.keep_sides_apart(["", ""]),
        Sides::Roles => rows.with_roles(),
        _ => rows,
    }
}
