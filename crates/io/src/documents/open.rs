//! Tells a table of documents from plain text. A table is opened as [`ItemRows`](crate::ItemRows)
//! opens it, so that a later join has the same rows.

use std::path::Path;

use super::markdown;
use crate::error::{Error, Result};
use crate::item_rows::{is_lone_text, open_text};
use crate::passages::{choose, header};
use crate::source::{Damage, Source, Text};
use crate::table::{Opened, Table};
use crate::{Format, ReadOptions, settings};

pub(crate) enum Input {
    Table(Box<Table>),
    /// JSON that has no keys.
    Arrays(Box<Table>),
    Plain(Box<Text>),
}

/// Whether a file with this ending is a document.
pub(super) fn is_text_ending(ending: &str) -> bool {
    ["txt", "text", "rst"].contains(&ending) || markdown::is_ending(ending)
}

pub(crate) fn open(path: &Path, options: &ReadOptions) -> Result<Input> {
    let source = Source::open(path)?;
    let damage = match is_text_ending(source.extension()) {
        true => Damage::Count,
        false => Damage::Refuse,
    };
    let has_records = match options.format {
        None | Some(Format::Table) => source.table_format().is_some(),
        Some(Format::Parquet | Format::Xlsx | Format::JsonLines) => true,
        Some(other) => {
            let cause = format!("the format {other} does not hold documents");
            return Err(Error::new(cause).remedy(settings::OTHER_FORMAT));
        }
    };
    let opened = match has_records {
        true => Opened::new(source, options, damage)?,
        false => Opened::Text(Text::new(source, options, damage)?.into()),
    };
    match opened {
        Opened::Records(table) => Ok(Input::Table(table)),
        Opened::Text(text) => of_text(*text, options),
    }
}

fn of_text(mut text: Text, options: &ReadOptions) -> Result<Input> {
    let (ending, column) = (text.extension().to_owned(), options.text_column.as_deref());
    let is_named = |column: &Option<String>| column.as_ref().is_some_and(|it| it != "none");
    let is_asked = options.format.is_some()
        || options.separator.is_some()
        || [&options.text_column, &options.title_column, &options.source]
            .into_iter()
            .any(is_named);
    if column == Some("none") || (!is_asked && (markdown::is_ending(&ending) || ending == "rst")) {
        return Ok(Input::Plain(text.into()));
    }
    let sample = text.sample()?;
    if Table::is_json(sample) || ["json", "jsonl"].contains(&&*ending) {
        return Ok(match Table::of_json(text)? {
            table if table.has_names() || is_asked => Input::Table(table.into()),
            table => Input::Arrays(table.into()),
        });
    }
    let separator = header::find(sample, options).map(|(_, separator)| separator);
    let is_table = is_asked
        || separator.is_some()
        || ["csv", "tsv"].contains(&&*ending)
        || (is_lone_text(sample) && !is_text_ending(&ending));
    if !is_table {
        return Ok(Input::Plain(text.into()));
    }
    // Sentences in one column have no separator, and spaces must not pass for one.
    let first = sample.lines().next().unwrap_or_default();
    let is_one_column = separator.or(options.separator).is_none()
        && !first.contains([',', ';', '\t', '|'])
        && choose::is_prose(sample.lines().skip(1));
    if is_one_column && options.header.unwrap_or(header::may_be_name(first)) {
        return Ok(Input::Table(Table::of_prose(text, 0, '\t')?.into()));
    } else if is_one_column && !is_asked {
        return Ok(Input::Plain(text.into()));
    }
    let options = ReadOptions {
        separator: options.separator.or(separator),
        ..options.clone()
    };
    Ok(Input::Table(open_text(text, &options)?.into()))
}
