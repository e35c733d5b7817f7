//! A group is one item against others at every range: neighbours, their neighbours, and negatives.

use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;

use super::table::Table;
use super::{Affinities, GROUP, MARGIN, Neighborhoods, Target};
use crate::base::random::Random;
use crate::train::{Batch, Draw, Sampler};

/// For each pair of a group, the hops in the neighbour graph; 0 is an item at random.
const HOPS: [usize; GROUP] = [1, 1, 1, 2, 3, 0, 0, 0];
/// The target distance of two words is `UNRELATED − FALL × cosine`.
const UNRELATED: f32 = 1.4;
const FALL: f32 = 1.1;
/// What a cosine of 1 adds to a pair's weight.
const ALIKE_WEIGHT: f32 = 2.0;
/// Items are drawn in proportion to their counts, capped at the count of rank `items / COMMON_ONE_IN`.
const COMMON_ONE_IN: usize = 40;

pub(super) struct Groups<'a> {
    vectors: Table<'a>,
    target: Target,
    neighborhoods: &'a Neighborhoods,
    frozen: u32,
    /// Over the rows after the frozen ones.
    anchors: WeightedAliasIndex<f64>,
    negatives: WeightedAliasIndex<f64>,
}

impl<'a> Groups<'a> {
    pub fn new(affinities: Affinities<'a>, frozen: usize) -> Self {
        let Affinities {
            vectors,
            counts,
            target,
            neighborhoods,
            ..
        } = affinities;
        let most = counts.map_or(1, common_count);
        let weight = |row: usize| counts.map_or(1, |counts| counts[row].clamp(1, most)) as f64;
        let chances = |rows: std::ops::Range<usize>| {
            WeightedAliasIndex::new(rows.map(weight).collect()).expect("the weights are above 0")
        };
        Self {
            vectors: Table::new(vectors, target),
            target,
            neighborhoods,
            frozen: frozen as u32,
            anchors: chances(frozen..vectors.len()),
            negatives: chances(0..neighborhoods.among),
        }
    }

    /// The other rows of each anchor's group. All hop together, so that cache misses overlap.
    fn others(&self, anchors: &[u32], random: &mut Random) -> Vec<[u32; GROUP]> {
        let near = self.neighborhoods;
        // A third hop may leave the searched rows, which depend on the other new items.
        let hops = HOPS.map(|hops| {
            if near.is_independent() {
                hops.min(2)
            } else {
                hops
            }
        });
        let start = |&anchor: &u32| {
            hops.map(|hops| match hops {
                0 => self.negatives.sample(random) as u32,
                _ => anchor,
            })
        };
        let (mut groups, mut next) = (Vec::from_iter(anchors.iter().map(start)), Vec::new());
        for hop in 0..hops.into_iter().max().unwrap_or(0) {
            let going = Vec::from_iter((0..GROUP).filter(|&at| hops[at] > hop));
            for group in &groups {
                next.extend(going.iter().map(|&at| match hops[at] {
                    1 => near.near(group[at], random),
                    _ => near.any_of(group[at], random),
                }));
            }
            for (group, next) in groups.iter_mut().zip(next.chunks(going.len())) {
                (going.iter().zip(next)).for_each(|(&at, &&row)| group[at] = row);
            }
            next.clear();
        }
        for (group, &anchor) in groups.iter_mut().zip(anchors) {
            for other in group.iter_mut().filter(|other| **other == anchor) {
                *other = *near.any_of(anchor, random);
            }
        }
        groups
    }

    /// Pushes a group for each anchor.
    pub fn push(&self, anchors: &[u32], random: &mut Random, batch: &mut Batch) {
        let groups = self.others(anchors, random);
        for (at, (&anchor, &others)) in anchors.iter().zip(&groups).enumerate() {
            let coming = groups.get(at + 1);
            anchors
                .get(at + 1)
                .inspect(|&&row| self.vectors.prefetch(row));
            let squares: [f32; GROUP] = std::array::from_fn(|place| {
                coming.inspect(|group| self.vectors.prefetch(group[place]));
                self.vectors.squared_distance(anchor, others[place])
            });
            let targets = match self.target {
                Target::Cosines => {
                    let cosines = squares.map(|square| 1.0 - square / 2.0);
                    let weights = cosines.map(|cosine| 1.0 + ALIKE_WEIGHT * cosine.max(0.0));
                    batch.weights.extend(weights);
                    cosines.map(|cosine| 1.0 - (UNRELATED - FALL * cosine) / MARGIN)
                }
                Target::Ranks { power } => {
                    let log_rank = |square: f32| self.neighborhoods.log_rank(anchor, square.sqrt());
                    let odds = squares.map(|square| (-power * log_rank(square)).exp());
                    let total: f32 = odds.iter().sum();
                    odds.map(|odds| odds / total)
                }
            };
            for (other, target) in others.into_iter().zip(targets) {
                batch.push(anchor, other, target);
            }
        }
    }
}

impl Sampler for Groups<'_> {
    fn sample(&self, mut draw: Draw, batch: &mut Batch) {
        let anchor = |_| self.frozen + self.anchors.sample(&mut draw.random) as u32;
        let anchors = Vec::from_iter((0..draw.pairs / GROUP).map(anchor));
        self.push(&anchors, &mut draw.random, batch);
    }
}

fn common_count(counts: &[u64]) -> u64 {
    let mut counts = counts.to_vec();
    let place = counts.len() / COMMON_ONE_IN;
    (*counts.select_nth_unstable_by(place, |a, b| b.cmp(a)).1).max(1)
}
