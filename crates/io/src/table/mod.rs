//! Rows and columns of any file: the one reader under edge lists, matrices, word pairs, class labels
//! and vectors. Guesses are made on a sample from the top, and the rest is streamed.

mod columns;
mod comments;
mod exported;
mod header;
mod json;
mod lines;
pub(crate) mod list;
pub(crate) mod names;
pub(crate) mod number;
mod open;
mod prose;
mod records;
mod separator;
mod split;
mod typed;
mod workbook;

use std::collections::{BTreeMap, VecDeque};

pub(crate) use open::Opened;
pub use records::is_guarded;
pub(crate) use split::{Dialect, Row};
pub use typed::{Column, Declared};

use crate::error::{Error, Result};
use crate::notes::{Notes, count, were};
use crate::source::Text;
use crate::{ReadOptions, Remedy, Setting, settings};
use comments::Comments;
use lines::open_quote;
use number::{Numbers, is_number};
use records::{Records, Selection};

const SAMPLE_ROWS: usize = 2000;
const SAMPLE_CELLS: usize = 200_000;
const COMPLETE: &str = "complete or remove the row, or see {} and {}";
const LAYOUT: &[Setting] = &[settings::SEPARATOR, settings::SKIP_ROWS];

enum Input {
    Text(Box<Text>),
    Records(Box<dyn Records>),
}

pub(crate) struct Table {
    input: Input,
    pub dialect: Dialect,
    /// Rows read ahead and not yet given out.
    pub sample: VecDeque<Row>,
    /// Whether the sample reaches the end of the file.
    pub is_whole: bool,
    /// Comments above the first row, without their marks.
    pub preamble: Vec<String>,
    pub header: Option<Row>,
    /// The number of columns, once the header is settled.
    pub width: usize,
    /// The lines of the blank rows that were passed over, each with whether it had several cells.
    pub blank_rows: VecDeque<(u64, bool)>,
    selection: Option<Selection>,
    is_started: bool,
    /// The lines of sampled rows that come straight after a blank row.
    after_blank: Vec<u64>,
    comments: Comments,
    titles: u64,
    repeated_headers: u64,
    totals: u64,
}

impl Table {
    /// [`Self::read_file`] for columns that are in memory. Errors call them `name`.
    pub fn read_columns<T>(
        name: &str,
        columns: Vec<(String, Column)>,
        options: &ReadOptions,
        read: impl FnOnce(Self, &ReadOptions) -> Result<T>,
    ) -> Result<T> {
        typed::from_columns(columns)
            .and_then(|records| Self::from_records(Box::new(records)))
            .and_then(|table| read(table, &options.for_columns()))
            .map_err(|error| error.in_file(std::path::Path::new(name)))
    }

    fn from_records(records: Box<dyn Records>) -> Result<Self> {
        // Nothing is split, but the rules for CSV apply and not those for spaces.
        let input = Input::Records(records);
        Self::sampled(input, Dialect::COMMAS, Comments::default())
    }

    fn sampled(input: Input, dialect: Dialect, comments: Comments) -> Result<Self> {
        let mut table = Self {
            input,
            dialect,
            sample: VecDeque::new(),
            is_whole: false,
            preamble: Vec::new(),
            header: None,
            width: 0,
            blank_rows: VecDeque::new(),
            selection: None,
            is_started: false,
            after_blank: Vec::new(),
            comments,
            titles: 0,
            repeated_headers: 0,
            totals: 0,
        };
        table.read_sample()?;
        Ok(table)
    }

    fn read_sample(&mut self) -> Result<()> {
        let (mut rows, mut cells, mut after_blank) = (0, 0, false);
        while rows < 4 || (rows < SAMPLE_ROWS && cells < SAMPLE_CELLS) {
            let (mut row, undecided) = (Row::default(), self.comments.undecided.len());
            if !self.read_row(&mut row)? {
                self.is_whole = true;
                break;
            }
            if row.is_blank() && !(self.sample.is_empty() && self.has_names()) {
                after_blank = true;
                self.pass_over(&row);
                continue;
            }
            (rows, cells) = (rows + 1, cells + row.len());
            if self.comments.undecided.len() == undecided {
                if std::mem::take(&mut after_blank) {
                    self.after_blank.push(row.line);
                }
                self.sample.push_back(row);
            }
        }
        let cause = match (self.sample.len(), self.comments.skipped) {
            (0, 0) => "the file is empty",
            (0, _) => "the file is empty but for comments, which start with # or %",
            _ => return Ok(()),
        };
        Err(Error::new(cause))
    }

    fn records(&self) -> Option<&dyn Records> {
        match &self.input {
            Input::Text(_) => None,
            Input::Records(records) => Some(&**records),
        }
    }

    fn pass_over(&mut self, blank: &Row) {
        let has_cells = blank.len() > 1 || self.records().is_some();
        if has_cells || self.width <= 1 {
            self.blank_rows.push_back((blank.line, has_cells));
        }
    }

    /// Moves the next row of data into `row`. Returns false at the end.
    pub fn next_row(&mut self, row: &mut Row) -> Result<bool> {
        if !std::mem::replace(&mut self.is_started, true)
            && let Input::Records(records) = &mut self.input
            && records.restart(self.selection.as_ref())?
        {
            self.sample.clear();
            self.blank_rows.clear();
        }
        loop {
            match self.sample.pop_front() {
                Some(sampled) => *row = sampled,
                None if self.read_row(row)? => {}
                None => return Ok(false),
            }
            // Joined files keep their headers. A few columns named 0, 1, 2 may hold that row too.
            if row.is_blank() {
                self.pass_over(row);
            } else if (self.header.as_ref()).is_some_and(|header| header.same_cells(row))
                && !(self.has_names() && row.len() == 1)
                && !((self.has_names() || row.len() < 5) && row.filled().all(is_number))
            {
                self.repeated_headers += 1;
            } else if is_total(row.cell(0)) && row.len() > 2 && self.lacks_second_cell(row) {
                self.totals += 1;
            } else {
                return Ok(true);
            }
        }
    }

    fn lacks_second_cell(&self, row: &Row) -> bool {
        let has = |selection: &Selection| selection.contains_key(&1);
        let is_read = !self.has_names() || self.selection.as_ref().is_none_or(has);
        is_read && row.cell(1).is_empty() && row.number(1).is_none()
    }

    /// Refuses a row whose cells may have slipped into other columns. Spreadsheets leave out empty
    /// cells at the end, so only rows separated by spaces must be full.
    pub fn check_width(&self, row: &Row) -> Result<()> {
        if row.len() == self.width || (row.width() <= self.width && !self.dialect.is_spaces()) {
            return Ok(());
        }
        let (found, usual) = (count(row.width(), "column"), self.width);
        let cause = format!("the row has {found} where others have {usual}");
        let remedy = match row.width() > self.width {
            true => "put quotes round a cell that holds the separator, or see {} and {}",
            false => COMPLETE,
        };
        Err(Error::at(row.line, cause).advise(remedy, LAYOUT))
    }

    /// The item that `row` names in `column`, as written: not yet in normal form C.
    pub fn label<'a>(&self, row: &'a Row, column: usize) -> Result<&'a str> {
        let label = row.cell(column);
        if label.is_empty() {
            let cause = format!("the row has nothing in {}", self.column_name(column));
            return Err(Error::at(row.line, cause).advise(COMPLETE, LAYOUT));
        }
        // Two stray quotes would otherwise swallow the rows between them.
        let is_split = self.records().is_none() && !self.dialect.is_spaces();
        if is_split && label.contains('\n') && label.contains(self.dialect.separator) {
            return Err(open_quote(row.line));
        }
        Ok(self.unguarded(label))
    }

    /// The reader for the numbers in `columns`.
    pub fn numbers(&self, columns: &[usize], options: &ReadOptions) -> Result<Numbers> {
        let cells = self.sample.iter().flat_map(|row| {
            let present = columns.iter().take_while(|&&column| column < row.len());
            present.map(|&column| (row.line, row.cell(column)))
        });
        self.guess_numbers(cells, options)
    }

    /// The reader for numbers like `cells`, which come with their lines.
    pub fn guess_numbers<'a>(
        &self,
        cells: impl Iterator<Item = (u64, &'a str)> + Clone,
        options: &ReadOptions,
    ) -> Result<Numbers> {
        // Numbers that were stored as numbers have a point, whatever the option says of text.
        let is_stored = self.records().is_some()
            && options.decimal == Some(',')
            && cells.clone().all(|(_, cell)| !cell.contains(','));
        let decimal = is_stored.then_some('.').or(options.decimal);
        Numbers::guess(cells, decimal, self.dialect.separator)
    }

    /// What was guessed and skipped, as far as the file has been read.
    pub fn notes(&self, numbers: Numbers) -> Notes {
        let mut notes = match &self.input {
            Input::Text(text) => text.notes(),
            Input::Records(records) => records.notes(),
        };
        if let Input::Text(_) = self.input {
            notes.add(match self.dialect.separator {
                ' ' => "space-separated".into(),
                '\t' => "tab-separated".into(),
                ',' => "comma-separated".into(),
                ';' => "semicolon-separated".into(),
                other => format!("separated by {other:?}"),
            });
        }
        if numbers.has_decimal_commas() {
            notes.add("decimal commas");
        }
        if self.titles > 0 {
            let text = format!("{} skipped", were(self.titles, "title row"));
            let remedy = Remedy::new("say how many lines to skip with {}", [settings::SKIP_ROWS]);
            notes.advise(text, remedy);
        }
        notes.warn_of(self.totals, "total row", "skipped");
        self.comments.add_notes(&mut notes);
        notes.warn_of(self.repeated_headers, "repeated header", "skipped");
        notes
    }
}

/// Whether `label` is what spreadsheets put beside a row of sums.
pub(crate) fn is_total(label: &str) -> bool {
    ["Total", "TOTAL", "Grand Total", "Sum"].contains(&label)
}

/// The commonest of `widths` and how often it comes; the larger of two that tie.
pub(crate) fn commonest(widths: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut counts = BTreeMap::new();
    for width in widths {
        *counts.entry(width).or_insert(0) += 1;
    }
    let most = counts.into_iter().max_by_key(|&(_, count)| count);
    most.unwrap_or((0, 0))
}
