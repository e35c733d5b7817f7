//! Following and stopping a long call.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Hears of the share of a call's tasks that have begun, and says whether to stop.
type Question = Rc<dyn Fn(f64) -> bool>;

thread_local! {
    static QUESTION: RefCell<Option<Question>> = const { RefCell::new(None) };
    static DONE: Cell<f64> = const { Cell::new(0.0) };
    static IS_COUNTED: Cell<bool> = const { Cell::new(true) };
}

/// Does `work`. A solver that it calls passes the share that is done to `should_stop`, often and on
/// this thread, even within one large pair. After a `true` all its threads give up, and the result
/// is `None`.
///
/// ```
/// use wasserbed_ot::{Batch, Request, Shape, stoppable, transport};
///
/// let batch = Batch::new(Shape { left: 1, right: 1, dim: 1 }, &[0.0, 1.0], &[2.0]);
/// assert!(stoppable(|_| true, || transport(batch, &Request::default())).is_none());
/// ```
pub fn stoppable<T>(
    should_stop: impl Fn(f64) -> bool + 'static,
    work: impl FnOnce() -> T,
) -> Option<T> {
    struct Restore(Option<Question>, f64);

    impl Drop for Restore {
        fn drop(&mut self) {
            QUESTION.set(self.0.take());
            DONE.set(self.1);
        }
    }

    let stopped = Rc::new(Cell::new(false));
    let answer = stopped.clone();
    let question = Rc::new(move |done| {
        answer.set(answer.get() || should_stop(done));
        answer.get()
    });
    let _outer = Restore(QUESTION.replace(Some(question)), DONE.replace(0.0));
    Some(work()).filter(|_| !stopped.get())
}

/// Whether to give up. Any result will then do, as [`stoppable`] drops it.
pub(crate) fn requested() -> bool {
    // Not borrowed while it is asked, as it may solve something itself.
    (QUESTION.with_borrow(Clone::clone)).is_some_and(|ask| ask(DONE.get()))
}

/// Sets the share that the next question tells of.
pub(crate) fn advance(done: f64) {
    if IS_COUNTED.get() {
        DONE.set(done);
    }
}

/// Does a part of a call, whose own tasks say nothing of the whole's progress.
pub(crate) fn uncounted<T>(work: impl FnOnce() -> T) -> T {
    let outer = IS_COUNTED.replace(false);
    let result = work();
    IS_COUNTED.set(outer);
    result
}
