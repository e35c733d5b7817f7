//! The library's errors as Python's exceptions, and its advice in Python's spelling.

use std::cell::Cell;
use std::io;

use pyo3::exceptions::{PyKeyError, PyKeyboardInterrupt, PyOSError, PyValueError};
use pyo3::prelude::*;
use wasserbed::{Error, ErrorKind, Setting, SettingValue};

pyo3::import_exception!(wasserbed._errors, OutOfMemoryError);

thread_local! {
    static CARRIED: Cell<Option<PyErr>> = const { Cell::new(None) };
}

/// Passes an exception through the library, as an error for which [`raise`] on this thread gives it back.
pub fn carry(py: Python, exception: PyErr) -> Error {
    let error = Error::resources(exception.value(py).to_string());
    CARRIED.set(Some(exception));
    error
}

pub fn raise(error: impl Into<Error>) -> PyErr {
    if let Some(exception) = CARRIED.take() {
        return exception;
    }
    let error = error.into();
    let message = error.worded(&keyword);
    let system = match error.kind {
        ErrorKind::UnknownItem(_) => return PyKeyError::new_err(message),
        ErrorKind::Interrupted(_) => return PyKeyboardInterrupt::new_err(message),
        ErrorKind::Resources => return PyOSError::new_err(message),
        ErrorKind::Memory => Some(io::ErrorKind::OutOfMemory),
        ErrorKind::Input(error) => error.io_kind(),
        ErrorKind::File(kind) => Some(kind),
        _ => None,
    };
    match system {
        Some(io::ErrorKind::OutOfMemory) => OutOfMemoryError::new_err(message),
        // The kind chooses the subclass, such as `FileNotFoundError`.
        Some(kind) => io::Error::new(kind, message).into(),
        None => PyValueError::new_err(message),
    }
}

/// A setting as a keyword argument: `min_count`, or `weights="ignore"`.
pub fn keyword(Setting { name, value, .. }: &Setting) -> String {
    match value {
        _ if *name == "mpi" => "comm".into(),
        _ if *name == "group" => "groups".into(),
        None => (*name).into(),
        Some(SettingValue::On | SettingValue::Bool(true)) => format!("{name}=True"),
        Some(SettingValue::Bool(false)) => format!("{name}=False"),
        Some(SettingValue::Number(number)) => format!("{name}={number}"),
        Some(word) => format!("{name}={}", wasserbed::io::quote(&word.to_string())),
    }
}
