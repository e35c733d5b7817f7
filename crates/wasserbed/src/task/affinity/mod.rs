//! Clouds that are no map, fitted to a table of vectors: to their cosines, or to the ranks of each
//! item's neighbours. Words and vectors share this.

mod neighborhoods;
mod sampler;
mod start;
mod table;

pub(super) use neighborhoods::Neighborhoods;
use sampler::Groups;

use super::independent::{EPOCH_PAIRS_AN_ITEM, GROUP, Independent};
use crate::input::vectors::View;
use crate::train::loss::{Contrastive, Ranking};
use crate::train::{Batching, Optimizer, Plan, Setup, Sharing};
use crate::{Geometry, Model, Result};

/// Small inputs get up to four times the pairs an item, and at most this many an epoch.
const SMALL_EPOCH_PAIRS: usize = 1 << 19;
const STEP_PAIRS: usize = 1 << 13;
const EPOCH_ROUNDS: u64 = 8;
const RATE: f32 = 0.25;
const STEEPNESS: f32 = 8.0;
/// The contrastive loss with a target r is (W − (1 − r) MARGIN)², up to a constant.
const MARGIN: f32 = 2.5;

/// What the distances between clouds are fitted to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    /// W = 1.4 − 1.1 cos, for vectors of length 1.
    Cosines,
    /// Within a group, softmax(−8 W) is in proportion to rank^−power.
    Ranks { power: f32 },
}

impl Target {
    pub const RANK_POWER: f32 = 0.7;
    pub const RANKS: Self = Self::Ranks {
        power: Self::RANK_POWER,
    };

    /// The default epochs for `items` that move. A large vocabulary gains nothing from more.
    fn epochs(self, items: usize) -> usize {
        match self {
            Self::Cosines if items > 20_000 => 7,
            Self::Cosines => 10,
            Self::Ranks { .. } => 20,
        }
    }

    /// The pairs of a run in which many `items` move.
    pub fn pairs(self, items: usize, setup: &Setup) -> f64 {
        let epochs = setup.options.epochs.unwrap_or(self.epochs(items));
        epochs as f64 * (EPOCH_PAIRS_AN_ITEM * items) as f64
    }
}

/// Items whose similarity is given by vectors.
#[derive(Clone, Copy)]
pub(crate) struct Affinities<'a> {
    pub labels: &'a [String],
    /// There are at least two.
    pub vectors: View<'a>,
    /// Frequent items get more of the training.
    pub counts: Option<&'a [u64]>,
    pub target: Target,
    pub neighborhoods: &'a Neighborhoods,
}

impl<'a> Affinities<'a> {
    pub fn plan(self, geometry: Geometry, setup: &Setup) -> Result<Plan<'a>> {
        let mut start = Model::new(
            self.labels,
            start::clouds(&self, &geometry, setup)?,
            geometry,
        )?;
        if let Some(counts) = self.counts {
            start = start.with_counts(counts.into());
        }
        let (frozen, free) = (setup.frozen(), self.labels.len() - setup.frozen());
        let epochs = setup.options.epochs.unwrap_or(self.target.epochs(free));
        let groups = Groups::new(self, frozen);
        let loss = Ranking {
            group: GROUP,
            steepness: STEEPNESS,
        };
        let mut plan = if self.neighborhoods.is_independent() {
            let sampler = Independent::new(
                free,
                epochs,
                setup.options.seed,
                move |item, random, batch| {
                    groups.push(&[(frozen + item) as u32], random, batch);
                    true
                },
            );
            let batching = sampler.batching;
            Plan::new(start, sampler, loss, batching, RATE)
        } else {
            let usual = EPOCH_PAIRS_AN_ITEM * free;
            let epoch_pairs = usual.max(SMALL_EPOCH_PAIRS.min(4 * usual)) as u64;
            let step_pairs = STEP_PAIRS.min(GROUP * free);
            let batching =
                Batching::new(epochs, epoch_pairs, step_pairs, GROUP, geometry.numbers());
            Plan::new(start, groups, loss, batching, RATE)
        };
        if self.target == Target::Cosines {
            plan.loss = Box::new(Contrastive { margin: MARGIN });
        }
        plan.optimizer = Optimizer::RowAdagrad;
        plan.usual_epochs = Some(self.target.epochs(free));
        plan.sharing = Sharing::Summed(EPOCH_ROUNDS);
        Ok(plan)
    }
}
