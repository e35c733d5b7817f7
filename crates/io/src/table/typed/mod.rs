//! Tables whose columns have types: Parquet, and those in memory. Both come as Arrow arrays.

mod cells;
mod memory;
mod pages;
mod parquet;
mod schema;

use arrow_array::ArrayRef;

pub(super) use memory::open as from_columns;
pub use memory::{Column, Declared};
pub(super) use parquet::open as from_parquet;

use super::Row;
use super::records::{Records, Selection, guarded};
use crate::error::{Error, Result};
use crate::limits;
use crate::notes::Notes;
use cells::{Numbers, Texts};
use schema::Heading;

/// Rows that are decoded at once. A column of them stays in the cache while it is spread over the rows.
const BATCH_ROWS: usize = 256;
/// Rows that are decoded at once for the sample, which has every column, however large.
const SAMPLE_BATCH: usize = 64;
/// Past its first rows, the sample needs no more of a cell to show what a column is like.
const SAMPLE_CELL_BYTES: usize = 4 << 10;

/// An array for each column that was asked for, all of one length, until the rows end.
type Batches = Box<dyn Iterator<Item = Result<Vec<ArrayRef>>> + Send>;

/// Reads some columns from the top, at most so many rows at a time.
type Scan = Box<dyn Fn(&[usize], usize) -> Result<Batches> + Send>;

pub(super) struct TypedRows {
    scan: Scan,
    headings: Vec<Heading>,
    wanted: Selection,
    batches: Batches,
    /// The current batch: its columns of text and of lists, and its numbers, `[rows, stride]`.
    texts: Vec<(usize, Texts)>,
    lists: Vec<(usize, Numbers)>,
    numbers: Vec<f64>,
    left: std::ops::Range<usize>,
    is_sample: bool,
    /// The names come first. In a file they are row 0, and in memory line 1, as in CSV.
    names_line: u64,
    next_line: u64,
    skipped_rows: u64,
    /// A value that is stored once may stand for any amount of text.
    bytes_left: u64,
    notes: Notes,
}

impl TypedRows {
    /// For a table in memory. The sample has the `sampled` columns, which are in order.
    fn new(scan: Scan, headings: Vec<Heading>, sampled: &[usize]) -> Result<Self> {
        Ok(Self {
            wanted: sampled.iter().map(|&at| (at, (true, false))).collect(),
            batches: guarded(damaged, || scan(sampled, SAMPLE_BATCH))?,
            texts: Vec::new(),
            lists: Vec::new(),
            numbers: Vec::new(),
            left: 0..0,
            is_sample: true,
            names_line: 1,
            next_line: 1,
            skipped_rows: 0,
            bytes_left: u64::MAX,
            notes: Notes::default(),
            scan,
            headings,
        })
    }

    /// An odd count of cache lines, or a column of the batch would fall in a few sets of the cache.
    fn stride(&self) -> usize {
        8 * (self.headings.len().div_ceil(8) | 1)
    }

    /// Returns false at the end.
    fn read_batch(&mut self) -> Result<bool> {
        crate::stop::check()?;
        let Some(arrays) = self.batches.next().transpose()? else {
            return Ok(false);
        };
        self.left = 0..arrays.first().map_or(0, |array| array.len());
        let stride = self.stride();
        self.numbers.clear();
        self.numbers.resize(self.left.end * stride, f64::NAN);
        (self.texts, self.lists) = (Vec::new(), Vec::new());
        for ((&column, &(as_text, as_numbers)), array) in self.wanted.iter().zip(arrays) {
            let numbers = as_numbers.then(|| Numbers::of(&array)).flatten();
            if as_text || numbers.is_none() {
                (self.texts).push((column, Texts::of(&array).map_err(damaged)?));
            }
            match numbers {
                Some(numbers) if numbers.lists.is_none() => {
                    let rows = self.numbers.chunks_exact_mut(stride);
                    (rows.zip(numbers.values.values())).for_each(|(row, &it)| row[column] = it);
                }
                lists => self.lists.extend(lists.map(|lists| (column, lists))),
            }
        }
        Ok(true)
    }

    fn read_row(&mut self, row: &mut Row) -> Result<bool> {
        while self.left.is_empty() {
            if !guarded(damaged, || self.read_batch())? {
                return Ok(false);
            }
        }
        let at = self.left.start;
        self.left.start += 1;
        let most = match self.is_sample {
            true if row.line < SAMPLE_BATCH as u64 => limits::LINE_BYTES,
            true => SAMPLE_CELL_BYTES,
            false => usize::try_from(self.bytes_left).unwrap_or(usize::MAX),
        };
        for (column, texts) in &self.texts {
            row.pad(*column);
            row.push_with(|text| texts.write(at, text, text.len().saturating_add(most)));
        }
        let (width, lists) = (self.headings.len(), self.lists.iter());
        row.pad(width);
        row.numbers
            .extend(&self.numbers[at * self.stride()..][..width]);
        (row.lists).extend(lists.filter_map(|(column, it)| Some((*column, it.list(at)?))));
        if !self.is_sample {
            let left = self.bytes_left.checked_sub(row.bytes() as u64);
            self.bytes_left = left.ok_or_else(parquet::too_large)?;
        }
        Ok(true)
    }
}

impl Records for TypedRows {
    fn next_row(&mut self, row: &mut Row) -> Result<bool> {
        loop {
            row.clear();
            row.line = self.next_line;
            self.next_line += 1;
            if row.line == self.names_line {
                (self.headings.iter()).for_each(|heading| row.push(&heading.name));
                return Ok(true);
            }
            let is_read = self.read_row(row)?;
            if !is_read || row.line > self.names_line + self.skipped_rows {
                return Ok(is_read);
            }
        }
    }

    fn has_names(&self) -> bool {
        true
    }

    fn counts_rows(&self) -> bool {
        self.names_line == 0
    }

    fn stores_lists(&self, column: usize) -> bool {
        self.headings.get(column).is_some_and(|it| it.holds_lists)
    }

    fn is_index(&self, column: usize) -> bool {
        self.headings.get(column).is_some_and(|it| it.is_index)
    }

    fn restart(&mut self, selection: Option<&Selection>) -> Result<bool> {
        let all = || Selection::from_iter((0..self.headings.len()).map(|at| (at, (true, false))));
        self.wanted = selection.cloned().unwrap_or_else(all);
        let columns = Vec::from_iter(self.wanted.keys().copied());
        self.batches = guarded(damaged, || (self.scan)(&columns, BATCH_ROWS))?;
        (self.left, self.is_sample, self.next_line) = (0..0, false, self.names_line + 1);
        Ok(true)
    }

    fn notes(&self) -> Notes {
        self.notes.clone()
    }
}

fn damaged(complaint: impl ToString) -> Error {
    Error::damaged("Parquet or Arrow", complaint)
}
