//! Whether work fits in memory.

use memmap2::MmapMut;
use sysinfo::System;
use wasserbed_io::Remedy;

use crate::{Error, ErrorKind, Result};

/// Asking the system costs more than a need this small is worth.
const ALWAYS_FITS: f64 = 32e6;

/// Refuses work of an estimated size in `bytes` that cannot fit.
pub fn require(bytes: f64, work: &str, remedy: Remedy) -> Result<()> {
    if bytes < ALWAYS_FITS {
        return Ok(());
    }
    let limit = match limit() {
        Some(limit) if bytes > limit => format!("there is {}", size(limit)),
        _ if !is_granted(bytes as usize) => "the system refuses that much".into(),
        _ => return Ok(()),
    };
    let need = size(bytes);
    let cause = format!("{work} needs about {need} of memory, and {limit}");
    Err(Error::new(ErrorKind::Memory, cause).with(remedy))
}

/// Catches a limit on the address space or on data, without touching a page. The allocator is not
/// asked, as a program's own may end it on a refusal.
pub(crate) fn is_granted(bytes: usize) -> bool {
    MmapMut::map_anon(bytes).is_ok()
}

fn limit() -> Option<f64> {
    let mut system = System::new();
    system.refresh_memory();
    let machine = system.available_memory() + system.free_swap();
    let job = super::cgroup::memory_limit().unwrap_or(u64::MAX);
    Some(machine.min(job) as f64).filter(|&bytes| bytes > 0.0)
}

pub(crate) fn size(bytes: f64) -> String {
    match bytes / f64::from(1 << 20) {
        mebibytes @ ..1024.0 => format!("{mebibytes:.0} MiB"),
        mebibytes => format!("{:.1} GiB", mebibytes / 1024.0),
    }
}

/// Asks the cache for `values`, ahead of a read that the processor could not foresee.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for value in values
        .iter()
        .step_by((64 / size_of::<T>()).max(1))
        .chain(values.last())
    {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 has SSE, and a prefetch neither reads nor writes.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(value).cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = values;
}
