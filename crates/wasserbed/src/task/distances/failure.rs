//! What to say of a fit that ended far from its distances.

use wasserbed_io::{Diagnostic, Remedy, Setting};

use crate::base::error::option;
use crate::base::run::Run;
use crate::input::graph::Source;

/// At this distortion a model is no better than one point for all items.
const FAILED: f64 = 1.0;
const POOR: f64 = 0.5;
/// Beyond this many powers of ten, the steps that place the far items throw the near ones about.
const MOST_POWERS: f64 = 4.0;

pub(super) fn tell(distortion: Option<f64>, source: Source, run: &Run) {
    let Some(distortion) = distortion.filter(|&distortion| distortion >= POOR) else {
        return;
    };
    let verdict = if distortion >= FAILED {
        "failed"
    } else {
        "is poor"
    };
    let percent = 100.0 * distortion;
    let mut text = format!("the fit {verdict}: its distances are off by {percent:.0}% on average");
    let remedy = match powers_of_ten(source) {
        powers if powers > MOST_POWERS => {
            text += &format!(", and those of the input span {powers:.0} powers of ten");
            let sentence = "train on the logarithms of the lengths over the shortest, plus 1, or keep only who is near whom with {}";
            Remedy::new(sentence, [Setting::word("fit", "map")])
        }
        _ => Remedy::new(
            "try more {}, a lower {}, or more {} and {}",
            ["epochs", "rate", "points", "dim"].map(option),
        ),
    };
    match distortion >= FAILED {
        true => run.report(Diagnostic::warning(text).with(remedy)),
        false => run.report(Diagnostic::note(text).with(remedy)),
    }
}

fn powers_of_ten(source: Source) -> f64 {
    let widen = |(low, high): (f64, f64), (_, _, length): (u32, u32, f64)| match length > 0.0 {
        true => (low.min(length), high.max(length)),
        false => (low, high),
    };
    let (low, high) = match source {
        Source::Graph(graph) => graph.edges().fold((f64::MAX, 0.0), widen),
        Source::Table(table) => table.rows().iter().copied().fold((f64::MAX, 0.0), widen),
    };
    high.log10() - low.log10()
}
