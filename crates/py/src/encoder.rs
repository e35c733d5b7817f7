//! An encoder, reached through `_encoders.Encoder`.

use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use wasserbed::{Encoder, Result};

use crate::error::carry;

#[derive(Debug)]
struct InPython {
    /// Only called, so a panic cannot leave it half changed.
    object: AssertUnwindSafe<Py<PyAny>>,
    name: String,
}

impl Encoder for InPython {
    fn name(&self) -> &str {
        &self.name
    }

    fn encode(&self, texts: &[&str], are_queries: bool) -> Result<Vec<f32>> {
        Python::attach(|py| {
            let vectors = self
                .object
                .bind(py)
                .call_method1("encode", (texts, are_queries));
            let numbers = vectors.and_then(|array| Ok(array.cast::<PyArray1<f32>>()?.to_vec()?));
            numbers.map_err(|error| carry(py, error))
        })
    }
}

pub fn wrap(encoder: Bound<PyAny>) -> PyResult<Arc<dyn Encoder>> {
    Ok(Arc::new(InPython {
        name: encoder.getattr("name")?.extract()?,
        object: AssertUnwindSafe(encoder.unbind()),
    }))
}

/// The process's [`wasserbed::EncoderLoader`].
pub fn load(name: &str, cache: Option<&Path>) -> Result<Arc<dyn Encoder>> {
    Python::attach(|py| {
        let new = || {
            py.import("wasserbed._encoders")?
                .call_method1("Encoder", (name, cache))
        };
        new().and_then(wrap).map_err(|error| carry(py, error))
    })
}
