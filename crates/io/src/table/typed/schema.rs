//! The columns of an Arrow schema, with a struct's fields as columns of their own. pandas stores
//! its index last, or only describes it, and here it comes first, as in pandas' CSV.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, Int64Array, RecordBatch};
use arrow_schema::{DataType, FieldRef, Schema};
use serde_json::Value;

#[derive(Clone, Default)]
pub(super) struct Heading {
    pub name: String,
    pub holds_lists: bool,
    pub is_index: bool,
}

#[derive(Clone)]
pub(super) enum Origin {
    /// The number of a field of the schema, and then of each inner one.
    Field(Vec<usize>),
    /// pandas' RangeIndex.
    Range { start: i64, step: i64 },
}

impl Origin {
    /// The cells in the table's `rows`. `place` tells where a field of the schema is in `batch`.
    pub fn cells(
        &self,
        batch: &RecordBatch,
        place: impl Fn(usize) -> usize,
        rows: Range<i64>,
    ) -> ArrayRef {
        match *self {
            Self::Field(ref path) => {
                let inner = |array: ArrayRef, &at| array.as_struct().flatten().1.swap_remove(at);
                (path[1..].iter()).fold(batch.column(place(path[0])).clone(), inner)
            }
            Self::Range { start, step } => {
                let id = |row| start.wrapping_add(step.wrapping_mul(row));
                Arc::new(Int64Array::from_iter_values(rows.map(id)))
            }
        }
    }
}

pub(super) fn list_item(kind: &DataType) -> Option<&FieldRef> {
    use DataType::{FixedSizeList, LargeList, LargeListView, List, ListView};
    match kind {
        List(item) | LargeList(item) | ListView(item) | LargeListView(item) => Some(item),
        FixedSizeList(item, _) => Some(item),
        _ => None,
    }
}

/// The columns of a table of `rows`, in order.
pub(super) fn columns(schema: &Schema, rows: i64) -> Vec<(Heading, Origin)> {
    let (mut index, mut others) = (Vec::new(), Vec::new());
    for (at, field) in schema.fields().iter().enumerate() {
        add_fields(field, field.name().clone(), vec![at], &mut others);
    }
    let described = schema.metadata().get("pandas");
    let described: Option<Value> = described.and_then(|text| serde_json::from_str(text).ok());
    let levels = &described.unwrap_or_default()["index_columns"];
    for level in levels.as_array().into_iter().flatten().take(64) {
        let stored = |(heading, _): &mut (Heading, _)| Some(&*heading.name) == level.as_str();
        index.extend(others.extract_if(.., stored));
        index.extend(range_index(level, rows));
    }
    // Programs that copy such a file keep the column and drop the description.
    let is_unnamed = |heading: &Heading| heading.name.starts_with("__index_level_");
    index.extend(others.extract_if(.., |column| is_unnamed(&column.0)));
    for (heading, _) in &mut index {
        heading.is_index = true;
        if is_unnamed(heading) {
            heading.name.clear();
        }
    }
    [index, others].concat()
}

/// A RangeIndex that says more than the rows' order. One of another length is left from a table that
/// was since filtered or joined.
fn range_index(level: &Value, rows: i64) -> Option<(Heading, Origin)> {
    let [start, stop, step] = ["start", "stop", "step"].map(|key| level[key].as_i64());
    let (start, step, name) = (start?, step?, level["name"].as_str().unwrap_or(""));
    let length = (stop? as f64 - start as f64) / step as f64;
    let heading = Heading {
        name: name.into(),
        ..Heading::default()
    };
    (length.ceil() == rows as f64 && (start, step, name) != (0, 1, ""))
        .then_some((heading, Origin::Range { start, step }))
}

fn add_fields(field: &FieldRef, name: String, path: Vec<usize>, to: &mut Vec<(Heading, Origin)>) {
    if let DataType::Struct(fields) = field.data_type() {
        for (at, inner) in fields.iter().enumerate() {
            let name = format!("{name}.{}", inner.name());
            add_fields(inner, name, [&path[..], &[at]].concat(), to);
        }
        return;
    }
    let heading = Heading {
        name,
        holds_lists: list_item(field.data_type()).is_some(),
        is_index: false,
    };
    to.push((heading, Origin::Field(path)));
}
