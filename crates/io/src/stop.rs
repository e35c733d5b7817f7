//! Stopping work that has no argument through which to ask.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use crate::error::Result;

type Question = Option<Rc<dyn Fn() -> bool>>;

thread_local!(static QUESTION: RefCell<Question> = const { RefCell::new(None) });

/// Does `work`. A reader that it calls on this thread asks `should_stop` after each block of its
/// file, and on `true` fails with [`ErrorKind::Interrupted`](std::io::ErrorKind::Interrupted).
pub fn stoppable<T>(should_stop: impl Fn() -> bool + 'static, work: impl FnOnce() -> T) -> T {
    struct Restore(Question);

    impl Drop for Restore {
        fn drop(&mut self) {
            QUESTION.set(self.0.take());
        }
    }

    let _outer = Restore(QUESTION.replace(Some(Rc::new(should_stop))));
    work()
}

/// The answer of the innermost [`stoppable`] around this call, and `false` outside any.
pub fn should_stop() -> bool {
    // Not borrowed while it is asked, as it may start stoppable work of its own.
    QUESTION.with_borrow(Clone::clone).is_some_and(|ask| ask())
}

pub(crate) fn check() -> Result<()> {
    match should_stop() {
        true => Err(io::Error::new(io::ErrorKind::Interrupted, "interrupted").into()),
        false => Ok(()),
    }
}

/// [`check`] for a loop over what is already in memory, at its turn number `turn`.
#[inline]
pub(crate) fn check_at(turn: u64) -> Result<()> {
    match turn % 4096 {
        0 => check(),
        _ => Ok(()),
    }
}
