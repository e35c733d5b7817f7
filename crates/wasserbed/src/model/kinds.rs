//! Two kinds of item in one model, told apart by a prefix on each label: `userId:1`, `movieId:1`.

use serde::{Deserialize, Serialize};
use wasserbed_io::{Relations, is_same_kind, normal_form};

use super::Model;
use crate::{Error, Result};

/// The two sides of a graph whose every link joins one to the other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kinds {
    /// What comes before the colon in each side's labels. Links lead from the first to the second.
    pub names: [String; 2],
    /// Whether the sides are the same nodes, as the sources and as the targets of links.
    pub directed: bool,
}

impl Kinds {
    pub(crate) fn of(relations: &Relations) -> Option<Self> {
        Some(Self {
            names: relations.kinds()?.map(String::from),
            directed: relations.has_roles(),
        })
    }

    /// A label's side, 0 or 1, and what follows its colon.
    pub fn split<'a>(&self, label: &'a str) -> Option<(usize, &'a str)> {
        let (name, id) = label.split_once(':')?;
        Some((self.side(name)?, id))
    }

    fn side(&self, name: &str) -> Option<usize> {
        let exact = self.names.iter().position(|own| own == name);
        exact.or_else(|| (self.names.iter()).position(|own| normal_form(own) == normal_form(name)))
    }

    /// The inverse of [`Self::split`].
    pub fn label(&self, side: usize, id: &str) -> String {
        format!("{}:{id}", self.names[side])
    }

    /// Whether a label is of the first kind.
    pub fn is_first(&self, label: &str) -> bool {
        matches!(self.split(label), Some((0, _)))
    }

    /// The side that a column's heading names, if it names only one.
    pub(crate) fn named(&self, heading: &str) -> Option<usize> {
        self.side(heading).or(
            match self
                .names
                .each_ref()
                .map(|name| is_same_kind(name, heading))
            {
                [true, false] => Some(0),
                [false, true] => Some(1),
                _ => None,
            },
        )
    }

    /// What follows a label's prefix, or all of a label that has none of these.
    pub(crate) fn id<'a>(&self, label: &'a str) -> &'a str {
        self.split(label).map_or(label, |it| it.1)
    }

    /// In a directed graph, the two places in `labels` of each node that has both roles there.
    pub(crate) fn twins<'a>(
        &self,
        labels: impl Iterator<Item = &'a str>,
    ) -> impl Iterator<Item = (u32, u32)> {
        let mut first = foldhash::HashMap::default();
        let places = labels.zip(0..).take_while(|_| self.directed);
        places.filter_map(move |(label, place)| {
            Some((first.insert(self.split(label)?.1, place)?, place))
        })
    }

    /// The same node in its other role.
    pub(crate) fn twin(&self, label: &str) -> Option<String> {
        let (side, id) = self.split(label).filter(|_| self.directed)?;
        Some(self.label(1 - side, id))
    }
}

impl Model {
    /// The model's two kinds of item, if it has two.
    pub fn kinds(&self) -> Option<&Kinds> {
        self.training().kinds()
    }

    /// Its kinds, if they are the two roles of a directed graph's nodes.
    pub(crate) fn roles(&self) -> Option<&Kinds> {
        self.kinds().filter(|kinds| kinds.directed)
    }

    /// [`Self::index`], where an id will do for a label if only one kind has it. A node of a
    /// directed graph is taken as a source.
    pub(crate) fn index_or_id(&self, item: &str) -> Result<usize> {
        let Some(kinds) = self.kinds().filter(|_| self.labels().find(item).is_none()) else {
            return self.index(item);
        };
        match [0, 1].map(|side| self.labels().find(&kinds.label(side, item))) {
            [Some(row), None] | [None, Some(row)] => Ok(row),
            [Some(source), Some(_)] if kinds.directed => Ok(source),
            _ => self.index(item),
        }
    }

    /// [`Self::index`], where a directed model's node stands for its source (0) or its target (1).
    pub(crate) fn index_in_role(&self, item: &str, role: usize) -> Result<usize> {
        let by_id = || self.labels().find(&self.roles()?.label(role, item));
        (self.labels().find(item).or_else(by_id)).map_or_else(|| self.index(item), Ok)
    }

    /// The labels of a pair, as [`Self::distance`] takes it.
    pub(crate) fn ends(&self, a: &str, b: &str) -> Result<[&str; 2]> {
        let rows = [self.index_in_role(a, 0)?, self.index_in_role(b, 1)?];
        Ok(rows.map(|row| &self.labels()[row]))
    }

    /// The row of a label, or else those of either kind that have it as their id.
    pub(crate) fn rows_named(&self, name: &str) -> Vec<usize> {
        let find = |label: &str| self.labels().find(label);
        match (find(name), self.kinds()) {
            (None, Some(kinds)) => {
                Vec::from_iter((0..2).filter_map(|side| find(&kinds.label(side, name))))
            }
            (row, _) => Vec::from_iter(row),
        }
    }

    /// The prefix that a column of ids lacks: that of the kind that its `heading` names, or of the
    /// only kind that has them. A directed graph's nodes are taken as sources.
    pub(crate) fn prefix_for(&self, heading: &str, cells: &[String]) -> Result<String> {
        let has = |label: &str| self.labels().find(label).is_some();
        let Some(kinds) = self.kinds().filter(|_| !cells.iter().any(|cell| has(cell))) else {
            return Ok(String::new());
        };
        let side = kinds.named(heading).or(kinds.directed.then_some(0));
        let has_ids = |side| cells.iter().any(|cell| has(&kinds.label(side, cell)));
        match side.ok_or([0, 1].map(has_ids)) {
            Ok(side) => Ok(kinds.label(side, "")),
            Err([true, true]) => {
                let [first, second] = &kinds.names;
                Err(Error::data(format!(
                    "the ids may be of either kind of item; head their column {first} or {second}, or write each as {second}:ID"
                )))
            }
            Err([is_first, _]) => Ok(kinds.label(usize::from(!is_first), "")),
        }
    }

    /// The row of the same node in its other role.
    pub(crate) fn twin(&self, row: usize) -> Option<usize> {
        self.labels()
            .find(&self.kinds()?.twin(&self.labels()[row])?)
    }
}
