//! Graphs, tables of pairs and vectors, from a file or from arrays.

use std::path::PathBuf;

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyString;
use wasserbed::io::{self, Edge, Format, ReadOptions, Relations};
use wasserbed::{Graph, Observer, PairTable, Result, Weights};

/// A path, a `_relations.Table` or a `_relations.Rows`.
pub enum Related {
    File(PathBuf),
    Csv(PathBuf),
    Rows(Relations),
}

impl FromPyObject<'_, '_> for Related {
    type Error = PyErr;

    fn extract(input: Borrowed<PyAny>) -> PyResult<Self> {
        if input.hasattr("csv")? {
            return Ok(Self::Csv(input.getattr("csv")?.extract()?));
        }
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
            Self::Csv(path) => Graph::read(path, &as_csv(read), weights),
            Self::Rows(rows) => Graph::from_relations(rows, weights),
        }
    }

    pub fn table(self, read: &ReadOptions) -> Result<PairTable> {
        match self {
            Self::File(path) => PairTable::read(path, read),
            Self::Csv(path) => PairTable::read(path, &as_csv(read)),
            Self::Rows(rows) => PairTable::from_relations(rows),
        }
    }
}

fn as_csv(read: &ReadOptions) -> ReadOptions {
    let mut read = read.clone();
    (read.format, read.encoding) = (Some(Format::Table), Some("utf-8".into()));
    (read.separator, read.decimal) = (Some(','), Some('.'));
    (read.header, read.skip_rows) = (Some(true), Some(0));
    read
}

/// A path, or labels and an array with a row for each.
pub enum Vectors {
    File(PathBuf),
    Rows(Vec<String>, Vec<f32>),
}

impl FromPyObject<'_, '_> for Vectors {
    type Error = PyErr;

    fn extract(input: Borrowed<PyAny>) -> PyResult<Self> {
        if input.is_instance_of::<PyString>() {
            return Ok(Self::File(input.extract()?));
        }
        let (labels, values): (_, PyReadonlyArray2<f32>) = input.extract()?;
        Ok(Self::Rows(labels, values.as_slice()?.to_vec()))
    }
}

impl Vectors {
    pub fn rows(
        self,
        read: &ReadOptions,
        observer: &mut dyn Observer,
    ) -> Result<(Vec<String>, Vec<f32>)> {
        match self {
            Self::Rows(labels, values) => Ok((labels, values)),
            Self::File(path) => {
                let vectors = io::read_vectors(&path, read)?;
                observer.note(&format!("read {}", vectors.description));
                Ok((vectors.labels, vectors.values))
            }
        }
    }
}
