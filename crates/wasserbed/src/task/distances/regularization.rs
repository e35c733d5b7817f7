//! The choice of `reg` by trials. Where few pairs are near, as in a large small world or a hierarchy, a
//! blurred plan loses little, and its distance is smoother and so learned from fewer pairs.

use rand::seq::index;

use super::input::Input;
use super::problem::{Initial, Problem};
use super::trials::Trials;
use crate::base::error::option;
use crate::base::random;
use crate::train::Setup;
use crate::{Diagnostic, Geometry, Remedy, Result, Team};

/// Tried after the default.
const HIGHER: [f64; 2] = [0.5, 2.0];
/// A trial has this many times fewer pairs than the run.
const BREVITY: usize = 20;
/// It is on a sample of the items, so that it has about this many epochs. After only one or two, a high
/// `reg` leads on any graph.
const EPOCHS: usize = 20;
const SAMPLE: std::ops::RangeInclusive<usize> = 128..=2000;
const SCORED_PAIRS: usize = 1 << 14;
/// A higher `reg` must leave less than this share of the distortion, less `NEGLIGIBLE`. It learns
/// sooner, so a small lead in a trial may be lost in the run, and it puts an item farther from itself.
const CLEARLY_BETTER: f64 = 0.8;
const NEGLIGIBLE: f64 = 0.002;

/// `shape` at each `reg` to choose from. A run that is resumed has chosen.
pub(super) fn candidates(shape: Geometry, setup: &Setup) -> Result<Vec<Geometry>> {
    let options = setup.options;
    let is_set = options.reg.is_some() || options.init.is_some() || shape.reg == 0.0;
    let regs = if is_set || shape.points == 1 {
        vec![shape.reg]
    } else if let Some(reg) = options.resumed_reg()? {
        vec![reg]
    } else {
        [&[shape.reg], &HIGHER[..]].concat()
    };
    Ok(regs
        .into_iter()
        .map(|reg| Geometry { reg, ..shape })
        .collect())
}

/// The `reg` for a run of `epochs` on the `whole` input.
pub(super) fn choose(
    input: &Input,
    whole: &Problem,
    shape: Geometry,
    epochs: usize,
    setup: &Setup,
) -> Result<f64> {
    let shapes = candidates(shape, setup)?;
    if let [only] = shapes[..] {
        return Ok(only.reg);
    }
    let (items, seed) = (input.source.labels().len(), setup.options.seed);
    let work = items.saturating_mul(epochs) / BREVITY;
    let size = (work / EPOCHS)
        .clamp(*SAMPLE.start(), *SAMPLE.end())
        .min(items);
    let sample = index::sample(
        &mut random::stream(seed, "trial items", [0, 0]),
        items,
        size,
    );
    let mut sample = Vec::from_iter(sample.into_iter().map(|item| item as u32));
    sample.sort_unstable();
    let pairs = input.pairs_among((&sample, 0), whole.unit, &Team::default(), setup.run)?;
    if pairs.is_empty() {
        return Ok(shape.reg);
    }
    let problem = &mut Problem::listed(pairs, whole.unit, whole.scales, seed);
    let epochs = (work / size).clamp(1, 2 * EPOCHS);
    let stage = ("trying reg", shapes.len() * epochs);
    let mut trials = Trials::new(problem, (size, SCORED_PAIRS), stage, setup)?;
    let trial = |&shape: &Geometry| trials.run(shape, epochs, 1);
    let results = shapes.iter().map(trial).collect::<Result<_>>()?;
    let to_beat = |best: f64| CLEARLY_BETTER * best - NEGLIGIBLE;
    Ok(best(results, to_beat, setup).geometry.reg)
}

/// The best of the trials of the [`candidates`]. `to_beat` gives the distortion that a later one must be
/// below, from that of the best so far.
pub(super) fn best(trials: Vec<(f64, Initial)>, to_beat: fn(f64) -> f64, setup: &Setup) -> Initial {
    let default = trials[0].1.geometry.reg;
    let better =
        |best: (f64, _), next: (f64, _)| if next.0 < to_beat(best.0) { next } else { best };
    let (_, best) = trials
        .into_iter()
        .reduce(better)
        .expect("the default is tried");
    let reg = best.geometry.reg;
    if reg != default {
        let note = Diagnostic::note(format!(
            "chose reg {reg}, which did better in a trial than {default}"
        ));
        setup
            .run
            .report(note.with(Remedy::new("{} sets another", [option("reg")])));
    }
    best
}
