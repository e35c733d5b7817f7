//! What the numbers of an input's rows mean: as the user says, as their name says, or by default.

use wasserbed_io::{Meaning, Relations, quote};

use crate::base::error::word;
use crate::model::Fit;
use crate::{Error, Model, Result, Weights};

/// How to take an input's weights. One that is made from [`Weights`] is the user's choice.
#[derive(Clone, Copy, Debug)]
pub struct Weighting {
    pub(super) chosen: Option<Weights>,
    /// For numbers whose name says nothing.
    default: Weights,
    /// How the model that they are for took its own.
    trained: Option<Weights>,
}

impl From<Weights> for Weighting {
    fn from(chosen: Weights) -> Self {
        Self::for_fit(Some(chosen), Fit::default())
    }
}

impl Weighting {
    /// As `chosen`, or else as a plain name such as `count` or `distance` says, or else as is the
    /// default of `fit`.
    pub fn for_fit(chosen: Option<Weights>, fit: Fit) -> Self {
        Self {
            chosen,
            default: fit.default_weights(),
            trained: None,
        }
    }

    /// As `chosen`, or else as `model` was trained. A name that says the opposite is refused.
    pub fn for_model(chosen: Option<Weights>, model: &Model) -> Self {
        Self {
            chosen,
            default: Weights::of(model),
            trained: model.training().weights(),
        }
    }

    /// Whether a reader should leave the weights out.
    pub fn ignores(self) -> bool {
        self.chosen.unwrap_or(self.default) == Weights::Ignore
    }

    /// How to take the weights of `rows`, and their name if it decided that.
    pub(super) fn resolve(self, rows: &Relations) -> Result<(Weights, Option<String>)> {
        if self.chosen.is_none() && !self.ignores() {
            check_name(rows)?;
        }
        match named(rows).filter(|_| self.chosen.is_none() && !self.ignores()) {
            None => Ok((self.chosen.unwrap_or(self.default), None)),
            Some((weights, name)) => match self.trained {
                Some(trained) if trained != weights => {
                    let remedy = "pass {} if larger means farther, or {} if it means closer";
                    let both = ["lengths", "strengths"].map(|value| word("weights", value));
                    Err(contradiction(&name, weights, trained).advise(remedy, both))
                }
                _ => Ok((weights, Some(name))),
            },
        }
    }
}

/// Polars calls a count `len`, and others a length.
pub(super) fn check_name(rows: &Relations) -> Result<()> {
    let are_whole = || rows.edges.iter().all(|edge| edge.weight.fract() == 0.0);
    match rows.weighted && rows.weight_name.as_deref() == Some("len") && are_whole() {
        true => Err(
            Error::data("the numbers under \"len\" may be counts or lengths")
                .with("call them \"count\" or \"length\""),
        ),
        false => Ok(()),
    }
}

/// What the weights of `rows` plainly are by their name, and that name in quotes.
pub(super) fn named(rows: &Relations) -> Option<(Weights, String)> {
    let name = rows.weight_name.as_deref().filter(|_| rows.weighted)?;
    let weights = match Meaning::of(name)? {
        Meaning::Length => Weights::Lengths,
        Meaning::Strength => Weights::Strengths,
    };
    Some((weights, quote(name)))
}

pub(super) fn contradiction(name: &str, named: Weights, trained: Weights) -> Error {
    Error::data(format!(
        "{name} is a name for {named}, but the model was trained on {trained}"
    ))
}
