//! The machine's GPUs.

use pyo3::prelude::*;
use serde_json::json;
use wasserbed::Diagnostic;

use crate::error::watcher_call;

#[pyfunction]
pub fn devices(py: Python) -> String {
    json!(py.detach(wasserbed::device::adapters)).to_string()
}

/// Keeps each distinct note of a call that has no progress to show.
#[derive(Default)]
pub struct Notes(Vec<Diagnostic>);

impl wasserbed::Observer for Notes {
    fn report(&mut self, diagnostic: Diagnostic) {
        if !self.0.contains(&diagnostic) {
            self.0.push(diagnostic);
        }
    }
}

impl Notes {
    /// Passes them to `_progress.Watcher`.
    pub fn tell(self, py: Python) -> PyResult<()> {
        for (method, text) in self.0.iter().map(watcher_call) {
            let watcher = py.import("wasserbed._progress")?.call_method0("Watcher")?;
            watcher.call_method1(method, (text,))?;
        }
        Ok(())
    }
}
