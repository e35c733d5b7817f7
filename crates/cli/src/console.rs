//! Results go to standard output; progress and notes to standard error.

use std::borrow::Cow;
use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use serde::Serialize;
use wasserbed::{Diagnostic, Error, Observer, Progress, Result, Setting, SettingValue, Severity};

use crate::job::{Job, Join};
use crate::signals::Signals;

pub struct Console {
    json: bool,
    quiet: bool,
    /// In every rank of a job but the first.
    pub is_silent: bool,
    pub job: Job,
    signals: Signals,
    stage: Option<Stage>,
    logged: Instant,
}

struct Stage {
    name: String,
    began: Instant,
    /// Above 0 in a resumed run.
    first_done: f64,
    /// Only on a terminal.
    bar: Option<ProgressBar>,
}

const TICKS: u64 = 1000;
/// The time between lines of progress in a log, which cannot show a bar.
const LOG_EVERY: Duration = Duration::from_secs(10);

impl Console {
    pub fn new(json: bool, quiet: bool, join: Join) -> Self {
        Self {
            json,
            quiet,
            is_silent: false,
            job: Job::new(join),
            signals: Signals::listen(),
            stage: None,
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
        self.print(&text)
    }

    /// Prints lines on standard output.
    pub fn print(&mut self, text: &str) -> Result<()> {
        self.stage = None;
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
        self.stage = None;
        if !self.is_silent {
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
        Some(value) => format!("--{name} {value}"),
    }
}

/// Text from a file with its control characters spelt out, so that it cannot steer a terminal.
pub fn plain(text: &str) -> Cow<'_, str> {
    let steers = |letter: char| {
        letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(steers) {
        return text.into();
    }
    let spell = |letter: char| {
        if steers(letter) {
            letter.escape_default().to_string()
        } else {
            letter.into()
        }
    };
    text.chars().map(spell).collect::<String>().into()
}

/// Rows of a name and a value, aligned.
pub fn fields(rows: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> String {
    let rows = rows.into_iter();
    let cells = rows.map(|(name, value)| [name.as_ref().into(), value.as_ref().into()]);
    crate::table::aligned(cells, u16::MAX)
}

/// A number to five significant digits, whatever its unit.
pub fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size @ 1e-4..1e9 => format!("{value:.*}", (4.0 - size.log10().floor()).max(0.0) as usize),
        _ => format!("{value:.4e}"),
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl Stage {
    fn new(progress: &Progress) -> Self {
        let bar = std::io::stderr().is_terminal().then(|| {
            let style =
                ProgressStyle::with_template("{prefix} [{bar:30}] {percent:>3}% {wide_msg}")
                    .expect("the template is valid");
            ProgressBar::new(TICKS)
                .with_style(style.progress_chars("=> "))
                .with_prefix(progress.stage.clone())
        });
        Self {
            name: progress.stage.clone(),
            began: Instant::now(),
            first_done: progress.done,
            bar,
        }
    }

    fn outlook(&self, progress: &Progress) -> String {
        let pace = self.began.elapsed().as_secs_f64() / (progress.done - self.first_done);
        let left = Duration::try_from_secs_f64(pace * (1.0 - progress.done)).ok();
        let parts = [
            progress.loss.map(|loss| format!("loss {}", number(loss))),
            left.map(|left| format!("{} left", HumanDuration(left))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl Observer for Console {
    fn report(&mut self, diagnostic: Diagnostic) {
        let text = match diagnostic.severity {
            _ if self.is_silent => return,
            Severity::Note if self.quiet => return,
            Severity::Note => diagnostic.worded(&flag),
            Severity::Warning => format!("warning: {}", diagnostic.worded(&flag)),
        };
        match self.stage.as_ref().and_then(|stage| stage.bar.as_ref()) {
            Some(bar) => bar.suspend(|| log(&text)),
            None => log(&text),
        }
    }

    fn progress(&mut self, progress: &Progress) {
        if self.quiet || self.is_silent {
            return;
        }
        self.stage
            .take_if(|stage| stage.name != progress.stage || progress.done < stage.first_done);
        let stage = self.stage.get_or_insert_with(|| Stage::new(progress));
        if let Some(bar) = &stage.bar {
            bar.set_message(stage.outlook(progress));
            bar.set_position((progress.done * TICKS as f64) as u64);
        } else if self.logged.elapsed() >= LOG_EVERY {
            self.logged = Instant::now();
            log(&format!(
                "{} {:.0}% {}",
                stage.name,
                100.0 * progress.done,
                stage.outlook(progress)
            ));
        }
    }

    fn should_stop(&mut self) -> bool {
        self.signals.heed()
    }
}
