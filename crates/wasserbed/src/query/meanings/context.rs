//! Which of an item's meanings a context uses.

use wasserbed_map::{Point, squared_distance};
use wasserbed_stats::dot;

use crate::Model;
use crate::model::Senses;

/// The index of the meaning of `row` that suits the rows of `context`, if they tell.
pub(super) fn choose(model: &Model, row: usize, context: &[usize]) -> Option<usize> {
    let meanings = model.places().meanings(row);
    if let Some(senses) = &model.senses {
        let number = nearest_use(senses, row, context)?;
        return meanings.iter().position(|place| place.number == number);
    }
    // The meaning with the point x of the highest Σ step² / (step² + |x − y|²) over the context's y.
    let scale = model.place_step().powi(2).max(f32::MIN_POSITIVE);
    let (cloud, others) = (model.cloud(row).as_chunks().0, model.clouds(context));
    let density = |&point: &usize| {
        let kernel = |&y: &Point| scale / (scale + squared_distance(cloud[point], y));
        others.as_chunks().0.iter().map(kernel).sum::<f32>()
    };
    let highest = (meanings.iter()).map(|it| it.points.iter().map(density).fold(0.0, f32::max));
    let (index, density) = argmax(highest)?;
    (density > 0.0).then_some(index)
}

/// The place of the use whose mean context has the highest cosine with `context`.
fn nearest_use(senses: &Senses, row: usize, context: &[usize]) -> Option<u16> {
    let mut vector = vec![0.0; senses.dim()];
    if !senses.context(context.iter().copied(), &mut vector) {
        return None;
    }
    let uses = senses.uses(row);
    let (best, _) = argmax(uses.iter().map(|used| dot(&used.centre, &vector)))?;
    Some(uses[best].meaning)
}

fn argmax(values: impl Iterator<Item = f32>) -> Option<(usize, f32)> {
    values.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
}
