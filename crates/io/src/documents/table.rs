//! A document a row.

use std::mem::take;

use super::Documents;
use super::columns::Columns;
use crate::error::{Result, quoted};
use crate::item_rows::read_cells;
use crate::passages::list::Cell;
use crate::roles::key::is_index;
use crate::table::number::{Numbers, counts_from};
use crate::table::{Row, Table, names};
use crate::{ReadOptions, stop};

pub(super) fn read(mut table: Table, options: &ReadOptions) -> Result<Documents> {
    let Columns { text, title, label } = Columns::of(&mut table, options)?;
    let wanted = Vec::from_iter([text].into_iter().chain(title).chain(label));
    let (mut cells, lines) = read_cells(&mut table, &mut [], &wanted, 0)?;
    let labels = label.and_then(|_| cells.pop());
    let titles = title.and_then(|_| cells.pop());
    let mut texts = take(&mut cells[0]);
    for (row, text) in (0..).zip(&mut texts) {
        stop::check_at(row)?;
        if let Cell::Sentences(sentences) = Cell::of(text) {
            *text = sentences.concat().join(" ");
        }
    }
    // A saved index that only counts the rows names nothing.
    let is_unnamed = label.is_some_and(|at| is_index(&table, at));
    let labels = labels.filter(|it| !(is_unnamed && counts_from(0, it.iter().map(String::as_str))));
    let label = label.filter(|_| labels.is_some());

    let mut notes = table.notes(Numbers::default());
    for (what, column) in [("text", Some(text)), ("titles", title), ("labels", label)] {
        if let Some(column) = column {
            notes.add(format!("{what} from {}", table.column_name(column)));
        }
    }
    let last = lines
        .last()
        .filter(|_| labels.is_none())
        .copied()
        .unwrap_or(0);
    let is_lost = |&&(line, has_cells): &&(u64, bool)| {
        has_cells && (lines[0]..last).contains(&line) && lines.binary_search(&line).is_err()
    };
    let lost = table
        .blank_rows
        .iter()
        .filter(|_| last > 0)
        .filter(is_lost)
        .count();
    notes.warn_of(
        lost as u64,
        "empty row",
        "skipped, and not counted in the labels",
    );
    if let [trained, ..] = &options.trained_columns[..]
        && options.text_column.is_none()
        && !names::same(table.name(text), trained)
    {
        notes.warn(format!(
            "the model's texts are from a column {}, which this table lacks",
            quoted(trained)
        ));
    }
    let blank = Documents::unlabelled(texts, "table of documents", notes);
    Ok(Documents {
        is_numbered: labels.is_none(),
        labels: labels.unwrap_or(blank.labels),
        label_column: label
            .filter(|_| !is_unnamed)
            .map_or("", |at| table.name(at))
            .into(),
        titles: titles.unwrap_or(blank.titles),
        text_column: table.name(text).into(),
        title_column: title.map_or("", |at| table.name(at)).into(),
        ..blank
    })
}

/// JSON that has no keys: one array of texts, or an array of tokens for each document.
pub(super) fn read_arrays(mut table: Table) -> Result<Documents> {
    let (is_one, mut texts, mut row) = (table.sample.len() == 1, Vec::new(), Row::default());
    while table.next_row(&mut row)? {
        match is_one {
            true => texts.extend(row.cells().map(String::from)),
            false => texts.push(Vec::from_iter(row.filled()).join(" ")),
        }
    }
    let format = if is_one {
        "a list of texts"
    } else {
        "lists of tokens"
    };
    Ok(Documents::unlabelled(
        texts,
        format,
        table.notes(Numbers::default()),
    ))
}
