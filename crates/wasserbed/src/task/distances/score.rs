//! Warnings about a fit that ended far from its distances, or could not be scored.

use crate::base::error::{option, word};
use crate::input::graph::Source;
use crate::train::{FitScore, Setup};
use crate::{Diagnostic, Remedy, Result};

/// At this distortion a model is no better than one point for all items.
const FAILED: f64 = 1.0;
const POOR: f64 = 0.5;
/// Distances are almost all the same if a constant has less distortion than this.
const UNIFORM: f64 = 0.05;
/// If lengths span more powers of ten, steps that suit the far pairs are too long for the near ones.
const MOST_POWERS: f64 = 4.0;

/// The score to report. One that failed or was interrupted must not cost the user a finished model.
pub(super) fn check(score: Result<FitScore>, source: Source, setup: &Setup) -> FitScore {
    let run = setup.run;
    let score = score.unwrap_or_else(|error| {
        run.warn(format!(
            "the model is finished, but was not scored: {error}"
        ));
        FitScore::default()
    });
    if let Some((distortion, best)) = score.distortion.zip(score.baseline)
        && best.constant_distortion < distortion.min(UNIFORM)
    {
        let note = Diagnostic::note(
            "almost all pairs are equally far apart, so one answer for all has less distortion",
        );
        run.report(note.with(Remedy::new(
            "to keep which items are linked, as in a hierarchy, use {}",
            [word("fit", "links")],
        )));
    }
    let (verdict, percent) = match score.distortion {
        Some(distortion @ FAILED..) => ("failed", 100.0 * distortion),
        Some(distortion @ POOR..) => ("is poor", 100.0 * distortion),
        _ => return score,
    };
    let mut text = format!("the fit {verdict}: its distances are off by {percent:.0}% on average");
    let lengths = || source.rows().map(|row| row.2).filter(|&each| each > 0.0);
    let powers = lengths().fold(0.0, f64::max).log10() - lengths().fold(f64::MAX, f64::min).log10();
    let remedy = if powers > MOST_POWERS {
        text += &format!(", and those of the input span {powers:.0} powers of ten");
        let sentence = "train on 1 + ln(length / shortest), or keep only neighbourhoods with {}";
        Remedy::new(sentence, [word("fit", "map")])
    } else if setup.base.is_some() {
        Remedy::new(
            "to let the old clouds move too, train on everything with {}",
            [option("init")],
        )
    } else {
        let options = ["epochs", "rate", "points", "dim"].map(option);
        Remedy::new("try more {}, a lower {}, or more {} and {}", options)
    };
    run.report(Diagnostic::warning(text).with(remedy));
    score
}
