//! Matrix Market: a banner, the sizes, then the entries with their places or column by column.

use crate::error::{Error, Result, quoted};
use crate::source::Text;
use crate::{Format, Remedy, settings};

pub(crate) struct Header {
    /// In lower case.
    banner: String,
    pub line: u64,
    pub rows: u64,
    pub columns: u64,
    /// How many entries the file must list.
    pub entries: u64,
    /// Whether they come column by column, without their places.
    pub is_array: bool,
}

pub(crate) struct Entry<'a> {
    pub line: u64,
    /// From 0.
    pub row: u64,
    pub column: u64,
    /// Empty in a pattern.
    pub value: &'a str,
    /// Empty unless the value is complex, or the line has a cell too many.
    pub imaginary: &'a str,
}

impl Header {
    pub fn read(text: &mut Text) -> Result<Self> {
        let mut banner = String::new();
        let (line, sizes) = loop {
            let (number, line) =
                (text.next_line()?).ok_or_else(|| Error::new("the file is empty of entries"))?;
            let line = line.trim().to_lowercase();
            if !line.starts_with(['%', '#']) && !line.is_empty() {
                let sizes: Option<Vec<u64>> = cells(&line).map(|cell| cell.parse().ok()).collect();
                break (number, sizes);
            }
            if banner.is_empty() && line.contains("matrixmarket") {
                banner = line;
            }
        };
        let says_array = cells(&banner).any(|word| word == "array");
        let (rows, columns, entries) = match sizes.as_deref() {
            Some(&[rows, columns, entries]) => (rows, columns, Some(entries)),
            Some(&[rows, columns]) if says_array => (rows, columns, None),
            _ => {
                let cause = "the first line after the comments must hold the numbers of rows, columns and entries";
                let as_table = [settings::format(Format::Table)];
                let remedy = Remedy::new("if this is a plain edge list, pass {}", as_table);
                return Err(Error::at(line, cause).remedy(remedy));
            }
        };
        let mut header = Self {
            banner,
            line,
            rows,
            columns,
            entries: entries.unwrap_or(rows.saturating_mul(columns)),
            is_array: entries.is_none(),
        };
        if header.is_array && header.is_triangle() {
            header.check_square()?;
            let below_diagonal = (header.entries - rows) / 2;
            header.entries = below_diagonal + if header.is_skew() { 0 } else { rows };
        }
        Ok(header)
    }

    pub fn says(&self, word: &str) -> bool {
        cells(&self.banner).any(|said| said == word)
    }

    pub fn is_symmetric(&self) -> bool {
        self.says("symmetric") || self.says("hermitian")
    }

    pub fn is_skew(&self) -> bool {
        self.says("skew-symmetric")
    }

    /// Whether one triangle stands for both.
    pub fn is_triangle(&self) -> bool {
        self.is_symmetric() || self.is_skew()
    }

    /// Whether the banner promises a value in each entry.
    pub fn has_values(&self) -> bool {
        self.says("real") || self.says("integer")
    }

    pub fn check_square(&self) -> Result<()> {
        if self.rows == self.columns {
            return Ok(());
        }
        Err(Error::at(self.line, "a symmetric matrix must be square")
            .remedy("correct the sizes, or the banner"))
    }

    /// The row and the column of each entry of an array. A triangle is listed from the diagonal
    /// down, and a skew-symmetric one from below it.
    pub fn places(&self) -> impl Iterator<Item = (u64, u64)> + use<> {
        let (rows, is_triangle, skew) = (self.rows, self.is_triangle(), u64::from(self.is_skew()));
        let places = (0..self.columns).flat_map(move |column| {
            let first = if is_triangle { column + skew } else { 0 };
            (first..rows).map(move |row| (row, column))
        });
        // With no rows, the number of columns is unchecked and may be huge.
        places.take(self.entries as usize)
    }

    /// Visits each entry, and checks that there are as many as declared.
    pub fn read_entries(
        &self,
        text: &mut Text,
        mut visit: impl FnMut(Entry) -> Result<()>,
    ) -> Result<()> {
        let (mut places, mut listed) = (self.places(), 0);
        let has_one_a_line = !self.is_array || self.says("complex");
        while let Some((line, content)) = text.next_line()? {
            let mut cells = cells(content);
            while let Some(first) = cells.next().filter(|cell| !cell.starts_with('%')) {
                let mut next = || cells.next().filter(|cell| !cell.starts_with('%'));
                let ((row, column), value) = if self.is_array {
                    (places.next().unwrap_or_default(), Some(first))
                } else {
                    let row = self.index(first, self.rows, line)?;
                    let column = self.index(next().unwrap_or(""), self.columns, line)?;
                    ((row, column), next())
                };
                let imaginary = value.filter(|_| has_one_a_line).and_then(|_| next());
                visit(Entry {
                    line,
                    row,
                    column,
                    value: value.unwrap_or(""),
                    imaginary: imaginary.unwrap_or(""),
                })?;
                listed += 1;
                if has_one_a_line {
                    break;
                }
            }
        }
        let declared = self.entries;
        if listed == declared {
            return Ok(());
        }
        let cause = format!("{declared} entries are declared, and the file holds {listed}");
        Err(Error::at(self.line, cause).remedy("if the file is whole, correct this line"))
    }

    /// The place, from 0, that a cell on this line names among `size`.
    fn index(&self, cell: &str, size: u64, line: u64) -> Result<u64> {
        if let Some(index) = cell.parse().ok().filter(|index| (1..=size).contains(index)) {
            return Ok(index - 1);
        }
        let cause = format!("{} is not an index from 1 to {size}", quoted(cell));
        let hint = format!("correct the entry, or the sizes on line {}", self.line);
        Err(Error::at(line, cause).hint(hint))
    }
}

fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t']).filter(|cell| !cell.is_empty())
}

/// Whether a file's first lines are Matrix Market's banner.
pub(crate) fn is_evident(sample: &str) -> bool {
    let start = sample.trim_start().trim_start_matches(['%', ' ']).get(..12);
    sample.trim_start().starts_with('%')
        && start.is_some_and(|start| start.eq_ignore_ascii_case("matrixmarket"))
}
