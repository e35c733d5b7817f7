//! Lines of text to rows.

use memchr::memchr_iter;

use super::comments::{self, Comments, MARKS};
use super::{Dialect, Input, Row, SAMPLE_ROWS, Table, exported, separator};
use crate::error::{Error, Result};
use crate::source::Text;
use crate::{ReadOptions, limits};

impl Table {
    /// Opens a table whose cells have a separator between them.
    pub fn open(mut text: Text, options: &ReadOptions) -> Result<Self> {
        let mut separator = options.separator;
        // Excel's way to name the separator.
        let first = text.sample()?.lines().next().unwrap_or("");
        let in_export = exported::is_header(first);
        let named = first.trim_matches('"').strip_prefix("sep=");
        if let Some(Ok(named)) = named.map(str::parse) {
            separator.get_or_insert(named);
            text.next_line()?;
        }
        let lines = joined_lines(text.sample()?)
            .filter(|line| !line.trim().is_empty())
            .take(SAMPLE_ROWS);
        let (marked, plain): (Vec<_>, Vec<_>) =
            lines.partition(|line| line.trim_start().starts_with(MARKS));
        let dialect = separator::guess(if plain.is_empty() { &marked } else { &plain }, separator);
        let mut comments = Comments::new(&plain, &marked, dialect);
        (comments.in_export, comments.in_item_table) = (in_export, options.is_item_table);
        Self::sampled(Input::Text(Box::new(text)), dialect, comments)
    }

    /// Reads the next row that is not a comment. Returns false at the end. In the sample, it may be
    /// the last of the undecided lines.
    pub(super) fn read_row(&mut self, row: &mut Row) -> Result<bool> {
        let text = match &mut self.input {
            Input::Text(text) => text,
            Input::Records(records) => return records.next_row(row),
        };
        let (dialect, comments) = (self.dialect, &mut self.comments);
        while let Some((number, line)) = text.next_line()? {
            // Joined files keep their byte-order marks.
            let line = line.trim_start_matches('\u{FEFF}');
            row.line = number;
            let is_closed = dialect.split(line, row);
            let comment = comments::comment(line, &comments.label_marks);
            let may_be_row = comment.is_some() && comments.may_be_row(line, row, dialect);
            if let Some(comment) = comment.filter(|_| self.sample.is_empty() && !self.is_started) {
                // The first may declare the format, and the last name the columns.
                self.preamble.truncate(31);
                self.preamble.push(comment.into());
                comments.last_above = may_be_row.then(|| row.clone());
                comments.skipped += 1;
                continue;
            }
            let is_plain = comment.is_none();
            if !is_closed && (is_plain || (may_be_row && !row.cell(0).contains(' '))) {
                let start = line.to_owned();
                // An item may be a whole article.
                let most_lines = if comments.in_item_table {
                    usize::MAX
                } else {
                    limits::CELL_LINES
                };
                finish_quoted_cell(text, dialect, start, row, most_lines)?;
            }
            if is_plain || (may_be_row && comments.keeps(row, !self.is_started)) {
                return Ok(true);
            }
            if may_be_row || !dialect.is_spaces() {
                comments.doubt(row);
            }
            comments.skipped += 1;
        }
        Ok(false)
    }
}

/// The lines of `text`, with those of a quoted cell as one, before the separator is known.
fn joined_lines(mut text: &str) -> impl Iterator<Item = &str> {
    let quotes = |line: &str| memchr_iter(b'"', line.as_bytes()).count();
    let opens_cell = move |line: &str| {
        let (before, _) = line.split_once('"').unwrap_or_default();
        quotes(line) % 2 == 1 && (before.is_empty() || before.ends_with([',', ';', '\t', '|']))
    };
    std::iter::from_fn(move || {
        let mut lines = text.split_inclusive('\n');
        let first = lines.next()?;
        let mut joined = first.len();
        let closes = |line: &str| {
            joined += line.len();
            quotes(line) % 2 == 1
        };
        // A cell that is not closed has all the lines that are left.
        if opens_cell(first) {
            _ = lines.any(closes);
        }
        let (line, rest) = text.split_at(joined);
        text = rest;
        Some(line.trim_end_matches('\n'))
    })
}

/// Splits `record`, which ends inside a quoted cell, with up to `most_lines` more lines.
pub(super) fn finish_quoted_cell(
    text: &mut Text,
    dialect: Dialect,
    mut record: String,
    row: &mut Row,
    most_lines: usize,
) -> Result<()> {
    for lines in 0..most_lines {
        let (_, line) = text.next_line()?.ok_or_else(|| open_quote(row.line))?;
        record.extend(["\n", line]);
        if record.len() > limits::LINE_BYTES {
            let error = limits::too_long("quoted cell");
            return Err(error.on_line(row.line).remedy(SHORTEN));
        }
        // Splitting again at each pair of quotes would take quadratic time in a long cell.
        let quotes = line.matches(dialect.quote).count();
        let may_close = quotes % 2 == 1 || (quotes > 0 && lines < limits::CELL_LINES);
        if may_close && dialect.split(&record, row) {
            return Ok(());
        }
    }
    let cause = format!("a quoted cell is longer than the limit of {most_lines} lines");
    Err(Error::at(row.line, cause).remedy(SHORTEN))
}

const SHORTEN: &str =
    "shorten it, save the table as Parquet or, if the quote is a stray one, remove it";

pub(super) fn open_quote(line: u64) -> Error {
    Error::at(line, "a quote opens here and is not closed")
        .remedy("close it, or write a quote inside a quoted cell twice")
}
