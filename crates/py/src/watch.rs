//! Long work without the GIL, followed from Python.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use wasserbed::{Diagnostic, Error, Observer, Progress, Severity};

use crate::error::{keyword, raise};

/// Taking the GIL from a busy thread costs milliseconds, so it is not done for every event.
const INTERVAL: Duration = Duration::from_millis(50);

/// Passes events to the `_progress.Watcher` of the call in progress.
pub struct Watch {
    /// The first exception that Python has raised.
    raised: Rc<RefCell<Option<PyErr>>>,
    shown: Cell<Instant>,
    /// What was reported after that exception.
    unheard: Vec<Diagnostic>,
}

/// Does `work` without the GIL. Ctrl-C, or an exception in a callback, stops it and is raised.
pub fn watched<T: Send>(
    py: Python,
    work: impl FnOnce(&mut Watch) -> wasserbed::Result<T> + Send,
) -> PyResult<T> {
    let (result, raised) = py.detach(|| {
        let (raised, asked) = (Rc::new(RefCell::new(None)), Cell::new(Instant::now()));
        let mut watch = Watch {
            raised: raised.clone(),
            shown: asked.clone(),
            unheard: Vec::new(),
        };
        let should_stop = move || {
            if is_due(&asked) {
                attempt(&raised, |py| py.check_signals());
            }
            raised.borrow().is_some()
        };
        let result = wasserbed::stoppable(should_stop, || work(&mut watch));
        (result, watch.raised.take())
    });
    match (raised, result) {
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

/// Calls Python unless it has raised already.
fn attempt(raised: &RefCell<Option<PyErr>>, call: impl FnOnce(Python) -> PyResult<()>) {
    if raised.borrow().is_none() {
        raised.replace(Python::attach(call).err());
    }
}

fn is_due(last: &Cell<Instant>) -> bool {
    let due = last.get().elapsed() >= INTERVAL;
    if due {
        last.set(Instant::now());
    }
    due
}

impl Watch {
    /// Turns a Ctrl-C that came too late to stop training into a warning, so that the call returns.
    pub fn keep_model(&mut self) {
        let is_ctrl_c = |raised: &mut PyErr| {
            Python::attach(|py| raised.is_instance_of::<PyKeyboardInterrupt>(py))
        };
        if self.raised.borrow_mut().take_if(is_ctrl_c).is_none() {
            return;
        }
        let text = "Ctrl-C came after the last step, so the finished model is returned";
        for diagnostic in std::mem::take(&mut self.unheard) {
            self.report(diagnostic);
        }
        self.report(Diagnostic::warning(text));
    }

    /// Does a call of the solver, which shows its progress and can be stopped within a pair.
    pub fn solving<T>(
        &self,
        work: impl FnOnce() -> Result<T, wasserbed::ot::Error>,
    ) -> wasserbed::Result<T> {
        let (raised, shown) = (self.raised.clone(), self.shown.clone());
        let should_stop = move |done: f64| {
            if is_due(&shown) {
                call(&raised, "progress", ("solving", done, None::<f64>));
            }
            wasserbed::io::should_stop()
        };
        Ok(wasserbed::ot::stoppable(should_stop, work)
            .ok_or_else(|| Error::interrupted(None))??)
    }
}

fn call(raised: &RefCell<Option<PyErr>>, method: &str, args: impl for<'py> PyCallArgs<'py>) {
    attempt(raised, |py| {
        let watcher = py.import("wasserbed._progress")?.call_method0("current")?;
        watcher.call_method1(method, args).map(drop)
    });
}

impl Observer for Watch {
    fn report(&mut self, diagnostic: Diagnostic) {
        if self.raised.borrow().is_some() {
            return self.unheard.push(diagnostic);
        }
        let is_warning = diagnostic.severity == Severity::Warning;
        call(
            &self.raised,
            "report",
            (diagnostic.worded(&keyword), is_warning),
        );
    }

    fn progress(&mut self, progress: &Progress) {
        if is_due(&self.shown) {
            let stage = progress.stage.clone();
            call(
                &self.raised,
                "progress",
                (stage, progress.done, progress.loss),
            );
        }
    }

    fn epoch(&mut self, epoch: usize, loss: f64) {
        call(&self.raised, "epoch", (epoch, loss));
    }

    fn should_stop(&mut self) -> bool {
        wasserbed::io::should_stop()
    }
}
