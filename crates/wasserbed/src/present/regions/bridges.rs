//! The pairs of regions that meet, and the items that are in both.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ndarray::{Array2, s};
use serde::Serialize;

use super::{Members, Region, Regions};
use crate::base::run::Run;
use crate::query::regions::{item_vectors, sample};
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
    /// How much it is of the lesser of the two: the smaller weight when its vector is fitted as a blend
    /// of their means. Without vectors, it is the [evidence](crate::Meaning::evidence) of the weaker place.
    pub sureness: f32,
    /// Its share in the first region.
    pub share_a: f64,
    /// Its share in the second.
    pub share_b: f64,
    #[serde(skip)]
    pub(crate) row: usize,
}

impl Regions<'_> {
    /// The pairs of regions of level 0, those with the most items in both first.
    pub fn bridges(&self) -> Result<Vec<Bridge<'_>>> {
        let (divided, mut pairs) = (Divided::new(&self.map)?, BTreeMap::<_, Vec<_>>::new());
        for (at, &row) in divided.rows.iter().enumerate() {
            let ids = Vec::from_iter(self.map.stored.coarsest(&self.map.places, row));
            for (first, &a) in ids.iter().enumerate() {
                (ids[first + 1..].iter()).for_each(|&b| pairs.entry([a, b]).or_default().push(at));
            }
        }
        let bridge = |(ids, found): ([usize; 2], Vec<usize>)| Bridge {
            a: &self.all[ids[0]],
            b: &self.all[ids[1]],
            items: self.in_both(ids, &divided, found.into_iter()),
        };
        let mut bridges = Vec::from_iter(pairs.into_iter().map(bridge));
        bridges.retain(|bridge| !bridge.items.is_empty());
        bridges.sort_by_key(|bridge| Reverse(bridge.items.len()));
        Ok(bridges)
    }

    /// The items that have a meaning in each of two regions, of any levels, the surest first.
    pub fn bridge(&self, a: &Region, b: &Region) -> Result<Vec<BridgingItem<'_>>> {
        let holds = |outer: &Region, inner: &Region| {
            self.map.stored.lineage(inner.id).any(|id| id == outer.id)
        };
        if holds(a, b) || holds(b, a) {
            let cause = format!(
                "regions {} and {} are the same, or one is part of the other",
                a.id, b.id
            );
            return Err(Error::data(cause).with("choose two that are apart"));
        }
        let divided = Divided::new(&self.map)?;
        Ok(self.in_both([a.id, b.id], &divided, 0..divided.rows.len()))
    }

    /// Of these indices into the rows of `divided`.
    fn in_both(
        &self,
        ids: [usize; 2],
        divided: &Divided,
        among: impl Iterator<Item = usize>,
    ) -> Vec<BridgingItem<'_>> {
        let item = |at: usize| {
            let row = divided.rows[at];
            let meanings = self.map.places.meanings(row);
            let [a, b] = ids.map(|id| {
                let there = meanings
                    .iter()
                    .filter(|it| self.of_place(row, it.number).any(|region| region.id == id));
                there
                    .map(|it| (it.share, it.evidence))
                    .reduce(|a, b| (a.0 + b.0, a.1.max(b.1)))
            });
            let (a, b) = (a?, b?);
            Some(BridgingItem {
                item: &self.map.model.labels()[row],
                sureness: divided.lesser_weight(at, ids).unwrap_or(a.1.min(b.1)),
                share_a: a.0,
                share_b: b.0,
                row,
            })
        };
        let mut items = Vec::from_iter(among.filter_map(item));
        let least_share = |it: &BridgingItem| it.share_a.min(it.share_b);
        items.sort_by(|a, b| {
            (b.sureness.total_cmp(&a.sureness)).then(least_share(b).total_cmp(&least_share(a)))
        });
        items
    }
}

/// The items that have several meanings.
struct Divided {
    rows: Vec<usize>,
    /// Their vectors and the mean of each region, if the map has vectors.
    vectors: Option<[Array2<f32>; 2]>,
}

impl Divided {
    fn new(map: &Members) -> Result<Self> {
        let (model, count) = (map.model, map.stored.len());
        let rows = Vec::from_iter(
            (0..model.len()).filter(|&row| count > 0 && map.places.span(row).len() > 1),
        );
        if rows.is_empty() || (model.senses.is_none() && model.vectors_at_hand()?.is_none()) {
            return Ok(Self {
                rows,
                vectors: None,
            });
        }
        let whole = sample(model, model.len());
        let all = Run::start(None, &mut (), |run| {
            item_vectors(model, &[&whole[..], &rows].concat(), run)
        })?;
        let mut means = Array2::zeros((count, all.ncols()));
        for (mut mean, members) in means
            .rows_mut()
            .into_iter()
            .zip(map.among(whole.iter().copied()))
        {
            (members.iter()).for_each(|&at| {
                mean.scaled_add((members.len() as f32).recip(), &all.row(at as usize))
            });
        }
        let vectors = Some([all.slice_move(s![whole.len().., ..]), means]);
        Ok(Self { rows, vectors })
    }

    /// min(a, b), from 0 to 1, for the a and b that minimise |x − a A − b B|² + κ (1 − a − b)². The last
    /// term decides where the means A and B are on one line, as those of just two regions are.
    fn lesser_weight(&self, at: usize, ids: [usize; 2]) -> Option<f32> {
        let [vectors, means] = self.vectors.as_ref()?;
        let (x, [a, b]) = (vectors.row(at), ids.map(|id| means.row(id)));
        let kappa = 0.05 * (a.dot(&a) + b.dot(&b));
        let [aa, ab, bb, xa, xb] =
            [(a, a), (a, b), (b, b), (x, a), (x, b)].map(|(u, v)| u.dot(&v) + kappa);
        let lesser = (xa * bb - xb * ab).min(xb * aa - xa * ab) / (aa * bb - ab * ab);
        lesser.is_finite().then(|| lesser.clamp(0.0, 1.0))
    }
}
