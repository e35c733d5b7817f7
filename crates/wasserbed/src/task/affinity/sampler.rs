//! A group is one item against others at every range: neighbours, their neighbours, and strangers.

use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;
use wasserbed_stats::squared_distance;

use super::{Affinities, Goal, Neighborhoods};
use crate::random::Random;
use crate::train::{Batch, Draw, Sampler};

/// For each pair of a group, the steps from neighbour to neighbour; 0 is an item at random.
const HOPS: [usize; 8] = [1, 1, 2, 3, 0, 0, 0, 0];
pub(super) const GROUP: usize = HOPS.len();

pub(super) struct Groups<'a> {
    vectors: &'a [f32],
    dim: usize,
    goal: Goal,
    neighborhoods: Neighborhoods,
    frozen: u32,
    /// Over the rows after the frozen ones.
    subjects: WeightedAliasIndex<f64>,
    strangers: WeightedAliasIndex<f64>,
}

impl<'a> Groups<'a> {
    pub fn new(affinities: &'a Affinities, neighborhoods: Neighborhoods) -> Self {
        let Affinities {
            vectors,
            counts,
            goal,
            frozen,
            ..
        } = affinities;
        let weight = |row: usize| counts.map_or(1.0, |counts| (counts[row].max(1) as f64).sqrt());
        let from = |first: usize| {
            WeightedAliasIndex::new((first..vectors.nrows()).map(weight).collect())
                .expect("the weights are above 0")
        };
        Self {
            vectors: vectors.as_slice().expect("the layout is standard"),
            dim: vectors.ncols(),
            goal: *goal,
            neighborhoods,
            frozen: *frozen as u32,
            subjects: from(*frozen),
            strangers: from(0),
        }
    }

    fn other(&self, subject: u32, hops: usize, random: &mut Random) -> u32 {
        let other = match hops {
            0 => self.strangers.sample(random) as u32,
            _ => (0..hops).fold(subject, |row, _| self.neighborhoods.any_of(row, random)),
        };
        if other == subject {
            self.neighborhoods.any_of(subject, random)
        } else {
            other
        }
    }

    fn vector(&self, row: u32) -> &[f32] {
        &self.vectors[row as usize * self.dim..][..self.dim]
    }
}

impl Sampler for Groups<'_> {
    fn sample(
        &self,
        Draw {
            pairs, mut random, ..
        }: Draw,
        batch: &mut Batch,
    ) {
        for _ in 0..pairs / GROUP {
            let subject = self.frozen + self.subjects.sample(&mut random) as u32;
            let others = HOPS.map(|hops| self.other(subject, hops, &mut random));
            let squares =
                others.map(|other| squared_distance(self.vector(subject), self.vector(other)));
            let targets = match self.goal {
                Goal::Similarities => squares.map(|square| (1.0 - square / 2.0).max(0.0)),
                Goal::Neighbors => {
                    let odds = squares
                        .map(|square| (-self.neighborhoods.log_rank(subject, square.sqrt())).exp());
                    let total: f32 = odds.iter().sum();
                    odds.map(|odds| odds / total)
                }
            };
            others
                .into_iter()
                .zip(targets)
                .for_each(|(other, target)| batch.push(subject, other, target));
        }
    }
}
