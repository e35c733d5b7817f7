//! Columns of words beside a matrix, as a spreadsheet's `Notes`.

use crate::notes::Notes;
use crate::table::number::{is_number, is_value};
use crate::table::{Row, Table, names};

#[derive(Default)]
pub(super) struct Remarks {
    columns: Vec<usize>,
    /// Rows up to this line have lost their remarks already.
    last_sampled: u64,
}

impl Remarks {
    /// Takes the remarks out of the sample, if what is left `is_matrix`.
    pub fn take(table: &mut Table, is_matrix: impl Fn(&Table) -> bool) -> Self {
        let width = table.sample.iter().map(Row::width).max().unwrap_or(0);
        if table.sample.len() < 3 || table.sample.len() > width {
            return Self::default();
        }
        // They come after the labels or after the numbers.
        let is_outer = |&column: &usize| column < 3 || column + 3 >= width;
        let outer = (1..width).filter(is_outer);
        let mut remarks = Self {
            columns: outer.filter(|&at| holds_remarks(table, at)).collect(),
            last_sampled: 0,
        };
        if remarks.columns.is_empty() || width - remarks.columns.len() < 3 {
            return Self::default();
        }
        let rows = table.sample.clone();
        table.sample.iter_mut().for_each(|row| remarks.strip(row));
        if !is_matrix(table) {
            table.sample = rows;
            return Self::default();
        }
        remarks.last_sampled = rows.back().map_or(0, |row| row.line);
        remarks
    }

    pub fn is_empty(&self) -> bool {
        self.columns.is_empty()
    }

    /// Takes the remarks out of a row from beyond the sample.
    pub fn strip(&self, row: &mut Row) {
        if self.is_empty() || row.line <= self.last_sampled {
            return;
        }
        let whole = row.clone();
        row.clear();
        let kept = (whole.cells().enumerate()).filter(|(column, _)| !self.columns.contains(column));
        kept.for_each(|(_, cell)| row.push(cell));
    }

    pub fn note(&self, notes: &mut Notes) {
        let columns = self.columns.len() as u64;
        notes.warn_of(columns, "column", "taken for remarks, and not used");
    }
}

fn holds_remarks(table: &Table, column: usize) -> bool {
    let name = table.sample[0].cell(column);
    let below = || table.cells(column).skip(1);
    let numbers = below().filter(|cell| is_number(cell)).count();
    let words = below().filter(|cell| !is_value(cell)).count();
    let usual = ["note", "notes", "remark", "remarks", "comment", "comments"];
    let is_named = usual.iter().any(|usual| names::same(name, usual));
    let is_item = table.cells(0).skip(1).any(|label| label == name) && !name.is_empty();
    let is_bare = numbers == 0 && !is_value(name) && table.is_whole;
    !is_item && (words > numbers || is_named || is_bare)
}
