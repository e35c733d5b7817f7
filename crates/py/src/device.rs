//! The machine's GPUs.

use pyo3::prelude::*;
use serde_json::json;
use wasserbed::{Diagnostic, Observer};

use crate::watch::watched;

#[pyfunction]
pub fn devices(py: Python) -> String {
    json!(py.detach(wasserbed::device::adapters)).to_string()
}

/// Keeps the diagnostics of a call that has no watcher.
#[derive(Default)]
pub struct Notes(Vec<Diagnostic>);

impl Observer for Notes {
    fn report(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }
}

impl Notes {
    /// Passes them to a new `_progress.Watcher`.
    pub fn tell(self, py: Python) -> PyResult<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let watcher = py.import("wasserbed._progress")?.call_method0("Watcher")?;
        watched(&watcher, |watch| {
            self.0.into_iter().for_each(|each| watch.report(each));
            Ok(())
        })
    }
}
