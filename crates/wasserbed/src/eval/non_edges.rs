//! The pairs that a held-out edge is ranked against.

use rand::seq::IndexedRandom;
use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;

use crate::base::random;
use crate::input::graph::Adjacency;
use crate::{Error, Model, Result};

/// With this many, the sample moves the AUC by less than 0.001.
const MOST: usize = 500_000;

/// The pairs of a model's items that could have an edge, and have none.
pub(super) struct NonEdges {
    /// Also joins the two roles of a node.
    pub linked: Adjacency,
    /// The rows that edges are ranked from: all, or those of the first kind.
    pub origins: Vec<u32>,
    /// The rows of the second kind, if the model has two.
    second: Option<Vec<u32>>,
}

impl NonEdges {
    pub fn new(model: &Model, edges: impl Iterator<Item = (u32, u32)>) -> Self {
        let twins = (0..model.len()).filter_map(|row| Some((row as u32, model.twin(row)? as u32)));
        let (labels, kinds) = (model.labels(), model.kinds());
        let is_first = |&row: &u32| kinds.is_none_or(|it| it.is_first(&labels[row as usize]));
        let (origins, second) = (0..model.len() as u32).partition(is_first);
        Self {
            linked: Adjacency::simple(model.len(), edges.chain(twins).map(|(a, b)| (a, b, 1.0))),
            origins,
            second: kinds.map(|_| second),
        }
    }

    /// The non-edges of one of [`Self::origins`].
    pub fn from(&self, row: u32) -> Vec<(u32, u32)> {
        let pair = |other| (row, other);
        match &self.second {
            Some(second) => (second.iter().copied())
                .filter(|&other| !self.linked.joins(row, other))
                .map(pair)
                .collect(),
            None => self.linked.non_neighbors(row).map(pair).collect(),
        }
    }

    /// All, or a uniform sample if they are many.
    pub fn sample(&self, seed: u64) -> Result<Vec<(u32, u32)>> {
        let (linked, origins) = (&self.linked, &self.origins);
        let count = |&row: &u32| match &self.second {
            Some(second) => second.len().saturating_sub(linked.neighbors(row).len()) as f64,
            None => f64::from(linked.non_neighbor_count(row)),
        };
        let counts: Vec<_> = origins.iter().map(count).collect();
        let both_ways = self.second.is_none();
        let total = counts.iter().sum::<f64>() / if both_ways { 2.0 } else { 1.0 };
        let Ok(chances) = WeightedAliasIndex::new(counts) else {
            let cause = "every two items of the model are linked, so there is no non-edge to rank an edge against";
            return Err(Error::data(cause));
        };
        if total <= MOST as f64 {
            let all = origins.iter().flat_map(|&row| self.from(row));
            return Ok(all.filter(|(a, b)| !both_ways || a < b).collect());
        }
        let random = &mut random::stream(seed, "non-edges", [0, 0]);
        let draw = |_| {
            let row = origins[chances.sample(random)];
            let other = match &self.second {
                Some(second) => std::iter::from_fn(|| second.choose(random).copied())
                    .find(|&other| !self.linked.joins(row, other)),
                None => linked.random_non_neighbor(row, random),
            };
            Some((row, other?))
        };
        Ok((0..MOST).filter_map(draw).collect())
    }
}
