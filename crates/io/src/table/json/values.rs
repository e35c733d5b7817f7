//! The values of a JSON file one by one: those on its lines, or those in the array that it is.

use serde_json::Deserializer;
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::limits;
use crate::source::Text;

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

fn first_value(text: &str) -> Option<serde_json::Result<&RawValue>> {
    Deserializer::from_str(text).into_iter().next()
}

fn after_value(text: &str) -> Option<&str> {
    text.get(first_value(text)?.ok()?.get().len()..)
}

/// What follows the object or array that starts `text`, if that ends at a line's end.
fn after_whole_lines(text: &str) -> Option<&str> {
    let rest = text.starts_with(['{', '[']).then(|| after_value(text))??;
    let rest_of_line = rest.lines().next().unwrap_or("");
    rest_of_line.trim().is_empty().then_some(rest)
}

pub(super) struct Values {
    pub text: Text,
    pub is_array: bool,
    is_open: bool,
}

impl Values {
    pub fn new(mut text: Text) -> Result<Self> {
        let sample = after_comments(text.sample()?);
        let is_array = (sample.strip_prefix('['))
            .is_some_and(|inside| inside.trim_start().starts_with(['{', '[']))
            && after_whole_lines(sample).is_none_or(|rest| rest.trim().is_empty());
        let mut values = Self {
            text,
            is_array,
            is_open: is_array,
        };
        if is_array {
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

    /// The next object or array, and the line on which it starts.
    pub fn next(&mut self) -> Result<Option<(u64, &str)>> {
        let mut next = self.skip_gap()?;
        if self.is_open && next == Some(']') {
            self.is_open = false;
            self.text.take(1);
            next = self.skip_gap()?;
        }
        let line = self.text.lines_read() + 1;
        match next {
            Some('{' | '[') => {}
            None if !self.is_open => return Ok(None),
            None => return Err(invalid(line, "the array is not closed")),
            Some(_) => return Err(invalid(line, "a row must be an object or an array")),
        }
        let mut wanted = 1 << 16;
        let length = loop {
            let ahead = self.text.ahead(wanted)?;
            match first_value(ahead) {
                Some(Ok(value)) => break value.get().len(),
                // The text so far may end inside a number, which is then reported as faulty.
                _ if ahead.len() >= wanted && wanted <= limits::LINE_BYTES => {
                    wanted = (2 * ahead.len()).min(limits::LINE_BYTES + 1);
                }
                Some(Err(error)) if ahead.len() < wanted || !error.is_eof() => {
                    return Err(explain(&error, ahead, line));
                }
                _ => {
                    return Err(limits::too_long("JSON value")
                        .on_line(line)
                        .remedy(AS_LINES));
                }
            }
        };
        Ok(Some((line, self.text.take(length))))
    }
}

/// Words the `error` in `text`, which starts on `line`.
fn explain(error: &serde_json::Error, text: &str, line: u64) -> Error {
    let faulty = text.lines().nth(error.line().saturating_sub(1));
    let at_fault = faulty.and_then(|faulty| faulty.get(error.column().saturating_sub(1)..));
    if at_fault.is_some_and(|rest| rest.starts_with("NaN") || rest.starts_with("Infinity")) {
        return Error::at(
            line,
            "the row holds NaN or Infinity, which JSON does not allow",
        )
        .remedy("write null for a missing number");
    }
    let message = error.to_string();
    invalid(line, message.split(" at line ").next().unwrap_or(""))
}

pub(super) fn invalid(line: u64, detail: &str) -> Error {
    Error::at(line, format!("the JSON is cut short or faulty ({detail})"))
        .remedy("correct or remove the row")
}
