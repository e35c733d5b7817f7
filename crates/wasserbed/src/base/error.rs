//! What went wrong, and what to do about it.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use wasserbed_io::{Remedy, Setting, SettingValue, Spelling, quote};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. A front end shows [`Self::worded`], which names options as its users type them.
#[derive(Debug)]
pub struct Error {
    /// What kind of failure it is.
    pub kind: ErrorKind,
    /// What went wrong. For an option, the words that follow its name.
    pub cause: String,
    /// What to do about it.
    pub remedy: Option<Remedy>,
}

/// The kind of an [`Error`].
#[derive(Debug)]
pub enum ErrorKind {
    /// An input file is missing, damaged or ambiguous. The reader's error has the whole message.
    Input(Box<wasserbed_io::Error>),
    /// The system refused to read or write a file.
    File(io::ErrorKind),
    /// A file is not a usable model or checkpoint.
    Model,
    /// This option, such as `min_count`, is out of range or conflicts with another.
    Option(&'static str),
    /// The data was read, but cannot serve the task.
    Data,
    /// The model has no such item. These labels are spelt almost alike, best first.
    UnknownItem(Vec<String>),
    /// A number stopped being finite.
    NotFinite,
    /// The machine lacks the memory.
    Memory,
    /// Threads, a device or another rank are not available.
    Resources,
    /// [`Observer::should_stop`](crate::Observer::should_stop) ended the work, which may have been
    /// saved in this checkpoint.
    Interrupted(Option<PathBuf>),
}

impl Error {
    /// An error with no remedy.
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self {
            kind,
            cause: cause.into(),
            remedy: None,
        }
    }

    /// An [`ErrorKind::Option`].
    pub fn option(name: &'static str, problem: impl Into<String>) -> Self {
        Self::new(ErrorKind::Option(name), problem)
    }

    /// An [`ErrorKind::Data`].
    pub fn data(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Data, cause)
    }

    /// An [`ErrorKind::Resources`].
    pub fn resources(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Resources, cause)
    }

    /// Makes an [`ErrorKind::File`], for `map_err`. `action` is a verb, such as `write`.
    pub fn file(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| {
            let cause = format!("cannot {action} {}: {error}", path.display());
            Self::new(ErrorKind::File(error.kind()), cause)
        }
    }

    /// An [`ErrorKind::Interrupted`].
    pub fn interrupted(checkpoint: Option<&Path>) -> Self {
        let kind = ErrorKind::Interrupted(checkpoint.map(Into::into));
        let Some(path) = checkpoint.map(Path::display) else {
            return Self::new(kind, "interrupted");
        };
        Self::new(kind, format!("interrupted; the run is saved in {path}"))
            .advise("carry it on with {}", [on("resume")])
    }

    pub(crate) fn not_finite(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::NotFinite, cause)
    }

    pub(crate) fn model(path: &Path, problem: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Model, format!("{} {problem}", path.display()))
    }

    pub(crate) fn unknown_item(label: &str, suggestions: Vec<String>) -> Self {
        let mut cause = format!("{} is not in the model", quote(label));
        if !suggestions.is_empty() {
            let quoted = Vec::from_iter(suggestions.iter().map(|label| quote(label)));
            cause += &format!("; did you mean {}?", quoted.join(" or "));
        }
        Self::new(ErrorKind::UnknownItem(suggestions), cause)
    }

    /// The same with a remedy.
    #[must_use]
    pub fn with(self, remedy: impl Into<Remedy>) -> Self {
        let remedy = Some(remedy.into());
        Self { remedy, ..self }
    }

    /// The same with a remedy whose `sentence` has a `{}` for each of `settings`.
    #[must_use]
    pub fn advise(self, sentence: &'static str, settings: impl Into<Vec<Setting>>) -> Self {
        self.with(Remedy::new(sentence, settings))
    }

    /// Names the file that unusable data came from.
    #[must_use]
    pub fn in_file(mut self, path: &Path) -> Self {
        let prefix = format!("{}: ", path.display());
        if matches!(self.kind, ErrorKind::Data) && !self.cause.starts_with(&prefix) {
            self.cause.insert_str(0, &prefix);
        }
        self
    }

    /// Whether the work was stopped on request.
    pub fn is_interrupted(&self) -> bool {
        matches!(self.kind, ErrorKind::Interrupted(_))
    }

    /// The message, with each option as `spell` writes it.
    pub fn worded(&self, spell: Spelling) -> String {
        let cause = match &self.kind {
            ErrorKind::Input(error) => error.worded(spell),
            ErrorKind::Option(name) => format!("{} {}", spell(&option(name)), self.cause),
            _ => self.cause.clone(),
        };
        match &self.remedy {
            Some(remedy) => format!("{cause}; {}", remedy.worded(spell)),
            None => cause,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.worded(&Setting::to_string))
    }
}

impl std::error::Error for Error {}

impl From<wasserbed_io::Error> for Error {
    fn from(error: wasserbed_io::Error) -> Self {
        Self::new(ErrorKind::Input(Box::new(error)), "")
    }
}

impl From<wasserbed_ot::Error> for Error {
    fn from(error: wasserbed_ot::Error) -> Self {
        Self::option(error.argument, error.problem)
    }
}

/// Refuses an option that is given and outside `range`.
pub fn check_range<T: PartialOrd + fmt::Display>(
    name: &'static str,
    value: impl Into<Option<T>>,
    range: RangeInclusive<T>,
) -> Result<()> {
    let Some(value) = value.into().filter(|value| !range.contains(value)) else {
        return Ok(());
    };
    let (least, most) = range.into_inner();
    Err(Error::option(
        name,
        format!("must be from {least} to {most}, not {value}"),
    ))
}

/// An option that a remedy names.
pub(crate) fn option(name: &'static str) -> Setting {
    Setting::named(name)
}

/// An option with a named value.
pub(crate) fn word(name: &'static str, value: &'static str) -> Setting {
    Setting::word(name, value)
}

pub(crate) fn numeric(name: &'static str, value: impl Into<f64>) -> Setting {
    Setting::to(name, SettingValue::Number(value.into()))
}

/// A switch that is turned on.
pub(crate) fn on(name: &'static str) -> Setting {
    Setting::to(name, SettingValue::On)
}

pub(crate) fn use_cpu() -> Remedy {
    Remedy::new("use {}", [word("device", "cpu")])
}

pub(crate) fn train_map() -> Remedy {
    let sentence = "train one with {} for words or vectors, or with {} for a graph";
    Remedy::new(sentence, [numeric("dim", 2), word("fit", "map")])
}
