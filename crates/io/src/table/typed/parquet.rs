//! A Parquet file, of which only the columns that are used are read.

use std::collections::BTreeSet;
use std::sync::Arc;

use arrow_schema::SchemaRef;
use bytes::Bytes;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader,
};
use parquet::arrow::{ArrowStringType, ProjectionMask, parquet_to_arrow_field_levels};
use parquet::basic::Compression;
use parquet::file::metadata::ParquetMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};

use super::pages::CheckedFile;
use super::schema::{self, Origin};
use super::{Batches, TypedRows};
use crate::error::{Error, Result, quoted};
use crate::source::Source;
use crate::table::records::guarded;
use crate::{ReadOptions, limits};

struct Parquet {
    file: Arc<dyn FileReader>,
    schema: SchemaRef,
    origins: Vec<Origin>,
    /// The values or bytes that each field of the schema declares, and the most that may be read.
    sizes: Vec<u64>,
    most: u64,
}

pub(in crate::table) fn open(mut source: Source, options: &ReadOptions) -> Result<TypedRows> {
    let (file, schema) = guarded(damaged, || {
        let file: Arc<dyn FileReader> = match source.take_file()? {
            Some(file) => Arc::new(SerializedFileReader::new(file).map_err(damaged)?),
            None => {
                let whole = Bytes::from(source.hold("Parquet file")?);
                Arc::new(SerializedFileReader::new(whole).map_err(damaged)?)
            }
        };
        // As views, the copies of a string that is stored once take no memory.
        let views =
            ArrowReaderOptions::new().with_arrow_string_type(Some(ArrowStringType::Utf8View));
        let described = ArrowReaderMetadata::try_new(file.metadata().clone().into(), views);
        Ok((file, described.map_err(damaged)?.schema().clone()))
    })?;
    let sizes = declared_sizes(file.metadata())?;
    let rows = file.metadata().file_metadata().num_rows();
    let (headings, origins): (Vec<_>, _) = schema::columns(&schema, rows).into_iter().unzip();
    let most = source.most_expanded();
    let store = Parquet {
        file,
        schema,
        origins,
        sizes,
        most,
    };
    // The sample has as many columns as are within the limit, so an unused one never counts.
    let mut sampled = Vec::from_iter(0..headings.len());
    sampled.sort_by_key(|&column| store.size(&[column]));
    while store.size(&sampled) > most {
        let name = sampled.pop().map(|at| quoted(&headings[at].name));
        let (name, ratio) = (name.unwrap_or_default(), limits::EXPANSION_RATIO);
        let text = format!("column {name} was not read, as it is over {ratio} times the file");
        source.notes.advise(text, AS_CSV);
        if sampled.is_empty() || source.notes.warnings.len() > 16 {
            return Err(too_large());
        }
    }
    sampled.sort_unstable();
    source.notes.add("Parquet");
    let scan = Box::new(move |columns: &[usize], rows| store.scan(columns, rows));
    Ok(TypedRows {
        names_line: 0,
        next_line: 0,
        skipped_rows: options.skip_rows.unwrap_or(0) as u64,
        bytes_left: most,
        notes: source.notes,
        ..TypedRows::new(scan, headings, &sampled)?
    })
}

impl Parquet {
    /// The fields of the schema that hold `columns`, in order.
    fn fields(&self, columns: &[usize]) -> Vec<usize> {
        let fields = columns.iter().filter_map(|&at| match &self.origins[at] {
            Origin::Field(path) => Some(path[0]),
            Origin::Range { .. } => None,
        });
        Vec::from_iter(BTreeSet::from_iter(fields))
    }

    fn size(&self, columns: &[usize]) -> u64 {
        let sizes = self.fields(columns).into_iter().map(|at| self.sizes[at]);
        sizes.fold(0, u64::saturating_add)
    }

    fn scan(&self, columns: &[usize], rows: usize) -> Result<Batches> {
        if self.size(columns) > self.most {
            return Err(too_large());
        }
        let fields = self.fields(columns);
        let stored = self.file.metadata().file_metadata().schema_descr();
        let mask = ProjectionMask::roots(stored, fields.iter().copied());
        let levels = parquet_to_arrow_field_levels(stored, mask, Some(self.schema.fields()));
        let (levels, file) = (levels.map_err(damaged)?, CheckedFile(self.file.clone()));
        let reader = ParquetRecordBatchReader::try_new_with_row_groups(&levels, &file, rows, None);
        let origins = Vec::from_iter(columns.iter().map(|&at| self.origins[at].clone()));
        let mut end = 0;
        Ok(Box::new(reader.map_err(damaged)?.map(move |batch| {
            let (batch, start) = (batch.map_err(damaged)?, end);
            end += batch.num_rows() as i64;
            let place = |field| fields.partition_point(|&other| other < field);
            let cells = |origin: &Origin| origin.cells(&batch, place, start..end);
            Ok(origins.iter().map(cells).collect())
        })))
    }
}

/// For each field of the schema, the values or the bytes that the file's index says that it holds.
fn declared_sizes(metadata: &ParquetMetaData) -> Result<Vec<u64>> {
    let stored = metadata.file_metadata().schema_descr();
    let (width, most) = (stored.num_columns(), limits::RECORD_COLUMNS);
    if width > most {
        let cause = format!("there are {width} columns, and the limit is {most}");
        return Err(Error::new(cause).remedy("save each row's numbers as one list"));
    }
    let groups = metadata.row_groups();
    if width == 0 || groups.iter().all(|group| group.num_rows() == 0) {
        return Err(Error::new("the file is empty of rows"));
    }
    let mut sizes = vec![0_u64; stored.root_schema().get_fields().len()];
    for (leaf, chunk) in groups.iter().flat_map(|it| it.columns().iter().enumerate()) {
        if let Compression::BROTLI(_) | Compression::LZO = chunk.compression() {
            let cause = "the Parquet file is compressed with Brotli or LZO";
            return Err(Error::new(cause).remedy("save it with snappy, zstd, gzip or lz4"));
        }
        let [values, bytes] =
            [chunk.num_values(), chunk.uncompressed_size()].map(i64::unsigned_abs);
        let size = &mut sizes[stored.get_column_root_idx(leaf)];
        *size = size.saturating_add(values.max(bytes));
    }
    Ok(sizes)
}

const AS_CSV: &str = "if you trust it, save it as CSV";

pub(super) fn too_large() -> Error {
    let ratio = limits::EXPANSION_RATIO;
    let cause =
        format!("the Parquet file expands to over {ratio} times its size, which is the limit");
    Error::new(cause).remedy(AS_CSV)
}

fn damaged(complaint: impl ToString) -> Error {
    Error::damaged("Parquet", complaint)
}
