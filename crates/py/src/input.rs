//! Graphs and tables of pairs, from a file or from arrays.

use std::path::PathBuf;

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use wasserbed::io::{Edge, ReadOptions, Relations};
use wasserbed::{Graph, PairTable, Result, Weights};

/// A path, or a `_relations.Rows`.
pub enum Related {
    File(PathBuf),
    Rows(Relations),
}

impl FromPyObject<'_, '_> for Related {
    type Error = PyErr;

    fn extract(input: Borrowed<PyAny>) -> PyResult<Self> {
        if !input.hasattr("ends")? {
            return Ok(Self::File(input.extract()?));
        }
        let ends: PyReadonlyArray2<u32> = input.getattr("ends")?.extract()?;
        let values: Option<PyReadonlyArray1<f64>> = input.getattr("values")?.extract()?;
        let weights = values.as_ref().map(|values| values.as_slice());
        let weights = weights.transpose()?.unwrap_or_default().iter().copied();
        let edges = (ends.as_slice()?.as_chunks().0.iter())
            .zip(weights.chain(std::iter::repeat(1.0)))
            .map(|(&[from, to], weight)| Edge { from, to, weight });
        Ok(Self::Rows(Relations {
            labels: input.getattr("labels")?.extract()?,
            edges: edges.collect(),
            weighted: values.is_some(),
            directed: input.getattr("directed")?.extract()?,
            description: input.getattr("description")?.extract()?,
            ..Relations::default()
        }))
    }
}

impl Related {
    pub fn graph(self, read: &ReadOptions, weights: Weights) -> Result<Graph> {
        match self {
            Self::File(path) => Graph::read(path, read, weights),
            Self::Rows(rows) => Graph::from_relations(rows, weights),
        }
    }

    pub fn table(self, read: &ReadOptions) -> Result<PairTable> {
        match self {
            Self::File(path) => PairTable::read(path, read),
            Self::Rows(rows) => PairTable::from_relations(rows),
        }
    }
}
