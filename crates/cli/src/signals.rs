//! Signals that would end the process: work stops at its next step, and what is finished is saved first.

use std::ffi::c_int;
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Barrier};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use signal_hook::consts::signal::*;
use signal_hook::{flag, low_level};
use wasserbed::output;

/// What terminals, schedulers and limits stop a process with.
#[cfg(unix)]
const STOPS: &[c_int] = &[SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU];
#[cfg(not(unix))]
const STOPS: &[c_int] = &[SIGINT, SIGTERM];

/// How long work that is not listening, such as a read from a terminal, has to end by itself.
const GRACE: Duration = Duration::from_millis(500);
/// A Ctrl-C within this time of the first is a duplicate: `timeout` also signals the whole group.
const ECHO: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_millis(20);
const STACK_BYTES: usize = 128 << 10;

#[derive(Clone, Default)]
pub struct Signals {
    latest: Arc<AtomicUsize>,
    ctrl_c: Arc<AtomicBool>,
    /// Work is winding down, or has a result to save.
    patient: Arc<AtomicBool>,
}

impl Signals {
    /// A signal keeps its effect if it is ignored, as under `nohup`, or if no handler can be set.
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
            for signal in unhandled_signals() {
                let _ = flag::register_usize(signal, signals.latest.clone(), signal as usize);
                if signal == SIGINT {
                    let _ = flag::register(signal, signals.ctrl_c.clone());
                }
            }
        }
        // A limit on file size then fails the write, as a full disk does, instead of killing us.
        #[cfg(unix)]
        let _ = flag::register(SIGXFSZ, Arc::default());
        signals
    }

    /// Ends the process on a second Ctrl-C, or if after a signal it neither listens nor writes. The
    /// other signals may repeat with nobody being impatient, as SIGXCPU does each second.
    fn watch(&self) {
        while !self.has_come() {
            sleep(POLL);
        }
        let (mut busy, mut was_pressed) = (Instant::now(), false);
        loop {
            if self.ctrl_c.load(Relaxed) {
                if std::mem::replace(&mut was_pressed, true) {
                    break;
                }
                sleep(ECHO);
                self.ctrl_c.store(false, Relaxed);
            }
            if self.patient.load(Relaxed) || output::is_writing() {
                busy = Instant::now();
            } else if busy.elapsed() >= GRACE {
                break;
            }
            sleep(POLL);
        }
        self.die();
    }

    fn has_come(&self) -> bool {
        self.latest.load(Relaxed) != 0
    }

    /// Ends the process by the signal that came. After a mere exit, a shell's loop would go on.
    pub fn die(&self) {
        let signal = self.latest.load(Relaxed) as c_int;
        output::abandon(|| {
            #[cfg(unix)]
            {
                // SAFETY: the default action runs no code of ours.
                unsafe { libc::signal(signal, libc::SIG_DFL) };
                let _ = low_level::raise(signal);
            }
            // A container's first process outlives a signal that it does not handle.
            low_level::exit(128 + signal)
        });
    }

    /// Whether to stop. After a `true` the caller has all the time it needs, until a second Ctrl-C.
    pub fn heed(&self) -> bool {
        let has_come = self.has_come();
        self.patient.fetch_or(has_come, Relaxed);
        has_come
    }

    /// Gives `save` all the time it needs, between its files too, until a second Ctrl-C.
    pub fn saving<T>(&self, save: impl FnOnce() -> T) -> T {
        self.patient.store(true, Relaxed);
        let result = save();
        self.patient.store(false, Relaxed);
        result
    }
}

/// The signals that stop a run, but for those that this process ignores or has a handler for.
pub fn unhandled_signals() -> impl Iterator<Item = c_int> {
    (STOPS.iter().copied()).filter(|&signal| has_default_action(signal))
}

#[cfg(unix)]
fn has_default_action(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills that one in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_DFL
    }
}

#[cfg(not(unix))]
fn has_default_action(_: c_int) -> bool {
    true
}
