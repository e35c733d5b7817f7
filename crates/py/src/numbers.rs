//! The numbers of vectors in memory, as `_vectors.numbers` gives them.

use std::iter::zip;

use numpy::ndarray::Dimension;
use numpy::{Element, PyReadonlyArray, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use wasserbed::io::{Error, ReadOptions, Vectors, distinct_labels};

#[derive(FromPyObject)]
enum Values<'py> {
    Narrow(PyReadonlyArray2<'py, f32>),
    Wide(PyReadonlyArray2<'py, f64>),
    /// The shape, and each entry's place and value.
    Sparse(
        [usize; 2],
        PyReadonlyArray2<'py, u32>,
        PyReadonlyArray1<'py, f32>,
    ),
}

#[derive(FromPyObject)]
pub struct Numbers<'py> {
    values: Values<'py>,
    /// A name for each column, or none.
    names: Vec<String>,
}

impl Numbers<'_> {
    pub fn read(mut self, options: &ReadOptions) -> Result<Vectors, Error> {
        let read = match &self.values {
            Values::Narrow(array) => Vectors::from_dense(array.shape()[1], flat(array), options),
            Values::Wide(array) => Vectors::from_dense(array.shape()[1], flat(array), options),
            Values::Sparse(shape, places, values) => {
                let entries = zip(flat(places).as_chunks().0, flat(values));
                let entries = entries.map(|(&[row, column], &x)| (row, column, x));
                Vectors::from_sparse(*shape, entries.collect(), 0, options)
            }
        };
        distinct_labels(&mut self.names);
        Ok(Vectors {
            columns: self.names,
            ..read?
        })
    }
}

fn flat<'a, T: Element, D: Dimension>(array: &'a PyReadonlyArray<T, D>) -> &'a [T] {
    array
        .as_slice()
        .expect("`_vectors.numbers` made it contiguous")
}
