//! Long work: its threads, its progress, and stopping it.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::{check_range, option};
use crate::base::memory;
use crate::base::team::Team;
use crate::{Diagnostic, Error, ErrorKind, Result};

/// How far a stage of the work has come.
#[derive(Clone, Debug)]
pub struct Progress {
    /// What is being done, such as `training`.
    pub stage: String,
    /// The share of the stage that is done, from 0 to 1.
    pub done: f64,
    /// The recent mean loss, in a stage that has one.
    pub loss: Option<f64>,
}

/// Follows long work. Every method is called on the thread that started the work. `()` ignores it all.
pub trait Observer {
    /// A note or a warning.
    fn report(&mut self, _diagnostic: Diagnostic) {}

    /// Called several times a second.
    fn progress(&mut self, _progress: &Progress) {}

    /// The mean loss of an epoch, counted from 1.
    fn epoch(&mut self, _epoch: usize, _loss: f64) {}

    /// Asked several times a second; `true` ends the work with [`Error::interrupted`].
    fn should_stop(&mut self) -> bool {
        false
    }

    /// Whether training waits after each epoch until [`Self::epoch`] and [`Self::should_stop`] have
    /// been called, so that it can be stopped at exactly that epoch.
    fn keeps_step(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// Collects the diagnostics.
impl Observer for Vec<Diagnostic> {
    fn report(&mut self, diagnostic: Diagnostic) {
        self.push(diagnostic);
    }
}

impl dyn Observer + '_ {
    /// Reports what a reader said of a file: a note, and each of its warnings.
    pub fn read(&mut self, file: impl Display, description: &str, warnings: Vec<Diagnostic>) {
        for mut diagnostic in [Diagnostic::note(description)].into_iter().chain(warnings) {
            diagnostic.text.insert_str(0, &format!("{file}: "));
            self.report(diagnostic);
        }
    }

    /// Reports the share of a stage that is done, and fails if the work should stop.
    pub(crate) fn advance(&mut self, stage: &str, done: f64) -> Result<()> {
        let (stage, loss) = (stage.into(), None);
        self.progress(&Progress { stage, done, loss });
        match self.should_stop() {
            true => Err(Error::interrupted(None)),
            false => Ok(()),
        }
    }

    /// Reports a [`Diagnostic::note`].
    pub fn note(&mut self, text: impl Into<String>) {
        self.report(Diagnostic::note(text));
    }

    /// Reports a [`Diagnostic::warning`].
    pub fn warn(&mut self, text: impl Into<String>) {
        self.report(Diagnostic::warning(text));
    }
}

enum Event {
    Diagnostic(Diagnostic),
    Progress(Progress),
    /// The sender is dropped once the observer has answered.
    Epoch(usize, f64, mpsc::Sender<()>),
}

/// A request to stop.
#[derive(Debug, Default)]
struct Stop {
    is_asked: AtomicBool,
    is_deferred: AtomicBool,
}

impl Stop {
    fn ask_if(&self, should: bool) {
        self.is_asked.fetch_or(should, Ordering::Relaxed);
    }

    fn is_due(&self) -> bool {
        self.is_asked.load(Ordering::Relaxed) && !self.is_deferred.load(Ordering::Relaxed)
    }
}

/// The work's side of an [`Observer`]. Any thread may use it.
#[derive(Debug)]
pub struct Run<'a> {
    events: mpsc::Sender<Event>,
    stop: &'a Stop,
    keeps_step: bool,
    started: Instant,
    pub(crate) team: Team,
    /// The highest estimate of memory so far.
    expected_bytes: AtomicU64,
}

const POLL: Duration = Duration::from_millis(20);
const MOST_THREADS: usize = 1024;
/// Up to this many threads are started as asked, even on fewer cores.
const ALWAYS_STARTED: usize = 8;
/// A stack, and room to start in.
const THREAD_BYTES: usize = 5 << 19;

impl Run<'_> {
    /// Does `work` in a new rayon pool, while this thread serves the observer. Rayon's global pool
    /// is never used: it would hang in a process that has forked.
    pub fn start<T: Send>(
        threads: Option<usize>,
        observer: &mut dyn Observer,
        work: impl FnOnce(&Run) -> Result<T> + Send,
    ) -> Result<T> {
        Self::start_in(Team::default(), threads, observer, work)
    }

    pub(crate) fn start_in<T: Send>(
        team: Team,
        threads: Option<usize>,
        observer: &mut dyn Observer,
        work: impl FnOnce(&Run) -> Result<T> + Send,
    ) -> Result<T> {
        let stop = Arc::new(Stop::default());
        let pool = pool(threads, &stop)?;
        let ask = |observer: &mut dyn Observer| {
            stop.ask_if(observer.should_stop() || wasserbed_io::should_stop());
        };
        ask(observer);
        let (events, inbox) = mpsc::channel();
        let run = Run {
            events,
            stop: &stop,
            keeps_step: observer.keeps_step(),
            started: Instant::now(),
            team,
            expected_bytes: 0.into(),
        };
        let mut result = None;
        pool.in_place_scope(|scope| {
            // Owned here, so that a panic of the observer frees work that waits for it.
            let (result, inbox) = (&mut result, inbox);
            scope.spawn(move |_| *result = Some(work(&run)));
            loop {
                match inbox.recv_timeout(POLL) {
                    Ok(Event::Diagnostic(diagnostic)) => observer.report(diagnostic),
                    Ok(Event::Progress(progress)) => observer.progress(&progress),
                    Ok(Event::Epoch(epoch, loss, _answered)) => {
                        observer.epoch(epoch, loss);
                        ask(observer);
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                ask(observer);
            }
        });
        result.expect("the scope waits for the work")
    }

    /// See [`Observer::report`].
    pub fn report(&self, diagnostic: Diagnostic) {
        self.send(Event::Diagnostic(diagnostic));
    }

    /// Reports a [`Diagnostic::note`].
    pub fn note(&self, text: impl Into<String>) {
        self.report(Diagnostic::note(text));
    }

    /// Reports a [`Diagnostic::warning`].
    pub fn warn(&self, text: impl Into<String>) {
        self.report(Diagnostic::warning(text));
    }

    /// Reports the share of a stage that is done, and fails if the work should stop.
    pub fn progress(&self, stage: &str, done: f64) -> Result<()> {
        self.progress_with_loss(stage, done, None);
        self.check()
    }

    /// Goes through `count` items as the `span` of a stage. Each process of the team gives `work` up
    /// to `block` of them at a time, and `keep` gets the results of all, in order.
    pub(crate) fn share_out<T: Serialize + DeserializeOwned>(
        &self,
        (stage, span): (&str, Range<f64>),
        (count, block): (usize, usize),
        mut work: impl FnMut(Range<usize>) -> Result<Vec<T>>,
        mut keep: impl FnMut(Vec<T>),
    ) -> Result<()> {
        let block = block * self.team.ranks();
        for first in (0..count).step_by(block) {
            let done = first as f64 / count as f64;
            self.progress(stage, span.start + (span.end - span.start) * done)?;
            let own = self.team.own(block.min(count - first));
            keep(
                self.team
                    .collect(work(first + own.start..first + own.end)?)?,
            );
        }
        Ok(())
    }

    /// [`Self::share_out`] as a whole stage, whose results are all held.
    pub(crate) fn collect<T: Serialize + DeserializeOwned>(
        &self,
        stage: &str,
        sizes: (usize, usize),
        mut work: impl FnMut(Range<usize>) -> Vec<T>,
    ) -> Result<Vec<T>> {
        let mut all = Vec::new();
        self.share_out(
            (stage, 0.0..1.0),
            sizes,
            |own| Ok(work(own)),
            |some| all.extend(some),
        )?;
        Ok(all)
    }

    pub(crate) fn expect_bytes(&self, bytes: f64) {
        (self.expected_bytes).fetch_max(bytes as u64, Ordering::Relaxed);
    }

    pub(crate) fn expected_bytes(&self) -> f64 {
        self.expected_bytes.load(Ordering::Relaxed) as f64
    }

    pub(crate) fn progress_with_loss(&self, stage: &str, done: f64, loss: Option<f64>) {
        let stage = stage.into();
        self.send(Event::Progress(Progress { stage, done, loss }));
    }

    pub(crate) fn epoch(&self, epoch: usize, loss: f64) {
        let (answered, wait) = mpsc::channel();
        self.send(Event::Epoch(epoch, loss, answered));
        if self.keeps_step {
            let _ = wait.recv();
        }
    }

    /// Fails if the work should stop.
    pub fn check(&self) -> Result<()> {
        if self.stop.is_due() {
            return Err(Error::interrupted(None));
        }
        Ok(())
    }

    /// While a stop is deferred no check fails, and only [`Self::is_asked_to_stop`] tells of it.
    pub(crate) fn defer_stop(&self, is_deferred: bool) {
        self.stop.is_deferred.store(is_deferred, Ordering::Relaxed);
    }

    pub(crate) fn is_asked_to_stop(&self) -> bool {
        self.stop.is_asked.load(Ordering::Relaxed)
    }

    /// The time since the work began.
    pub fn seconds(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    fn send(&self, event: Event) {
        // The receiver is gone only if the observer panicked.
        self.stop.ask_if(self.events.send(event).is_err());
    }
}

/// Work that takes an observer can be part of a run.
impl Observer for &Run<'_> {
    fn report(&mut self, diagnostic: Diagnostic) {
        Run::report(self, diagnostic);
    }

    fn progress(&mut self, progress: &Progress) {
        self.send(Event::Progress(progress.clone()));
    }

    fn epoch(&mut self, epoch: usize, loss: f64) {
        Run::epoch(self, epoch, loss);
    }

    fn should_stop(&mut self) -> bool {
        self.check().is_err()
    }
}

/// A pool of `threads` threads, or of one a core, in which [`stop::check`](crate::base::stop::check)
/// follows `stop`.
fn pool(threads: Option<usize>, stop: &Arc<Stop>) -> Result<rayon::ThreadPool> {
    check_threads(threads)?;
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let threads = match threads {
        Some(threads @ ..=ALWAYS_STARTED) => threads,
        // Idle threads look for work at every other one, so the cost grows with their square.
        Some(threads) => threads.min(cores().max(ALWAYS_STARTED)),
        None => cores(),
    };
    // A thread that starts with no memory left aborts the process.
    if !memory::is_granted(threads * THREAD_BYTES) {
        let cause = format!("there is not the memory to start {threads} threads");
        return Err(Error::new(ErrorKind::Memory, cause).advise(
            "raise the limit on memory, or lower {}",
            [option("threads")],
        ));
    }
    let spawn = |thread: rayon::ThreadBuilder| {
        let stop = stop.clone();
        let should_stop = move || stop.is_due();
        let work = || wasserbed_io::stoppable(should_stop, || thread.run());
        std::thread::Builder::new().spawn(work).map(drop)
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .spawn_handler(spawn)
        .build()
        .map_err(|cause| {
            Error::resources(format!("cannot start {threads} threads: {cause}"))
                .advise("lower {}", [option("threads")])
        })?;
    // Each has started before any work can use that memory up.
    pool.broadcast(|_| ());
    Ok(pool)
}

pub(crate) fn check_threads(threads: Option<usize>) -> Result<()> {
    check_range("threads", threads, 1..=MOST_THREADS)
}
