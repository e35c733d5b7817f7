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
pub(crate) fn find(sample: &str, options: &ReadOptions) -> Option<(usize, char)> {
    let separators = options.separator.map_or(SEPARATORS.into(), |it| vec![it]);
    let search = |is_header: &dyn Fn(&str, &Row, &[Row]) -> bool| {
        let mut top = sample.lines().take(MOST_TITLES + 1).enumerate();
        top.find_map(|(titles, line)| {
            let is_short = |it: &char| line.len() <= LONGEST_NAME * (line.matches(*it).count() + 1);
            let width = |separator| {
                let (dialect, mut names) = (Dialect::new(separator), Row::default());
                dialect.split(line, &mut names);
                let rows = rows_under(&names, sample.lines().skip(titles + 1), dialect);
                is_header(line, &names, &rows.unwrap_or_default()).then(|| (separator, names.len()))
            };
            let widths = (separators.iter().copied().filter(is_short)).filter_map(width);
            Some((titles, widths.max_by_key(|&(_, width)| width)?.0))
        })
    };
    match options.text_column.as_deref() {
        Some(name) if name.parse::<usize>().is_err() => {
            search(&|_, header, _| header.cells().any(|it| it == name || names::same(it, name)))
        }
        // Baskets may be as even as a table, and their items as long as prose.
        None if options.whole_lines => search(&names_text),
        _ => search(&names_text).or_else(|| search(&heads_prose)),
    }
}

fn names_text(_line: &str, names: &Row, rows: &[Row]) -> bool {
    !rows.is_empty() && names.cells().any(|it| is_usual(it) && !recurs(it, rows))
}

/// Whether `line` is over a column of prose, and one of numbers or codes.
fn heads_prose(line: &str, names: &Row, rows: &[Row]) -> bool {
    // A sentence may start with one word and a comma.
    let may_have_codes = !line.contains(", ") && !names.filled().any(|name| recurs(name, rows));
    let is_code = |cell: &str| {
        let is_one_word = !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_graphic());
        is_number(cell) || (may_have_codes && is_one_word)
    };
    let cells = |column: usize| rows.iter().map(move |row| row.cell(column));
    (0..names.len()).any(|column| cells(column).all(is_code))
        && (0..names.len()).any(|column| is_prose(cells(column)))
}

fn recurs(name: &str, rows: &[Row]) -> bool {
    rows.iter().any(|row| row.filled().any(|cell| cell == name))
}

/// Whether `cell` is short enough for a header, and is no number.
pub(crate) fn may_be_name(cell: &str) -> bool {
    cell.len() <= LONGEST_NAME && cell.split(' ').count() <= 4 && !is_number(cell)
}

/// The first rows of `lines` that are not blank, if `names` are names and those rows are as wide.
fn rows_under(names: &Row, lines: Skip<Lines>, dialect: Dialect) -> Option<Vec<Row>> {
    if names.width() < 2 || !names.cells().all(may_be_name) {
        return None;
    }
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
    rows.retain(|row| !row.same_cells(names));
    let even = rows.iter().filter(|row| row.len() == names.len());
    (rows.len() >= 2 && 5 * even.count() >= 4 * rows.len()).then_some(rows)
}
