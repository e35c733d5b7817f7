//! Ctrl-C and termination: work stops at its next step, and what is finished is saved first.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Barrier};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use wasserbed::output;

/// How long work that is not listening, such as a read from a terminal, has to end by itself.
const GRACE: Duration = Duration::from_millis(500);
/// A signal within this time of the first is a duplicate: `timeout` also signals the whole group.
const ECHO: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_millis(20);
const STACK_BYTES: usize = 128 << 10;

#[derive(Clone, Default)]
pub struct Signals {
    received: Arc<AtomicUsize>,
    ctrl_c: Arc<AtomicBool>,
    /// Work is winding down, or has a result to save.
    patient: Arc<AtomicBool>,
}

impl Signals {
    /// Where a handler cannot be set, the signal keeps its default effect.
    pub fn listen() -> Self {
        let signals = Self::default();
        let watched = signals.clone();
        // A thread that starts with no memory left aborts the process, so fail here instead.
        drop(black_box(Vec::<u8>::with_capacity(8 * STACK_BYTES)));
        let started = Arc::new(Barrier::new(2));
        let starting = started.clone();
        let watch = move || {
            starting.wait();
            watched.watch();
        };
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        if builder.spawn(watch).is_ok() {
            started.wait();
            let _ = flag::register(SIGINT, signals.ctrl_c.clone());
            for signal in [SIGINT, SIGTERM] {
                let _ = flag::register_usize(signal, signals.received.clone(), signal as usize);
            }
        }
        // A limit on file size then fails the write, as a full disk does, instead of killing us.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        signals
    }

    /// Ends the process on a second Ctrl-C, or if after a signal it neither listens nor writes.
    fn watch(&self) {
        let status = loop {
            sleep(POLL);
            if let Some(status) = self.exit_status() {
                break status;
            }
        };
        let mut busy = Instant::now();
        sleep(ECHO);
        self.ctrl_c.store(false, Relaxed);
        while !self.ctrl_c.load(Relaxed) {
            if self.patient.load(Relaxed) || output::is_writing() {
                busy = Instant::now();
            } else if busy.elapsed() >= GRACE {
                break;
            }
            sleep(POLL);
        }
        output::abandon(|| low_level::exit(status.into()));
    }

    /// The shell's status for the signal that came, if one did.
    pub fn exit_status(&self) -> Option<u8> {
        let signal = self.received.load(Relaxed) as u8;
        (signal != 0).then_some(128 + signal)
    }

    /// Whether to stop. After a `true` the caller has all the time it needs, until a second Ctrl-C.
    pub fn heed(&self) -> bool {
        let received = self.exit_status().is_some();
        self.patient.fetch_or(received, Relaxed);
        received
    }

    /// Gives `save` all the time it needs, between its files too, until a second Ctrl-C.
    pub fn saving<T>(&self, save: impl FnOnce() -> T) -> T {
        self.patient.store(true, Relaxed);
        let result = save();
        self.patient.store(false, Relaxed);
        result
    }
}
