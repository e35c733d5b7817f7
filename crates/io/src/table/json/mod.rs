//! JSON lines, or one JSON array, whose rows are all objects or all arrays.

mod values;

use std::collections::{BTreeSet, VecDeque};
use std::fmt;
use std::result::Result as StdResult;

use indexmap::IndexSet;
use serde::Deserializer as _;
use serde::de::{MapAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

pub(super) use values::is_evident;

use super::records::Records;
use super::{Row, SAMPLE_ROWS};
use crate::error::{Error, Result, quoted};
use crate::limits::{LINE_BYTES, RECORD_COLUMNS};
use crate::notes::Notes;
use crate::source::Text;
use values::{AS_LINES, Values, invalid};

/// Objects inside this many others stay as text.
const NESTED_LEVELS: usize = 3;
/// The keys of inner objects may be data, as in counts of words, and so without end.
const NESTED_COLUMNS: usize = 200;

pub(super) struct JsonRows {
    values: Values,
    /// The rows that were read to find the keys.
    ahead: VecDeque<(u64, String)>,
    names_given: bool,
    are_named: bool,
    keys: IndexSet<String, foldhash::fast::RandomState>,
    /// Those in which a row has had an array.
    with_lists: BTreeSet<usize>,
    /// The first key that has no column, and its line.
    passed_over: Option<(String, u64)>,
    invalid_strings: u64,
}

impl JsonRows {
    pub fn open(text: Text) -> Result<Self> {
        let mut values = Values::new(text)?;
        let (mut ahead, mut bytes) = (VecDeque::new(), 0);
        while ahead.len() < SAMPLE_ROWS
            && bytes <= LINE_BYTES
            && let Some((line, value)) = values.next()?
        {
            bytes += value.len();
            ahead.push_back((line, value));
        }
        let are_named = ahead.front().is_some_and(|row| row.1.starts_with('{'));
        let mut keys = IndexSet::default();
        for (line, value) in ahead.iter().filter(|row| row.1.starts_with('{')) {
            let faulty = |error| invalid(*line, error);
            if ahead.len() == 1 && values.closing.is_none() && is_document(value).map_err(faulty)? {
                let cause = "it is one JSON object, and not rows of a table";
                return Err(Error::new(cause).remedy(AS_LINES));
            }
            let mut learn = |key: &str, _, level| {
                if level == 0 || keys.len() < NESTED_COLUMNS {
                    keys.insert(key.into());
                }
            };
            each_cell(value, "", 0, &mut learn).map_err(faulty)?;
            if keys.len() > RECORD_COLUMNS {
                let cause = format!("the JSON has more keys than the limit of {RECORD_COLUMNS}");
                return Err(Error::at(*line, cause).remedy(AS_LINES));
            }
        }
        Ok(Self {
            values,
            ahead,
            names_given: !are_named,
            are_named,
            keys,
            with_lists: BTreeSet::new(),
            passed_over: None,
            invalid_strings: 0,
        })
    }

    fn fill(&mut self, row: &mut Row, value: &str) -> serde_json::Result<()> {
        let mut cells = vec!["null"; self.keys.len()];
        if self.are_named {
            let mut place = |key: &str, cell, _| match self.keys.get_index_of(key) {
                Some(column) => cells[column] = cell,
                None if cell == "null" || self.passed_over.is_some() => {}
                None => self.passed_over = Some((quoted(key), row.line)),
            };
            each_cell(value, "", 0, &mut place)?;
        } else {
            let items: Vec<&RawValue> = serde_json::from_str(value)?;
            cells.extend(items.into_iter().map(RawValue::get));
        }
        for (column, cell) in cells.into_iter().enumerate() {
            if cell.starts_with('[') {
                self.with_lists.insert(column);
            }
            let is_valid = row.push_with(|text| append(cell, text))?;
            self.invalid_strings += u64::from(!is_valid);
        }
        Ok(())
    }
}

impl Records for JsonRows {
    fn next_row(&mut self, row: &mut Row) -> Result<bool> {
        row.clear();
        if !std::mem::replace(&mut self.names_given, true) {
            self.keys.iter().for_each(|key| row.push(key));
            row.line = 0;
            return Ok(true);
        }
        let next = self.ahead.pop_front().map(Ok);
        let Some(next) = next.or_else(|| self.values.next().transpose()) else {
            return Ok(false);
        };
        let (line, value) = next?;
        if value.starts_with('{') != self.are_named {
            let cause = "some rows of the JSON are objects, and others arrays";
            return Err(Error::at(line, cause).remedy("correct or remove the row"));
        }
        row.line = line;
        (self.fill(row, &value)).map_err(|error| invalid(line, error))?;
        Ok(true)
    }

    fn has_names(&self) -> bool {
        self.are_named
    }

    fn stores_lists(&self, column: usize) -> bool {
        self.with_lists.contains(&column)
    }

    fn notes(&self) -> Notes {
        let mut notes = self.values.text.notes();
        notes.add(match self.values.closing {
            Some(']') => "a JSON array",
            Some(_) => "a JSON object",
            None => "JSON lines",
        });
        if let Some((key, line)) = &self.passed_over {
            let text = format!(
                "keys that the first rows lack were not read, such as {key} on line {line}"
            );
            let remedy = "write each key in the first row, with null for no value";
            notes.advise(text, remedy);
        }
        let fate = "not valid Unicode, and U+FFFD took the place of the fault";
        notes.warn_of(self.invalid_strings, "string", fate);
        notes
    }
}

/// Visits the key, the value and the level of each cell. Inner keys are named `outer.inner`.
fn each_cell<'a>(
    object: &'a str,
    prefix: &str,
    level: usize,
    visit: &mut impl FnMut(&str, &'a str, usize),
) -> serde_json::Result<()> {
    let mut key = String::from(prefix);
    for (name, value) in Deserializer::from_str(object).deserialize_map(Members)? {
        key.truncate(prefix.len());
        append(name, &mut key)?;
        if value.starts_with('{') && level < NESTED_LEVELS && key.len() < 256 {
            each_cell(value, &format!("{key}."), level + 1, visit)?;
        } else {
            visit(&key, value, level);
        }
    }
    Ok(())
}

/// Whether a file's only object holds tables, as a graph's `nodes` and `links`, and is no row.
fn is_document(object: &str) -> serde_json::Result<bool> {
    let members = Deserializer::from_str(object).deserialize_map(Members)?;
    let bytes = |starts: &[char]| -> usize {
        let values = members.iter().filter(|member| member.1.starts_with(starts));
        values.map(|member| member.1.len()).sum()
    };
    Ok(bytes(&['{', '[']) > bytes(&['"']))
}

/// Appends a value as the text of a cell. Returns whether it is valid Unicode.
fn append(value: &str, text: &mut String) -> serde_json::Result<bool> {
    match value.strip_prefix('"') {
        Some(_) if value.contains('\\') => {
            return Deserializer::from_str(value).deserialize_bytes(Unescaped(text));
        }
        Some(inside) => text.push_str(inside.trim_end_matches('"')),
        None if value == "null" => {}
        // As written, so that an id keeps all its digits.
        None => text.push_str(value),
    }
    Ok(true)
}

/// An object's keys and values as JSON, in the order written.
struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(&'a str, &'a str)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> StdResult<Self::Value, M::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            members.push((key.get(), value.get()));
        }
        Ok(members)
    }
}

/// Appends a string. It is read as bytes, since it may end inside an emoji.
struct Unescaped<'a>(&'a mut String);

impl Visitor<'_> for Unescaped<'_> {
    type Value = bool;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> StdResult<bool, E> {
        let valid = str::from_utf8(bytes);
        *self.0 += &valid.map_or_else(|_| String::from_utf8_lossy(bytes), Into::into);
        Ok(valid.is_ok())
    }
}
