//! Guesses how a table's cells are separated.

use super::commonest;
use super::list::is_list;
use super::number::is_number;
use super::split::{Dialect, Row, tuple_length};

/// The dialect that splits `lines` most evenly. They hold no comments and no blank lines.
pub(super) fn guess(lines: &[&str], separator: Option<char>) -> Dialect {
    let single_quotes = |line: &&&str| line.starts_with('\'') && line.matches('\'').count() >= 2;
    let quote = if lines.iter().filter(single_quotes).count() * 4 > lines.len() * 3 {
        '\''
    } else {
        '"'
    };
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
    if lines.iter().all(|line| {
        line.split_whitespace()
            .next()
            .is_some_and(|first| first.ends_with(':'))
    }) {
        return dialect(' ');
    }
    let spaces = Fit::of(dialect(' '), lines);
    // The last of equals wins: a comma is likelier than a tab or a semicolon to be inside a cell.
    let best = ['|', ',', ';', '\t']
        .into_iter()
        .filter(|&separator| lines.iter().any(|line| line.contains(separator)))
        .map(|separator| Fit::of(dialect(separator), lines))
        .filter(|fit| fit.split * 2 >= lines.len() || spaces.split < fit.split)
        .filter(|fit| fit.split > 0)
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
    split: usize,
    /// Their commonest number of cells, and the lines that have it.
    width: usize,
    even: usize,
    /// Lines whose cells are all numbers.
    numeric: usize,
    /// Lines that end in a networkx dictionary.
    dictionaries: usize,
    /// Lines with an empty cell between two others.
    gapped: usize,
}

impl Fit {
    fn of(dialect: Dialect, lines: &[&str]) -> Self {
        let mut row = Row::default();
        let mut widths = Vec::new();
        let (mut numeric, mut dictionaries, mut gapped) = (0, 0, 0);
        for line in lines {
            dialect.split(line, &mut row);
            if row.len() > 1 {
                widths.push(row.len());
                numeric += usize::from(row.filled().all(is_number));
                dictionaries += usize::from(row.len() == 3 && row.cell(2).starts_with('{'));
                gapped +=
                    usize::from(row.filled().count() < row.width() && !row.cell(0).is_empty());
            }
        }
        let (width, even) = commonest(widths.iter().copied());
        Self {
            dialect,
            split: widths.len(),
            width,
            even,
            numeric,
            dictionaries,
            gapped,
        }
    }

    /// Whether spaces, which `self` splits at, are the separator although `other` splits too.
    fn explains_better(&self, other: &Self, lines: &[&str]) -> bool {
        let most = |count: usize| count * 2 > lines.len();
        if most(self.dictionaries) && !most(other.dictionaries) {
            return true;
        }
        match other.dialect.separator {
            // Tabs mixed with spaces, or repeated to align columns.
            '\t' => {
                let mixed =
                    self.even > other.even && (other.split < self.split || other.gapped > 0);
                mixed || self.numeric > other.numeric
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
