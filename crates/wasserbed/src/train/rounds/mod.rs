//! Steps on several machines, which meet only between rounds. The work is cut into a fixed number
//! of shards, so the result does not depend on how many machines there are.

mod changes;
mod owned;
mod summed;

use std::ops::Range;

use super::Sampler;
use super::backend::{Backend, State, StepConfig, Totals};
use super::cpu::Cpu;
use crate::Result;
use crate::base::team::Team;

/// How a plan's steps are shared among machines. Each variant that shares them has the number of
/// rounds in an epoch.
#[derive(Clone, Copy, Debug, Default)]
pub enum Sharing {
    /// Every machine takes every step.
    #[default]
    None,
    /// Each shard trains its own copy on its part of a round, and the changes are added up. It suits
    /// AdaGrad, and clouds that do not travel far.
    Summed(u64),
    /// Each shard moves its own rows, from [`Sampler::divide`], against all rows as they were when
    /// the round began. It suits a loss in which both rows of a pair have the same part.
    Owned(u64),
}

pub(super) struct Rounds<'a> {
    cpu: Cpu<'a>,
    team: Team,
    shards: usize,
    epoch_steps: u64,
    epoch_rounds: u64,
    /// With [`Sharing::Owned`], the rows of this machine's shards.
    own_rows: Option<Range<usize>>,
}

/// What a run's rounds will be.
pub(super) struct Division {
    shards: usize,
    epoch_rounds: u64,
    cuts: Option<Vec<usize>>,
}

impl Division {
    /// Fits `config` and `sampler` to it. `None` if the steps cannot be shared.
    pub fn new(
        sharing: Sharing,
        shards: usize,
        rows: usize,
        config: &mut StepConfig,
        sampler: &mut dyn Sampler,
    ) -> Option<Self> {
        let (epoch_rounds, cuts) = match sharing {
            Sharing::None => return None,
            Sharing::Summed(rounds) => (rounds, None),
            Sharing::Owned(rounds) => {
                let cuts = sampler.divide(shards)?;
                owned::fit(config, shards, rows);
                (rounds, Some(cuts))
            }
        };
        // A scale that all pairs share cannot be learned by one shard.
        config.learn_scale = false;
        Some(Self {
            shards,
            epoch_rounds: epoch_rounds.clamp(1, config.batching.epoch_steps),
            cuts,
        })
    }

    pub fn rounds(&self, config: &StepConfig) -> u64 {
        self.epoch_rounds * config.batching.epochs as u64
    }
}

impl<'a> Rounds<'a> {
    pub fn new(
        config: StepConfig<'a>,
        state: State,
        division: Division,
        team: &Team,
    ) -> Result<Self> {
        let own = team.own(division.shards);
        Ok(Self {
            cpu: Cpu::new(config, state)?,
            team: team.clone(),
            shards: division.shards,
            epoch_steps: config.batching.epoch_steps,
            epoch_rounds: division.epoch_rounds,
            own_rows: division.cuts.map(|cuts| cuts[own.start]..cuts[own.end]),
        })
    }
}

impl Backend for Rounds<'_> {
    fn advance(&mut self, sampler: &mut dyn Sampler, steps: Range<u64>) -> Result<Totals> {
        let (cpu, team) = (&mut self.cpu, &self.team);
        let own = match &self.own_rows {
            Some(rows) => owned::round(cpu, sampler, steps, self.shards, rows, team)?,
            None => summed::round(cpu, sampler, steps, self.shards, team)?,
        };
        let mut totals = Totals {
            solver_seconds: own.solver_seconds,
            ..Totals::default()
        };
        for mut theirs in team.collect(vec![own])? {
            theirs.solver_seconds = 0.0;
            totals += theirs;
        }
        Ok(totals)
    }

    fn round(&self, step: u64) -> Option<u64> {
        let step = step % self.epoch_steps;
        let mut ends =
            (1..=self.epoch_rounds).map(|round| round * self.epoch_steps / self.epoch_rounds);
        ends.find(|&end| end > step).map(|end| end - step)
    }

    fn state(&mut self) -> Result<&State> {
        if let Some(rows) = &self.own_rows {
            owned::join_moments(&mut self.cpu, rows, &self.team)?;
        }
        Ok(&self.cpu.state)
    }
}
