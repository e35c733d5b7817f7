//! The user's own columns, joined to a model's items.

mod dates;
pub(super) mod lists;
mod scale;
mod sets;

use std::collections::HashMap;
use std::path::Path;

use wasserbed_io::{
    Column, ItemColumn, ItemRows, Items, Labelling, ReadOptions, Wanted, normal_form, quote,
};

pub(super) use scale::Scale;

use crate::base::error::option;
use crate::{Diagnostic, Error, Model, Observer, Remedy, Result, TaskSettings};

/// Which columns of a table may appear, and how to read it. A column goes by its name, or by its
/// number from 1. No other column is read, but for the one that names the items.
#[derive(Clone, Debug, Default)]
pub struct DataOptions {
    /// The column that colours the items.
    pub color: Option<String>,
    /// The column that is shown in place of their labels.
    pub label: Option<String>,
    /// More columns; `*` is all.
    pub show: Vec<String>,
    /// Its `source` is the column of the model's labels, or `none` to join by order.
    pub read: ReadOptions,
}

/// A table with a row for each item, for a picture, the explorer or an export.
#[derive(Clone, Debug)]
pub struct ItemData {
    pub(super) table: ItemRows,
    /// For each column, its values if it is coloured by a scale.
    pub(super) scales: Vec<Option<Scale>>,
    /// For each label of the model that has one, its row.
    rows: HashMap<String, usize>,
    /// What had no match, for the explorer's page.
    pub(super) losses: Vec<String>,
}

impl ItemData {
    /// Reads a file, and warns of the rows and the items that have no match. A join that may be
    /// wrong is an error.
    pub fn read(
        path: &Path,
        model: &Model,
        options: &DataOptions,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        Self::join(path, model, options, observer, |wanted| {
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
        Self::join(Path::new(name), model, options, observer, |wanted| {
            ItemRows::from_columns(name, columns.clone(), &options.read, wanted)
        })
    }

    /// The row of the table, from 0, that is about `item`.
    pub fn row(&self, item: &str) -> Option<usize> {
        self.rows.get(item).copied()
    }

    /// The line of each row. In memory, the names are line 1.
    pub fn lines(&self) -> &[u64] {
        &self.table.lines
    }

    /// The columns that were named.
    pub fn columns(&self) -> &[ItemColumn] {
        &self.table.columns
    }

    /// What an item is shown as, if the table says.
    pub fn label(&self, item: &str) -> Option<&str> {
        let column = (self.columns().iter()).find(|it| Some(it.at) == self.table.label)?;
        Some(&*column.cells[self.row(item)?]).filter(|cell| !cell.is_empty())
    }

    /// The warning for a picture or a page that may show nothing of the table.
    pub(super) fn idle_warning(&self) -> Option<Diagnostic> {
        let names = ["color", "label", "show"].map(option);
        let remedy = Remedy::new("name those that may appear with {}, {} or {}", names);
        let warning = Diagnostic::warning("no column of the table is shown").with(remedy);
        self.columns().is_empty().then_some(warning)
    }

    /// On a map of sets, the rows may be about their members.
    fn join(
        name: &Path,
        model: &Model,
        options: &DataOptions,
        observer: &mut dyn Observer,
        read: impl Fn(&Wanted) -> Result<ItemRows, wasserbed_io::Error>,
    ) -> Result<Self> {
        let Some(sets) = model
            .sets_at_hand()?
            .filter(|_| model.task() == Some("sets"))
        else {
            return Self::join_items(name, model, options, observer, &read);
        };
        let (mut said, mut of_members) = (Vec::new(), Vec::new());
        let mut joined = Self::join_items(name, model, options, &mut said, &read);
        // Sets and members may both be numbered, so the rows are about those that they name more of.
        let matched = joined.as_ref().map_or(0, |it| it.rows.len());
        if !joined.as_ref().is_ok_and(|it| matched == it.lines().len())
            && let Ok(members) =
                Self::join_items(name, &sets.members, options, &mut of_members, &read)
            && members.rows.len() > matched
        {
            said = of_members;
            joined = members
                .lifted_to(model, sets)
                .map_err(|it| it.in_file(name));
        }
        let joined = joined?;
        said.into_iter().for_each(|it| observer.report(it));
        Ok(joined)
    }

    fn join_items(
        name: &Path,
        model: &Model,
        options: &DataOptions,
        observer: &mut dyn Observer,
        read: impl FnOnce(&Wanted) -> Result<ItemRows, wasserbed_io::Error>,
    ) -> Result<Self> {
        let (finder, kinds) = (Finder::new(model), model.kinds());
        // A directed graph has each node twice, and a table names it once.
        let node = |label| match kinds
            .filter(|it| it.directed)
            .and_then(|it| it.split(label))
        {
            Some((side, id)) => (side == 0).then_some(id),
            None => Some(label),
        };
        let labels = Vec::from_iter(model.labels().iter().filter_map(node).map(normal_form));
        let (labelling, column) = labelling(model);
        let table = read(&Wanted {
            color: options.color.as_deref(),
            label: options.label.as_deref(),
            show: &options.show,
            items: Items {
                labels: &Vec::from_iter(labels.iter().map(|label| &**label)),
                labelling,
                column,
                kinds: kinds.map_or(&[], |kinds| &kinds.names),
                is_item: &|cell| finder.find(cell).is_some() || !model.rows_named(cell).is_empty(),
            },
        })?;
        observer.read(name.display(), &table.description, table.warnings.clone());
        observer.note(match &table.key {
            Some(_) if table.is_counter => "The table is joined by its row numbers.".into(),
            Some((_, heading)) => format!("The table is joined by {}.", quote(heading)),
            None => "The table is joined by the order of its rows.".into(),
        });
        let (rows, losses) = finder.rows(&table).map_err(|it| it.in_file(name))?;
        losses.iter().for_each(|loss| observer.warn(loss));
        let scale =
            |column: &ItemColumn| match Scale::of(column, &table.lines, options.read.decimal) {
                Err(error) if table.color == Some(column.at) && lists::values(column).is_none() => {
                    Err(error.in_file(name))
                }
                scale => Ok(scale.unwrap_or(None)),
            };
        Ok(Self {
            scales: table.columns.iter().map(scale).collect::<Result<_>>()?,
            table,
            rows,
            losses,
        })
    }
}

/// What the labels are, and the name of the column that they came from.
fn labelling(model: &Model) -> (Labelling, &str) {
    let ids = |own: bool| if own { Labelling::Ids } else { Labelling::Rows };
    match &model.training().task {
        Some(TaskSettings::Vectors(it)) => (ids(it.own_labels), &it.label_column),
        Some(TaskSettings::Documents(it)) => (ids(it.own_labels), &it.label_column),
        Some(TaskSettings::Sets(it)) => (Labelling::Ids, &it.group),
        Some(TaskSettings::Graph(settings)) if !settings.matrix => (Labelling::Names, ""),
        Some(TaskSettings::Words(_)) => (Labelling::Names, ""),
        _ => (Labelling::Rows, ""),
    }
}

/// Finds items by label, in normal form C.
struct Finder<'a> {
    model: &'a Model,
    exact: HashMap<String, usize>,
    /// By the label in lower case, unless two items differ in nothing else.
    folded: HashMap<String, Option<usize>>,
}

impl<'a> Finder<'a> {
    fn new(model: &'a Model) -> Self {
        let (mut exact, mut folded) = (HashMap::new(), HashMap::<_, Option<usize>>::new());
        for (item, label) in model.labels().iter().map(normal_form).enumerate() {
            let entry = folded.entry(label.to_lowercase());
            entry.and_modify(|item| *item = None).or_insert(Some(item));
            exact.entry(label.into_owned()).or_insert(item);
        }
        Self {
            model,
            exact,
            folded,
        }
    }

    fn find(&self, cell: &str) -> Option<usize> {
        (self.exact.get(cell).copied()).or_else(|| *self.folded.get(&cell.to_lowercase())?)
    }

    /// The row of each label that has one, and phrases on what has no match.
    fn rows(&self, table: &ItemRows) -> Result<(HashMap<String, usize>, Vec<String>)> {
        let (model, labels) = (self.model, self.model.labels());
        let heading = table.key.as_ref().map_or("", |key| &key.1);
        let prefix = model.prefix_for(heading, &table.items)?;
        let cells = Vec::from_iter(table.items.iter().map(|cell| format!("{prefix}{cell}")));
        // A row that has an item's very label goes before one in another letter case.
        let mut order = Vec::from_iter(0..cells.len());
        order.sort_by_key(|&row| !self.exact.contains_key(&cells[row]));
        let (mut rows, mut unknown) = (HashMap::<String, usize>::new(), Vec::new());
        for row in order {
            let Some(item) = self.find(&cells[row]) else {
                unknown.push(row);
                continue;
            };
            match rows.get(&labels[item]) {
                Some(&other) if self.exact.contains_key(&cells[other]) => unknown.push(row),
                Some(&other) => {
                    let (lines, item) = (&table.lines, quote(&labels[item]));
                    let cause =
                        format!("lines {} and {} both name {item}", lines[other], lines[row]);
                    return Err(Error::data(cause).with("give each item one row"));
                }
                None => {
                    let twin = model.twin(item).filter(|_| !prefix.is_empty());
                    let items = [Some(item), twin].into_iter().flatten();
                    rows.extend(items.map(|item| (labels[item].to_owned(), row)));
                }
            }
        }
        let mut losses = Vec::new();
        if let Some(&first) = unknown.first() {
            // That row is about someone who is not in the model, so its key too must be named to appear.
            let is_key = |it: &ItemColumn| table.key.as_ref().is_some_and(|key| key.0 == it.at);
            let first = match table.columns.iter().any(is_key) {
                true => quote(&table.items[first]),
                false => format!("line {}", table.lines[first]),
            };
            losses.push(format!(
                "rows that match no item: {}, such as {first}",
                unknown.len()
            ));
        }
        let rowless = Vec::from_iter(labels.iter().filter(|&it| !rows.contains_key(it)));
        if let Some(first) = rowless.first() {
            let (count, first) = (rowless.len(), quote(first));
            losses.push(format!("items without a row: {count}, such as {first}"));
        }
        Ok((rows, losses))
    }
}
