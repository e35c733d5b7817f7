//! Which item of a model each row of a table is about: by a column of labels, or by the rows' order.

use std::collections::HashSet;

use super::vectors::is_named_as_ids;
use crate::error::{Error, Result, quoted};
use crate::notes::count;
use crate::table::number::counts_up;
use crate::table::{Table, names};
use crate::{Remedy, Setting, distinct_labels, is_same_kind, limits, settings};

const BOTH_REMEDIES: Remedy = Remedy::fixed(
    "name a column of the model's labels with {}, or give each item one row, in the model's order, and pass {}",
    const { &[settings::SOURCE, Setting::word("source", "none")] },
);

/// What a model's labels are, which matters if they count up from 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Labelling {
    /// Those of the rows of a table or a matrix. If they count up, they are only row numbers.
    Rows,
    /// The rows' own ids. If they count up, a table without them is joined by order.
    Ids,
    /// The names of nodes or words, which have no order that a table could share.
    Names,
}

/// The model that a table is joined to.
pub struct Items<'a> {
    /// In the model's order, and in normal form C.
    pub labels: &'a [&'a str],
    /// Where those came from.
    pub labelling: Labelling,
    /// The name of the column that they came from; empty if that is unknown, or was an index.
    pub column: &'a str,
    /// The names of its kinds of item, if it has two.
    pub kinds: &'a [String],
    /// Whether a cell names an item.
    pub is_item: &'a dyn Fn(&str) -> bool,
}

/// A column that may say which item each row is about.
pub(crate) struct Key {
    pub column: usize,
    pub cells: Vec<String>,
    /// A data frame's index.
    is_index: bool,
    /// Whether its heading says that it holds ids.
    is_named: bool,
    is_first: bool,
}

impl Key {
    pub fn new(table: &Table, column: usize, items: &Items) -> Self {
        let name = table.name(column);
        Self {
            column,
            cells: Vec::new(),
            is_index: is_index(table, column),
            is_named: names::is_identifier(name)
                || table.is_index(column)
                || is_named_as_ids(table, column)
                || names::same(name, items.column)
                || items.kinds.iter().any(|kind| is_same_kind(kind, name)),
            is_first: (0..column).all(|at| is_index(table, at)),
        }
    }

    /// The columns that are worth reading, by the sample. A table of vectors has thousands of others.
    pub fn candidates(table: &Table, items: &Items) -> Vec<Self> {
        let is_likely = |key: &Self| {
            let found = || table.cells(key.column).filter(|cell| (items.is_item)(cell));
            let may_hold_labels = || match table.is_numeric(key.column) {
                true => 2 * HashSet::<_>::from_iter(found()).len() > found().count(),
                false => !table.is_whole || found().next().is_some(),
            };
            (key.is_index || key.is_named || key.is_first || may_hold_labels())
                && !table.holds_lists(key.column)
        };
        let all = (0..table.width).map(|column| Self::new(table, column, items));
        let mut keys = Vec::from_iter(all.filter(is_likely));
        keys.sort_by_key(|key| (!key.is_named && !key.is_index, key.is_index));
        keys.truncate(limits::ITEM_COLUMNS);
        keys
    }

    /// The distinct cells that are items.
    pub fn found(&self, items: &Items) -> HashSet<&str> {
        let cells = self.cells.iter().map(String::as_str);
        cells.filter(|cell| (items.is_item)(cell)).collect()
    }

    fn numbers(&self) -> Option<Vec<i64>> {
        self.cells.iter().map(|cell| cell.parse().ok()).collect()
    }

    /// Whether it is an index that only counts the rows, as any table's does after it is reset.
    pub fn is_counter(&self) -> bool {
        self.is_index && counts_up(self.cells.iter().map(String::as_str))
    }

    /// Whether its numbers suit the model better with 1 added or taken away.
    fn is_shifted(&self, items: &Items) -> bool {
        let (numbers, all) = (self.numbers().unwrap_or_default(), items.labels.len());
        let found = |shift| {
            let cells = numbers.iter().map(|x| x.saturating_add(shift).to_string());
            cells.filter(|cell| (items.is_item)(cell)).count()
        };
        let most = self.cells.len().min(all);
        found(0) < most && (found(1) >= most || found(-1) >= most)
    }

    /// How many items it names, or 0 if that may be chance, as it is for ages, ranks and clusters.
    fn support(&self, items: &Items) -> usize {
        let (found, rows, all) = (self.found(items), self.cells.len(), items.labels.len());
        let numbers: Option<Vec<i64>> = found.iter().map(|cell| cell.parse().ok()).collect();
        let (named, most) = (found.len(), rows.min(all));
        let Some(largest) = numbers.and_then(|numbers| numbers.into_iter().max()) else {
            return named;
        };
        let is_key = match self.is_index {
            // An index numbers the rows in its own way, which a column of ids need not share.
            true if !items.column.is_empty() => false,
            // With a row for each item, the model's own table may have been numbered afresh.
            true if self.is_counter() => {
                named == all && (rows > all || items.labelling == Labelling::Names)
            }
            true => named == most,
            false if 2 * HashSet::<_>::from_iter(&self.cells).len() <= rows => false,
            // A table of one kind of item may name few of the model's.
            false if self.is_named => 2 * named > most || !items.kinds.is_empty(),
            false if self.is_first && named == most => true,
            false => 2 * named > most && largest > 2 * all.max(100) as i64,
        };
        named * usize::from(is_key && !self.is_shifted(items))
    }

    /// Whether it holds row numbers that are out of order. Gaps are rows that were dropped, and
    /// tables that were stacked each start again.
    fn contradicts_order(&self, items: &Items) -> bool {
        let (numbers, rows) = (self.numbers().unwrap_or_default(), self.cells.len());
        let repeats = HashSet::<_>::from_iter(&numbers).len() < rows;
        let is_permutation = !repeats && numbers.iter().all(|x| (0..=rows as i64).contains(x));
        let is_in_order = |a: &i64, b: &i64| a <= b || (repeats && *b == numbers[0]);
        let may_be_ids = self.is_named || self.is_first || items.labelling == Labelling::Ids;
        (self.is_index || (is_permutation && may_be_ids)) && !numbers.is_sorted_by(is_in_order)
    }

    /// Tells empty and repeated labels apart as training did, if that gives the model's labels in order.
    fn take_as_trained(&mut self, items: &Items) -> bool {
        let mut labels = self.cells.clone();
        for (row, label) in labels.iter_mut().enumerate().filter(|it| it.1.is_empty()) {
            *label = format!("row {row}");
        }
        distinct_labels(&mut labels);
        let is_same = (items.labels.get(..labels.len())).is_some_and(|own| own == labels);
        if is_same {
            self.cells = labels;
        }
        is_same
    }
}

/// Whether `column` is a data frame's index, with no name of its own.
pub(crate) fn is_index(table: &Table, column: usize) -> bool {
    table.header.is_some() && names::is_index(table.name(column))
}

/// The one of `keys` to join by, or `None` to join by order. If the user chose, `keys` is that
/// column, or is empty. `lines` are those of the rows.
pub(crate) fn choose(
    table: &Table,
    mut keys: Vec<Key>,
    is_chosen: bool,
    lines: &[u64],
    items: &Items,
) -> Result<Option<Key>> {
    let refuse = |cause: String| Error::new(cause).remedy(BOTH_REMEDIES);
    let name = |key: &Key| match key.is_index && table.name(key.column).is_empty() {
        true => format!("the index (column {})", key.column + 1),
        false => table.column_name(key.column),
    };
    let are_counted = counts_up(items.labels.iter().copied());
    let is_numbered = items.labelling != Labelling::Names && are_counted;
    let is_as_trained = |key: &mut Key| !are_counted && key.take_as_trained(items);
    if let Some(at) = keys.iter_mut().position(is_as_trained) {
        return Ok(Some(keys.swap_remove(at)));
    }
    let ranks = Vec::from_iter(keys.iter().map(|key| {
        let support = match is_chosen {
            true => key.found(items).len() * usize::from(!key.is_shifted(items)),
            false if is_numbered && items.labelling == Labelling::Rows => 0,
            false => key.support(items),
        };
        let is_own = support > 0 && names::same(table.name(key.column), items.column);
        (
            is_own,
            support,
            !key.is_counter(),
            key.is_named || key.is_index,
        )
    }));
    let highest = ranks.iter().max().filter(|rank| rank.1 > 0);
    let mut best = (0..keys.len()).filter(|&at| Some(&ranks[at]) == highest);
    if let Some(at) = best.next() {
        let (key, mut seen) = (&keys[at], HashSet::new());
        if let Some(other) = best.find(|&other| keys[other].cells != key.cells) {
            let both = [key, &keys[other]].map(name).join(" and ");
            return Err(refuse(both + " both hold the model's labels"));
        }
        let is_repeat = |cell| (items.is_item)(cell) && !seen.insert(cell);
        if let Some(row) = key.cells.iter().map(String::as_str).position(is_repeat) {
            let cause = format!("{} repeats {}", name(key), quoted(&key.cells[row]));
            return Err(refuse(cause).on_line(lines[row]));
        }
        return Ok(Some(keys.swap_remove(at)));
    }
    let (rows, all) = (count(lines.len(), "row"), count(items.labels.len(), "item"));
    Err(refuse(match keys.first().filter(|_| is_chosen) {
        Some(key) if key.is_shifted(items) => name(key) + " is off by one from the model's labels",
        Some(key) => name(key) + " names no item of the model",
        None if !is_chosen && !is_numbered => {
            let label = quoted(items.labels[0]);
            format!("no column plainly holds the model's labels, such as {label}")
        }
        None if lines.len() != items.labels.len() => {
            format!("the table has {rows} for {all}, so it cannot be joined by order")
        }
        None => match keys.iter().find(|key| key.contradicts_order(items)) {
            Some(key) => format!(
                "the model's items are numbered, and {} says that the rows were reordered, before or after training",
                name(key)
            ),
            None => return Ok(None),
        },
    }))
}
