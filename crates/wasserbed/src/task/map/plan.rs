//! The training of a map, which puts each item's neighbours in order.

use super::groups::{Groups, push_group};
use super::{MapParams, Ranked, Start};
use crate::task::independent::{EPOCH_PAIRS_AN_ITEM, GROUP, Independent};
use crate::train::loss::SquaredRanking;
use crate::train::{Batching, Optimizer, Plan, Setup, Sharing, Work};
use crate::{Model, Result};

const EPOCHS: usize = 12;
const LEAST_EPOCHS: usize = 3;
/// Beyond this many items, a new map's epochs fall with the root of their number.
const MANY_ITEMS: usize = 1 << 16;
/// The loss is stiff: with two rounds, a team's map keeps a fifth fewer neighbours.
const EPOCH_ROUNDS: u64 = 8;
/// See [`Work::preparing`]: the layouts and the choice of places, for one item.
const SEATING: f64 = 600.0;
const STEP_PAIRS: usize = 1 << 13;
const RATE: f32 = 0.5;
/// Shards do not see each other's steps, and at the full rate overshoot together.
const TEAM_RATE: f32 = 0.33;
const STEEPNESS: f32 = 16.0;

impl MapParams {
    /// Refuses a map of `items` that cannot be made in this machine's memory beside `other_bytes`,
    /// and announces a long run. `searching` is the [work](Work::preparing) for an item's neighbours.
    pub fn check_cost(
        &self,
        items: usize,
        other_bytes: f64,
        searching: f64,
        setup: &Setup,
    ) -> Result<()> {
        let geometry = &self.geometry;
        let new = items - setup.frozen();
        // The lists of neighbours, and either the same the other way round or the ties of a layout.
        let lists = (new * Ranked::MOST * 10) as f64;
        setup.check_memory(items, geometry, lists + other_bytes)?;
        let epochs = setup.options.epochs.unwrap_or(usual_epochs(new, setup));
        let pairs = epochs as f64 * (EPOCH_PAIRS_AN_ITEM * new) as f64;
        let preparing = new as f64 * (SEATING + searching);
        setup.forecast(geometry, Work { pairs, preparing })
    }
}

fn usual_epochs(items: usize, setup: &Setup) -> usize {
    match setup.base {
        Some(_) => EPOCHS,
        None => (EPOCHS.pow(2) * MANY_ITEMS / items.max(1))
            .isqrt()
            .clamp(LEAST_EPOCHS, EPOCHS),
    }
}

impl Start {
    /// A run on these items, which come after those of the base in `labels`.
    pub fn plan(&self, labels: &[String], map: MapParams, setup: &Setup) -> Result<Plan<'_>> {
        let MapParams { geometry, spread } = map;
        let old = setup.base.map(Model::points).unwrap_or_default();
        let start = Model::new(labels, [old, &self.points].concat(), geometry)?;
        let items = self.order.len();
        let usual = usual_epochs(items, setup);
        // A layout of one point an item is finished, and would only be made worse.
        let (epochs, rate) = match spread {
            0.0 => (1, 0.0),
            _ if setup.options.team.is_joined() => (usual, TEAM_RATE),
            _ => (usual, RATE),
        };
        let epochs = setup.options.epochs.unwrap_or(epochs);
        let (group, steepness) = (GROUP, STEEPNESS);
        let loss = SquaredRanking { group, steepness };
        let mut plan = match setup.base {
            Some(base) => {
                let sampler = Independent::new(items, epochs, setup.options.seed, {
                    let first = base.len();
                    move |item, random, batch| {
                        let has_any = self.partners.has_any(item);
                        has_any
                            .then(|| push_group(self, item, (first + item) as u32, random, batch))
                            .is_some()
                    }
                });
                let batching = sampler.batching;
                Plan::new(start, sampler, loss, batching, rate)
            }
            None => {
                let (epoch_pairs, step_pairs) =
                    (EPOCH_PAIRS_AN_ITEM * items, STEP_PAIRS.min(GROUP * items));
                let batching = Batching::new(
                    epochs,
                    epoch_pairs as u64,
                    step_pairs,
                    GROUP,
                    geometry.numbers(),
                );
                let groups = Groups::new(self, batching.position(batching.epoch_steps, 0));
                Plan::new(start, groups, loss, batching, rate)
            }
        };
        plan.usual_epochs = Some(usual);
        plan.sharing = Sharing::Summed(EPOCH_ROUNDS);
        plan.optimizer = Optimizer::PointAdagrad;
        Ok(plan)
    }
}
