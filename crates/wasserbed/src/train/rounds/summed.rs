//! Rounds in which every shard starts from the same state, and their changes are added as integers.

use std::ops::Range;

use super::changes::Changes;
use crate::Result;
use crate::base::team::Team;
use crate::train::Sampler;
use crate::train::backend::Totals;
use crate::train::cpu::Cpu;

pub(super) fn round(
    cpu: &mut Cpu,
    sampler: &mut dyn Sampler,
    steps: Range<u64>,
    shards: usize,
    team: &Team,
) -> Result<Totals> {
    let (before, config) = (cpu.state.clone(), cpu.config);
    let mut changes = Changes::new(&config, &before, shards);
    let (length, mut totals) = (steps.end - steps.start, Totals::default());
    let epoch_steps = config.batching.epoch_steps;
    let epoch = steps.start / epoch_steps * epoch_steps;
    for shard in team.own(shards) {
        // A shard has one run of the epoch's steps, which on a large map is one region.
        let own = |step: u64| epoch + (shard as u64 * epoch_steps + step - epoch) / shards as u64;
        let (first, end) = (own(steps.start), own(steps.end));
        if first == end {
            continue;
        }
        // It goes through the whole round's schedule.
        let scheduled = |step: u64| (2 * (step - first) + 1) * length / (2 * (end - first));
        let own = (first..end).map(|step| (step, steps.start + scheduled(step)));
        totals += cpu.take(sampler, own, None)?;
        if !changes.take_back(&mut cpu.state, &before) {
            totals.loss = f64::NAN;
        }
    }
    changes.sums = team.sum(changes.sums)?;
    changes.apply(&mut cpu.state);
    Ok(totals)
}
