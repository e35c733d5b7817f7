//! The native module of the Python package. It converts values and nothing more: the public,
//! typed layer is in `python/wasserbed`, where `_native.pyi` describes this module.

mod error;
mod eval;
mod input;
mod model;
mod options;
mod train;
mod transport;
mod watch;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{eval::distortion, model::Model, train::train_relations, transport::transport};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn main(py: Python, args: Vec<OsString>) -> u8 {
        py.detach(|| wasserbed_cli::run(args))
    }
}
