//! Scoped threads. A pool would outlive the call, and not survive a fork.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::stop;

/// How often the calling thread asks whether to stop, while it waits for the others.
const PATIENCE: Duration = Duration::from_millis(20);

/// Does `work` on every task, on at most `threads` threads or else on all cores. Each thread keeps
/// a state from `init`. Inside [`stoppable`](crate::stoppable), a stop leaves tasks undone.
pub fn for_each<T, S>(
    tasks: impl ExactSizeIterator<Item = T> + Send,
    threads: Option<usize>,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) + Sync,
) {
    let count = tasks.len();
    // Counting the cores reads files, which a small call should not wait for.
    let threads = match count.min(threads.unwrap_or(usize::MAX)) {
        0 | 1 => 1,
        most => std::thread::available_parallelism().map_or(1, |cores| most.min(cores.get())),
    };
    let queue = Mutex::new(tasks.enumerate());
    let next = || queue.lock().ok()?.next();
    let run = || {
        let mut state = init();
        while let Some((number, task)) = next().filter(|_| !stop::requested()) {
            stop::advance(number as f64 / count as f64);
            work(&mut state, task);
        }
    };
    if threads == 1 {
        return run();
    }
    let stopped = Arc::new(AtomicBool::new(false));
    // Nothing is sent: the channel closes when the last thread ends.
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let (stopped, running) = (stopped.clone(), running.clone());
            let run = move || {
                stop::stoppable(move |_| stopped.load(Relaxed), run);
                drop(running);
            };
            // If the system has no thread to give, the others do the work.
            drop(std::thread::Builder::new().spawn_scoped(scope, run));
        }
        drop(running);
        run();
        while ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            stopped.store(stop::requested(), Relaxed);
        }
    });
}
