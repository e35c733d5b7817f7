//! The library's errors as Python's exceptions, and its advice in Python's spelling.

use std::io::{self, ErrorKind};

use pyo3::exceptions::{PyKeyError, PyKeyboardInterrupt, PyOSError, PyValueError};
use pyo3::prelude::*;
use wasserbed::Error;

pub fn raise(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    if let Error::UnknownItem { .. } = error {
        return PyKeyError::new_err(error.to_string());
    }
    let message = with_keywords(&error.to_string());
    let kind = match &error {
        Error::Input(error) => error.io_kind(),
        Error::File { cause, .. } => Some(cause.kind()),
        _ => None,
    };
    match (error, kind) {
        (Error::Interrupted { .. }, _) => PyKeyboardInterrupt::new_err(message),
        (Error::Resources(_), _) | (_, Some(ErrorKind::OutOfMemory)) => PyOSError::new_err(message),
        // The kind chooses the subclass, such as `FileNotFoundError`.
        (_, Some(kind)) => io::Error::new(kind, message).into(),
        _ => PyValueError::new_err(message),
    }
}

/// Turns `--min-count` into `min_count`, and `--weights ignore` into `weights="ignore"`.
pub fn with_keywords(message: &str) -> String {
    let mut parts = message.split(" --");
    let mut text = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let (option, rest) = split_word(part);
        // An odd number of quotes puts this inside one of the user's own labels.
        if option.is_empty() || text.matches('"').count() % 2 == 1 {
            text += &format!(" --{part}");
            continue;
        }
        let (value, after) = split_word(rest.strip_prefix(' ').unwrap_or_default());
        text += &match (option, value) {
            ("resume", _) => format!(" resume=True{rest}"),
            ("header", "false") => format!(" header=False{after}"),
            ("header", "true") => format!(" header=True{after}"),
            ("as", "graph" | "pairs") => format!(" with kind=\"{value}\"{after}"),
            ("weights", "lengths" | "strengths" | "ignore")
            | ("fit", "distances" | "links")
            | ("format", "table" | "adjlist" | "matrix")
            | ("device", "cpu" | "gpu")
            | ("source", "none") => format!(" {option}=\"{value}\"{after}"),
            _ => format!(" {}{rest}", option.replace('-', "_")),
        };
    }
    text
}

fn split_word(text: &str) -> (&str, &str) {
    let end = text.find(|letter: char| !(letter.is_ascii_lowercase() || letter == '-'));
    text.split_at(end.unwrap_or(text.len()))
}
