//! Ctrl-C and termination: work stops at its next step, and saves its checkpoint first.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// How long work that is not listening, such as a read from a terminal, has to end by itself.
const GRACE: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
pub struct Signals {
    received: Arc<AtomicUsize>,
    /// Work has seen the signal, and is winding down.
    heeded: Arc<AtomicBool>,
}

impl Signals {
    /// Where a handler cannot be set, the signal keeps its default effect.
    pub fn listen() -> Self {
        let signals = Self::default();
        let _ = flag::register_conditional_shutdown(SIGINT, 128 + SIGINT, signals.heeded.clone());
        for signal in [SIGINT, SIGTERM] {
            let _ = flag::register_usize(signal, signals.received.clone(), signal as usize);
        }
        // A limit on file size then fails the write, as a full disk does, instead of killing us.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        let watched = signals.clone();
        let _ = std::thread::Builder::new().spawn(move || watched.end_if_unheeded());
        signals
    }

    fn end_if_unheeded(&self) {
        let status = loop {
            std::thread::sleep(GRACE / 5);
            if let Some(status) = self.exit_status() {
                break status;
            }
        };
        std::thread::sleep(GRACE);
        if !self.heeded.load(Relaxed) {
            std::process::exit(status.into());
        }
    }

    /// The shell's status for the signal that came, if one did.
    pub fn exit_status(&self) -> Option<u8> {
        Some(self.received.load(Relaxed) as u8)
            .filter(|&signal| signal != 0)
            .map(|signal| 128 + signal)
    }

    /// Whether to stop. After a `true` the caller has all the time it needs, until a second Ctrl-C.
    pub fn heed(&self) -> bool {
        let received = self.exit_status().is_some();
        self.heeded.fetch_or(received, Relaxed);
        received
    }
}
