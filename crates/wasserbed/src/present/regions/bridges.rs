//! The pairs of regions that meet, and the items that are in both.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use wasserbed_io::quote;

use super::{Region, Regions};
use crate::{Error, Result};

/// Two regions of level 0 that have items in common.
#[derive(Clone, Debug)]
pub struct Bridge<'r> {
    /// The one with the lower id.
    pub a: &'r Region,
    /// The other.
    pub b: &'r Region,
    /// The surest first.
    pub items: Vec<BridgingItem<'r>>,
}

/// An item that has a meaning in each of two regions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct BridgingItem<'a> {
    /// Its label.
    pub item: &'a str,
    /// The lower [evidence](crate::Meaning::evidence) of the two.
    pub evidence: f32,
    /// Its share in the first region.
    pub share_a: f64,
    /// Its share in the second.
    pub share_b: f64,
    #[serde(skip)]
    pub(crate) row: usize,
}

impl Regions<'_> {
    /// The pairs of regions of level 0, those with the most items in both first.
    pub fn bridges(&self) -> Vec<Bridge<'_>> {
        let mut pairs = BTreeMap::<_, Vec<_>>::new();
        for row in self.divided() {
            let coarsest = self
                .map
                .finest(row)
                .filter_map(|id| self.map.stored.lineage(id).last());
            let mut ids = Vec::from_iter(coarsest);
            ids.sort_unstable();
            ids.dedup();
            for (at, &a) in ids.iter().enumerate() {
                (ids[at + 1..].iter()).for_each(|&b| pairs.entry([a, b]).or_default().push(row));
            }
        }
        let bridge = |(ids, rows): ([usize; 2], Vec<usize>)| Bridge {
            a: &self.all[ids[0]],
            b: &self.all[ids[1]],
            items: self.in_both(ids, rows.into_iter()),
        };
        let mut bridges = Vec::from_iter(pairs.into_iter().map(bridge));
        bridges.retain(|bridge| !bridge.items.is_empty());
        bridges.sort_by_key(|bridge| Reverse(bridge.items.len()));
        bridges
    }

    /// The items that have a meaning in each of two regions, of any levels, the surest first.
    pub fn bridge(&self, a: &Region, b: &Region) -> Result<Vec<BridgingItem<'_>>> {
        let holds = |outer: &Region, inner: &Region| {
            self.map.stored.lineage(inner.id).any(|id| id == outer.id)
        };
        if holds(a, b) || holds(b, a) {
            let cause = format!(
                "{} and {} are one region, or one is part of the other",
                quote(&a.name),
                quote(&b.name)
            );
            return Err(Error::data(cause).with("choose two that are apart"));
        }
        Ok(self.in_both([a.id, b.id], self.divided()))
    }

    fn divided(&self) -> impl Iterator<Item = usize> {
        (0..self.map.model.len()).filter(|&row| self.map.places.span(row).len() > 1)
    }

    fn in_both(&self, ids: [usize; 2], rows: impl Iterator<Item = usize>) -> Vec<BridgingItem<'_>> {
        let item = |row: usize| {
            let meanings = self.map.places.meanings(row);
            let [a, b] = ids.map(|id| {
                let there = meanings
                    .iter()
                    .filter(|it| self.of_place(row, it.number).any(|region| region.id == id));
                there
                    .map(|it| (it.share, it.evidence))
                    .reduce(|a, b| (a.0 + b.0, a.1.max(b.1)))
            });
            Some(BridgingItem {
                item: &self.map.model.labels()[row],
                evidence: a?.1.min(b?.1),
                share_a: a?.0,
                share_b: b?.0,
                row,
            })
        };
        let mut items = Vec::from_iter(rows.filter_map(item));
        let least_share = |it: &BridgingItem| it.share_a.min(it.share_b);
        items.sort_by(|a, b| {
            b.evidence
                .total_cmp(&a.evidence)
                .then(least_share(b).total_cmp(&least_share(a)))
        });
        items
    }
}
