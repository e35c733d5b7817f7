//! A table as Parquet, which stores text unchanged.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{
    BoolType, ByteArray, ByteArrayType, DataType, DoubleType, FloatType, Int64Type,
};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use super::column::{CellIter, NamedCells};

/// A reader holds a group of rows at once, so a wide table has fewer in each.
const GROUP_CELLS: usize = 1 << 22;
const BATCH_ROWS: usize = 1 << 13;

pub(super) fn write(
    file: impl Write + Send,
    rows: usize,
    columns: &mut [NamedCells],
) -> io::Result<()> {
    write_groups(file, rows, columns).map_err(|error| match error {
        // Keeps the system's reason, such as a full disk.
        ParquetError::External(cause) => cause
            .downcast()
            .map_or_else(io::Error::other, |cause| *cause),
        other => io::Error::other(other),
    })
}

fn write_groups(file: impl Write + Send, rows: usize, columns: &mut [NamedCells]) -> Result<()> {
    let fields = columns.iter().map(field).collect::<Result<_>>()?;
    let schema = Type::group_type_builder("schema")
        .with_fields(fields)
        .build()?;
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
    let mut writer = SerializedFileWriter::new(file, schema.into(), properties.build().into())?;
    let group_rows = (GROUP_CELLS / columns.len()).max(BATCH_ROWS);
    for start in (0..rows).step_by(group_rows) {
        let (mut group, rows) = (writer.next_row_group()?, group_rows.min(rows - start));
        for (_, cells) in &mut *columns {
            let mut chunk = group.next_column()?.expect("the schema has each column");
            match cells {
                CellIter::Text(cells) => {
                    fill::<ByteArrayType>(&mut chunk, cells.take(rows).map(ByteArray::from))
                }
                CellIter::F32(cells) => fill::<FloatType>(&mut chunk, cells.take(rows)),
                CellIter::F64(cells) => {
                    let numbers = cells.take(rows).map(|x| (!x.is_nan()).then_some(x));
                    fill_optional::<DoubleType>(&mut chunk, numbers.collect())
                }
                CellIter::I64(cells) => {
                    fill_optional::<Int64Type>(&mut chunk, cells.take(rows).collect())
                }
                CellIter::Bool(cells) => fill::<BoolType>(&mut chunk, cells.take(rows)),
            }?;
            chunk.close()?;
        }
        group.close()?;
    }
    writer.close().map(drop)
}

fn field((name, cells): &NamedCells) -> Result<Arc<Type>> {
    let (physical, logical) = match cells {
        CellIter::Text(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        CellIter::F32(_) => (Physical::FLOAT, None),
        CellIter::F64(_) => (Physical::DOUBLE, None),
        CellIter::I64(_) => (Physical::INT64, None),
        CellIter::Bool(_) => (Physical::BOOLEAN, None),
    };
    let repetition = match cells {
        CellIter::F64(_) | CellIter::I64(_) => Repetition::OPTIONAL,
        _ => Repetition::REQUIRED,
    };
    Type::primitive_type_builder(name, physical)
        .with_logical_type(logical)
        .with_repetition(repetition)
        .build()
        .map(Arc::new)
}

fn fill<T: DataType>(
    chunk: &mut SerializedColumnWriter,
    mut cells: impl Iterator<Item = T::T>,
) -> Result<()> {
    loop {
        let batch: Vec<_> = cells.by_ref().take(BATCH_ROWS).collect();
        if batch.is_empty() {
            return Ok(());
        }
        chunk.typed::<T>().write_batch(&batch, None, None)?;
    }
}

fn fill_optional<T: DataType>(
    chunk: &mut SerializedColumnWriter,
    cells: Vec<Option<T::T>>,
) -> Result<()> {
    let levels = Vec::from_iter(cells.iter().map(|cell| i16::from(cell.is_some())));
    let present = Vec::from_iter(cells.into_iter().flatten());
    chunk
        .typed::<T>()
        .write_batch(&present, Some(&levels), None)
        .map(drop)
}
