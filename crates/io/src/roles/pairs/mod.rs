//! The columns of a table whose rows are pairs of items.

mod meaning;

pub(crate) use meaning::attribute_rank;
pub use meaning::{Meaning, weight_attribute};

use crate::error::{Error, Result, quoted};
use crate::table::number::is_number;
use crate::table::{Table, names};
use crate::{ReadOptions, Remedy, settings};

/// A remedy of its own, since distances cannot be ignored and their errors leave it out.
pub(crate) const OR_IGNORE_WEIGHTS: Remedy = Remedy::fixed(
    "or leave weights out with {}",
    const { &[settings::IGNORE_WEIGHTS] },
);

impl Table {
    /// The filled columns, without a first one of row numbers.
    pub fn data_columns(&self) -> Vec<usize> {
        let mut columns = self.filled_columns();
        if let [first, second, third, ..] = columns[..] {
            let name = self.name(first);
            let before_words = !self.is_numeric(second) && !self.is_numeric(third);
            let is_index = match self.header {
                // pandas' index may have two levels, which are then the items.
                Some(_) if name.is_empty() && self.name(second).is_empty() => {
                    self.counts_rows(first)
                }
                Some(_) => names::is_index(name) || (names::same(name, "id") && before_words),
                None => {
                    self.sample.len() > 1
                        && self.counts_rows(first)
                        && before_words
                        && !self.dialect.is_spaces()
                }
            };
            if is_index {
                columns.remove(0);
            }
        }
        columns
    }

    /// The columns of each row's two items: by the options, by name, or else the first two.
    pub fn ends(&self, options: &ReadOptions) -> Result<(usize, usize)> {
        let source = self.chosen(settings::SOURCE, options.source.as_deref())?;
        let target = self.chosen(settings::TARGET, options.target.as_deref())?;
        let weight = self
            .chosen(settings::WEIGHT_COLUMN, options.weight.as_deref())
            .unwrap_or(None);
        let named = self.header.as_ref().and_then(|header| {
            names::usual_ends(header.cells()).or_else(|| names::numbered_ends(header.cells()))
        });
        let candidates = named
            .into_iter()
            .flat_map(<[usize; 2]>::from)
            .chain(self.data_columns());
        let mut free =
            candidates.filter(|&column| ![source, target, weight].contains(&Some(column)));
        match (
            source.or_else(|| free.next()),
            target.or_else(|| free.next()),
        ) {
            (Some(source), Some(target)) if source != target => Ok((source, target)),
            (Some(_), Some(_)) => Err(Error::about(
                &[settings::SOURCE, settings::TARGET],
                "name the same column",
            )),
            _ => Err(Error::at(
                self.sample[0].line,
                "a row needs two items, and this has one",
            )
            .advise(
                "name the character between them with {}",
                &[settings::SEPARATOR],
            )),
        }
    }

    /// The data columns other than `ends` and row numbers, with their names.
    pub fn other_columns(&self, ends: (usize, usize)) -> Vec<(usize, &str)> {
        let first =
            usize::from(self.header.is_none() && self.sample.len() > 1 && self.counts_rows(0));
        let others = self
            .data_columns()
            .into_iter()
            .filter(|&column| column >= first && column != ends.0 && column != ends.1);
        others.map(|column| (column, self.name(column))).collect()
    }

    /// Says which columns were taken as a row's two items.
    pub fn describe_ends(&self, (source, target): (usize, usize)) -> String {
        match &self.header {
            Some(_) => format!(
                "columns {} and {}",
                quoted(self.name(source)),
                quoted(self.name(target))
            ),
            None if (source, target) == (0, 1) => "no header".into(),
            None => format!("no header, columns {} and {}", source + 1, target + 1),
        }
    }

    /// Whether the first row names the columns of a table whose rows start with two items.
    pub fn first_row_names_pairs(&self) -> bool {
        let first = &self.sample[0];
        let others = || {
            self.sample
                .iter()
                .skip(1)
                .filter(|row| !row.same_cells(first))
        };
        let recurs = |name: &str| others().any(|row| row.cells().any(|cell| cell == name));
        let is_like_others = |column| {
            id_prefix(first.cell(column)).is_some_and(|prefix| {
                others().any(|row| id_prefix(row.cell(column)) == Some(prefix))
            })
        };
        if is_like_others(0) && is_like_others(1) {
            return self.heads_numbers(0);
        }
        if let Some((source, target)) = names::usual_ends(first.cells())
            && !first.filled().any(is_number)
        {
            let (source, target) = (first.cell(source), first.cell(target));
            // Single letters, and a flow network's source, may be nodes.
            let is_node = recurs(source)
                || recurs(target)
                || (source.len() == 1
                    && first.len() == 2
                    && others().all(|row| row.cell(0).len() == 1 && !is_number(row.cell(0))));
            return !is_node || self.heads_numbers(0);
        }
        let numbered_ends = names::numbered_ends(first.cells());
        let has_ends = numbered_ends
            .or_else(|| names::usual_ends(first.cells()))
            .is_some();
        // Further columns may be headed by numbers, as the judges of a word-pair set are.
        if has_ends && self.heads_numbers(0) {
            return true;
        }
        if self.first_row_numbers_columns() {
            return first.cell(0).is_empty()
                || (first.len() > 1
                    && others().count() > 0
                    && others().all(|row| !is_number(row.cell(0)) && !is_number(row.cell(1))));
        }
        if first.filled().any(is_number)
            || first.filled().take(2).any(recurs)
            || others().count() == 0
        {
            return false;
        }
        let stem = |name: &str| name.trim_end_matches(char::is_numeric).to_owned();
        let numbered = numbered_ends.is_some_and(|(source, _)| {
            let name = first.cell(source);
            let shared = &name[..name.floor_char_boundary(name.len() - 1)];
            !others().any(|row| {
                stem(row.cell(source)) == stem(name)
                    || row.cell(source).starts_with(shared) && shared.len() > 2
            })
        });
        let has_index = first.cell(0).is_empty() && others().all(|row| !row.cell(0).is_empty());
        numbered || has_index || first.filled().take(2).all(names::is_item) || self.heads_numbers(0)
    }
}

/// What comes before the id in such a label as `user:ann` or `user_7`.
fn id_prefix(cell: &str) -> Option<&str> {
    let before_number = || cell.trim_end_matches(char::is_numeric);
    let prefix = (cell.split_once(':')).map_or_else(before_number, |(prefix, _)| prefix);
    (prefix.len() < cell.len() && prefix.starts_with(char::is_alphabetic)).then_some(prefix)
}
