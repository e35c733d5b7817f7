//! Rounds in which each row is moved by one machine alone, which keeps its optimiser's state.

use std::ops::Range;

use crate::Result;
use crate::base::team::Team;
use crate::train::backend::{StepConfig, Totals};
use crate::train::cpu::{Cpu, Part};
use crate::train::{Sampler, TrainOptions};

/// No step is widened beyond this.
const STEP_PAIRS_A_ROW: usize = 8;

pub(super) fn fit(config: &mut StepConfig, shards: usize, rows: usize) {
    config.moves_right = false;
    // More shards mean more machines, each of which needs work for its threads in every step.
    let batching = &mut config.batching;
    let most = STEP_PAIRS_A_ROW * rows / batching.step_pairs();
    let factor = (shards / TrainOptions::SHARDS).min(most).max(1);
    batching.shards *= factor;
    batching.epoch_steps = batching.epoch_steps.div_ceil(factor as u64);
}

pub(super) fn round(
    cpu: &mut Cpu,
    sampler: &mut dyn Sampler,
    steps: Range<u64>,
    shards: usize,
    rows: &Range<usize>,
    team: &Team,
) -> Result<Totals> {
    let before = cpu.state.points.clone();
    let part = Part {
        own: team.own(shards),
        of: shards,
        right: &before,
    };
    let totals = cpu.take(sampler, steps.map(|step| (step, step)), Some(&part))?;
    drop(before);
    let numbers = cpu.config.geometry.numbers();
    join(&mut cpu.state.points, numbers, rows, team)?;
    Ok(totals)
}

pub(super) fn join_moments(cpu: &mut Cpu, rows: &Range<usize>, team: &Team) -> Result<()> {
    let size = cpu.config.optimizer.state_size(&cpu.config.geometry);
    join(&mut cpu.state.moments, size, rows, team)
}

fn join(table: &mut Vec<f32>, width: usize, own: &Range<usize>, team: &Team) -> Result<()> {
    if team.ranks() > 1 {
        *table = team.join(table[own.start * width..own.end * width].into())?;
    }
    Ok(())
}
