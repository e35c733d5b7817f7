//! Stopping work that takes no observer. Each thread of a run is inside such a scope too.

use std::cell::Cell;
use std::rc::Rc;

use crate::{Error, ErrorKind, Result};

/// Does `work`, whose reading, solving, searching and drawing ask `should_stop` often, on this thread.
/// After a `true` they fail with [`Error::interrupted`]. Writing a file is never stopped.
pub fn stoppable<T>(
    should_stop: impl Fn() -> bool + 'static,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let stopped = Rc::new(Cell::new(false));
    let answer = stopped.clone();
    let ask = move || {
        answer.set(answer.get() || should_stop());
        answer.get()
    };
    match wasserbed_io::stoppable(ask, work) {
        // A decoder may have taken the stop for damage.
        Err(error) if stopped.get() && matches!(error.kind, ErrorKind::Input(_)) => {
            Err(Error::interrupted(None))
        }
        result => result,
    }
}

/// Fails if this thread's work should stop.
pub(crate) fn check() -> Result<()> {
    match wasserbed_io::should_stop() {
        true => Err(Error::interrupted(None)),
        false => Ok(()),
    }
}
