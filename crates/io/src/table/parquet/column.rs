//! One stored column, cell by cell. The library's own rows box every number of a list, and panic
//! on types that they do not know.

use std::fmt;
use std::ops::Range;

use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::reader::RowGroupReader;
use parquet::schema::types::ColumnDescPtr;

use super::damaged;
use super::pages::CheckedPages;
use super::value::{Meaning, Value};
use crate::error::Result;
use crate::limits;
use crate::table::Row;

/// For each place in a batch, how much of its nesting is there, and which list it goes on with.
#[derive(Default)]
struct Levels {
    definition: Vec<i16>,
    repetition: Vec<i16>,
}

/// A batch of the values that are not null, of any stored type.
trait Batch: Send {
    /// Returns the number of rows read.
    fn read(&mut self, rows: usize, levels: &mut Levels) -> parquet::errors::Result<usize>;
    fn write(&self, index: usize, meaning: Meaning, text: &mut String) -> fmt::Result;
    /// Returns false unless the values are floats.
    fn extend(&self, range: Range<usize>, meaning: Meaning, vector: &mut Vec<f32>) -> bool;
}

struct Typed<T: DataType>(ColumnReaderImpl<T>, Vec<T::T>);

impl<T: DataType<T: Value>> Batch for Typed<T> {
    fn read(&mut self, rows: usize, levels: &mut Levels) -> parquet::errors::Result<usize> {
        let Self(reader, values) = self;
        values.clear();
        let (definition, repetition) = (&mut levels.definition, &mut levels.repetition);
        let counts = reader.read_records(rows, Some(definition), Some(repetition), values)?;
        Ok(counts.0)
    }

    fn write(&self, index: usize, meaning: Meaning, text: &mut String) -> fmt::Result {
        self.1[index].write(meaning, text)
    }

    fn extend(&self, range: Range<usize>, meaning: Meaning, vector: &mut Vec<f32>) -> bool {
        let (values, before) = (&self.1[range], vector.len());
        vector.extend(values.iter().filter_map(|value| value.float(meaning)));
        vector.len() - before == values.len()
    }
}

pub(super) struct Leaf {
    described: ColumnDescPtr,
    meaning: Meaning,
    batch: Box<dyn Batch>,
    levels: Levels,
    next_place: usize,
    next_value: usize,
    cell: String,
}

impl Leaf {
    pub fn open(
        group: &dyn RowGroupReader,
        index: usize,
    ) -> std::result::Result<Self, ParquetError> {
        let chunk = group.metadata().column(index);
        let described = chunk.column_descr_ptr();
        let pages = Box::new(CheckedPages {
            pages: group.get_column_page_reader(index)?,
            values_left: chunk.num_values().unsigned_abs(),
        });
        fn typed<T: DataType<T: Value>>(reader: ColumnReaderImpl<T>) -> Box<dyn Batch> {
            Box::new(Typed(reader, Vec::new()))
        }
        let batch = match get_column_reader(described.clone(), pages) {
            ColumnReader::BoolColumnReader(reader) => typed(reader),
            ColumnReader::Int32ColumnReader(reader) => typed(reader),
            ColumnReader::Int64ColumnReader(reader) => typed(reader),
            ColumnReader::Int96ColumnReader(reader) => typed(reader),
            ColumnReader::FloatColumnReader(reader) => typed(reader),
            ColumnReader::DoubleColumnReader(reader) => typed(reader),
            ColumnReader::ByteArrayColumnReader(reader) => typed(reader),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => typed(reader),
        };
        Ok(Self {
            meaning: Meaning::of(&described),
            described,
            batch,
            levels: Levels::default(),
            next_place: 0,
            next_value: 0,
            cell: String::new(),
        })
    }

    pub fn read_batch(&mut self, rows: usize) -> Result<()> {
        self.levels.definition.clear();
        self.levels.repetition.clear();
        (self.next_place, self.next_value) = (0, 0);
        if self.batch.read(rows, &mut self.levels).map_err(damaged)? != rows {
            return Err(damaged("a column is shorter than the table"));
        }
        Ok(())
    }

    /// A column in which nothing may be null has no levels.
    fn definition(&self, place: usize) -> i16 {
        self.levels.definition.get(place).copied().unwrap_or(0)
    }

    /// Adds the next row's cell to `row`.
    pub fn push_cell(&mut self, row: &mut Row, as_vector: bool) -> Result<()> {
        let first = self.next_place;
        let later = self.levels.repetition.get(first + 1..).unwrap_or_default();
        self.next_place += 1 + later.iter().take_while(|&&level| level > 0).count();
        let places = first..self.next_place;
        let depth = self.described.max_rep_level();
        self.cell.clear();
        if depth == 0 {
            self.write_value(first)?;
        } else if as_vector && depth == 1 && self.take_floats(places.clone(), &mut row.vector) {
            self.cell.push_str("[]");
        } else if places.len() > 1
            || self.definition(first) >= self.described.repeated_ancestor_def_level()
        {
            self.write_list(places, depth)?;
        }
        row.push(&self.cell);
        Ok(())
    }

    /// Returns false for a null.
    fn write_value(&mut self, place: usize) -> Result<bool> {
        let is_there = self.definition(place) == self.described.max_def_level();
        if is_there {
            (self.batch)
                .write(self.next_value, self.meaning, &mut self.cell)
                .map_err(|_| damaged("a string is not valid UTF-8"))?;
            self.next_value += 1;
        }
        Ok(is_there)
    }

    /// Returns false, and takes nothing, unless all `places` hold floats.
    fn take_floats(&mut self, places: Range<usize>, vector: &mut Vec<f32>) -> bool {
        let (full, before) = (self.described.max_def_level(), vector.len());
        let values = self.next_value..self.next_value + places.len();
        let is_taken = (self.levels.definition[places].iter()).all(|&level| level == full)
            && self.batch.extend(values.clone(), self.meaning, vector);
        match is_taken {
            true => self.next_value = values.end,
            false => vector.truncate(before),
        }
        is_taken
    }

    /// Writes a list as JSON does.
    fn write_list(&mut self, places: Range<usize>, depth: i16) -> Result<()> {
        let repeat = |cell: &mut String, bracket: char, times: i16| {
            cell.extend((0..times).map(|_| bracket));
        };
        for place in places.clone() {
            let opened = depth.saturating_sub(self.levels.repetition[place]);
            if place > places.start {
                repeat(&mut self.cell, ']', opened);
                self.cell.push_str(", ");
            }
            repeat(&mut self.cell, '[', opened);
            let start = self.cell.len();
            if self.write_value(place)? && self.meaning == Meaning::Text {
                let text = serde_json::Value::String(self.cell.split_off(start));
                self.cell += &text.to_string();
            } else if self.cell.len() == start {
                self.cell.push_str("null");
            }
            if self.cell.len() > limits::LINE_BYTES {
                return Err(limits::too_long("list"));
            }
        }
        repeat(&mut self.cell, ']', depth);
        Ok(())
    }
}
