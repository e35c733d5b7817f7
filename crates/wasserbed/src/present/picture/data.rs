//! The user's own columns, joined to a model's items by label.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;

use wasserbed_io::{Column, ItemRows, ReadOptions, Wanted, quote};
use wasserbed_plot::{Coloring, Contents, TextColumn};

use crate::{Error, Model, Observer, Result};

/// Unless a column is chosen, the first with up to this many categories gives the colours.
const MOST_DEFAULT_CATEGORIES: usize = 50;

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
    /// How the table was joined and what had no match, for the explorer's page.
    pub(super) summary: String,
}

impl ItemData {
    /// Reads a file, and warns of the rows and the items that have no match.
    pub fn read(
        path: &Path,
        model: &Model,
        options: &DataOptions,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        Self::join(path.display(), model, options, observer, |wanted| {
            ItemRows::read(path, &options.read, wanted)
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
        Self::join(name, model, options, observer, |wanted| {
            ItemRows::from_columns(name, columns, &options.read, wanted)
        })
    }

    fn join(
        name: impl Display,
        model: &Model,
        options: &DataOptions,
        observer: &mut dyn Observer,
        read: impl FnOnce(&Wanted) -> Result<ItemRows, wasserbed_io::Error>,
    ) -> Result<Self> {
        // Another letter case matches too, unless two items differ in nothing else.
        let mut folded = HashMap::<String, Option<usize>>::new();
        for (row, label) in model.labels().iter().enumerate() {
            let entry = folded.entry(label.to_lowercase());
            entry.and_modify(|row| *row = None).or_insert(Some(row));
        }
        let find = |cell: &str| {
            (model.labels().find(cell)).or_else(|| *folded.get(&cell.to_lowercase())?)
        };
        let table = read(&Wanted {
            color: options.color.as_deref(),
            label: options.label.as_deref(),
            is_item: &|cell| find(cell).is_some() || !model.rows_named(cell).is_empty(),
        })?;
        observer.read(name, &table.description, table.warnings.clone());
        let key = &table.columns[table.key];
        let prefix = model.prefix_for(&key.name, &key.cells)?;
        let (mut rows, mut unknown, mut repeats) = (HashMap::new(), Vec::new(), 0);
        for (row, cell) in key.cells.iter().enumerate() {
            match find(&format!("{prefix}{cell}")) {
                Some(item) if rows.contains_key(&model.labels()[item]) => repeats += 1,
                Some(item) => {
                    let twin = model.twin(item).filter(|_| !prefix.is_empty());
                    let items = [Some(item), twin].into_iter().flatten();
                    rows.extend(items.map(|item| (model.labels()[item].to_owned(), row)));
                }
                None => unknown.push(&**cell),
            }
        }
        // Row numbers match any model whose items are numbered, even by accident.
        let counts_from =
            |first| (key.cells.iter().zip(first..)).all(|(cell, row)| cell.parse() == Ok(row));
        let is_unnamed = key.name.starts_with("column ") || key.name.starts_with("Unnamed: ");
        let mut summary = match is_unnamed && (counts_from(0usize) || counts_from(1)) {
            true => {
                "The data is joined by its row numbers, as no other column has the model's labels"
                    .into()
            }
            false => format!("The data is joined by {}", quote(&key.name)),
        };
        observer.note(format!("{summary}."));
        let rowless = Vec::from_iter(model.labels().iter().filter(|&it| !rows.contains_key(it)));
        let such_as = |what, all: &[&str]| {
            let first = quote(all.first()?);
            Some(format!("{what}: {}, such as {first}", all.len()))
        };
        let repeated = "rows left out because an earlier one has their item";
        let warnings = [
            such_as("rows that match no item", &unknown),
            such_as("items without a row", &rowless),
            (repeats > 0).then(|| format!("{repeated}: {repeats}")),
        ];
        for warning in warnings.into_iter().flatten() {
            summary += &format!("; {warning}");
            observer.warn(warning);
        }
        summary += ".";
        Ok(Self {
            table,
            rows,
            summary,
        })
    }

    /// What an item is shown as, if the table says.
    pub(super) fn label(&self, item: &str) -> Option<&str> {
        let cell = &self.table.columns[self.table.label?].cells[*self.rows.get(item)?];
        (!cell.is_empty()).then_some(cell)
    }

    /// Gives `contents` the columns and the colorings of these items.
    pub(super) fn fill<'a>(&'a self, contents: &mut Contents<'a>, items: &[&str]) -> Result<()> {
        let table = &self.table;
        let rows = Vec::from_iter(items.iter().map(|&item| self.rows.get(item)));
        let matched = rows.iter().flatten().count();
        for (at, column) in table.columns.iter().enumerate() {
            let cell = |row: &Option<&usize>| row.map_or("", |&row| &*column.cells[row]);
            let (name, cells) = (&*column.name, Vec::from_iter(rows.iter().map(cell)));
            let coloring = match &column.numbers {
                Some(numbers) => {
                    let number = |row: &Option<&usize>| row.map_or(f64::NAN, |&row| numbers[row]);
                    let numbers = Vec::from_iter(rows.iter().map(number));
                    Some(Coloring::of_numbers(name, &numbers))
                }
                None => Coloring::of_categories(name, &cells),
            };
            let is_chosen = table.color == Some(at);
            if is_chosen {
                let (name, most) = (quote(name), Coloring::MOST_CATEGORIES);
                let problem = format!(
                    "{name} has over {most} different values that are not numbers; choose a column of classes or of numbers"
                );
                contents.overview.coloring =
                    Some(coloring.clone().ok_or(Error::option("color", problem))?);
            }
            // With fewer than two items a category, a column holds names, not classes.
            let suits = |it: &Coloring| at != table.key && 2 * it.categories.len() <= matched;
            (contents.colorings).extend(coloring.filter(|it| is_chosen || suits(it)));
            if at != table.key {
                if table.label == Some(at) {
                    contents.label_column = Some(contents.columns.len());
                }
                contents.columns.push(TextColumn { name, cells });
            }
        }
        if table.color.is_none() {
            let has_few =
                |it: &&Coloring| (2..=MOST_DEFAULT_CATEGORIES).contains(&it.categories.len());
            contents.overview.coloring = contents.colorings.iter().find(has_few).cloned();
        }
        Ok(())
    }
}
