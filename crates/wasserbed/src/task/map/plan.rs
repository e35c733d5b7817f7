//! The training of a map, which puts each item's neighbours in order.

use wasserbed_map::Neighbors;

use super::samples::Windowed;
use super::{Mapping, Start};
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
/// See [`Work::preparing`]: the parts, the layout and the assignment, for one item.
const ASSIGNING: f64 = 600.0;
const STEP_PAIRS: usize = 1 << 13;
const RATE: f32 = 0.5;
/// Shards do not see each other's steps, and at the full rate overshoot together.
const TEAM_RATE: f32 = 0.33;
const STEEPNESS: f32 = 16.0;

impl Mapping {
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
        // The lists of neighbours, and either the same the other way round or the layout's affinities.
        let lists = (new * Neighbors::MOST * 16) as f64;
        setup.check_memory(items, geometry, lists + other_bytes)?;
        let epochs = setup.options.epochs.unwrap_or(usual_epochs(new, setup));
        let pairs = epochs as f64 * (EPOCH_PAIRS_AN_ITEM * new) as f64;
        let preparing = new as f64 * (ASSIGNING + searching);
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
    pub fn plan(&self, labels: &[String], mapping: Mapping, setup: &Setup) -> Result<Plan<'_>> {
        let (geometry, samples) = (mapping.geometry, &self.samples);
        let old = setup.base.map(Model::points).unwrap_or_default();
        let clouds = [old, self.points.as_flattened()].concat();
        let mut start = Model::new(
            labels,
            self.with_copies(clouds, geometry.numbers()),
            geometry,
        )?;
        start.places = Some(self.places.clone().into());
        let items = samples.len().max(1);
        let usual = usual_epochs(items, setup);
        // A layout of one point an item is finished, and would only be made worse.
        let (epochs, rate) = match geometry.points {
            1 => (1, 0.0),
            _ if setup.options.team.is_joined() => (usual, TEAM_RATE),
            _ => (usual, RATE),
        };
        let epochs = setup.options.epochs.unwrap_or(epochs);
        let (group, steepness) = (GROUP, STEEPNESS);
        let loss = SquaredRanking { group, steepness };
        let mut plan = if setup.base.is_some() || samples.len() == 0 {
            let group = |item: usize, random: &mut _, batch: &mut _| {
                (item < samples.len())
                    .then(|| samples.push_group(item, random, batch))
                    .is_some()
            };
            let sampler = Independent::new(items, epochs, setup.options.seed, group);
            let batching = sampler.batching;
            Plan::new(start, sampler, loss, batching, rate)
        } else {
            let (epoch, step) = (EPOCH_PAIRS_AN_ITEM * items, STEP_PAIRS.min(GROUP * items));
            let batching = Batching::new(epochs, epoch as u64, step, GROUP, geometry.numbers());
            let epoch_pairs = batching.position(batching.epoch_steps, 0);
            Plan::new(
                start,
                Windowed {
                    samples,
                    epoch_pairs,
                },
                loss,
                batching,
                rate,
            )
        };
        plan.usual_epochs = Some(usual);
        plan.sharing = Sharing::Summed(EPOCH_ROUNDS);
        plan.optimizer = Optimizer::PointAdagrad;
        Ok(plan)
    }
}
