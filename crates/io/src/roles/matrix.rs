//! Whether a table is a matrix or has a pair in each row, and where a matrix's labels are.

use std::collections::HashSet;

use super::pairs::kinds;
use crate::error::{Error, Result};
use crate::table::number::{Numbers, could_name_column, is_integer, is_number, is_value, truth};
use crate::table::{Row, Table, names};
use crate::{Format, ReadOptions, Sides, normal_form, settings};

pub(crate) struct Layout {
    pub has_header: bool,
    /// Whether rows start with a label.
    pub has_labels: bool,
    /// The columns of numbers. Any others hold remarks, as a spreadsheet's `Notes` does.
    pub columns: Vec<usize>,
    /// The number of cells in a row.
    pub width: usize,
    /// Whether the rows and the columns are two kinds of item.
    pub is_two_sided: bool,
}

impl Layout {
    /// The layout of a table that is a matrix, or is said to be one. Title rows are dropped.
    pub fn find(table: &mut Table, is_graph: bool, options: &ReadOptions) -> Result<Option<Self>> {
        let square =
            |table: &Table| squares(table, options).find(|it| it.is_square(table, is_graph));
        let evident = |table: &Table| Self::of_pivot(table, options).or_else(|| square(table));
        let mut found = evident(table);
        if found.is_none() && options.skip_rows.is_none() {
            table.drop_titles();
            found = evident(table);
        }
        let first = &table.sample[0];
        if found.is_none() && (options.format == Some(Format::Matrix) || starts_as_one(table)) {
            let possible = squares(table, options)
                .filter(|it| it.width == widest(table) && it.share_of_words(table) < 0.05);
            found = match options.sides {
                Sides::Two => Some(Self::two_sided(table, options)),
                _ => possible.min_by_key(|it| (it.has_header, it.has_labels)),
            };
            if found.is_none() {
                let cause = "the rows do not make a square of numbers, of the columns' items";
                return Err(Error::at(first.line, cause).advise(
                    "complete the matrix, pass {} if its rows and columns are different kinds of item, or see {}, {} and {}",
                    &[settings::BIPARTITE, settings::HEADER, settings::SKIP_ROWS, settings::SEPARATOR],
                ));
            }
        }
        if !found.as_ref().is_some_and(|it| it.is_two_sided)
            && lacks_diagonal(table, found.is_some())
        {
            let cause = "the rows are a triangle with no diagonal, whose first column may be labels or distances";
            return Err(Error::at(first.line, cause).remedy("write 0 on the diagonal"));
        }
        Ok(found)
    }

    /// The labels in the header, or else numbers from 0.
    pub fn column_labels(&self, table: &Table) -> Vec<String> {
        let header = &table.sample[0];
        if !self.has_header || self.has_default_names(header) {
            return Vec::from_iter((0..self.columns.len()).map(|at| at.to_string()));
        }
        // R writes no cell above the rows' labels.
        let is_short = self.columns.last() >= Some(&header.width())
            || (header.width() < self.width && table.cells(0).nth(1) == Some(header.cell(0)));
        let shift = usize::from(self.has_labels && is_short);
        let label = |column: &usize| normal_form(header.cell(column - shift)).into();
        self.columns.iter().map(label).collect()
    }

    /// Whether the columns have the names that pandas or Polars gives to those of an array.
    fn has_default_names(&self, header: &Row) -> bool {
        let numbers = header
            .cells()
            .map(|it| it.trim_start_matches("column_").parse().ok());
        numbers.eq((0..self.columns.len()).map(Some))
    }

    /// The sampled rows below the header.
    fn rows<'a>(&self, table: &'a Table) -> Vec<&'a Row> {
        Vec::from_iter(table.sample.range(usize::from(self.has_header)..))
    }

    /// The share of the sampled cells that `holds` for.
    fn share(&self, table: &Table, holds: impl Fn(&str) -> bool) -> f64 {
        let rows = self.rows(table);
        let count = |row: &&Row| {
            self.columns
                .iter()
                .filter(|&&at| holds(row.cell(at)))
                .count()
        };
        rows.iter().map(count).sum::<usize>() as f64 / (rows.len() * self.columns.len()) as f64
    }

    fn share_of_words(&self, table: &Table) -> f64 {
        self.share(table, |cell| !is_entry(cell))
    }

    /// Whether each row starts with the label of a column.
    fn labels_agree(&self, table: &Table) -> bool {
        let columns = HashSet::<_>::from_iter(self.column_labels(table));
        let is_column = |row: &&Row| columns.contains(&*normal_form(row.cell(0)));
        self.has_header && self.has_labels && self.rows(table).iter().all(is_column)
    }

    /// Whether the sample may be a square's start, and what are taken for labels can be labels. The
    /// first row and column of a matrix without any also agree with each other.
    fn fits(&self, table: &Table) -> bool {
        let (first, rows, size) = (&table.sample[0], self.rows(table), self.columns.len());
        let has_corner = self.has_header && self.has_labels && first.width() > size;
        (rows.len() == size || (rows.len() < size && !table.is_whole))
            && (!has_corner || first.cell(0).is_empty() || could_name_column(first.cell(0)))
            && distinct(self.column_labels(table).iter().map(String::as_str)) == size
            && (!self.has_labels
                || distinct(rows.iter().map(|it| it.cell(0))) * 10 >= rows.len() * 9)
            && (axes(table).is_none() || self.labels_agree(table))
    }

    /// Whether the sample is a matrix by its labels, its diagonal or its symmetry. Three rows of
    /// three numbers are more often three edges, so a small matrix must show more.
    fn is_square(&self, table: &Table, is_graph: bool) -> bool {
        let (first, rows) = (&table.sample[0], self.rows(table));
        let cell = |row: usize, column: usize| rows[row].cell(self.columns[column]);
        let is_blank =
            |cell: &str| number(cell).is_some_and(|it| it.is_nan() || is_nearly_zero(it));
        let all_pairs = |holds: &dyn Fn(&str, &str) -> bool| {
            (0..rows.len()).all(|row| (0..row).all(|at| holds(cell(at, row), cell(row, at))))
        };
        let hollow = (0..rows.len()).all(|at| is_blank(cell(at, at)));
        let symmetric =
            all_pairs(&|a, b| a == b || number(a).is_some_and(|it| Some(it) == number(b)));
        let triangular = all_pairs(&|a, _| is_blank(a)) || all_pairs(&|_, b| is_blank(b));
        // An array in a DataFrame has no names to say that its rows are pairs.
        let is_array = table.has_names() && self.has_default_names(first);
        // pandas numbers the rows and the columns of a few edges alike.
        let is_numbered =
            self.columns.len() < 4 && first.cell(0).is_empty() && table.first_row_numbers_columns();
        match usize::from(self.has_labels) + self.columns.len() {
            _ if self.columns.len() < 2 || self.share_of_words(table) > 0.25 => false,
            // Rows that merely end in a separator have an empty last column too.
            _ if self.width > widest(table) => {
                !self.has_header && hollow && all_pairs(&|a, b| a.is_empty() || a == b)
            }
            _ if self.labels_agree(table) && !is_numbered => true,
            ..=3 if self.has_header && names_edges(first) => false,
            ..=2 => hollow && symmetric && !is_graph,
            3 if is_array => hollow || (symmetric && cell(0, 0) == cell(1, 1)),
            3 => hollow && (symmetric || triangular),
            _ => hollow || symmetric || is_array,
        }
    }

    /// The layout of a matrix with two sides, such as a pivot table of users by films.
    fn two_sided(table: &Table, options: &ReadOptions) -> Self {
        let (first, width) = (&table.sample[0], widest(table));
        let (corner, below) = (first.cell(0), || table.cells(0).skip(1));
        let names_rows = names_item(corner) || axes(table).is_some();
        let has_words = !first.cells().skip(1).all(is_entry);
        let has_header = options.header.unwrap_or(
            has_words
                || names_rows
                || (corner.is_empty() && below().all(|cell| !cell.is_empty()))
                || (could_name_column(corner) && below().all(is_number))
                || (width > 3 && table.first_row_numbers_columns()),
        );
        let ids: Option<Vec<u64>> = below().map(|cell| cell.parse().ok()).collect();
        let is_rising = ids.is_some_and(|ids| ids.len() > 3 && ids.is_sorted_by(|a, b| a < b));
        let is_headed = corner.is_empty()
            || names_rows
            || first.len() < width
            || (!is_value(corner) && (!has_words || is_rising));
        let has_labels = !below().all(is_entry)
            || if has_header {
                is_headed
            } else {
                !is_entry(corner)
            };
        let width = width.max(first.len() * usize::from(!has_header));
        Self {
            has_header,
            has_labels,
            columns: Vec::from_iter(usize::from(has_labels)..width),
            width,
            is_two_sided: true,
        }
    }

    /// [`Self::two_sided`], if the rows cannot well be edges. Rows of a user, a film, a rating and a
    /// time are all numbers too, so a matrix must show itself by its header, its gaps or its zeros.
    pub fn of_pivot(table: &Table, options: &ReadOptions) -> Option<Self> {
        let (first, axes) = (&table.sample[0], axes(table));
        let is_implied = options.sides == Sides::Guess && axes.is_some_and(kinds::are_two);
        (is_implied || options.sides == Sides::Two).then_some(())?;
        let layout = Self::two_sided(table, options);
        let (rows, corner) = (layout.rows(table), first.cell(0));
        let may_be_one = layout.width > 2
            && rows.len() > 1
            && layout.share_of_words(table) == 0.0
            && (!layout.has_labels || distinct(rows.iter().map(|it| it.cell(0))) == rows.len());
        let is_sparse =
            layout.width > 3 && layout.share(table, |it| number(it) == Some(0.0)) >= 0.25;
        // pandas heads an edge list's row numbers with nothing too, and may number its columns.
        let has_index = corner.is_empty() && rows.iter().all(|row| is_integer(row.cell(0)));
        let is_id = |cell: &str| number(cell).is_some_and(|it| it.fract() == 0.0);
        let has_ends = |row: &&Row| {
            !row.cell(0).is_empty() && is_id(row.cell(1)) && (!has_index || is_id(row.cell(2)))
        };
        let is_evident = if layout.has_header {
            let is_headed = (corner.is_empty() && !has_index)
                || (could_name_column(corner) && first.cells().skip(1).all(is_number));
            !names_edges(first)
                && (is_sparse || is_headed || layout.width > 8 || !rows.iter().all(has_ends))
        } else {
            is_sparse && rows.iter().all(|row| row.len() == first.len())
        };
        (axes.is_some() || (may_be_one && is_evident)).then_some(layout)
    }
}

/// What the rows and the columns of a pivot table are, as its corner says with `user\film`.
pub(crate) fn axes(table: &Table) -> Option<[&str; 2]> {
    let first = &table.sample[0];
    let (rows, columns) = first.cell(0).split_once('\\')?;
    let is_row = |row: &Row| !row.cell(0).contains('\\') && row.cells().skip(1).all(is_entry);
    let is_pivot = table.sample.len() > 1 && table.sample.range(1..).all(is_row);
    let has_ends = names::usual_ends(first.cells().take(4)).is_some();
    (is_pivot && !has_ends).then_some([rows.trim(), columns.trim()])
}

/// The square layouts that the sample allows: those with more remarks and labels first.
fn squares(table: &Table, options: &ReadOptions) -> impl Iterator<Item = Layout> {
    let (first, width) = (&table.sample[0], widest(table));
    // Remarks come after the labels or after the numbers, under a heading that is no row's label.
    let holds_remarks = |&at: &usize| {
        let below = || table.cells(at).skip(1);
        (at < 3 || at + 3 >= width)
            && !table.cells(0).skip(1).any(|label| label == first.cell(at))
            && match table.is_whole {
                true => {
                    !below().all(is_entry)
                        || (!is_entry(first.cell(at)) && below().all(str::is_empty))
                }
                false => !below().all(is_entry) && !below().any(is_number),
            }
    };
    let remarks = Vec::from_iter((1..width).filter(holds_remarks));
    // A lower triangle without its diagonal leaves the last column empty.
    let wider = table
        .sample
        .iter()
        .all(|row| row.len() > width)
        .then_some((width + 1, vec![]));
    let without = (!remarks.is_empty() && table.sample.len() > 2).then_some((width, remarks));
    let shapes = [without, Some((width, vec![])), wider]
        .into_iter()
        .flatten();
    let layouts = shapes.flat_map(|(width, remarks)| {
        [(true, 1), (true, 0), (false, 1), (false, 0)].map(|(has_header, start)| Layout {
            has_header,
            has_labels: start == 1,
            columns: (start..width).filter(|at| !remarks.contains(at)).collect(),
            width,
            is_two_sided: options.sides == Sides::Two,
        })
    });
    layouts.filter(|it| options.header != Some(!it.has_header) && it.fits(table))
}

/// Whether the table starts as a matrix with labels does, even if it makes no square.
fn starts_as_one(table: &Table) -> bool {
    let first = &table.sample[0];
    let is_column = |at: usize| first.filled().any(|name| name == table.sample[at].cell(0));
    let has_corner = first.cell(0).is_empty() && !table.first_row_numbers_columns();
    (has_corner && table.sample.len() > 2 && (1..3).all(is_column)) || axes(table).is_some()
}

/// Whether bare numbers are a triangle that stops short of its diagonal. Its blank row has been
/// dropped, so the rest is no square or, if it `is_square`, has numbers in the place of labels.
fn lacks_diagonal(table: &Table, is_square: bool) -> bool {
    let (first, height) = (&table.sample[0], table.sample.len());
    let header = Some(first).filter(|row| row.width() > 1);
    let rows = || table.sample.iter().skip(usize::from(header.is_some()));
    let is_label = |cell| header.is_some_and(|header| header.cells().any(|name| name == cell));
    let is_lower = rows().count() > 1
        && header.is_none_or(|header| !header.cell(0).is_empty())
        && (rows().zip(1..)).all(|(row, width)| row.width() == width && is_number(row.cell(0)))
        && !rows().all(|row| is_label(row.cell(0)))
        && !rows().all(|row| number(row.cell(row.width() - 1)).is_some_and(is_nearly_zero));
    is_lower
        || (!is_square && table.has_names() && table.blank_rows.len() == 1 && height == first.len())
}

/// Whether a header is that of an edge list.
fn names_edges(header: &Row) -> bool {
    // Among many columns, a film or a word may be called anything.
    let start = || header.cells().take(4);
    names::usual_ends(start()).is_some()
        || (header.len() <= 8 && start().any(names::is_weight))
        || start().filter(|name| names_item(name)).count() > 1
}

fn names_item(name: &str) -> bool {
    names::is_identifier(name) || kinds::is_plain(name)
}

fn widest(table: &Table) -> usize {
    table.sample.iter().map(Row::width).max().unwrap_or(0)
}

fn distinct<'a>(labels: impl Iterator<Item = &'a str>) -> usize {
    HashSet::<_>::from_iter(labels.filter(|label| !label.is_empty())).len()
}

/// Whether `cell` belongs among a matrix's numbers.
fn is_entry(cell: &str) -> bool {
    is_value(cell) || word_value(cell).is_some()
}

fn number(cell: &str) -> Option<f64> {
    word_value(cell).or_else(|| Numbers::default().parse(cell).ok())
}

/// The number that a word stands for: 1 or 0 for a truth value, and NaN for a gap.
pub(crate) fn word_value(cell: &str) -> Option<f64> {
    let is_gap = || !cell.contains(|c: char| c.is_ascii_digit()) && is_value(cell);
    (truth(cell).map(f64::from)).or_else(|| is_gap().then_some(f64::NAN))
}

/// Whether a value on the diagonal is 0 but for rounding in `f32`, as `1 - cosine` often is.
pub(crate) fn is_nearly_zero(value: f64) -> bool {
    value.abs() <= 1e-6
}
