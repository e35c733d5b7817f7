//! Tables that hold a corpus.

use super::comments::MARKS;
use super::json::{self, JsonRows};
use super::lines::finish_quoted_cell;
use super::records::Records;
use super::{Dialect, Row, Table};
use crate::error::Result;
use crate::notes::Notes;
use crate::source::Text;

impl Table {
    /// CSV or TSV whose header follows `lines_above`. A cell may be a whole article, so it may have
    /// any number of lines, and none is a comment.
    pub fn of_prose(mut text: Text, lines_above: usize, separator: char) -> Result<Self> {
        let mut titles = 0;
        for _ in 0..lines_above {
            let (_, line) = text.next_line()?.unwrap_or_default();
            titles += u64::from(!line.starts_with(MARKS) && line.contains(char::is_alphanumeric));
        }
        let dialect = Dialect::new(separator);
        let table = Self::from_records(Box::new(ProseRows { text, dialect }))?;
        Ok(Self { titles, ..table })
    }

    /// Whether a corpus that starts with `sample` is JSON. Prose may start with `[1]` or `{}` too.
    pub fn is_json(sample: &str) -> bool {
        let mut lines = sample.lines().map(str::trim).filter(|it| !it.is_empty());
        let [first, second] = [lines.next(), lines.next()].map(Option::unwrap_or_default);
        let is_bare = first.len() > 1 && !first.contains('"');
        json::is_evident(sample, false) && (!is_bare || second.starts_with(['[', '{', '"']))
    }

    pub fn of_json(text: Text) -> Result<Self> {
        Self::from_records(Box::new(JsonRows::open(text)?))
    }
}

struct ProseRows {
    text: Text,
    dialect: Dialect,
}

impl Records for ProseRows {
    fn next_row(&mut self, row: &mut Row) -> Result<bool> {
        let Some((number, line)) = self.text.next_line()? else {
            return Ok(false);
        };
        row.line = number;
        // Joined files keep their byte-order marks.
        let line = line.trim_start_matches('\u{FEFF}');
        if !self.dialect.split(line, row) {
            let start = line.to_owned();
            finish_quoted_cell(&mut self.text, self.dialect, start, row, usize::MAX)?;
        }
        Ok(true)
    }

    fn has_names(&self) -> bool {
        true
    }

    fn notes(&self) -> Notes {
        let (mut notes, has_tabs) = (self.text.notes(), self.dialect.separator == '\t');
        notes.add(if has_tabs { "TSV" } else { "CSV" });
        notes
    }
}
