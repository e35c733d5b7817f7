//! Tells comments from rows whose first label starts with `#` or `%`.

use std::collections::HashSet;

use super::number::{is_number, is_spreadsheet_error, is_value};
use super::{Dialect, Row};
use crate::notes::{Notes, count};

pub(super) const MARKS: [char; 2] = ['#', '%'];
/// Rows that show what a row under the header is like.
const MODEL_ROWS: usize = 20;

/// The lines of a table that start with a mark.
#[derive(Default)]
pub(super) struct Comments {
    /// Marks that start labels anywhere in this file, as in `#rust`.
    pub label_marks: Vec<char>,
    /// Whether the rows have spaces after their separators, so that those show no prose.
    rows_are_spaced: bool,
    /// Whether wasserbed wrote the table, in which any label may start a row.
    pub in_export: bool,
    /// See [`ReadOptions::is_item_table`](crate::ReadOptions).
    pub in_item_table: bool,
    /// Marked lines among the sample, which may be rows if there turns out to be a header.
    pub undecided: Vec<Row>,
    /// The last comment above the table, which may be a row or the header.
    pub last_above: Option<Row>,
    /// Known once a header has been found.
    pub shape: Option<Shape>,
    pub skipped: u64,
    /// The first comment that is shaped like a row.
    rowlike: Option<u64>,
    /// The first marked line that was taken as a row for its shape, and how many were.
    taken: Option<(u64, u64)>,
}

impl Comments {
    /// For a file whose first lines are `plain` and `marked`.
    pub fn new(plain: &[&str], marked: &[&str], dialect: Dialect) -> Self {
        Self {
            label_marks: label_marks(plain, marked, dialect),
            rows_are_spaced: plain.iter().any(|line| is_spaced(line, dialect)),
            ..Self::default()
        }
    }

    /// Whether the marks of `line`, which was split into `row`, may be the start of a label.
    pub fn may_be_row(&self, line: &str, row: &Row, dialect: Dialect) -> bool {
        let has_cells = !dialect.is_spaces() && row.len() > 1;
        let may_be_label = match row.cell(0).trim_start_matches(MARKS) {
            "" => has_cells,
            rest => !rest.starts_with(char::is_whitespace),
        };
        let is_sentence = !self.rows_are_spaced
            && is_spaced(line, dialect)
            && row.cells().any(|cell| cell.contains(' '));
        self.in_export || (self.in_item_table && has_cells) || (may_be_label && !is_sentence)
    }

    /// Whether the marked `row` is kept: as a row, or in the sample as undecided.
    pub fn keeps(&mut self, row: &Row, in_sample: bool) -> bool {
        let fits = self.shape.as_ref().is_some_and(|shape| shape.fits(row));
        if fits {
            self.take(row);
        } else if in_sample {
            self.undecided.push(row.clone());
        }
        fits || in_sample
    }

    pub fn take(&mut self, row: &Row) {
        self.taken.get_or_insert((row.line, 0)).1 += 1;
    }

    /// Has the notes say that the comment `row` may be a row, if it has several cells.
    pub fn doubt(&mut self, row: &Row) {
        if row.filled().count() > 1 && self.rowlike.is_none_or(|first| row.line < first) {
            self.rowlike = Some(row.line);
        }
    }

    pub fn add_notes(&self, notes: &mut Notes) {
        let comments = self.skipped + self.undecided.len() as u64;
        if comments > 0 {
            notes.add(count(comments, "comment line"));
        }
        let undecided = self.undecided.iter().find(|row| row.filled().count() > 1);
        let lines = [undecided.map(|row| row.line), self.rowlike];
        if let Some(line) = lines.into_iter().flatten().min() {
            let text = format!("line {line} was skipped as a comment, but has the shape of a row");
            notes.advise(text, "if it is a row, put its first cell in quotes");
        }
        if let Some((line, taken)) = self.taken {
            let rows = count(taken, "row");
            notes.add(format!("{rows} starting with # or %, from line {line}"));
        }
    }
}

/// What the rows under a header have in common.
pub(super) struct Shape {
    header: Row,
    lengths: std::ops::RangeInclusive<usize>,
    holds_numbers: Vec<bool>,
}

impl Shape {
    pub fn new<'a>(header: &Row, rows: impl Iterator<Item = &'a Row>) -> Self {
        let rows: Vec<_> = rows.take(MODEL_ROWS).collect();
        let lengths = || rows.iter().map(|row| row.len()).chain([header.len()]);
        let (least, most) = (lengths().min(), lengths().max());
        let holds_numbers = |column| {
            let cells = || rows.iter().map(|row| row.cell(column));
            cells().any(is_number) && cells().all(is_value)
        };
        Self {
            header: header.clone(),
            lengths: least.unwrap_or(0)..=most.unwrap_or(0),
            holds_numbers: (0..header.len()).map(holds_numbers).collect(),
        }
    }

    /// Whether a marked `row` is one like the others, and not one of them or the header switched off.
    pub fn fits(&self, row: &Row) -> bool {
        let unmarked = row.cell(0).trim_start_matches(MARKS);
        let is_header =
            (self.header.cells()).eq([unmarked.trim()].into_iter().chain(row.cells().skip(1)));
        let mut cells = self.holds_numbers.iter().zip(row.cells());
        let is_numbered =
            (cells.next()).is_some_and(|(&numbers, _)| numbers && is_number(unmarked.trim()));
        self.lengths.contains(&row.len())
            && (row.filled().count() > 1 || (row.len() == 1 && !row.cell(0).contains(' ')))
            && cells.all(|(&numbers, cell)| !numbers || is_value(cell))
            && !is_header
            && !is_numbered
    }
}

/// The text of `line` if it may be a comment.
pub(super) fn comment<'a>(line: &'a str, label_marks: &[char]) -> Option<&'a str> {
    let line = line.trim_start_matches(' ');
    let text = line.strip_prefix(MARKS)?;
    let is_label = line.starts_with(label_marks) && text.starts_with(char::is_alphanumeric);
    // A spreadsheet's column of row numbers is often headed "#".
    let is_header = text.starts_with([',', ';']);
    (!is_label && !is_header && !is_spreadsheet_error(line)).then(|| text.trim())
}

/// Whether `line` has a space after its first comma or semicolon, as a sentence has.
fn is_spaced(line: &str, dialect: Dialect) -> bool {
    !dialect.separator.is_whitespace()
        && (line.split_once(dialect.separator)).is_some_and(|(_, rest)| rest.starts_with(' '))
}

/// The marks that also start labels where no comment can start: in the second column, or in any
/// later one if a line starts with the same label, as in a matrix.
fn label_marks(plain: &[&str], marked: &[&str], dialect: Dialect) -> Vec<char> {
    let mut row = Row::default();
    let mut starts = HashSet::new();
    for line in marked {
        dialect.split(line, &mut row);
        starts.insert(row.cell(0).to_owned());
    }
    let mut starts_label = |mark: char, line: &str| {
        let is_label = |cell: &str| {
            (cell.strip_prefix(mark)).is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
        };
        dialect.split(line, &mut row);
        let mut later = row.cells().skip(2).filter(|&cell| starts.contains(cell));
        comment(line, &[mark]).is_none()
            && (is_label(row.cell(1)) || (!line.starts_with(MARKS) && later.any(is_label)))
    };
    let is_used = |&mark: &char| {
        let mut lines = plain.iter().chain(marked);
        lines.any(|line| line.contains(mark) && starts_label(mark, line))
    };
    MARKS.into_iter().filter(is_used).collect()
}
