//! A table as Parquet, which stores text unchanged.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, FloatType};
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
                    let numbers = Vec::from_iter(cells.take(rows));
                    let levels = Vec::from_iter(numbers.iter().map(|x| i16::from(!x.is_nan())));
                    let numbers = Vec::from_iter(numbers.into_iter().filter(|x| !x.is_nan()));
                    let chunk = chunk.typed::<DoubleType>();
                    chunk.write_batch(&numbers, Some(&levels), None).map(drop)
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
        CellIter::Bool(_) => (Physical::BOOLEAN, None),
    };
    let repetition = match cells {
        CellIter::F64(_) => Repetition::OPTIONAL,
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
