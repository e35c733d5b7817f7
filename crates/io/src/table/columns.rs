//! Which columns hold what.

use std::collections::HashSet;

use super::number::{counts_up, is_number, is_value};
use super::{Row, Table, list, names};
use crate::error::{Error, Result, quoted};
use crate::{ReadOptions, Setting, normal_form};

impl Table {
    /// The column's name in the header; empty without one.
    pub fn name(&self, column: usize) -> &str {
        self.header.as_ref().map_or("", |row| row.cell(column))
    }

    /// The column as a message calls it.
    pub fn column_name(&self, column: usize) -> String {
        match self.name(column) {
            "" => format!("column {}", column + 1),
            name => format!("column {}", quoted(name)),
        }
    }

    /// The column that the value of `setting` names or numbers, if it was given.
    pub fn chosen(&self, setting: Setting, value: Option<&str>) -> Result<Option<usize>> {
        let Some(value) = value else { return Ok(None) };
        let mut columns = 0..self.width;
        let column = (value.parse().ok())
            .and_then(|number: usize| number.checked_sub(1).filter(|at| columns.contains(at)))
            .or_else(|| columns.clone().find(|&at| self.name(at) == value))
            .or_else(|| {
                columns.find(|&at| names::same(&normal_form(self.name(at)), &normal_form(value)))
            });
        column.map(Some).ok_or_else(|| {
            let mut hint = format!("give a number from 1 to {}", self.width);
            let shown = |row: &Row| Vec::from_iter(row.filled().take(12).map(quoted)).join(", ");
            match (&self.header, self.sample.front()) {
                (Some(header), _) => hint += &format!(", or one of {}", shown(header)),
                (None, Some(first)) => hint += &format!("; the first row is {}", shown(first)),
                (None, None) => {}
            }
            Error::about(&[setting], format!("{} names no column", quoted(value))).hint(hint)
        })
    }

    /// The columns that the options say will be shown.
    pub fn shown(&self, options: &ReadOptions) -> Result<Vec<usize>> {
        let mut shown = Vec::new();
        for (option, name) in &options.shown {
            match name.as_str() {
                "*" => shown.extend(0..self.width),
                name => shown.extend(self.chosen(Setting::named(option), Some(name))?),
            }
        }
        Ok(shown)
    }

    /// The sampled cells of `column`.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample.iter().map(move |row| row.cell(column))
    }

    /// How many different cells `column` has in the sample, empty ones apart.
    pub fn count_distinct(&self, column: usize) -> usize {
        HashSet::<_>::from_iter(self.cells(column).filter(|it| !it.is_empty())).len()
    }

    /// Whether `column` is one of numbers, though some may be missing or mistyped.
    pub fn is_numeric(&self, column: usize) -> bool {
        let numbers = self.cells(column).filter(|cell| is_number(cell)).count();
        let words = self.cells(column).filter(|cell| !is_value(cell)).count();
        numbers >= words && (self.cells(column)).any(|cell| !cell.is_empty() && is_value(cell))
    }

    /// Whether most of the filled cells of `column` are lists of numbers.
    pub fn holds_lists(&self, column: usize) -> bool {
        let filled = || self.cells(column).filter(|cell| !cell.is_empty()).take(100);
        2 * filled().filter(|cell| list::is_list(cell)).count() > filled().count()
    }

    /// Whether `column` counts the rows from 0 or 1.
    pub fn counts_rows(&self, column: usize) -> bool {
        counts_up(self.cells(column))
    }

    /// The columns that are not empty throughout the sample.
    pub fn filled_columns(&self) -> Vec<usize> {
        let is_filled = |&column: &usize| self.cells(column).any(|cell| !cell.is_empty());
        (0..self.width).filter(is_filled).collect()
    }

    /// Some of `columns`, as a message calls them.
    pub fn describe_columns(&self, columns: &[usize]) -> String {
        let name = |&at: &usize| self.column_name(at).split_off("column ".len());
        match &Vec::from_iter(columns.iter().map(name))[..] {
            [only] => format!("column {only}"),
            [first, second, .., last] if columns.len() > 6 => {
                format!("{} columns ({first}, {second} … {last})", columns.len())
            }
            names => format!("columns {}", names.join(", ")),
        }
    }

    /// Says that `columns` were not used, unless there are none.
    pub fn describe_unused(&self, columns: &[usize]) -> Option<String> {
        let verb = if columns.len() > 1 { "were" } else { "was" };
        (!columns.is_empty()).then(|| format!("{} {verb} not used", self.describe_columns(columns)))
    }
}
