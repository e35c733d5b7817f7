//! The choice of `reg` by trials. Where few pairs are near, as in a large small world or a hierarchy, a
//! blurred plan loses little, and its distance is smoother and so learned from fewer pairs.

use super::problem::{Initial, Problem};
use super::trials::Trials;
use crate::base::error::option;
use crate::train::Setup;
use crate::{Diagnostic, Geometry, Remedy, Result};

/// Tried after the default.
const HIGHER: [f64; 2] = [0.5, 2.0];
/// A trial on all items is this many times as short as the run.
const BREVITY: usize = 20;
const SCORED_PAIRS: usize = 1 << 14;
/// After a trial so brief, a higher `reg` must leave less than this share of the distortion. It learns
/// sooner, and so leads by a few percent even where it ends behind.
const CLEARLY_BETTER: f64 = 0.85;

/// `shape` at each `reg` to choose from. A run that is resumed has chosen.
pub(super) fn candidates(shape: Geometry, setup: &Setup) -> Result<Vec<Geometry>> {
    let options = setup.options;
    let regs = if options.reg.is_some() || options.init.is_some() || shape.points == 1 {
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

/// The `reg` for a run of `epochs` on the `items` of `problem`.
pub(super) fn choose(
    problem: &mut Problem,
    items: usize,
    shape: Geometry,
    epochs: usize,
    setup: &Setup,
) -> Result<f64> {
    let shapes = candidates(shape, setup)?;
    if let [only] = shapes[..] {
        return Ok(only.reg);
    }
    let epochs = (epochs / BREVITY).max(1);
    let stage = ("trying reg", shapes.len() * epochs);
    let mut trials = Trials::new(problem, (items, SCORED_PAIRS), stage, setup)?;
    let trial = |&shape: &Geometry| trials.run(shape, epochs, 1);
    let results = shapes.iter().map(trial).collect::<Result<_>>()?;
    Ok(best(results, CLEARLY_BETTER, setup).geometry.reg)
}

/// The best of the trials of the [`candidates`], where a later one must leave less than a `share` of the
/// distortion.
pub(super) fn best(trials: Vec<(f64, Initial)>, share: f64, setup: &Setup) -> Initial {
    if std::env::var("TRIALS").is_ok() {
        eprintln!(
            "trials {:.4?}",
            Vec::from_iter(trials.iter().map(|it| it.0))
        );
    }
    let default = trials[0].1.geometry.reg;
    let better = |best: (f64, _), next: (f64, _)| if next.0 < share * best.0 { next } else { best };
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
