//! Which points of an item form one meaning, and which meaning a context uses.

use std::collections::BTreeMap;
use std::iter::{repeat, repeat_n};

use wasserbed_stats::dot;

use crate::base::error::train_map;
use crate::model::Senses;
use crate::model::grid::{Point, squared_distance};
use crate::query::places::{meaning_step, single_linkage};
use crate::{Error, Model, Result};

/// How a model's points are grouped into meanings.
pub(crate) enum Divider<'m> {
    /// On a map of words: by the clusters of each word's contexts.
    Senses(&'m Model, &'m Senses),
    /// By single linkage, with this longest step.
    Linkage(&'m Model, f32),
}

impl<'m> Divider<'m> {
    pub fn new(model: &'m Model) -> Result<Self> {
        match (model.geometry().dim, &model.senses) {
            (2, Some(senses)) => Ok(Self::Senses(model, senses)),
            (2, None) => Ok(Self::Linkage(model, meaning_step(model))),
            (dim, _) => Err(Error::data(format!(
                "meanings are places on a map, and this model's points have {dim} dimensions"
            ))
            .with(train_map())),
        }
    }

    /// The points of each meaning, the largest first.
    pub fn places(&self, row: usize) -> Vec<Vec<usize>> {
        let (uses, size) = match *self {
            Self::Senses(model, senses) => (senses.uses(row), model.geometry().points),
            Self::Linkage(model, step) => return single_linkage(model, row, step),
        };
        let meanings = (uses.iter()).flat_map(|used| repeat_n(used.meaning, used.points.into()));
        let mut places = BTreeMap::<_, Vec<_>>::new();
        for (point, meaning) in meanings.chain(repeat(0)).take(size).enumerate() {
            places.entry(meaning).or_default().push(point);
        }
        let mut places = Vec::from_iter(places.into_values());
        places.sort_by_key(|place| std::cmp::Reverse(place.len()));
        places
    }

    /// The index of the meaning that suits the rows of `context`, if they tell.
    pub(super) fn choose(&self, row: usize, context: &[usize]) -> Option<usize> {
        let point = match *self {
            Self::Senses(_, senses) => point_of_nearest_use(senses, row, context)?,
            Self::Linkage(model, step) => densest_point(model, step, row, context)?,
        };
        (self.places(row).iter()).position(|place| place.contains(&point))
    }
}

/// The first point of the use whose mean context has the highest cosine with `context`.
fn point_of_nearest_use(senses: &Senses, row: usize, context: &[usize]) -> Option<usize> {
    let mut vector = vec![0.0; senses.dim()];
    if !senses.context(context.iter().copied(), &mut vector) {
        return None;
    }
    let uses = senses.uses(row);
    let (best, _) = argmax(uses.iter().map(|used| dot(&used.centre, &vector)))?;
    let sizes = uses.iter().map(|used| usize::from(used.points));
    Some(sizes.take(best).sum())
}

/// The point x of `row` with the highest Σ step² / (step² + |x − y|²) over the points y of `context`.
fn densest_point(model: &Model, step: f32, row: usize, context: &[usize]) -> Option<usize> {
    let (others, scale) = (model.clouds(context), step.powi(2).max(f32::MIN_POSITIVE));
    let density = |&x: &Point| {
        let kernel = |&y: &Point| scale / (scale + squared_distance(x, y));
        others.as_chunks().0.iter().map(kernel).sum::<f32>()
    };
    let (point, density) = argmax(model.cloud(row).as_chunks().0.iter().map(density))?;
    (density > 0.0).then_some(point)
}

fn argmax(values: impl Iterator<Item = f32>) -> Option<(usize, f32)> {
    values.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
}
