//! The choice between a table of records and text, and what is asked of a table of any kind.

use std::path::Path;

use super::json::{self, JsonRows};
use super::records::{Records, Selection};
use super::workbook::SheetRows;
use super::{Table, typed};
use crate::error::{Error, Result};
use crate::source::{Damage, Source, Text};
use crate::{Format, ReadOptions, settings};

/// A file, opened as what its contents show.
pub(crate) enum Opened {
    /// Parquet, a workbook or JSON.
    Records(Box<Table>),
    /// Any other text, still unread.
    Text(Box<Text>),
}

impl Opened {
    pub fn new(source: Source, options: &ReadOptions, damage: Damage) -> Result<Self> {
        let asked = options.format;
        // These say how a table is laid out, whatever holds it.
        let layouts = [Format::Table, Format::Matrix, Format::AdjacencyList];
        let named = asked.filter(|format| !layouts.contains(format));
        let records: Box<dyn Records> = match (source.table_format(), named) {
            (Some(Format::Parquet), None | Some(Format::Parquet)) => {
                Box::new(typed::from_parquet(source, options)?)
            }
            (Some(_), None) | (None | Some(Format::Xlsx), Some(Format::Xlsx)) => {
                Box::new(SheetRows::open(source, options)?)
            }
            (Some(_), Some(named)) | (None, Some(named @ Format::Parquet)) => {
                let cause = format!("it is not in the format {named}");
                return Err(Error::new(cause).remedy(settings::OTHER_FORMAT));
            }
            _ => {
                let mut text = Text::new(source, options, damage)?;
                let is_json = asked == Some(Format::JsonLines)
                    || (named.is_none() && json::is_evident(text.sample()?, asked.is_some()));
                if !is_json {
                    return Ok(Self::Text(Box::new(text)));
                }
                Box::new(JsonRows::open(text)?)
            }
        };
        Table::from_records(records).map(|table| Self::Records(Box::new(table)))
    }
}

impl Table {
    /// Opens a table of any kind.
    pub fn from_source(source: Source, options: &ReadOptions, damage: Damage) -> Result<Self> {
        match Opened::new(source, options, damage)? {
            Opened::Records(table) => Ok(*table),
            Opened::Text(text) => Self::open(*text, options),
        }
    }

    /// Gives the table at `path`, of any kind, to `read`, and says where its errors are.
    pub fn read_file<T>(
        path: &Path,
        options: &ReadOptions,
        read: impl FnOnce(Self, &ReadOptions) -> Result<T>,
    ) -> Result<T> {
        Source::open(path)
            .and_then(|source| Self::from_source(source, options, Damage::Refuse))
            .and_then(|table| table.read(options, read))
            .map_err(|error| error.in_file(path))
    }

    /// Calls `read` with the options that this kind of table settles, and words its errors to suit.
    pub fn read<T>(
        self,
        options: &ReadOptions,
        read: impl FnOnce(Self, &ReadOptions) -> Result<T>,
    ) -> Result<T> {
        let mut options = options.clone();
        if self.has_names() {
            options.header = Some(true);
        }
        let in_rows = self.records().is_some_and(Records::counts_rows);
        read(self, &options).map_err(|error| if in_rows { error.in_rows() } else { error })
    }

    /// Whether the format itself names the columns, in what is given as the first row.
    pub fn has_names(&self) -> bool {
        self.records().is_some_and(Records::has_names)
    }

    /// Whether the format says that `column` holds lists, even if the sample shows none.
    pub fn stores_lists(&self, column: usize) -> bool {
        self.records().is_some_and(|it| it.stores_lists(column))
    }

    /// Refuses stored lists in `columns` of items, where each list would pass for one label.
    pub fn refuse_lists(&self, columns: impl IntoIterator<Item = usize>) -> Result<()> {
        let Some(column) = columns.into_iter().find(|&at| self.stores_lists(at)) else {
            return Ok(());
        };
        let cause = format!("{} holds lists", self.column_name(column));
        Err(Error::new(cause).remedy("give each item a row, as explode does in pandas and Polars"))
    }

    /// Whether `column` is known to be a level of a pandas index.
    pub fn is_index(&self, column: usize) -> bool {
        self.records().is_some_and(|it| it.is_index(column))
    }

    /// Says which columns are needed, before the first row is taken. A table with types then reads no
    /// others, and gives those of `numbers` through [`Row::numbers`](super::Row::numbers) if it can.
    pub fn select(&mut self, texts: &[usize], numbers: &[usize]) {
        let mut selection = Selection::from_iter(texts.iter().map(|&at| (at, (true, false))));
        for &column in numbers {
            selection.entry(column).or_default().1 = true;
        }
        self.selection = Some(selection);
    }
}
