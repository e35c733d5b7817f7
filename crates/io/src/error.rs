use std::path::Path;
use std::{fmt, io};

use crate::{Remedy, Setting, Spelling};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a file could not be read. It prints as `FILE, line N: cause; remedy`.
#[derive(Debug, Clone, Default)]
pub struct Error {
    file: Option<Box<str>>,
    line: Option<u64>,
    /// Whether `line` counts the rows of a file that has no lines.
    in_rows: bool,
    /// The options at fault, whose names start the cause.
    subjects: Box<[Setting]>,
    cause: String,
    remedies: Vec<Remedy>,
    io_kind: Option<io::ErrorKind>,
}

impl Error {
    /// The operating system's reason, if the fault is not in the file's contents.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io_kind
    }

    /// What to do about it.
    pub fn remedies(&self) -> &[Remedy] {
        &self.remedies
    }

    /// The message, with each option that it names as `spell` writes it.
    pub fn worded(&self, spell: Spelling) -> String {
        let unit = if self.in_rows { "row" } else { "line" };
        let mut message = match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}, {unit} {line}: "),
            (Some(file), None) => format!("{file}: "),
            (None, Some(line)) => format!("{unit} {line}: "),
            (None, None) => String::new(),
        };
        if !self.subjects.is_empty() {
            message += &(Vec::from_iter(self.subjects.iter().map(spell)).join(" and ") + " ");
        }
        message += &self.cause;
        for remedy in &self.remedies {
            message += &format!("; {}", remedy.worded(spell));
        }
        message
    }

    /// A fault with no place, whose remedy is in its `cause`.
    pub fn new(cause: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            ..Self::default()
        }
    }

    /// For data in `format` that a library cannot read.
    pub(crate) fn damaged(format: &str, complaint: impl ToString) -> Self {
        let detail = detail(complaint);
        let cause = format!("its {format} data is cut short or damaged ({detail})");
        Self::new(cause).remedy("copy or download the file again")
    }

    pub(crate) fn out_of_memory(cause: impl Into<String>) -> Self {
        Self {
            io_kind: Some(io::ErrorKind::OutOfMemory),
            ..Self::new(cause)
        }
        .remedy("raise the limit on memory, or use a smaller file")
    }

    /// A fault in one or two options: `cause` follows their names.
    pub(crate) fn about(settings: &[Setting], cause: impl Into<String>) -> Self {
        Self {
            subjects: settings.into(),
            ..Self::new(cause)
        }
    }

    pub(crate) fn at(line: u64, cause: impl Into<String>) -> Self {
        Self::new(cause).on_line(line)
    }

    pub(crate) fn on_line(mut self, line: u64) -> Self {
        self.line.get_or_insert(line);
        self
    }

    /// Calls the line a row. Row 0, of the columns' names, is no place in the file.
    pub(crate) fn in_rows(mut self) -> Self {
        self.in_rows = true;
        self.line = self.line.filter(|&row| row > 0);
        self
    }

    pub(crate) fn remedy(mut self, remedy: impl Into<Remedy>) -> Self {
        self.remedies = vec![remedy.into()];
        self
    }

    /// A remedy with a `{}` for each of `settings`.
    pub(crate) fn advise(self, sentence: &'static str, settings: &[Setting]) -> Self {
        self.remedy(Remedy::new(sentence, settings))
    }

    /// Adds a second remedy.
    pub(crate) fn also(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }

    /// Drops the remedies that name the option `name`.
    pub(crate) fn without_advice_of(mut self, name: &str) -> Self {
        (self.remedies).retain(|remedy| remedy.settings().iter().all(|it| it.name != name));
        self
    }

    /// Adds the line and the remedy, unless the error has more exact ones.
    pub(crate) fn or_at(mut self, line: u64, remedy: impl Into<Remedy>) -> Self {
        if self.remedies.is_empty() {
            self.remedies.push(remedy.into());
        }
        self.on_line(line)
    }

    /// Ends the cause with advice drawn from the file, which a [`Remedy`] never holds.
    pub(crate) fn hint(mut self, hint: impl fmt::Display) -> Self {
        self.cause += &format!("; {hint}");
        self
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.file = Some(match path.to_str() {
            Some("-") => "standard input".into(),
            _ => path.to_string_lossy().into(),
        });
        self
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // Decoders pass our own errors up through `Read`.
        match error.downcast::<Self>() {
            Ok(ours) => ours,
            Err(error) if error.kind() == io::ErrorKind::OutOfMemory => {
                Self::out_of_memory("there is not the memory to read it")
            }
            Err(error) => Self {
                io_kind: Some(error.kind()),
                ..Self::new(error.to_string())
            },
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(&Setting::to_string))
    }
}

impl std::error::Error for Error {}

/// A label as a message shows it: in quotes, and as written but for control and invisible
/// characters. Rust's `{:?}` would also escape the vowel marks of Hindi or Thai.
///
/// ```
/// assert_eq!(wasserbed_io::quote("हिंदी\u{200B}\n"), r#""हिंदी\u{200b}\n""#);
/// ```
pub fn quote(label: &str) -> String {
    let mut shown = String::from('"');
    let mut previous = ' ';
    for character in label.chars() {
        // Joiners are part of the spelling in Persian, Indian scripts and emoji.
        let joins = matches!(character, '\u{200C}' | '\u{200D}') && !previous.is_ascii();
        if is_invisible(character) && !joins {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
        previous = character;
    }
    shown + "\""
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character,
            '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{180E}' | '\u{200B}'..='\u{200F}'
            | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{3164}' | '\u{FEFF}'
            | '\u{FFF9}'..='\u{FFFB}' | '\u{FFFE}' | '\u{FFFF}' | '\u{E0000}'..='\u{E007F}')
}

/// [`quote`] for text from a file, which may be long.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => quote(&format!("{}…", &text[..end])),
        None => quote(text),
    }
}

/// A library's complaint, which may quote the file, as part of a one-line message.
pub(crate) fn detail(complaint: impl ToString) -> String {
    let complaint = complaint.to_string();
    let printable = complaint.chars().filter(|letter| !letter.is_control());
    printable.take(120).collect()
}
