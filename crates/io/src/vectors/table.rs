//! A vector a row, in a column for each number or in one cell, with or without a column of labels.

use super::Vectors;
use super::builder::Builder;
use crate::error::{Error, Result};
use crate::roles::matrix::word_value;
use crate::roles::vectors::{Kind, VectorRoles};
use crate::table::number::is_value;
use crate::table::{Row, Table, is_total, list, names};
use crate::{ReadOptions, sets_of_cells, settings};

pub(super) fn read(mut table: Table, options: &ReadOptions) -> Result<Vectors> {
    let roles = VectorRoles::of(&mut table, options)?;
    let (label, group, taken) = (roles.label, roles.group, roles.columns);
    let is_list = |at: usize| roles.kinds[at] == Kind::Lists;
    let plain = Vec::from_iter(taken.iter().copied().filter(|&at| !is_list(at)));
    let mut numbers = table.numbers(&plain, options)?;
    let width = |&at: &usize| match is_list(at) {
        true => list::usual_length(table.cells(at)).unwrap_or(1),
        false => 1,
    };
    let widths = Vec::from_iter(taken.iter().map(width));
    let mut vectors = Builder::new(widths.iter().sum())?;
    let holders = taken.iter().map(|&at| table.column_name(at));
    vectors.holders = holders.zip(widths.iter().copied()).collect();
    if table.header.is_some() && plain.len() == taken.len() {
        vectors.columns = taken.iter().map(|&at| table.name(at).into()).collect();
    }
    // Who asks for all columns should hear of those that hold text.
    let mut is_used = vec![roles.is_given && options.columns != ["*"]; table.width];
    (taken.iter().chain(&label).chain(&group)).for_each(|&at| is_used[at] = true);
    table
        .shown(options)?
        .into_iter()
        .for_each(|at| is_used[at] = true);
    (0..table.width).for_each(|at| is_used[at] |= table.is_index(at));
    is_used[0] |= table.counts_rows(0);
    let is_filled = |&at: &usize| !table.name(at).is_empty() || roles.kinds[at] != Kind::Empty;
    let unused = Vec::from_iter(
        (0..table.width)
            .filter(|&at| !is_used[at])
            .filter(is_filled),
    );
    let is_index =
        label.is_some_and(|at| names::is_index(table.name(at)) && table.header.is_some());

    table.select(&Vec::from_iter(label.into_iter().chain(group)), &taken);
    let mut group_cells = Vec::new();
    let (mut row, mut vector, mut totals) = (Row::default(), Vec::new(), 0);
    let mut awaits_total = true;
    let mut after = table.header.as_ref().map_or(0, |header| header.line);
    let mut last_blanks = 0;
    loop {
        let is_read = table.next_row(&mut row)?;
        // An empty row that was dropped would change the number of every later one.
        while let Some((line, has_cells)) = table
            .blank_rows
            .pop_front_if(|it| !is_read || it.0 < row.line)
        {
            let is_row = (has_cells || table.width == 1) && line > after;
            if is_row && (table.has_names() || (label.is_none() && is_read)) {
                vectors.push(label.map(|_| ""), &vec![f32::NAN; vectors.dim], line)?;
                group_cells.extend(group.map(|_| String::new()));
            } else if has_cells && label.is_none() && !is_read {
                last_blanks += 1;
            }
        }
        if !is_read {
            break;
        }
        table.check_width(&row)?;
        vector.clear();
        for (&column, &width) in taken.iter().zip(&widths) {
            if let Some(number) = row.number(column) {
                vector.push(number);
                continue;
            }
            let (cell, stored) = (row.cell(column), row.lists.iter().find(|it| it.0 == column));
            let fault = |error: Error| {
                let hint = format!("that is in {}", table.column_name(column));
                (error.hint(hint)).or_at(row.line, "correct or remove the row")
            };
            if let Some((_, list)) = stored {
                vector.extend(list);
            } else if !is_list(column) {
                let number = numbers.parse(cell).or_else(|it| word_value(cell).ok_or(it));
                vector.push(number.map_err(fault)?);
            } else if is_value(cell) {
                vector.resize(vector.len() + width, f64::NAN);
            } else {
                list::parse(cell, &mut vector).map_err(fault)?;
            }
        }
        let label = match label {
            Some(column) if row.cell(column).is_empty() => Some(""),
            _ => label.map(|column| table.label(&row, column)).transpose()?,
        };
        if label.is_some_and(is_total)
            && std::mem::take(&mut awaits_total)
            && vectors.sums_to(&vector)
        {
            totals += 1;
            continue;
        }
        vectors.push(label, &vector, row.line)?;
        group_cells.extend(group.map(|at| group_cell(&table, &row, at)).transpose()?);
        after = row.line;
    }
    // A saved index that only counts the rows names nothing.
    if is_index && (vectors.labels.iter().zip(0_u64..)).all(|(label, row)| label.parse() == Ok(row))
    {
        vectors.labels.clear();
    }
    let mut notes = table.notes(numbers);
    notes.warn_of(last_blanks, "empty row", "skipped at the end");
    notes.warn_of(totals, "total row", "skipped");
    notes.add(["no header", "with a header"][usize::from(table.header.is_some())]);
    if let (Some(column), false) = (label, vectors.labels.is_empty()) {
        let what = if options.transpose { "names" } else { "labels" };
        notes.add(format!("{what} from {}", table.column_name(column)));
    }
    notes.add(format!("numbers from {}", table.describe_columns(&taken)));
    if let Some(column) = group {
        notes.add(format!("sets from {}", table.column_name(column)));
        vectors.groups = sets_of_cells(&group_cells);
    }
    if let Some(unused) = table.describe_unused(&unused) {
        notes.warn(unused);
    }
    let label = label.filter(|_| !is_index && !options.transpose);
    Ok(Vectors {
        label_column: label.map_or("", |at| table.name(at)).into(),
        group_column: group.map_or("", |at| table.name(at)).into(),
        ..vectors.finish("table of vectors", notes, options)?
    })
}

/// The cell that lists the sets of `row`.
fn group_cell(table: &Table, row: &Row, column: usize) -> Result<String> {
    let cell = row.cell(column);
    if cell.starts_with("[{") || cell.starts_with("[[") {
        let cause = format!(
            "{} holds nested fields, and not names",
            table.column_name(column)
        );
        let remedy = "save the names as a flat list, or name another column with {}";
        return Err(Error::at(row.line, cause).advise(remedy, &[settings::GROUP]));
    }
    Ok(cell.into())
}
