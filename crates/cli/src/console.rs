//! Results go to standard output; progress, notes and warnings to standard error.

use std::io::Write;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use serde::Serialize;
use wasserbed::{Diagnostic, Error, Observer, Progress, Result, Setting, SettingValue, Severity};

use crate::job::Job;
use crate::signals::Signals;
use crate::table::{number, plain};

pub struct Console {
    json: bool,
    quiet: bool,
    pub job: Job,
    signals: Signals,
    /// The bar of the stage in progress. It is drawn only on a terminal, and wiped when dropped.
    bar: Option<ProgressBar>,
    logged: Instant,
}

/// A bar's length: fine enough to estimate the time left of a run that takes days.
const TICKS: f64 = 1e9;
/// The time between lines of progress in a log, which cannot show a bar.
const LOG_EVERY: Duration = Duration::from_secs(10);

impl Console {
    pub fn new(json: bool, quiet: bool, job: Job) -> Self {
        Self {
            json,
            quiet,
            job,
            signals: Signals::listen(),
            bar: None,
            logged: Instant::now(),
        }
    }

    pub fn signals(&self) -> &Signals {
        &self.signals
    }

    /// Prints a command's result: `value` with `--json`, or else the lines of `text`.
    pub fn result(&mut self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        let text = match self.json {
            true => serde_json::to_string(value).expect("results are plain data"),
            false => text(),
        };
        self.bar = None;
        let mut out = std::io::stdout().lock();
        let written = writeln!(out, "{}", text.trim_end_matches('\n')).and_then(|()| out.flush());
        written.map_err(Error::file("write", "standard output".as_ref()))
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.report(Diagnostic::note(text));
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.report(Diagnostic::warning(text));
    }

    /// Prints a line on standard error, even with `--quiet`.
    pub fn complain(&mut self, message: &str) {
        self.bar = None;
        if !self.job.is_silent {
            log(message);
        }
    }
}

fn log(message: &str) {
    for line in message.lines() {
        // With standard error closed, there is nobody to tell.
        let _ = writeln!(std::io::stderr(), "{}", plain(line));
    }
}

/// A setting as it is typed: `--min-count`, or `--weights ignore`.
pub fn flag(Setting { name, value, .. }: &Setting) -> String {
    let name = match *name {
        "kind" => "as".into(),
        name => name.replace('_', "-"),
    };
    match value {
        None | Some(SettingValue::On) => format!("--{name}"),
        Some(SettingValue::Bool(false)) if name == "bipartite" => format!("--no-{name}"),
        Some(value) => format!("--{name} {value}"),
    }
}

fn start_bar(stage: &str, position: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} [{bar:30}] {percent:>3}% {wide_msg}");
    let bar = ProgressBar::new(TICKS as u64)
        .with_style(style.expect("the template is valid").progress_chars("=> "))
        .with_prefix(stage.to_owned())
        .with_position(position);
    // A resumed run starts part of the way, and that part says nothing of its speed.
    bar.tick();
    bar.reset_eta();
    bar
}

impl Observer for Console {
    fn report(&mut self, diagnostic: Diagnostic) {
        let text = match diagnostic.severity {
            _ if self.job.is_silent => return,
            Severity::Note if self.quiet => return,
            Severity::Note => diagnostic.worded(&flag),
            Severity::Warning => format!("warning: {}", diagnostic.worded(&flag)),
        };
        match &self.bar {
            Some(bar) => bar.suspend(|| log(&text)),
            None => log(&text),
        }
    }

    fn progress(&mut self, progress: &Progress) {
        if self.quiet || self.job.is_silent {
            return;
        }
        let (stage, position) = (&progress.stage, (progress.done * TICKS) as u64);
        (self.bar).take_if(|bar| bar.prefix() != *stage || position < bar.position());
        let bar = self.bar.get_or_insert_with(|| start_bar(stage, position));
        bar.set_position(position);
        let loss = progress.loss.map(|loss| format!("loss {}", number(loss)));
        let left = (!bar.eta().is_zero()).then(|| format!("{} left", HumanDuration(bar.eta())));
        bar.set_message(Vec::from_iter(loss.into_iter().chain(left)).join(", "));
        if bar.is_hidden() && self.logged.elapsed() >= LOG_EVERY {
            self.logged = Instant::now();
            let percent = 100.0 * progress.done;
            log(&format!("{stage} {percent:.0}% {}", bar.message()));
        }
    }

    fn should_stop(&mut self) -> bool {
        self.signals.heed()
    }
}
