//! Tells CSV or TSV from plain text. Prose is full of commas and line ends, so the header decides
//! the separator, and not the lines below it.

use std::iter::Skip;
use std::str::Lines;

use super::choose::{is_prose, is_usual};
use crate::ReadOptions;
use crate::table::number::is_number;
use crate::table::{Dialect, Row, names};

/// The last of equals wins: a lone column is least likely to hold a tab.
const SEPARATORS: [char; 4] = ['|', ',', ';', '\t'];
/// Lines at the top that may be titles or comments.
const MOST_TITLES: usize = 10;
const SAMPLE_ROWS: usize = 50;
const LONGEST_NAME: usize = 64;
/// The sample ends at a row with more lines.
const LONGEST_ROW: usize = 200;

/// Finds the header in `sample` that has the `text_column`, if that is a name, or else one that
/// plainly is over a column of text. Returns the number of lines above it, and its separator.
pub(super) fn find(sample: &str, options: &ReadOptions) -> Option<(usize, char)> {
    let separators = options
        .separator
        .map_or(SEPARATORS.to_vec(), |given| vec![given]);
    let search = |is_header: &dyn Fn(&Candidate) -> bool| {
        let mut top = sample.lines().take(MOST_TITLES + 1).enumerate();
        top.find_map(|(titles, line)| {
            let widest = (separators.iter())
                .filter_map(|&separator| Candidate::new(sample, titles, line, separator))
                .filter(is_header)
                .max_by_key(|candidate| candidate.names.len())?;
            Some((titles, widest.dialect.separator))
        })
    };
    match options.text_column.as_deref() {
        Some(name) if name.parse::<usize>().is_err() => search(&|candidate| {
            (candidate.names.cells()).any(|cell| cell == name || names::same(cell, name))
        }),
        // Baskets may be as even as a table, and their items as long as prose.
        None if options.whole_lines => search(&|candidate| candidate.names_text()),
        _ => search(&|candidate| candidate.names_text())
            .or_else(|| search(&|candidate| candidate.heads_prose())),
    }
}

/// A line, split as if it were a header.
struct Candidate<'a> {
    line: &'a str,
    names: Row,
    dialect: Dialect,
    below: Skip<Lines<'a>>,
}

impl<'a> Candidate<'a> {
    fn new(sample: &'a str, titles: usize, line: &'a str, separator: char) -> Option<Self> {
        if line.len() > LONGEST_NAME * (line.matches(separator).count() + 1) {
            return None;
        }
        let (dialect, mut names) = (Dialect::new(separator), Row::default());
        dialect.split(line, &mut names);
        Some(Self {
            line,
            names,
            dialect,
            below: sample.lines().skip(titles + 1),
        })
    }

    /// The first rows below, if these are names and those are as wide.
    fn table(&self) -> Option<Vec<Row>> {
        let is_name = |cell: &str| {
            cell.len() <= LONGEST_NAME && !is_number(cell) && cell.split(' ').count() <= 4
        };
        if self.names.width() < 2 || !self.names.cells().all(is_name) {
            return None;
        }
        let mut rows = rows(self.below.clone(), self.dialect);
        rows.retain(|row| !row.same_cells(&self.names));
        let even = rows.iter().filter(|row| row.len() == self.names.len());
        (rows.len() >= 2 && 5 * even.count() >= 4 * rows.len()).then_some(rows)
    }

    fn names_text(&self) -> bool {
        let is_text = |name: &str, rows: &[Row]| is_usual(name) && !recurs(name, rows);
        self.table()
            .is_some_and(|rows| self.names.cells().any(|name| is_text(name, &rows)))
    }

    /// Whether it is over a column of prose, and one of numbers or codes.
    fn heads_prose(&self) -> bool {
        let Some(rows) = self.table() else {
            return false;
        };
        // A sentence may start with one word and a comma.
        let may_have_codes =
            !self.line.contains(", ") && !self.names.filled().any(|name| recurs(name, &rows));
        let is_code = |cell: &str| {
            let is_one_word = !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_graphic());
            is_number(cell) || (may_have_codes && is_one_word)
        };
        let cells = |column: usize| rows.iter().map(move |row| row.cell(column));
        let mut columns = 0..self.names.len();
        columns.clone().any(|column| cells(column).all(is_code))
            && columns.any(|column| is_prose(cells(column)))
    }
}

fn recurs(name: &str, rows: &[Row]) -> bool {
    rows.iter().any(|row| row.filled().any(|cell| cell == name))
}

/// The first rows that are not blank.
fn rows<'a>(lines: impl Iterator<Item = &'a str>, dialect: Dialect) -> Vec<Row> {
    let (mut rows, mut record) = (Vec::new(), Vec::new());
    for line in lines {
        record.push(line);
        let mut row = Row::default();
        let may_end = record.len() == 1 || line.contains(dialect.quote);
        if may_end && dialect.split(&record.join("\n"), &mut row) {
            record.clear();
            rows.extend((!row.is_blank()).then_some(row));
        }
        if rows.len() == SAMPLE_ROWS || record.len() == LONGEST_ROW {
            break;
        }
    }
    rows
}
