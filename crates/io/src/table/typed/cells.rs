//! An Arrow array of any type, as text or as numbers.

use std::fmt::Write;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, Float32Array, Float64Array, LargeListArray, StringViewArray};
use arrow_cast::cast;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{ArrowError, DataType};

use super::schema::list_item;
use crate::table::number::Float;

/// Cells as a CSV file would have them.
pub(super) enum Texts {
    Strings(StringViewArray),
    Singles(Float32Array),
    Doubles(Float64Array),
    /// The lists, their items, and whether those are written in quotes.
    Lists(LargeListArray, Box<Texts>, bool),
}

impl Texts {
    pub fn of(array: &ArrayRef) -> Result<Self, ArrowError> {
        let kind = array.data_type();
        if let Some(item) = list_item(kind) {
            let (lists, items) = lists(array)?;
            let is_text = item.data_type().is_string();
            return Ok(Self::Lists(lists, Self::of(&items)?.into(), is_text));
        }
        let strings = match kind {
            DataType::Dictionary(_, values) => return Self::of(&cast(array, values)?),
            // As UTC, which needs no table of time zones.
            DataType::Timestamp(unit, Some(_)) => {
                return Self::of(&cast(array, &DataType::Timestamp(*unit, None))?);
            }
            DataType::Float16 | DataType::Float32 => {
                let singles = cast(array, &DataType::Float32)?;
                return Ok(Self::Singles(singles.as_primitive().clone()));
            }
            DataType::Float64 => return Ok(Self::Doubles(array.as_primitive().clone())),
            _ if kind.is_string() || kind.is_integer() => {
                cast(array, &DataType::Utf8View)?.as_string_view().clone()
            }
            _ if kind.is_binary() || matches!(kind, DataType::FixedSizeBinary(_)) => {
                let is_uuid = *kind == DataType::FixedSizeBinary(16);
                let bytes = cast(array, &DataType::LargeBinary)?;
                let cells = bytes.as_binary::<i64>().iter();
                (cells.map(|cell| cell.map(|cell| spelled_bytes(cell, is_uuid)))).collect()
            }
            _ => formatted(array)?,
        };
        Ok(Self::Strings(strings))
    }

    /// Appends a cell, and stops once `text` is longer than `end`. A null is empty.
    pub fn write(&self, at: usize, text: &mut String, end: usize) {
        match self {
            Self::Strings(cells) if cells.is_valid(at) => {
                let (cell, room) = (cells.value(at), end.saturating_sub(text.len()));
                text.push_str(&cell[..cell.ceil_char_boundary(room.saturating_add(1))]);
            }
            Self::Singles(cells) if cells.is_valid(at) => {
                _ = write!(text, "{}", Float(cells.value(at)));
            }
            Self::Doubles(cells) if cells.is_valid(at) => {
                _ = write!(text, "{}", Float(cells.value(at)));
            }
            Self::Lists(lists, items, is_text)
                if lists.is_valid(at) && lists.value_length(at) > 0 =>
            {
                text.push('[');
                for (place, item) in span(lists, at).enumerate() {
                    if text.len() > end {
                        return;
                    }
                    text.push_str(if place > 0 { ", " } else { "" });
                    let start = text.len();
                    items.write(item, text, end);
                    if text.len() == start {
                        text.push_str("null");
                    } else if *is_text {
                        let quoted = serde_json::Value::String(text.split_off(start));
                        _ = write!(text, "{quoted}");
                    }
                }
                text.push(']');
            }
            _ => {}
        }
    }
}

/// Dates, decimals and the rest, by Arrow's own formatter.
fn formatted(array: &ArrayRef) -> Result<StringViewArray, ArrowError> {
    let moment = Some("%Y-%m-%d %H:%M:%S%.f");
    let options = (FormatOptions::new().with_timestamp_format(moment)).with_datetime_format(moment);
    let formatter = ArrayFormatter::try_new(array, &options)?;
    let cell = |at| {
        let text = formatter.value(at).to_string();
        // Ids are often stored as decimals, and dates as times.
        let text = match array.data_type().is_numeric() && text.contains('.') {
            true => text.trim_end_matches('0').trim_end_matches('.'),
            false => text.trim_end_matches(" 00:00:00"),
        };
        Some(text.to_owned())
    };
    Ok((0..array.len()).map(cell).collect())
}

/// Old programs do not mark their strings.
fn spelled_bytes(bytes: &[u8], is_uuid: bool) -> String {
    if let (Ok(text), false) = (str::from_utf8(bytes), is_uuid || bytes.contains(&0)) {
        return text.into();
    }
    let mut text = String::from(if is_uuid { "" } else { "0x" });
    for (at, byte) in bytes.iter().enumerate() {
        let has_dash = is_uuid && [4, 6, 8, 10].contains(&at);
        _ = write!(text, "{}{byte:02x}", if has_dash { "-" } else { "" });
    }
    text
}

/// Cells that are stored as numbers, or as lists of them. A null among them is NaN.
pub(super) struct Numbers {
    pub values: Float64Array,
    pub lists: Option<LargeListArray>,
}

impl Numbers {
    /// `None` if the type holds no numbers.
    pub fn of(array: &ArrayRef) -> Option<Self> {
        let (lists, items) = match list_item(array.data_type()) {
            Some(_) => lists(array).map(|it| (Some(it.0), it.1)).ok()?,
            None => (None, array.clone()),
        };
        if !items.data_type().is_numeric() && *items.data_type() != DataType::Boolean {
            return None;
        }
        let values = cast(&items, &DataType::Float64).ok()?;
        let mut values: Float64Array = values.as_primitive().clone();
        if values.null_count() > 0 {
            values = Float64Array::from_iter_values(values.iter().map(|it| it.unwrap_or(f64::NAN)));
        }
        Some(Self { values, lists })
    }

    /// A cell's list, unless it is missing or empty.
    pub fn list(&self, at: usize) -> Option<Vec<f64>> {
        let lists = self.lists.as_ref().filter(|it| it.is_valid(at))?;
        Some(self.values.values()[span(lists, at)].to_vec()).filter(|list| !list.is_empty())
    }
}

/// Lists of any layout, and just their own items: a slice of an array still holds all the others.
fn lists(array: &ArrayRef) -> Result<(LargeListArray, ArrayRef), ArrowError> {
    let item = list_item(array.data_type()).expect("the type is a list");
    let lists = cast(array, &DataType::LargeList(item.clone()))?;
    let lists: &LargeListArray = lists.as_list();
    let (first, end) = (lists.offsets()[0], lists.offsets()[lists.len()]);
    let items = (lists.values()).slice(first as usize, (end - first) as usize);
    Ok((lists.clone(), items))
}

/// Where a list is among the items that [`lists`] gives.
fn span(lists: &LargeListArray, at: usize) -> std::ops::Range<usize> {
    let offset = |at: usize| (lists.offsets()[at] - lists.offsets()[0]) as usize;
    offset(at)..offset(at + 1)
}
