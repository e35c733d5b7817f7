//! The source vectors that a model keeps, so that new ones can be compared with them.

use ndarray::{Array2, Axis};

use super::lists::Lists;
use super::tensors::{Tensor, TensorFile};
use crate::Result;

const DENSE: &str = "vectors";
const MEAN: &str = "vector_mean";
const STEPS: &str = "vector_steps";
const CODES: &str = "vector_codes";
const DIM: &str = "vector_dim";
const COLUMNS: [&str; 2] = ["vector_offsets", "vector_columns"];
const VALUES: &str = "vector_values";
const SCALING: [&str; 2] = ["column_centre", "column_scale"];

/// The input's numbers x became (x − centre) / scale, column by column.
#[derive(Debug)]
pub(crate) struct Scaling {
    pub centre: Vec<f64>,
    pub scale: Vec<f64>,
}

impl Scaling {
    pub(super) fn tensors(&self) -> [Tensor<'_>; 2] {
        [
            Tensor::flat(SCALING[0], &self.centre),
            Tensor::flat(SCALING[1], &self.scale),
        ]
    }

    pub(super) fn read(file: &TensorFile, vectors: Option<&KeptVectors>) -> Result<Option<Self>> {
        let dim = match vectors.filter(|_| file.has(SCALING[0])) {
            None => return Ok(None),
            Some(KeptVectors::Dense(table)) => table.ncols(),
            Some(KeptVectors::Quantized { mean, .. }) => mean.len(),
            Some(KeptVectors::Sparse { .. }) => return Err(file.invalid(SCALING[0])),
        };
        let [centre, scale] = SCALING.map(|name| file.vector(name, dim));
        Ok(Some(Self {
            centre: centre?,
            scale: scale?,
        }))
    }
}

#[derive(Debug)]
pub(crate) enum KeptVectors {
    Dense(Array2<f32>),
    /// Vector `i` is `mean + steps[i] × codes[i]`.
    Quantized {
        mean: Vec<f32>,
        steps: Vec<f32>,
        codes: Array2<i8>,
    },
    /// `values` has a number for each of `columns`.
    Sparse {
        dim: u64,
        columns: Lists,
        values: Vec<f32>,
    },
}

impl KeptVectors {
    /// Just these rows, with their values unchanged.
    pub fn select(&self, rows: &[usize]) -> Self {
        match self {
            Self::Dense(table) => Self::Dense(table.select(Axis(0), rows)),
            Self::Quantized { mean, steps, codes } => Self::Quantized {
                mean: mean.clone(),
                steps: rows.iter().map(|&row| steps[row]).collect(),
                codes: codes.select(Axis(0), rows),
            },
            Self::Sparse {
                dim,
                columns,
                values,
            } => Self::Sparse {
                dim: *dim,
                columns: rows.iter().map(|&row| columns.get(row).to_vec()).collect(),
                values: Vec::from_iter(
                    rows.iter()
                        .flat_map(|&row| &values[columns.span(row)])
                        .copied(),
                ),
            },
        }
    }

    pub(super) fn tensors(&self) -> Vec<Tensor<'_>> {
        match self {
            Self::Dense(table) => vec![Tensor::matrix(DENSE, table)],
            Self::Quantized { mean, steps, codes } => vec![
                Tensor::flat(MEAN, mean),
                Tensor::flat(STEPS, steps),
                Tensor::matrix(CODES, codes),
            ],
            Self::Sparse {
                dim,
                columns,
                values,
            } => {
                let [offsets, columns] = columns.tensors(COLUMNS);
                let dim = Tensor::flat(DIM, std::slice::from_ref(dim));
                vec![dim, offsets, columns, Tensor::flat(VALUES, values)]
            }
        }
    }

    pub(super) fn read(file: &TensorFile, items: usize) -> Result<Option<Self>> {
        Ok(Some(if file.has(DENSE) {
            Self::Dense(file.matrix(DENSE, items)?)
        } else if file.has(CODES) {
            let codes = file.matrix(CODES, items)?;
            let (mean, steps) = (
                file.vector(MEAN, codes.ncols())?,
                file.vector(STEPS, items)?,
            );
            Self::Quantized { mean, steps, codes }
        } else if file.has(VALUES) {
            let dim = file.vector::<u64>(DIM, 1)?[0];
            let columns = Lists::read(file, COLUMNS, items, dim as usize)?;
            let values = file.vector(VALUES, columns.span(items - 1).end)?;
            Self::Sparse {
                dim,
                columns,
                values,
            }
        } else {
            return Ok(None);
        }))
    }
}
