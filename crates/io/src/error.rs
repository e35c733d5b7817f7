use std::path::Path;
use std::{fmt, io};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a file could not be read. It prints as `FILE, line N: cause; remedy`.
#[derive(Debug, Clone)]
pub struct Error {
    file: Option<String>,
    line: Option<u64>,
    cause: String,
    remedy: Option<String>,
    io_kind: Option<io::ErrorKind>,
}

impl Error {
    /// The operating system's reason, if the fault is not in the file's contents.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io_kind
    }

    /// The line of the fault, counted from 1, if it has one.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self {
            file: None,
            line: None,
            cause: cause.into(),
            remedy: None,
            io_kind: None,
        }
    }

    pub(crate) fn at(line: u64, cause: impl Into<String>) -> Self {
        Self::new(cause).on_line(line)
    }

    pub(crate) fn on_line(mut self, line: u64) -> Self {
        self.line.get_or_insert(line);
        self
    }

    pub(crate) fn remedy(mut self, remedy: impl AsRef<str>) -> Self {
        self.remedy = Some(remedy.as_ref().into());
        self
    }

    /// Adds a second remedy.
    pub(crate) fn also(mut self, remedy: &str) -> Self {
        self.remedy = Some(
            self.remedy
                .map_or(remedy.into(), |first| format!("{first}; {remedy}")),
        );
        self
    }

    /// Adds a remedy unless there is a more exact one.
    pub(crate) fn or_remedy(mut self, remedy: &str) -> Self {
        self.remedy.get_or_insert_with(|| remedy.into());
        self
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.file = Some(match path.to_str() {
            Some("-") => "standard input".into(),
            _ => path.display().to_string(),
        });
        self
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // Decoders pass our own errors up through `Read`.
        match error.downcast::<Self>() {
            Ok(ours) => ours,
            Err(error) => Self {
                io_kind: Some(error.kind()),
                ..Self::new(error.to_string())
            },
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}, line {line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)?;
        self.remedy
            .iter()
            .try_for_each(|remedy| write!(f, "; {remedy}"))
    }
}

impl std::error::Error for Error {}

/// Text from a file as a message shows it: quoted, short, and with no control characters.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    let mut shown = String::from('"');
    for (index, character) in text.chars().enumerate() {
        match character {
            _ if index == SHOWN => {
                shown.push('…');
                break;
            }
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown + "\""
}
