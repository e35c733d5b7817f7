//! The columns of the sets that score a model: word pairs, and items with their classes.

use crate::ReadOptions;
use crate::error::{Error, Result};
use crate::settings::{SEPARATOR, WEIGHT_COLUMN};
use crate::table::{Table, names};

// Each list has the best name first.
const SCORES: &[&str] = &[
    "score",
    "similarity",
    "sim",
    "relatedness",
    "mean",
    "average",
    "rating",
    "gold",
    "simlex",
];
const ITEMS: &[&str] = &["item", "node", "word", "id", "name", "vertex"];
pub(crate) const CLASSES: &[&str] = &[
    "class",
    "category",
    "group",
    "community",
    "cluster",
    "label",
    "target",
    "type",
    "tag",
    "topic",
];

impl Table {
    /// Settles the header, and gives the columns of the two words and of their score.
    pub fn word_pair_columns(&mut self, options: &ReadOptions) -> Result<((usize, usize), usize)> {
        self.settle_header(options, Self::first_row_names_pairs)?;
        let mut ends = self.ends(options)?;
        // Some sets start each row with its score, or with a kind of pair.
        let mut words = self.data_columns();
        words.retain(|&at| !self.is_numeric(at));
        if let (None, None, None, &[.., first, second]) =
            (&options.source, &options.target, &self.header, &words[..])
            && (words.len() == 2 || self.cells(words[0]).all(|cell| cell.chars().count() == 1))
            && self.cells(second).any(|cell| cell.chars().count() > 1)
        {
            ends = (first, second);
        }
        let mut numeric = self.other_columns(ends);
        numeric.retain(|&(at, _)| self.is_numeric(at));
        let after_words = numeric.iter().find(|it| it.0 > ends.1).or(numeric.first());
        let chosen = self.chosen(WEIGHT_COLUMN, options.weight.as_deref())?;
        let score = (chosen.or(names::find(&numeric, SCORES))).or(after_words.map(|it| it.0));
        score.map(|score| (ends, score)).ok_or_else(|| {
            let cause = "a row needs two words and a score, and no column holds numbers";
            let error = Error::at(self.sample[0].line, cause);
            error.advise("see {} and {}", &[SEPARATOR, WEIGHT_COLUMN])
        })
    }

    /// Settles the header, and gives the columns of the items and of their classes.
    pub fn class_columns(&mut self, options: &ReadOptions) -> Result<(usize, usize)> {
        self.settle_header(options, |table| {
            let first = Vec::from_iter(table.sample[0].cells().enumerate());
            let is_named = |at: usize| table.cells(at).skip(1).all(|cell| cell != first[at].1);
            let has_class = names::find(&first, CLASSES).is_some_and(is_named);
            table.first_row_names_pairs() || (names::find(&first, ITEMS).is_some() && has_class)
        })?;
        let (first, second) = self.ends(options)?;
        let mut columns = Vec::from_iter(
            self.filled_columns()
                .into_iter()
                .map(|at| (at, self.name(at))),
        );
        let (None, None, Some(class)) = (
            &options.source,
            &options.target,
            names::find(&columns, CLASSES),
        ) else {
            return Ok((first, second));
        };
        columns.retain(|&(at, _)| at != class);
        let other = if first == class { second } else { first };
        Ok((names::find(&columns, ITEMS).unwrap_or(other), class))
    }
}
