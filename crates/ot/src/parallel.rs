//! Scoped threads. A pool would outlive the call, and not survive a fork.

use std::sync::Mutex;

/// Does `work` on every task, on at most `threads` threads or else on all cores. Each thread keeps
/// a state from `init`.
pub fn for_each<T, S>(
    tasks: impl ExactSizeIterator<Item = T> + Send,
    threads: Option<usize>,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) + Sync,
) {
    // Counting the cores reads files, which a small call should not wait for.
    let threads = match tasks.len().min(threads.unwrap_or(usize::MAX)) {
        0 | 1 => 1,
        most => std::thread::available_parallelism().map_or(1, |cores| most.min(cores.get())),
    };
    let queue = Mutex::new(tasks);
    let next = || queue.lock().ok()?.next();
    let run = || {
        let mut state = init();
        std::iter::from_fn(next).for_each(|task| work(&mut state, task));
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no thread to give, the others do the work.
            drop(std::thread::Builder::new().spawn_scoped(scope, run));
        }
        run();
    });
}
