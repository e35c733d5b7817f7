//! Failed allocations and panics, which a user should see as an error and not as a crash.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use signal_hook::low_level;
use wasserbed::output;

const MESSAGE: &str = "error: out of memory: the system refuses any more; raise the limit \
    (ulimit -v, ulimit -d or the container's), lower --threads, or use a smaller input or model\n";

static IS_ARMED: AtomicBool = AtomicBool::new(false);

/// The system's allocator, for a program that calls [`run`](crate::run). From that call on, a
/// refusal ends the process with a message and status 1, and leaves no file half written.
pub struct LastResort;

// Stable Rust has no other way to hear of a failed allocation before it aborts.
// SAFETY: each method passes its caller's promises on to `System`, and returns what that gave or
// does not return. None unwinds.
unsafe impl GlobalAlloc for LastResort {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() && IS_ARMED.load(Relaxed) {
        give_up();
    }
    crate::huge_pages::advise(block, size);
    block
}

pub fn arm() {
    IS_ARMED.store(true, Relaxed);
}

/// Hides the panics that a reader turns into an error, such as a dependency's on a damaged file.
pub fn set_panic_hook() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // A new thread that gets no memory for its signal stack panics where nothing can catch it.
        let text = panic.payload_as_str().unwrap_or_default();
        if IS_ARMED.load(Relaxed) && text.contains("alternative stack") {
            give_up();
        } else if !wasserbed::io::is_guarded() {
            report(panic);
        }
    }));
}

#[cold]
fn give_up() {
    thread_local!(static IS_GIVING_UP: Cell<bool> = const { Cell::new(false) });

    let exit = || low_level::exit(1);
    // Removing a file with a very long path takes memory, which leads back here.
    if IS_GIVING_UP.replace(true) {
        exit();
    }
    // Held to the end, so that no other thread's note or failure follows this message.
    let mut stderr = std::io::stderr().lock();
    let _ = stderr.write_all(MESSAGE.as_bytes());
    output::abandon(exit);
}
