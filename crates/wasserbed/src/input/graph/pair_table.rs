use std::borrow::Cow;
use std::path::Path;

use wasserbed_io::{Entries, ReadOptions, Relations};

use super::ends::Ends;
use super::items::Items;
use super::weighting::{Weighting, check_name, contradiction, named};
use crate::base::error::option;
use crate::model::{Fit, TaskSettings};
use crate::{Diagnostic, Model, Remedy, Result, Weights};

/// Rows of two items and their relation `r`, such as a distance. They may cover only some pairs.
/// Items are in the same order as a [`Graph`](crate::Graph)'s nodes.
#[derive(Clone, Debug)]
pub struct PairTable {
    pub(super) items: Items,
    rows: Vec<(u32, u32, f64)>,
    has_values: bool,
    /// What the input's values are, if something says so.
    pub(super) meaning: Option<Weights>,
    /// Their name in quotes, if it is what says so.
    name: Option<String>,
}

impl PairTable {
    /// Reads rows of `u v r`, or a square matrix.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions, ends: Ends) -> Result<Self> {
        let path = path.as_ref();
        let relations = ends.read(path, options.clone(), Entries::Distances)?;
        let mut table =
            Self::from_relations(relations, ends).map_err(|error| error.in_file(path))?;
        table.items.in_file(path);
        Ok(table)
    }

    /// The table of rows that were read with [`Ends::sides`].
    pub fn from_relations(mut rows: Relations, ends: Ends) -> Result<Self> {
        let kinds = ends.resolve_kinds(&mut rows);
        check_name(&rows)?;
        let (meaning, name) = named(&rows).unzip();
        // The values of pairs cannot be ignored.
        let remedies = rows.warnings.iter_mut().flat_map(|it| &mut it.remedy);
        for remedy in remedies.filter(|it| it.settings().iter().any(|it| it.name == "weights")) {
            *remedy = Remedy::new(
                "say where the values are with {}",
                [option("weight_column")],
            );
        }
        let pairs = (rows.edges.iter()).map(|edge| (edge.from, edge.to, edge.weight));
        let mut table = Self::new(rows.labels, pairs)?;
        table.items.read_as(&rows.description, rows.warnings);
        table.items.kinds = kinds;
        (table.has_values, table.meaning, table.name) = (rows.weighted, meaning, name);
        table.items.is_matrix = rows.is_matrix;
        Ok(table)
    }

    /// A table of rows `(u, v, r)`, whose items are positions in `labels`. Rows of an item with
    /// itself are dropped, and equal rows, in either order, are merged.
    pub fn new(
        labels: Vec<String>,
        rows: impl IntoIterator<Item = (u32, u32, f64)>,
    ) -> Result<Self> {
        let (mut items, rows) = Items::sort(labels, rows, "row")?;
        let pairs = rows.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        let conflicts = pairs.filter(|values| values.len() > 1).count();
        let fate =
            "given differing values; a fit of distances uses all, and other fits the closest";
        items.warn_of(conflicts, "pair", fate);
        items.summarize("item", rows.len(), "pair");
        Ok(Self {
            items,
            rows,
            has_values: true,
            meaning: None,
            name: None,
        })
    }

    /// The items' labels.
    pub fn labels(&self) -> &[String] {
        &self.items.labels
    }

    /// `(lower item, higher item, r)`, sorted.
    pub fn rows(&self) -> &[(u32, u32, f64)] {
        &self.rows
    }

    /// Whether the input gave `r`. If not, it is 1 in every row.
    pub fn has_values(&self) -> bool {
        self.has_values
    }

    /// The same table, whose values are lengths or strengths if the user has chosen so.
    #[must_use]
    pub fn taken_as(mut self, weights: Weighting) -> Self {
        if let Some(chosen @ (Weights::Lengths | Weights::Strengths)) = weights.chosen {
            (self.meaning, self.name) = (Some(chosen), None);
        }
        self
    }

    /// Refuses values that cannot be in the unit of `model`, since their name says the opposite of
    /// what it was trained on. Links have no unit.
    pub(crate) fn check_meaning(&self, model: &Model) -> Result<()> {
        let trained = meaning_in(model).unwrap_or(Weights::Lengths);
        let has_unit = is_of_pairs(model) && Fit::of(model) != Fit::Links;
        match (self.meaning, &self.name) {
            (Some(meaning), Some(name)) if has_unit && meaning != trained => {
                let remedy = "give values like the model's, or rename the column if they are";
                Err(contradiction(name, meaning, trained).with(remedy))
            }
            _ => Ok(()),
        }
    }

    /// The table with the values that `fit` expects: strengths for links, and else distances. Values
    /// whose name says nothing are what those of an `earlier` model were.
    pub(crate) fn for_fit(&self, fit: Fit, earlier: Option<&Model>) -> Cow<'_, Self> {
        let meaning = self.meaning.or(earlier.and_then(meaning_in));
        let Some(meaning) = meaning.filter(|_| self.has_values) else {
            return Cow::Borrowed(self);
        };
        let mut table = self.clone();
        let named = (self.name.as_ref()).map_or(String::new(), |name| format!(" named {name}"));
        let mut note = format!("values{named} are taken as {meaning}");
        if meaning != fit.default_weights() {
            note += table.invert(meaning);
        }
        table.items.diagnostics.push(Diagnostic::note(note));
        table.meaning = Some(meaning);
        Cow::Owned(table)
    }

    /// Turns lengths into strengths or the reverse, and returns the words that say so.
    fn invert(&mut self, meaning: Weights) -> &'static str {
        if meaning == Weights::Strengths {
            let zeros = self.rows.extract_if(.., |row| row.2 == 0.0).count();
            (self.items).warn_of(zeros, "pair", "dropped for a strength of 0");
        }
        // A length of 0 is as strong a link as the shortest other.
        let positive = self.rows.iter().map(|row| row.2).filter(|&r| r > 0.0);
        let least = positive.reduce(f64::min).unwrap_or(1.0);
        for row in &mut self.rows {
            row.2 = row.2.max(least).recip().min(f64::MAX);
        }
        (self.rows).sort_unstable_by_key(|&(a, b, value)| (a, b, value.to_bits()));
        match meaning {
            Weights::Strengths => ", so a distance is 1 / value",
            _ => ", so a link's strength is 1 / value",
        }
    }
}

fn is_of_pairs(model: &Model) -> bool {
    matches!(model.training().task, Some(TaskSettings::Pairs(_)))
}

/// What the values of the pairs that `model` was trained on were, if something said so.
fn meaning_in(model: &Model) -> Option<Weights> {
    model.training().weights().filter(|_| is_of_pairs(model))
}
