//! The target overlaps tᵢⱼ: the share of its points that an item should have with each related one.

use wasserbed_stats::group_by_row;

use crate::{Item, MapParams, Neighbors};

/// The target is 0 at this share of the related ranks.
const LAST_RANK: f32 = 0.7;

pub(super) struct Targets {
    /// For each related rank r from 1, 1 − ln r / ln(LAST_RANK · related).
    by_rank: Vec<f32>,
    /// For each item that was laid out, those that list it, with its rank in their lists.
    starts: Vec<usize>,
    listers: Vec<(u32, u8)>,
}

impl Targets {
    /// For a map with `count` placed items. `listing` has all of its items, if it is being laid out.
    pub fn new(count: usize, listing: &[Item], params: &MapParams) -> Self {
        // On a small map, everyone would be related.
        let related = params.related.min(3 * count.isqrt()).min(count / 2).max(1);
        let last = (LAST_RANK * related as f32).max(2.0);
        let target = |rank: usize| (1.0 - (rank as f32).ln() / last.ln()).max(1e-3);
        let listed = listing.iter().zip(0..).flat_map(|(item, lister)| {
            let ranked = item.neighbors.first(related).iter().zip(0..);
            ranked.map(move |(&other, rank)| (other as usize, (lister, rank)))
        });
        let (starts, listers) = group_by_row(listing.len(), listed);
        let by_rank = (1..=related).map(target).collect();
        Self {
            by_rank,
            starts,
            listers,
        }
    }

    /// `(other, target)` for these neighbours.
    pub fn of_list<'a>(&'a self, list: &'a Neighbors) -> impl Iterator<Item = (u32, f32)> + 'a {
        list.items.iter().copied().zip(self.by_rank.iter().copied())
    }

    /// Terms that add up to the targets of an item, which if it `is_divided` are those of its parts.
    /// For a whole one that was laid out as number `own`, half is by their rank in its list, and half
    /// by its rank in theirs.
    pub fn of(&self, item: &Item, own: Option<u32>, is_divided: bool) -> Vec<(u32, f32)> {
        match own.map(|own| own as usize) {
            _ if is_divided => item
                .parts
                .iter()
                .flat_map(|part| self.of_list(&part.neighbors))
                .collect(),
            None => self.of_list(&item.neighbors).collect(),
            Some(own) => {
                let listers = self.listers[self.starts[own]..self.starts[own + 1]].iter();
                let theirs = listers.map(|&(other, rank)| (other, self.by_rank[usize::from(rank)]));
                let both = self.of_list(&item.neighbors).chain(theirs);
                both.map(|(other, target)| (other, target / 2.0)).collect()
            }
        }
    }
}
