//! A table that is already in memory, as a DataFrame is.

use std::collections::VecDeque;
use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, Int64Array, LargeStringArray, NullArray, RecordBatch};
use arrow_schema::Schema;

use super::schema::{self, Heading, list_item};
use super::{Batches, TypedRows};
use crate::error::Result;

/// The cells of one column of a table in memory.
#[derive(Debug, Clone, PartialEq)]
pub enum Column {
    /// Text, kept as it is. An empty string is a missing cell.
    Text(Vec<String>),
    /// Whole numbers.
    Integers(Vec<i64>),
    /// Other numbers. NaN is a missing cell.
    Floats(Vec<f64>),
    /// Arrow arrays of one type, which follow each other.
    Arrow(Vec<ArrayRef>),
    /// The same for a level of a pandas index, which names the rows and measures nothing.
    Index(Vec<ArrayRef>),
    /// The same for a column whose source says what it holds.
    Declared(Vec<ArrayRef>, Declared),
}

/// What a column holds, by its source's word, which no guess overrules.
#[derive(Debug, Clone, PartialEq)]
pub enum Declared {
    /// The labels of the items, as an index.
    Labels,
    /// These classes, in this order, though they may be numbers.
    Classes(Vec<String>),
    /// Quantities, though they may be few and whole.
    Quantities,
}

impl Column {
    /// The named columns of an Arrow table, just as they would be read from Parquet.
    pub fn from_batches(schema: &Schema, batches: &[RecordBatch]) -> Vec<(String, Self)> {
        let rows = batches.iter().map(|batch| batch.num_rows() as i64).sum();
        let column = |(heading, origin): (Heading, schema::Origin)| {
            let mut end = 0;
            let chunks = batches.iter().map(|batch| {
                let start = end;
                end += batch.num_rows() as i64;
                origin.cells(batch, |field| field, start..end)
            });
            match heading.is_index {
                true => (heading.name, Self::Index(chunks.collect())),
                false => (heading.name, Self::Arrow(chunks.collect())),
            }
        };
        Vec::from_iter(schema::columns(schema, rows).into_iter().map(column))
    }

    fn into_chunks(self) -> Vec<ArrayRef> {
        match self {
            Self::Text(cells) => vec![Arc::new(LargeStringArray::from(cells))],
            Self::Integers(cells) => vec![Arc::new(Int64Array::from(cells))],
            Self::Floats(cells) => vec![Arc::new(Float64Array::from(cells))],
            Self::Arrow(chunks) | Self::Index(chunks) | Self::Declared(chunks, _) => chunks,
        }
    }
}

pub(in crate::table) fn open(columns: Vec<(String, Column)>) -> Result<TypedRows> {
    let column = |(name, column): (String, Column)| {
        let is_index = matches!(
            column,
            Column::Index(_) | Column::Declared(_, Declared::Labels)
        );
        let chunks = column.into_chunks();
        let heading = Heading {
            name,
            holds_lists: chunks.iter().any(|it| list_item(it.data_type()).is_some()),
            is_index,
        };
        (heading, chunks)
    };
    let (headings, mut chunks): (Vec<_>, Vec<_>) = columns.into_iter().map(column).unzip();
    let length = |chunks: &Vec<ArrayRef>| chunks.iter().map(|it| it.len()).sum::<usize>();
    let height = chunks.iter().map(length).max().unwrap_or(0);
    for chunks in &mut chunks {
        chunks.push(Arc::new(NullArray::new(height - length(chunks))));
    }
    let all = Vec::from_iter(0..headings.len());
    let scan = move |columns: &[usize], most| Ok(scan(&chunks, columns, most));
    TypedRows::new(Box::new(scan), headings, &all)
}

fn scan(chunks: &[Vec<ArrayRef>], columns: &[usize], most: usize) -> Batches {
    let filled = |&at: &usize| chunks[at].iter().filter(|it| !it.is_empty()).cloned();
    let mut left: Vec<VecDeque<_>> = columns.iter().map(|at| filled(at).collect()).collect();
    Box::new(std::iter::from_fn(move || {
        let rows = (left.iter().map(|chunks| Some(chunks.front()?.len()))).min()??;
        let rows = rows.min(most);
        let take = |chunks: &mut VecDeque<ArrayRef>| {
            let chunk = chunks.pop_front()?;
            if chunk.len() > rows {
                chunks.push_front(chunk.slice(rows, chunk.len() - rows));
            }
            Some(chunk.slice(0, rows))
        };
        left.iter_mut().map(take).collect::<Option<_>>().map(Ok)
    }))
}
