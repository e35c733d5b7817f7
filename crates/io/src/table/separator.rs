//! Guesses how a table's cells are separated.

use super::commonest;
use super::list::is_list;
use super::number::is_number;
use super::split::{Dialect, Row, tuple_length};

/// The dialect that splits `lines` most evenly. They hold no comments and no blank lines.
pub(super) fn guess(lines: &[&str], separator: Option<char>) -> Dialect {
    let single_quotes = |line: &&&str| line.starts_with('\'') && line.matches('\'').count() >= 2;
    let is_single = lines.iter().filter(single_quotes).count() * 4 > lines.len() * 3;
    let quote = if is_single { '\'' } else { '"' };
    let dialect = |separator| Dialect { separator, quote };
    if let Some(separator) = separator {
        return dialect(separator);
    }
    let spaced_tuple = |line: &&str| {
        tuple_length(line).is_some_and(|end| end == line.len() || line[end..].starts_with(' '))
    };
    if lines.iter().all(spaced_tuple) {
        return dialect(' ');
    }
    // One column of NumPy's arrays, which have spaces in them and may have no quotes.
    let is_array = |line: &&str| {
        let cell = line.trim_matches('"');
        cell.starts_with('[') && cell.find(']') == Some(cell.len() - 1) && is_list(cell)
    };
    if lines.len() > 1 && lines[1..].iter().all(is_array) {
        return dialect('\t');
    }
    // An adjacency list: `a: b, c`.
    let has_head = |line: &&str| (line.split_whitespace().take(1)).any(|it| it.ends_with(':'));
    if lines.iter().all(has_head) {
        return dialect(' ');
    }
    let spaces = Fit::of(dialect(' '), lines);
    // The last of equals wins: a comma is likelier than a tab or a semicolon to be inside a cell.
    let best = ['|', ',', ';', '\t']
        .into_iter()
        .filter(|&separator| lines.iter().any(|line| line.contains(separator)))
        .map(|separator| Fit::of(dialect(separator), lines))
        .filter(|fit| fit.rows.len() * 2 >= lines.len() || spaces.rows.len() < fit.rows.len())
        .filter(|fit| !fit.rows.is_empty())
        .max_by_key(|fit| fit.even);
    match best {
        Some(fit) if !spaces.explains_better(&fit, lines) => fit.dialect,
        _ => spaces.dialect,
    }
}

/// How well a dialect suits some lines.
struct Fit {
    dialect: Dialect,
    /// Lines with two cells or more.
    rows: Vec<Row>,
    /// Their commonest number of cells, and the lines that have it.
    width: usize,
    even: usize,
}

impl Fit {
    fn of(dialect: Dialect, lines: &[&str]) -> Self {
        let split = |line: &&str| {
            let mut row = Row::default();
            dialect.split(line, &mut row);
            (row.len() > 1).then_some(row)
        };
        let rows = Vec::from_iter(lines.iter().filter_map(split));
        let (width, even) = commonest(rows.iter().map(Row::len));
        Self {
            dialect,
            rows,
            width,
            even,
        }
    }

    /// Whether spaces, which `self` splits at, are the separator although `other` splits too.
    fn explains_better(&self, other: &Self, lines: &[&str]) -> bool {
        let count = |fit: &Self, test: fn(&&Row) -> bool| fit.rows.iter().filter(test).count();
        // networkx ends each line in a dictionary.
        let dictionaries = |fit| count(fit, |row| row.len() == 3 && row.cell(2).starts_with('{'));
        if dictionaries(self) * 2 > lines.len() && dictionaries(other) * 2 <= lines.len() {
            return true;
        }
        match other.dialect.separator {
            // Tabs mixed with spaces, or repeated to align columns.
            '\t' => {
                let numeric = |fit| count(fit, |row| row.filled().all(is_number));
                let has_gap =
                    |row: &Row| row.filled().count() < row.width() && !row.cell(0).is_empty();
                let is_mixed = other.rows.len() < self.rows.len() || other.rows.iter().any(has_gap);
                (self.even > other.even && is_mixed) || numeric(self) > numeric(other)
            }
            // Decimal commas, as in `a b 2,5`.
            ',' => {
                let only_in_numbers = |line: &&str| {
                    let mut cells = line.split_ascii_whitespace();
                    cells.all(|cell| !cell.contains(',') || is_number(cell))
                };
                self.width > 2 && self.even >= other.even && lines.iter().all(only_in_numbers)
            }
            _ => false,
        }
    }
}
