//! Threads for large copies, which one core makes more slowly than a card's bus carries them.

/// More would only wait for the memory.
const MOST_THREADS: usize = 8;
/// A task copies this many numbers, which takes several times as long as starting a thread.
const TASK_NUMBERS: usize = 1 << 18;

/// The pairs in one task, if each has `numbers` numbers.
pub fn task_pairs(numbers: usize) -> usize {
    TASK_NUMBERS.div_ceil(numbers)
}

pub fn in_parallel<T>(
    tasks: impl ExactSizeIterator<Item = T> + Send,
    threads: Option<usize>,
    copy: impl Fn(T) + Sync,
) {
    let threads = threads.unwrap_or(MOST_THREADS).min(MOST_THREADS);
    wasserbed_ot::parallel::for_each(tasks, Some(threads), || (), |(), task| copy(task));
}
