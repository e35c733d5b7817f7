//! The user's own columns, joined to a model's items by label.

use std::collections::HashMap;
use std::path::Path;

use wasserbed_io::{Column, ItemColumn, ItemRows, ReadOptions, Wanted};
use wasserbed_plot::Coloring;

use crate::{Error, Model, Observer, Result};

/// Unless a column is chosen, the first with up to this many categories gives the colours.
const MOST_UNASKED: usize = 50;

/// Which columns of a table to show, and how to read it.
#[derive(Clone, Debug, Default)]
pub struct DataOptions {
    /// The column that colours the items, by name or by number from 1.
    pub color: Option<String>,
    /// The column that is shown in place of their labels.
    pub label: Option<String>,
    /// Its `source` is the column of the model's labels; by default, the one that has most of them.
    pub read: ReadOptions,
}

/// A table with a row for each item, for an overview or the explorer.
#[derive(Clone, Debug)]
pub struct ItemData {
    table: ItemRows,
    /// For each label of the model that has one, its row.
    rows: HashMap<String, usize>,
    pub(super) note: String,
}

impl ItemData {
    /// Reads a file, with a note on the rows and the items that have no match.
    pub fn read(
        path: impl AsRef<Path>,
        model: &Model,
        options: &DataOptions,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        Self::join(model, options, observer, |wanted| {
            ItemRows::read(path.as_ref(), &options.read, wanted)
        })
    }

    /// [`Self::read`] for columns in memory, which errors call `name`.
    pub fn from_columns(
        name: &str,
        columns: Vec<(String, Column)>,
        model: &Model,
        options: &DataOptions,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        Self::join(model, options, observer, |wanted| {
            ItemRows::from_columns(name, columns, &options.read, wanted)
        })
    }

    fn join(
        model: &Model,
        options: &DataOptions,
        observer: &mut dyn Observer,
        read: impl FnOnce(&Wanted) -> Result<ItemRows, wasserbed_io::Error>,
    ) -> Result<Self> {
        // Another letter case matches too, unless two items differ in nothing else.
        let mut folded = HashMap::<String, Option<usize>>::new();
        for (row, label) in model.labels().iter().enumerate() {
            (folded
                .entry(label.to_lowercase())
                .and_modify(|row| *row = None))
            .or_insert(Some(row));
        }
        let find = |cell: &str| {
            (model.labels().find(cell)).or_else(|| *folded.get(&cell.to_lowercase())?)
        };
        let table = read(&Wanted {
            color: options.color.as_deref(),
            label: options.label.as_deref(),
            is_item: &|cell| find(cell).is_some() || !model.rows_named(cell).is_empty(),
        })?;
        let key = &table.columns[table.key];
        let prefix = model.prefix_for(&key.name, &key.cells)?;
        let (mut rows, mut unknown, mut repeats) = (HashMap::new(), Vec::new(), 0);
        for (row, cell) in key.cells.iter().enumerate() {
            match find(&format!("{prefix}{cell}")) {
                Some(item) if rows.contains_key(&model.labels()[item]) => repeats += 1,
                Some(item) => {
                    let roles = [item]
                        .into_iter()
                        .chain(model.twin(item).filter(|_| !prefix.is_empty()));
                    rows.extend(roles.map(|item| (model.labels()[item].to_owned(), row)));
                }
                None => unknown.push(cell),
            }
        }
        // They match any model whose items are numbered, whether or not they are meant to.
        let counts_from = |first: usize| {
            (first..)
                .zip(&key.cells)
                .all(|(row, cell)| cell.parse() == Ok(row))
        };
        let is_unnamed = key.name.starts_with("column ") || key.name.starts_with("Unnamed: ");
        let mut note = match is_unnamed && (counts_from(0) || counts_from(1)) {
            true => {
                "The data is joined by its row numbers, as no other column has the model's labels"
                    .into()
            }
            false => format!("The data is joined by {}", wasserbed_io::quote(&key.name)),
        };
        if let Some(first) = unknown.first() {
            note += &format!(
                "; rows that match no item: {}, such as {}",
                unknown.len(),
                wasserbed_io::quote(first)
            );
        }
        if let Some(first) = model
            .labels()
            .iter()
            .find(|&label| !rows.contains_key(label))
        {
            note += &format!(
                "; items without a row: {}, such as {}",
                model.len() - rows.len(),
                wasserbed_io::quote(first)
            );
        }
        if repeats > 0 {
            note += &format!("; rows left out because an earlier one has their item: {repeats}");
        }
        note += ".";
        observer.note(format!("read {}", table.description));
        observer.note(&note);
        Ok(Self { table, rows, note })
    }

    /// What an item is shown as, if the table says.
    pub(super) fn label(&self, item: &str) -> Option<&String> {
        let cell = &self.table.columns[self.table.label?].cells[*self.rows.get(item)?];
        (!cell.is_empty()).then_some(cell)
    }

    /// The table's rows for these rows of a model.
    pub(super) fn of(&self, model: &Model, rows: &[usize]) -> Joined<'_> {
        let row = |&row: &usize| self.rows.get(&model.labels()[row]).copied();
        Joined {
            table: &self.table,
            rows: rows.iter().map(row).collect(),
        }
    }
}

/// Columns in the order of the items that are shown.
pub(super) struct Joined<'a> {
    table: &'a ItemRows,
    rows: Vec<Option<usize>>,
}

impl<'a> Joined<'a> {
    fn cells(&self, column: &'a ItemColumn) -> Vec<&'a str> {
        let cell = |row: &Option<usize>| row.map_or("", |row| &*column.cells[row]);
        self.rows.iter().map(cell).collect()
    }

    /// All but the key, and the position among them of the one that labels.
    pub fn columns(&self) -> (Vec<wasserbed_plot::Column<'a>>, Option<usize>) {
        let ItemRows {
            columns,
            key,
            label,
            ..
        } = self.table;
        let others = || (0..columns.len()).filter(|at| at != key);
        let column = |at: usize| wasserbed_plot::Column {
            name: &columns[at].name,
            cells: self.cells(&columns[at]),
        };
        (
            others().map(column).collect(),
            others().position(|at| Some(at) == *label),
        )
    }

    fn coloring(&self, at: usize) -> Option<Coloring> {
        let column = &self.table.columns[at];
        let Some(numbers) = &column.numbers else {
            return Coloring::of_categories(&column.name, &self.cells(column));
        };
        let number = |row: &Option<usize>| row.map_or(f64::NAN, |row| numbers[row]);
        Some(Coloring::of_numbers(
            &column.name,
            &Vec::from_iter(self.rows.iter().map(number)),
        ))
    }

    /// Those of the columns that suit colours, and the one to start with.
    pub fn colorings(&self) -> Result<(Vec<Coloring>, Option<Coloring>)> {
        let ItemRows {
            columns,
            key,
            color,
            ..
        } = self.table;
        let matched = self.rows.iter().flatten().count();
        let suited = |at: usize| {
            let suits =
                |coloring: &Coloring| at != *key && 2 * coloring.categories().len() <= matched;
            self.coloring(at)
                .filter(|coloring| *color == Some(at) || suits(coloring))
        };
        let all: Vec<Coloring> = (0..columns.len()).filter_map(suited).collect();
        let first = match *color {
            Some(at) => Some(self.coloring(at).ok_or_else(|| {
                let problem = format!(
                    "{} has over {} different values that are not numbers; choose a column of classes or of numbers",
wasserbed_io::quote(&columns[at].name), Coloring::MOST_CATEGORIES
                );
                Error::option("color", problem)
            })?),
            None => (all.iter().find(|coloring| (2..=MOST_UNASKED).contains(&coloring.categories().len()))).cloned(),
        };
        Ok((all, first))
    }
}
