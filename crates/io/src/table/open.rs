//! The choice between a table of records and text, and what is asked of a table of any kind.

use std::path::Path;

use super::json::{self, JsonRows};
use super::records::{Records, Selection};
use super::workbook::SheetRows;
use super::{Input, Table, typed};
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
        let is_layout = matches!(
            asked,
            None | Some(Format::Table | Format::Matrix | Format::AdjacencyList)
        );
        let records: Box<dyn Records> = match (source.table_format(), asked) {
            (Some(found), Some(asked)) if found != asked && !is_layout => {
                return Err(other_format(asked));
            }
            (Some(Format::Parquet), _) => Box::new(typed::from_parquet(source, options)?),
            (Some(_), _) | (None, Some(Format::Xlsx)) => {
                Box::new(SheetRows::open(source, options)?)
            }
            (None, Some(Format::Parquet)) => return Err(other_format(Format::Parquet)),
            _ => {
                let mut text = Text::new(source, options, damage)?;
                let is_json = asked == Some(Format::JsonLines)
                    || (is_layout && json::is_evident(text.sample()?, asked.is_some()));
                if !is_json {
                    return Ok(Self::Text(Box::new(text)));
                }
                Box::new(JsonRows::open(text)?)
            }
        };
        Table::from_records(records).map(|table| Self::Records(Box::new(table)))
    }
}

fn other_format(asked: Format) -> Error {
    Error::new(format!("it is not in the format {asked}")).remedy(settings::OTHER_FORMAT)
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
        let in_rows = matches!(&self.input, Input::Records(records) if records.counts_rows());
        read(self, &options).map_err(|error| if in_rows { error.in_rows() } else { error })
    }

    /// Whether the format itself names the columns, in what is given as the first row.
    pub fn has_names(&self) -> bool {
        matches!(&self.input, Input::Records(records) if records.has_names())
    }

    /// Refuses stored lists in `columns` of items, where each list would pass for one label.
    pub fn refuse_lists(&self, columns: impl IntoIterator<Item = usize>) -> Result<()> {
        let Input::Records(records) = &self.input else {
            return Ok(());
        };
        match (columns.into_iter()).find(|&column| records.stores_lists(column)) {
            Some(column) => Err(
                Error::new(format!("{} holds lists", self.column_name(column)))
                    .remedy("give each item a row, as explode does in pandas and Polars"),
            ),
            None => Ok(()),
        }
    }

    /// Whether `column` is known to be a level of a pandas index.
    pub fn is_index(&self, column: usize) -> bool {
        matches!(&self.input, Input::Records(records) if records.is_index(column))
    }

    /// Says which columns are needed, before the first row is taken. A table with types then reads no
    /// others, and gives those of `numbers` through [`Row::stored`](super::Row::stored) if it can.
    pub fn select(&mut self, texts: &[usize], numbers: &[usize]) {
        let (texts, numbers) = (texts.into(), numbers.into());
        self.selection = Some(Selection { texts, numbers });
    }
}
