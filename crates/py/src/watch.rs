//! Long work without the GIL, followed from Python.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use wasserbed::{Diagnostic, Observer, Progress};

use crate::error::{raise, watcher_call};

/// Taking the GIL from a busy thread costs milliseconds, so it is not done for every event.
const INTERVAL: Duration = Duration::from_millis(50);

/// The first exception that Python raises during a call.
struct Raised {
    first: OnceCell<PyErr>,
    asked: Cell<Instant>,
}

impl Raised {
    fn attempt(&self, call: impl FnOnce(Python) -> PyResult<()>) {
        if self.first.get().is_none()
            && let Err(error) = Python::attach(call)
        {
            let _ = self.first.set(error);
        }
    }

    fn should_stop(&self) -> bool {
        if is_due(&self.asked) {
            self.attempt(|py| py.check_signals());
        }
        self.first.get().is_some()
    }
}

/// Passes events to a `_progress.Watcher`.
pub struct Watch {
    watcher: Py<PyAny>,
    raised: Rc<Raised>,
    shown: Cell<Instant>,
}

/// Does `work` without the GIL. Ctrl-C stops it and is raised.
pub fn stoppable<T: Send>(
    py: Python,
    work: impl FnOnce() -> wasserbed::Result<T> + Send,
) -> PyResult<T> {
    detached(py, |_| work())
}

/// [`stoppable`] with notes and progress. An exception in a callback stops it too.
pub fn watched<T: Send>(
    watcher: &Bound<PyAny>,
    work: impl FnOnce(&mut Watch) -> wasserbed::Result<T> + Send,
) -> PyResult<T> {
    let (py, watcher) = (watcher.py(), watcher.clone().unbind());
    detached(py, |raised| {
        let shown = Instant::now().into();
        work(&mut Watch {
            watcher,
            raised,
            shown,
        })
    })
}

fn detached<T: Send>(
    py: Python,
    work: impl FnOnce(Rc<Raised>) -> wasserbed::Result<T> + Send,
) -> PyResult<T> {
    let outcome = py.detach(|| {
        let raised = Rc::new(Raised {
            first: OnceCell::new(),
            asked: Instant::now().into(),
        });
        let asked = raised.clone();
        let result = wasserbed::stoppable(move || asked.should_stop(), || work(raised.clone()));
        let first = Rc::into_inner(raised).and_then(|raised| raised.first.into_inner());
        (first, result)
    });
    match outcome {
        (None, result) => result.map_err(raise),
        // Ours says where the run was saved, or why it could not be.
        (Some(raised), Err(error)) if raised.is_instance_of::<PyKeyboardInterrupt>(py) => {
            Err(raise(error))
        }
        (Some(raised), Err(error)) if !error.is_interrupted() => {
            let error = raise(error);
            error.set_cause(py, Some(raised));
            Err(error)
        }
        (Some(raised), _) => Err(raised),
    }
}

impl Watch {
    fn call(&mut self, method: &str, args: impl for<'py> PyCallArgs<'py>) {
        (self.raised).attempt(|py| self.watcher.call_method1(py, method, args).map(drop));
    }
}

fn is_due(last: &Cell<Instant>) -> bool {
    let due = last.get().elapsed() >= INTERVAL;
    if due {
        last.set(Instant::now());
    }
    due
}

impl Observer for Watch {
    fn report(&mut self, diagnostic: Diagnostic) {
        let (method, text) = watcher_call(&diagnostic);
        self.call(method, (text,));
    }

    fn progress(&mut self, progress: &Progress) {
        if is_due(&self.shown) {
            let stage = progress.stage.clone();
            self.call("progress", (stage, progress.done, progress.loss));
        }
    }

    fn epoch(&mut self, epoch: usize, loss: f64) {
        self.call("epoch", (epoch, loss));
    }

    fn should_stop(&mut self) -> bool {
        self.raised.should_stop()
    }
}
