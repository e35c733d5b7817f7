//! A Parquet file, row by row.

mod column;
mod pages;
mod pandas;
mod value;

use bytes::Bytes;
use parquet::basic::Compression;
use parquet::file::metadata::ParquetMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};

use super::Row;
use super::records::{Records, guarded};
use crate::error::{Error, Result};
use crate::notes::Notes;
use crate::source::Source;
use crate::{ReadOptions, limits};
use column::Leaf;
use pandas::{Cells, Column};

/// Cells that are decoded at once, over all columns.
const BATCH_CELLS: usize = 1 << 16;

pub(super) struct ParquetRows {
    file: Box<dyn FileReader>,
    columns: Vec<Column>,
    /// The stored columns of the row group that is being read.
    leaves: Vec<Leaf>,
    as_vectors: Vec<bool>,
    next_group: usize,
    left_in_group: u64,
    left_in_batch: usize,
    /// The names are row 0.
    next_row: u64,
    skipped_rows: u64,
    /// A value that is stored once may stand for any amount of text.
    bytes_left: u64,
    notes: Notes,
}

impl ParquetRows {
    pub fn open(mut source: Source, options: &ReadOptions) -> Result<Self> {
        let file = guarded(damaged, || -> Result<Box<dyn FileReader>> {
            Ok(match source.take_file()? {
                Some(file) => Box::new(SerializedFileReader::new(file).map_err(damaged)?),
                None => {
                    let whole = Bytes::from(source.hold("Parquet file")?);
                    Box::new(SerializedFileReader::new(whole).map_err(damaged)?)
                }
            })
        })?;
        check_declared(file.metadata(), source.most_expanded())?;
        let described = file.metadata().file_metadata();
        source.notes.add("Parquet");
        Ok(Self {
            columns: pandas::columns(described),
            leaves: Vec::new(),
            as_vectors: vec![false; described.schema_descr().num_columns()],
            next_group: 0,
            left_in_group: 0,
            left_in_batch: 0,
            next_row: 0,
            skipped_rows: options.skip_rows.unwrap_or(0) as u64,
            bytes_left: source.most_expanded(),
            notes: source.notes,
            file,
        })
    }

    /// Returns false at the end.
    fn read_batch(&mut self) -> Result<bool> {
        while self.left_in_group == 0 {
            if self.next_group == self.file.num_row_groups() {
                return Ok(false);
            }
            let group = (self.file.get_row_group(self.next_group)).map_err(damaged)?;
            self.leaves = (0..self.as_vectors.len())
                .map(|index| Leaf::open(&*group, index).map_err(damaged))
                .collect::<Result<_>>()?;
            self.left_in_group = group.metadata().num_rows().unsigned_abs();
            self.next_group += 1;
        }
        let rows = (BATCH_CELLS / self.columns.len().max(1)).clamp(16, 512);
        self.left_in_batch = self.left_in_group.min(rows as u64) as usize;
        self.left_in_group -= self.left_in_batch as u64;
        for leaf in &mut self.leaves {
            leaf.read_batch(self.left_in_batch)?;
        }
        Ok(true)
    }

    fn read_row(&mut self, row: &mut Row) -> Result<bool> {
        if self.left_in_batch == 0 && !self.read_batch()? {
            return Ok(false);
        }
        self.left_in_batch -= 1;
        for column in &self.columns {
            match column.cells {
                Cells::Stored(leaf) => self.leaves[leaf].push_cell(row, self.as_vectors[leaf])?,
                Cells::Range { start, step } => {
                    row.push(i128::from(start) + i128::from(step) * i128::from(row.line - 1));
                }
            }
            let bytes = row.cell(row.len() - 1).len() as u64 + 1;
            self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or_else(too_large)?;
        }
        Ok(true)
    }
}

impl Records for ParquetRows {
    fn next_row(&mut self, row: &mut Row) -> Result<bool> {
        loop {
            row.clear();
            row.vector.clear();
            row.line = self.next_row;
            self.next_row += 1;
            if row.line == 0 {
                (self.columns.iter()).for_each(|column| row.push(&column.name));
                return Ok(true);
            }
            crate::stop::check_at(row.line)?;
            let is_read = guarded(damaged, || self.read_row(row))
                .map_err(|error| error.on_line(row.line).in_rows())?;
            if !is_read || row.line > self.skipped_rows {
                return Ok(is_read);
            }
        }
    }

    fn has_names(&self) -> bool {
        true
    }

    fn counts_rows(&self) -> bool {
        true
    }

    fn stores_lists(&self, column: usize) -> bool {
        let schema = self.file.metadata().file_metadata().schema_descr();
        self.columns.get(column).is_some_and(|column| {
            matches!(column.cells, Cells::Stored(leaf) if schema.column(leaf).max_rep_level() > 0)
        })
    }

    fn give_as_vector(&mut self, column: usize) {
        if let Some(&Cells::Stored(leaf)) = self.columns.get(column).map(|column| &column.cells) {
            self.as_vectors[leaf] = true;
        }
    }

    fn notes(&self) -> Notes {
        self.notes.clone()
    }
}

/// Refuses what the file's index says that it holds, if that is too much or cannot be decoded.
fn check_declared(metadata: &ParquetMetaData, most: u64) -> Result<()> {
    let width = metadata.file_metadata().schema_descr().num_columns();
    if width > limits::RECORD_COLUMNS {
        let most = limits::RECORD_COLUMNS;
        let cause = format!("there are {width} columns, and the limit is {most}");
        return Err(Error::new(cause).remedy("save each row's numbers as one list"));
    }
    let groups = metadata.row_groups();
    if width == 0 || groups.iter().all(|group| group.num_rows() == 0) {
        return Err(Error::new("the file is empty of rows"));
    }
    let (mut values, mut bytes) = (0_u64, 0_u64);
    for chunk in groups.iter().flat_map(|group| group.columns()) {
        if let Compression::BROTLI(_) | Compression::LZO = chunk.compression() {
            return Err(
                Error::new("the Parquet file is compressed with Brotli or LZO")
                    .remedy("save it with snappy, zstd, gzip or lz4"),
            );
        }
        values = values.saturating_add(chunk.num_values().unsigned_abs());
        bytes = bytes.saturating_add(chunk.uncompressed_size().unsigned_abs());
    }
    if values.max(bytes) > most {
        return Err(too_large());
    }
    Ok(())
}

fn too_large() -> Error {
    Error::new(format!(
        "the Parquet file expands to over {} times its size, which is the limit",
        limits::EXPANSION_RATIO
    ))
    .remedy("if you trust it, save it as CSV")
}

fn damaged(complaint: impl ToString) -> Error {
    Error::damaged("Parquet", complaint)
}
