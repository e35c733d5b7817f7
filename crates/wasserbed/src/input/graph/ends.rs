//! How the two ends of an input's rows become items.

use std::collections::HashMap;
use std::path::Path;

use wasserbed_io::{Entries, ReadOptions, Relations, Sides, read_relations};

use crate::model::Kinds;
use crate::{Error, Model, Result};

/// Whether the ends of a link are one kind of item, two kinds, or two roles of one node.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ends<'a> {
    sides: Sides,
    /// The model's, whose names the input's sides take.
    kinds: Option<&'a Kinds>,
}

impl<'a> Ends<'a> {
    /// What the user chose. If `bipartite` is `None`, the reader guesses.
    pub fn chosen(bipartite: Option<bool>, directed: bool) -> Result<Self> {
        let sides = match (bipartite, directed) {
            (Some(true), true) => {
                let problem = "gives each node two roles, and so cannot go with bipartite";
                return Err(Error::option("directed", problem));
            }
            (_, true) => Sides::Roles,
            (Some(true), _) => Sides::Two,
            (Some(false), _) => Sides::One,
            (None, _) => Sides::Guess,
        };
        Ok(Self { sides, kinds: None })
    }

    /// For more links between a model's items, which are read as those that it was trained on.
    #[must_use]
    pub fn for_model(self, model: &'a Model) -> Self {
        let kinds = model.kinds();
        let sides = match (kinds, self.sides) {
            (Some(kinds), _) if kinds.directed => Sides::Roles,
            (Some(_), _) => Sides::Two,
            (None, Sides::Guess) if !has_prefixes(model) => Sides::One,
            (None, chosen) => chosen,
        };
        Self { sides, kinds }
    }

    /// [`Self::for_model`], if a run starts from one.
    #[must_use]
    pub fn for_start(self, init: Option<&'a Model>) -> Self {
        init.map_or(self, |init| self.for_model(init))
    }

    /// What a reader is told.
    pub fn sides(self) -> Sides {
        self.sides
    }

    /// Reads a file with [`Self::sides`].
    pub(super) fn read(self, path: &Path, read: ReadOptions, of: Entries) -> Result<Relations> {
        let sides = self.sides;
        let rows = read_relations(path, &ReadOptions { sides, ..read }, of);
        Ok(rows.map_err(|error| of.with_own_advice(error))?)
    }

    /// The kinds of rows that were read with [`Self::sides`], once their labels are in normal form C
    /// and have the model's names.
    pub(super) fn resolve_kinds(self, rows: &mut Relations) -> Option<Kinds> {
        *rows = std::mem::take(rows).in_normal_form();
        if self.sides == Sides::One {
            return None;
        }
        if let (Some(wanted), Some(found)) = (self.kinds, Kinds::of(rows)) {
            rename(rows, &found, wanted);
        }
        Kinds::of(rows)
    }
}

/// Gives each label the prefix that the model has for its side.
fn rename(rows: &mut Relations, found: &Kinds, wanted: &Kinds) {
    // One known name settles which side is which; without any, their order does.
    let [first, second] = found.names.each_ref().map(|name| wanted.named(name));
    let swap = first.or(second.map(|side| 1 - side)).unwrap_or(0);
    let (mut labels, mut numbers, mut is_renamed) = (Vec::new(), HashMap::new(), false);
    let nodes = Vec::from_iter(rows.labels.iter().map(|old| {
        let label = match found.split(old) {
            // Among other labels, the reader could not tell that this one had its prefix.
            Some((_, id)) if wanted.split(id).is_some() => id.into(),
            Some((side, id)) => {
                is_renamed |= found.names[side] != wanted.names[side ^ swap];
                wanted.label(side ^ swap, id)
            }
            None => old.clone(),
        };
        *numbers.entry(label).or_insert_with_key(|label| {
            labels.push(label.clone());
            labels.len() as u32 - 1
        })
    }));
    for edge in &mut rows.edges {
        let node = |old: u32| *nodes.get(old as usize).unwrap_or(&u32::MAX);
        (edge.from, edge.to) = (node(edge.from), node(edge.to));
    }
    rows.labels = labels;
    if is_renamed {
        let [first, second] = [swap, 1 - swap].map(|side| &wanted.names[side]);
        rows.description += &format!(", taken as the model's {first} and {second}");
    }
}

/// A stored model may have prefixed labels and no record of their kinds. New labels need the same.
fn has_prefixes(model: &Model) -> bool {
    model.labels().iter().all(|label| label.contains(':'))
}
