//! The values of a JSON file one by one: those on its lines, or those in the array that it is.

use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::limits;
use crate::source::Text;
use crate::table::list;

pub(super) const AS_LINES: &str =
    "save a row on each line, as pandas' to_json(orient=\"records\", lines=True) does";

/// Whether `sample` starts with JSON. It may be faulty, unless `must_be_valid`.
pub(crate) fn is_evident(sample: &str, must_be_valid: bool) -> bool {
    let sample = after_comments(sample);
    let opens_object = |text: &str| {
        (text.strip_prefix('{')).is_some_and(|inside| inside.trim_start().starts_with('"'))
    };
    let opens_rows = |inside: &str| {
        opens_object(inside)
            || (inside.starts_with('[')
                && after_value(inside).is_some_and(|rest| rest.trim_start().starts_with(',')))
    };
    let inside = sample.strip_prefix('[').map(str::trim_start);
    after_whole_lines(sample).is_some()
        || (!must_be_valid && (opens_object(sample) || inside.is_some_and(opens_rows)))
}

/// JSON has no comments, but people and programs put them between its rows.
fn is_comment(text: &str) -> bool {
    text.starts_with('#') || text.starts_with("//")
}

fn after_comments(mut text: &str) -> &str {
    while is_comment(text.trim_start()) {
        text = text.trim_start().split_once('\n').unwrap_or_default().1;
    }
    text.trim_start()
}

/// The length of the object or array that starts `text`, unless it is not closed, and its text.
/// Python writes NaN and Infinity, which become null and a number that is too large.
fn first_value(text: &str) -> Option<(usize, String)> {
    let (bytes, mut mended, mut copied) = (text.as_bytes(), String::new(), 0);
    let (mut at, mut depth) = (0, 0_usize);
    while at == 0 || depth > 0 {
        match bytes.get(at)? {
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.checked_sub(1)?,
            b'"' => at += string_length(&bytes[at..])? - 1,
            b'N' | b'I' => {
                let words = [("NaN", "null"), ("Infinity", "1e999")];
                if let Some((word, plain)) = words.iter().find(|it| text[at..].starts_with(it.0)) {
                    mended.extend([&text[copied..at], plain]);
                    copied = at + word.len();
                }
            }
            _ => {}
        }
        at += 1;
    }
    Some((at, mended + text.get(copied..at)?))
}

/// The length of the string that starts `bytes`, with its quotes.
fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        match bytes[at] {
            b'"' => return Some(at + 1),
            _ => at += 2,
        }
    }
}

fn after_value(text: &str) -> Option<&str> {
    let (length, value) = first_value(text)?;
    serde_json::from_str::<&RawValue>(&value).ok()?;
    text.get(length..)
}

/// The key that starts `text`, with its quotes, and what follows its colon.
fn split_key(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix('"')?;
    let (key, rest) = text.split_at(string_length(text.as_bytes())?);
    Some((key, rest.trim_start().strip_prefix(':')?.trim_start()))
}

/// What follows the object or array that starts `text`, if that ends at a line's end.
fn after_whole_lines(text: &str) -> Option<&str> {
    let rest = text.starts_with(['{', '[']).then(|| after_value(text))??;
    let rest_of_line = rest.lines().next().unwrap_or("");
    rest_of_line.trim().is_empty().then_some(rest)
}

pub(super) struct Values {
    pub text: Text,
    /// What closes the array or the object that the whole file is.
    pub closing: Option<char>,
    is_open: bool,
}

impl Values {
    pub fn new(mut text: Text) -> Result<Self> {
        let sample = after_comments(text.sample()?);
        let inside = sample.get(1..).unwrap_or("").trim_start();
        let closing = match sample.chars().next() {
            _ if after_whole_lines(sample).is_some_and(|rest| !rest.trim().is_empty()) => None,
            Some('[') if inside.starts_with(['{', '[']) => Some(']'),
            Some('{') if split_key(inside).is_some_and(|it| list::is_list(it.1)) => Some('}'),
            _ => None,
        };
        let mut values = Self {
            text,
            closing,
            is_open: closing.is_some(),
        };
        if values.is_open {
            values.skip_gap()?;
            values.text.take(1);
        }
        Ok(values)
    }

    /// Passes over what parts two values, and shows the next character.
    fn skip_gap(&mut self) -> Result<Option<char>> {
        // Joined files keep their byte-order marks.
        let is_gap = |letter: char| letter.is_whitespace() || [',', '\u{FEFF}'].contains(&letter);
        loop {
            let ahead = self.text.ahead(2)?;
            let rest = ahead.trim_start_matches(is_gap);
            let (gap, next) = (ahead.len() - rest.len(), rest.chars().next());
            if gap > 0 {
                self.text.take(gap);
            } else if is_comment(ahead) {
                self.text.next_line()?;
            } else {
                return Ok(next);
            }
        }
    }

    /// The next object or array, and the line on which it starts. In an object of labels and their
    /// lists, each of those pairs is an array.
    pub fn next(&mut self) -> Result<Option<(u64, String)>> {
        let mut next = self.skip_gap()?;
        if self.is_open && next == self.closing {
            self.is_open = false;
            self.text.take(1);
            next = self.skip_gap()?;
        }
        let line = self.text.lines_read() + 1;
        let has_key = self.is_open && self.closing == Some('}');
        match next {
            None if !self.is_open => return Ok(None),
            None => return Err(invalid(line, "the array or object is not closed")),
            Some('"') if has_key => {}
            Some('{' | '[') if !has_key => {}
            Some(_) => return Err(invalid(line, "a row must be an object or an array")),
        }
        let mut wanted = 1 << 16;
        let (length, row) = loop {
            let ahead = self.text.ahead(wanted)?;
            let (key, rest) = split_key(ahead).unwrap_or(("", ahead));
            match first_value(rest) {
                Some((1, _)) => {
                    return Err(invalid(line, "each label must have a list").remedy(AS_LINES));
                }
                Some((length, value)) if has_key => {
                    let key_length = ahead.len() - rest.len();
                    break (key_length + length, format!("[{key},{value}]"));
                }
                Some(found) => break found,
                None if ahead.len() < wanted => return Err(invalid(line, "the row is not closed")),
                None if wanted > limits::LINE_BYTES => {
                    let error = limits::too_long("JSON value");
                    return Err(error.on_line(line).remedy(AS_LINES));
                }
                None => wanted = (2 * ahead.len()).min(limits::LINE_BYTES + 1),
            }
        };
        self.text.take(length);
        Ok(Some((line, row)))
    }
}

pub(super) fn invalid(line: u64, detail: impl ToString) -> Error {
    let detail = detail.to_string();
    let detail = detail.split(" at line ").next().unwrap_or("");
    Error::at(line, format!("the JSON is cut short or faulty ({detail})"))
        .remedy("correct or remove the row")
}
