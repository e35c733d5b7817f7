//! A square matrix as text, with or without labels.

use std::collections::{HashMap, HashSet};

use super::remarks::Remarks;
use super::square::{Square, is_nearly_zero};
use super::weight::WeightReader;
use super::{Entries, Relations, pivot};
use crate::error::{Error, Result, quoted};
use crate::notes::count;
use crate::table::number::{Numbers, could_name_column, is_integer, is_number, is_value};
use crate::table::{Row, Table};
use crate::{Format, ReadOptions, Sides, settings};

/// Where the numbers start.
#[derive(Debug, Clone, Copy)]
struct Layout {
    has_header: bool,
    /// 1 if rows start with a label.
    first_column: usize,
    size: usize,
}

impl Layout {
    /// The layouts whose shape the sample allows, those with more labels first.
    fn possible(table: &Table, options: &ReadOptions) -> impl Iterator<Item = Self> {
        let width = table.sample.iter().map(Row::width).max().unwrap_or(0);
        let header = options.header;
        let filled = [(true, 1), (true, 0), (false, 1), (false, 0)].map(|labels| (width, labels));
        let wider = first_column_before_an_empty_one(table, width);
        (filled.into_iter())
            .chain(wider.map(|first_column| (width + 1, (false, first_column))))
            .filter_map(move |(width, (has_header, first_column))| {
                let rows = table.sample.len() - usize::from(has_header);
                let size = width - first_column;
                let fits = if table.is_whole {
                    rows == size
                } else {
                    rows <= size
                };
                (fits && rows > 0 && header.is_none_or(|header| header == has_header)).then_some(
                    Self {
                        has_header,
                        first_column,
                        size,
                    },
                )
            })
    }

    fn rows(self, table: &Table) -> impl Iterator<Item = &Row> + Clone {
        table.sample.iter().skip(usize::from(self.has_header))
    }

    /// The header's labels. R writes no cell above the rows' labels.
    fn column_labels(self, header: &Row) -> impl Iterator<Item = &str> {
        header
            .cells()
            .skip(header.width().saturating_sub(self.size))
            .take(self.size)
    }

    /// The share of the cells that are neither numbers nor left out.
    fn share_of_words(self, table: &Table) -> f64 {
        let cells = || {
            self.rows(table)
                .flat_map(|row| row.cells().skip(self.first_column))
        };
        cells().filter(|cell| !is_value(cell)).count() as f64 / cells().count().max(1) as f64
    }

    /// Whether what this layout takes for labels can be labels. The first row and column of a
    /// matrix without any also agree with each other.
    fn allows_labels(self, table: &Table) -> bool {
        let first = &table.sample[0];
        let has_corner = self.has_header && first.width() > self.size;
        let corner = first.cell(0);
        let has_fractions = first
            .cells()
            .any(|cell| is_number(cell) && !is_integer(cell));
        (!has_corner || corner.is_empty() || (could_name_column(corner) && !has_fractions))
            && (!self.has_header || distinct(self.column_labels(first)) == self.size)
            && (self.first_column == 0
                || distinct(self.rows(table).map(|row| row.cell(0))) * 10
                    >= self.rows(table).count() * 9)
    }

    /// Whether the sample is a matrix by its labels, its diagonal or its symmetry. Three rows of
    /// three numbers are more often three edges, so a small matrix must show more.
    fn is_evident(self, table: &Table, entries: Entries) -> bool {
        let rows: Vec<_> = self.rows(table).collect();
        if self.size < 2 || !self.allows_labels(table) || self.share_of_words(table) > 0.25 {
            return false;
        }
        if self.has_header && self.first_column == 1 {
            let columns: HashSet<_> = self.column_labels(&table.sample[0]).collect();
            if rows.iter().all(|row| columns.contains(row.cell(0))) {
                return true;
            }
        }
        let cell = |row: usize, column: usize| rows[row].cell(self.first_column + column);
        let blank = |cell: &str| is_zero(cell) || cell.is_empty() || cell == "-";
        let hollow = (0..rows.len()).all(|row| blank(cell(row, row)));
        let upper = || {
            (0..rows.len()).flat_map(|row| (row + 1..rows.len()).map(move |column| (row, column)))
        };
        let symmetric = upper().all(|(row, column)| is_same(cell(row, column), cell(column, row)));
        let triangular = upper().all(|(row, column)| blank(cell(row, column)))
            || upper().all(|(row, column)| blank(cell(column, row)));
        match self.size + self.first_column {
            ..=2 => hollow && symmetric && entries == Entries::Distances,
            3 => hollow && (symmetric || (triangular && entries == Entries::Distances)),
            _ => hollow || symmetric,
        }
    }
}

/// Whether two cells are equal as text or as numbers, as `2` and `2.0` are.
fn is_same(a: &str, b: &str) -> bool {
    a == b || a.parse::<f64>().is_ok_and(|number| b.parse() == Ok(number))
}

/// Where the numbers start, if the rows are a matrix with no header whose last column is all empty.
/// Rows that merely end in a separator look the same, so each pair's two cells must agree.
fn first_column_before_an_empty_one(table: &Table, width: usize) -> Option<usize> {
    let rows = &table.sample;
    let first_column = usize::from(rows.iter().all(|row| !is_value(row.cell(0))));
    let cell = |row: usize, column: usize| rows[row].cell(first_column + column);
    let is_mirrored = |row: usize| {
        (cell(row, row).is_empty() || is_zero(cell(row, row)))
            && (0..row).all(|above| ["", cell(row, above)].contains(&cell(above, row)))
    };
    (rows.iter().all(|row| row.len() > width) && (0..rows.len()).all(is_mirrored))
        .then_some(first_column)
}

fn is_zero(cell: &str) -> bool {
    Numbers::default().parse(cell).is_ok_and(is_nearly_zero)
}

fn distinct<'a>(labels: impl Iterator<Item = &'a str>) -> usize {
    labels
        .filter(|label| !label.is_empty())
        .collect::<HashSet<_>>()
        .len()
}

/// Whether the rows start with the labels of the columns, even if they make no square.
fn starts_like_a_matrix(table: &Table) -> bool {
    let first = &table.sample[0];
    first.cell(0).is_empty()
        && table.sample.len() > 2
        && (1..3).all(|index| {
            !is_value(first.cell(index)) && first.cell(index) == table.sample[index].cell(0)
        })
}

/// Refuses a triangle of bare numbers that stops short of its diagonal. Its first row is blank and
/// has been dropped, so its first column would pass for labels.
pub(super) fn check_diagonal(table: &Table) -> Result<()> {
    let header = Some(&table.sample[0]).filter(|row| row.width() > 1);
    let rows = || table.sample.iter().skip(usize::from(header.is_some()));
    let is_label = |cell| header.is_some_and(|header| header.cells().any(|name| name == cell));
    if rows().count() > 1
        && header.is_none_or(|header| !header.cell(0).is_empty())
        && (rows().zip(1..)).all(|(row, width)| row.width() == width && is_number(row.cell(0)))
        && !rows().all(|row| is_label(row.cell(0)))
        && !rows().all(|row| is_zero(row.cell(row.width() - 1)))
    {
        let cause = "the rows are a triangle with no diagonal, whose first column may be labels or distances";
        return Err(Error::at(table.sample[0].line, cause).remedy("write 0 on the diagonal"));
    }
    Ok(())
}

/// Whether the table is a matrix. If so, its title rows are dropped.
pub(super) fn is_evident(table: &mut Table, entries: Entries, options: &ReadOptions) -> bool {
    let is_matrix = |table: &Table| has_layout(table, entries, options);
    if is_matrix(table) {
        return true;
    }
    if options.skip_rows.is_none() {
        table.drop_titles();
    }
    is_matrix(table) || starts_like_a_matrix(table)
}

fn has_layout(table: &Table, entries: Entries, options: &ReadOptions) -> bool {
    Layout::possible(table, options).any(|layout| layout.is_evident(table, entries))
}

/// Takes out the columns of words without which the table is a matrix.
pub(super) fn take_remarks(table: &mut Table, entries: Entries, options: &ReadOptions) -> Remarks {
    Remarks::take(table, |table| has_layout(table, entries, options))
}

fn find_layout(table: &Table, entries: Entries, options: &ReadOptions) -> Option<Layout> {
    let evident = Layout::possible(table, options).find(|layout| layout.is_evident(table, entries));
    evident.or_else(|| {
        Layout::possible(table, options)
            .filter(|layout| layout.allows_labels(table) && layout.share_of_words(table) < 0.05)
            .last()
    })
}

pub(super) fn read(
    mut table: Table,
    entries: Entries,
    options: &ReadOptions,
    remarks: Option<Remarks>,
) -> Result<Relations> {
    is_evident(&mut table, entries, options);
    let remarks = remarks.unwrap_or_else(|| take_remarks(&mut table, entries, options));
    if options.sides == Sides::Two {
        return pivot::read(table, entries, options, &remarks);
    }
    check_diagonal(&table)?;
    let layout = find_layout(&table, entries, options).ok_or_else(|| {
        Error::at(
            table.sample[0].line,
            "the rows do not make a square of numbers",
        )
        .advise(
            "complete the matrix, pass {} if its rows and columns are different kinds of item, or see {}, {} and {}",
            &[settings::BIPARTITE, settings::HEADER, settings::SKIP_ROWS, settings::SEPARATOR],
        )
    })?;
    let Layout {
        first_column, size, ..
    } = layout;
    let header = if layout.has_header {
        table.sample.pop_front()
    } else {
        None
    };
    let mut weights = WeightReader::new(table.numbers(
        &(first_column..first_column + size).collect::<Vec<_>>(),
        options,
    )?);
    let columns: Vec<String> = match &header {
        Some(header) => layout.column_labels(header).map(str::to_owned).collect(),
        None => (0..size).map(|index| index.to_string()).collect(),
    };
    let positions: HashMap<_, _> = columns.iter().map(String::as_str).zip(0..).collect();
    let is_triangle = is_lower_triangle(&table, first_column);

    let mut rows: Vec<(usize, String, Vec<f64>)> = Vec::new();
    let mut row = Row::default();
    while table.next_row(&mut row)? {
        remarks.strip(&mut row);
        let cells = row.len().saturating_sub(first_column);
        let is_short = cells < size && !(is_triangle && cells >= rows.len());
        if is_short || row.width() > first_column + size || rows.len() == size {
            let cause = format!(
                "row {} has {}, in a matrix of {size} × {size}",
                rows.len() + 1,
                count(cells, "number")
            );
            return Err(Error::at(row.line, cause).advise(
                "make the matrix square, or pass {} for rows of pairs",
                &[settings::format(Format::Table)],
            ));
        }
        let label = if first_column == 1 {
            table.label(&row, 0)?
        } else {
            columns.get(rows.len()).map_or("", String::as_str)
        };
        let place = positions
            .get(label)
            .copied()
            .filter(|_| header.is_some())
            .unwrap_or(rows.len());
        let value = |column: usize| match row.cell(first_column + column) {
            "" | "-" => Ok(f64::NAN),
            cell if column == place && weights.numbers.parse(cell).is_ok_and(is_nearly_zero) => {
                Ok(0.0)
            }
            cell => weights
                .parse(cell, row.line)
                .map_err(|error| error.remedy(CELL_REMEDY)),
        };
        let values = (0..cells.min(size)).map(value).collect::<Result<_>>()?;
        rows.push((place, label.into(), values));
    }
    if rows.len() < size {
        let cause = format!(
            "the matrix has {size} columns and {}",
            count(rows.len(), "row")
        );
        return Err(Error::new(cause).advise(
            "check that the file is whole, or pass {} for rows of pairs, or {} if its rows and columns are different kinds of item",
            &[settings::format(Format::Table), settings::BIPARTITE],
        ));
    }
    let mut notes = table.notes(weights.numbers);
    weights
        .finish(rows.iter().flat_map(|row| &row.2).copied(), &mut notes)
        .map_err(|error| error.remedy(CELL_REMEDY))?;
    // Rows may come in another order than columns.
    rows.sort_by_key(|row| row.0);
    if let Some((_, (_, label, _))) = rows.iter().enumerate().find(|(index, row)| row.0 != *index) {
        let cause = format!(
            "the labels of the rows do not match those of the columns, near {}",
            quoted(label)
        );
        return Err(Error::new(cause).remedy("give each item one row and one column"));
    }

    remarks.note(&mut notes);
    let is_labelled = header.is_some() || first_column == 1;
    notes.add(if is_labelled {
        "with labels"
    } else {
        "rows numbered from 0"
    });
    let mut square = Square {
        labels: Vec::new(),
        values: Vec::new(),
    };
    for (_, label, mut values) in rows {
        values.resize(size, f64::NAN);
        square.labels.push(label);
        square.values.append(&mut values);
    }
    square.into_relations(entries, options, notes)
}

const CELL_REMEDY: &str = "correct it, or leave the cell empty if the pair is unknown";

/// Whether each row stops at the diagonal, as in PHYLIP's files.
fn is_lower_triangle(table: &Table, first_column: usize) -> bool {
    table
        .sample
        .iter()
        .zip(1..)
        .all(|(row, number)| row.len() == first_column + number)
}
