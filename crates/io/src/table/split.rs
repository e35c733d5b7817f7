//! A line to its cells.
//!
//! By hand, because the csv crate misreads `a, "b, c"`, `"Weird Al" Yankovic`, runs of spaces and
//! networkx's dictionaries, and lets an unclosed quote swallow the rest of the file.

use std::fmt::{Display, Write};

/// How cells are separated and quoted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Dialect {
    /// A space stands for any run of spaces and tabs.
    pub separator: char,
    pub quote: char,
}

/// The cells of one row, without their quotes and padding.
#[derive(Debug, Clone, Default)]
pub(crate) struct Row {
    pub line: u64,
    text: String,
    ends: Vec<usize>,
    /// For each column, the number that it stores in place of text, or NaN. See `Table::select`.
    pub numbers: Vec<f64>,
    /// The same for lists: each with its column.
    pub lists: Vec<(usize, Vec<f64>)>,
}

impl Row {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The cell in `column`; empty if the row is shorter.
    pub fn cell(&self, column: usize) -> &str {
        let Some(&end) = self.ends.get(column) else {
            return "";
        };
        &self.text[column.checked_sub(1).map_or(0, |before| self.ends[before])..end]
    }

    #[inline]
    pub fn number(&self, column: usize) -> Option<f64> {
        self.numbers.get(column).copied().filter(|it| !it.is_nan())
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator + Clone {
        (0..self.len()).map(|column| self.cell(column))
    }

    /// The cells that are not empty.
    pub fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// The number of cells up to the last that is not empty.
    pub fn width(&self) -> usize {
        self.len() - self.cells().rev().take_while(|it| it.is_empty()).count()
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty() && self.lists.is_empty() && self.numbers.iter().all(|it| it.is_nan())
    }

    pub fn same_cells(&self, other: &Self) -> bool {
        self.text == other.text && self.filled().eq(other.filled())
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
        self.numbers.clear();
        self.lists.clear();
    }

    pub fn push(&mut self, cell: impl Display) {
        // Writing to a string cannot fail.
        self.push_with(|text| _ = write!(text, "{cell}"));
    }

    /// Adds the cell that `write` appends.
    pub fn push_with<T>(&mut self, write: impl FnOnce(&mut String) -> T) -> T {
        let outcome = write(&mut self.text);
        self.ends.push(self.text.len());
        outcome
    }

    /// Adds empty cells, up to `length` in all.
    pub fn pad(&mut self, length: usize) {
        self.ends.resize(length, self.text.len());
    }

    /// Moves every cell one column to the right.
    pub fn indent(&mut self) {
        self.ends.insert(0, 0);
    }
}

enum Quoted<'a> {
    /// What follows the closing quote.
    Closed(&'a str),
    /// The quotes are part of the cell, as in `"Weird Al" Yankovic`.
    Literal,
    Open,
}

impl Dialect {
    pub const SPACES: Self = Self::new(' ');
    pub const COMMAS: Self = Self::new(',');

    /// With double quotes.
    pub const fn new(separator: char) -> Self {
        Self {
            separator,
            quote: '"',
        }
    }

    pub fn is_spaces(self) -> bool {
        self.separator == ' '
    }

    fn separates(self, character: char) -> bool {
        character == self.separator || (character == '\t' && self.is_spaces())
    }

    fn pads(self, character: char) -> bool {
        if self.is_spaces() {
            self.separates(character)
        } else {
            character != self.separator && character.is_whitespace()
        }
    }

    /// Splits `line` into `row`. Returns false if a quote is left open, so that the cell may go on
    /// in the next line; `row` then has that quote as a plain character.
    pub fn split(self, line: &str, row: &mut Row) -> bool {
        row.clear();
        let mut closed = true;
        let mut rest = line;
        loop {
            rest = rest.trim_start_matches(|character| self.pads(character));
            if rest.is_empty() && self.is_spaces() {
                return true;
            }
            let start = row.text.len();
            // A character as the pattern would cost a call of memcmp for every cell.
            let quoted = match rest.strip_prefix([self.quote]) {
                Some(inside) => self.unquote(inside, &mut row.text),
                None => Quoted::Literal,
            };
            rest = if let Quoted::Closed(after) = quoted {
                after
            } else {
                closed &= matches!(quoted, Quoted::Literal);
                let (cell, after) = rest.split_at(self.cell_length(rest, row.len()));
                row.text.truncate(start);
                row.text
                    .push_str(cell.trim_end_matches(|character| self.pads(character)));
                after
            };
            row.ends.push(row.text.len());
            match rest.strip_prefix(|character| self.separates(character)) {
                Some(after) => rest = after,
                None => return closed || self.is_spaces(),
            }
        }
    }

    fn cell_length(self, rest: &str, column: usize) -> usize {
        // networkx ends a row with a Python dictionary, and quotes nothing.
        if column == 2 && rest.starts_with('{') && rest.trim_end().ends_with('}') {
            return rest.len();
        }
        let tuple = self.is_spaces().then(|| tuple_length(rest));
        let start = tuple.flatten().unwrap_or(0);
        let end = rest[start..].find(|character| self.separates(character));
        end.map_or(rest.len(), |end| start + end)
    }

    fn unquote<'a>(self, mut rest: &'a str, cell: &mut String) -> Quoted<'a> {
        let ends_cell = |text: &str| text.chars().next().is_none_or(|next| self.separates(next));
        while let Some((before, after)) = rest.split_once(self.quote) {
            let next = after.trim_start_matches(|it| !self.is_spaces() && self.pads(it));
            if ends_cell(next) {
                cell.push_str(before);
                return Quoted::Closed(next);
            }
            // A quote inside a cell is doubled or, by R, put after a backslash.
            let (kept, beyond) = match (before.strip_suffix('\\'), after.strip_prefix(self.quote)) {
                (Some(before), beyond) if beyond.is_none_or(ends_cell) => (before, after),
                (_, Some(beyond)) => (before, beyond),
                _ => return Quoted::Literal,
            };
            rest = beyond;
            cell.push_str(kept);
            cell.push(self.quote);
        }
        Quoted::Open
    }
}

/// The length of a tuple of whole numbers at the start of `text`: networkx names a grid's nodes
/// `(0, 1)`, without quotes.
pub(super) fn tuple_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('(')?;
    let is_inside = |byte: &u8| b"0123456789-, ".contains(byte);
    let (numbers, rest) = inside.split_at(inside.bytes().take_while(is_inside).count());
    (numbers.contains(", ") && rest.starts_with(')')).then_some(numbers.len() + 2)
}
