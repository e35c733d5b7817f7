//! JSON lines, or one JSON array, whose rows are all objects or all arrays.

mod values;

use std::borrow::Cow;
use std::collections::{BTreeSet, VecDeque};
use std::fmt;

use indexmap::IndexSet;
use serde::Deserializer as _;
use serde::de::{MapAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

pub(super) use values::is_evident;

use super::records::Records;
use super::{Row, SAMPLE_ROWS};
use crate::error::{Error, Result, quoted};
use crate::limits;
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
    columns: Columns,
    names_given: bool,
}

#[derive(Default)]
struct Columns {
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
            && bytes <= limits::LINE_BYTES
            && let Some((line, value)) = values.next()?
        {
            bytes += value.len();
            ahead.push_back((line, value));
        }
        let mut columns = Columns {
            are_named: ahead.front().is_some_and(|row| row.1.starts_with('{')),
            ..Columns::default()
        };
        for (line, value) in ahead.iter().filter(|row| row.1.starts_with('{')) {
            if ahead.len() == 1 && values.closing.is_none() && is_document(value, *line)? {
                let cause = "it is one JSON object, and not rows of a table";
                return Err(Error::new(cause).remedy(AS_LINES));
            }
            columns.learn(value, *line)?;
        }
        Ok(Self {
            values,
            ahead,
            names_given: !columns.are_named,
            columns,
        })
    }
}

impl Records for JsonRows {
    fn next_row(&mut self, row: &mut Row) -> Result<bool> {
        row.clear();
        if !std::mem::replace(&mut self.names_given, true) {
            self.columns.keys.iter().for_each(|key| row.push(key));
            row.line = 1;
        } else if let Some((line, value)) = self.ahead.pop_front() {
            self.columns.fill(row, &value, line)?;
        } else if let Some((line, value)) = self.values.next()? {
            self.columns.fill(row, &value, line)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn has_names(&self) -> bool {
        self.columns.are_named
    }

    fn stores_lists(&self, column: usize) -> bool {
        self.columns.with_lists.contains(&column)
    }

    fn notes(&self) -> Notes {
        let mut notes = self.values.text.notes();
        notes.add(match self.values.closing {
            Some(']') => "a JSON array",
            Some(_) => "a JSON object",
            None => "JSON lines",
        });
        if let Some((key, line)) = &self.columns.passed_over {
            let key = quoted(key);
            notes.advise(
                format!(
                    "keys that the first rows lack were not read, such as {key} on line {line}"
                ),
                "write each key in the first row, with null for no value",
            );
        }
        let fate = "not valid Unicode, and U+FFFD took the place of the fault";
        notes.warn_of(self.columns.invalid_strings, "string", fate);
        notes
    }
}

impl Columns {
    fn learn(&mut self, object: &str, line: u64) -> Result<()> {
        each_cell(object, line, "", 0, &mut |key, _, level| {
            if level == 0 || self.keys.len() < NESTED_COLUMNS {
                self.keys.insert(key);
            }
        })?;
        if self.keys.len() > limits::RECORD_COLUMNS {
            let most = limits::RECORD_COLUMNS;
            let cause = format!("the JSON has more keys than the limit of {most}");
            return Err(Error::at(line, cause).remedy(AS_LINES));
        }
        Ok(())
    }

    fn fill(&mut self, row: &mut Row, value: &str, line: u64) -> Result<()> {
        row.line = line;
        if value.starts_with('{') != self.are_named {
            let cause = "some rows of the JSON are objects, and others arrays";
            return Err(Error::at(line, cause).remedy("correct or remove the row"));
        }
        let mut cells = vec!["null"; self.keys.len()];
        if self.are_named {
            each_cell(
                value,
                line,
                "",
                0,
                &mut |key, cell, _| match self.keys.get_index_of(&key) {
                    Some(column) => cells[column] = cell,
                    None if cell != "null" => _ = self.passed_over.get_or_insert((key, line)),
                    None => {}
                },
            )?;
        } else {
            let items: Vec<&RawValue> = serde_json::from_str(value).map_err(faulty(line))?;
            cells.extend(items.into_iter().map(RawValue::get));
        }
        for (column, cell) in cells.into_iter().enumerate() {
            if cell.starts_with('[') {
                self.with_lists.insert(column);
            }
            match cell {
                "null" => row.push(""),
                _ if cell.starts_with('"') => {
                    let (text, is_valid) = unescaped(cell, line)?;
                    self.invalid_strings += u64::from(!is_valid);
                    row.push(text);
                }
                // As written, so that an id keeps all its digits.
                _ => row.push(cell),
            }
        }
        Ok(())
    }
}

/// Visits the key, the value and the level of each cell. Inner keys are named `outer.inner`.
fn each_cell<'a>(
    object: &'a str,
    line: u64,
    prefix: &str,
    level: usize,
    visit: &mut impl FnMut(String, &'a str, usize),
) -> Result<()> {
    for (key, value) in members(object, line)? {
        let key = [prefix, &unescaped(key, line)?.0].concat();
        if value.starts_with('{') && level < NESTED_LEVELS && key.len() < 256 {
            each_cell(value, line, &(key + "."), level + 1, visit)?;
        } else {
            visit(key, value, level);
        }
    }
    Ok(())
}

/// Whether a file's only object holds tables, as a graph's `nodes` and `links`, and is no row.
fn is_document(object: &str, line: u64) -> Result<bool> {
    let members = members(object, line)?;
    let bytes = |starts: &[char]| -> usize {
        let values = members.iter().filter(|member| member.1.starts_with(starts));
        values.map(|member| member.1.len()).sum()
    };
    Ok(bytes(&['{', '[']) > bytes(&['"']))
}

fn faulty(line: u64) -> impl Fn(serde_json::Error) -> Error {
    move |error| invalid(line, &error.to_string())
}

/// An object's keys and values as JSON, in the order written.
fn members(object: &str, line: u64) -> Result<Vec<(&str, &str)>> {
    struct Members;
    impl<'a> Visitor<'a> for Members {
        type Value = Vec<(&'a str, &'a str)>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<M: MapAccess<'a>>(
            self,
            mut map: M,
        ) -> std::result::Result<Self::Value, M::Error> {
            let mut members = Vec::new();
            while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
                members.push((key.get(), value.get()));
            }
            Ok(members)
        }
    }
    (Deserializer::from_str(object).deserialize_map(Members)).map_err(faulty(line))
}

/// The text, and whether it is valid. It is read as bytes, since it may end inside an emoji.
fn unescaped(string: &str, line: u64) -> Result<(Cow<'_, str>, bool)> {
    struct Bytes;
    impl Visitor<'_> for Bytes {
        type Value = Vec<u8>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> std::result::Result<Vec<u8>, E> {
            Ok(bytes.into())
        }
    }
    if !string.contains('\\') {
        return Ok((string.trim_matches('"').into(), true));
    }
    let bytes = Deserializer::from_str(string).deserialize_bytes(Bytes);
    Ok(match String::from_utf8(bytes.map_err(faulty(line))?) {
        Ok(text) => (text.into(), true),
        Err(error) => (
            String::from_utf8_lossy(error.as_bytes())
                .into_owned()
                .into(),
            false,
        ),
    })
}
