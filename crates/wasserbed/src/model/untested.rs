//! Places for clouds that came with none: old maps, and clouds from elsewhere.

use std::collections::BTreeMap;
use std::iter::{repeat, repeat_n};

use wasserbed_map::{Point, squared_distance};

use super::senses::Use;
use super::{Model, Places};

/// A word's places are those of its uses. Any other item's are the single-linkage clusters of its
/// points, with steps of at most [`Model::place_step`]. Outside the plane it has one.
pub(super) fn places(model: &Model) -> Places {
    let (size, is_flat) = (model.geometry.points, model.geometry.dim == 2);
    let step = is_flat.then(|| model.place_step());
    let mut places = Places::new(size);
    for row in 0..model.len() {
        let mut groups = match (step, &model.senses) {
            (None, _) => vec![Vec::from_iter(0..size)],
            (_, Some(senses)) => by_use(&senses.uses(row), size),
            (Some(step), None) => single_linkage(model.cloud(row).as_chunks().0, step),
        };
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        let mut of_points = vec![0; size];
        for (group, place) in groups.iter().zip(0..=u16::MAX) {
            group.iter().for_each(|&point| of_points[point] = place);
        }
        places.push(&of_points, &vec![0.0; groups.len()], 0.0);
    }
    places
}

/// A word's uses take its points in order.
fn by_use(uses: &[Use], size: usize) -> Vec<Vec<usize>> {
    let meanings = (uses.iter()).flat_map(|used| repeat_n(used.meaning, used.points(size)));
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (point, meaning) in meanings.chain(repeat(0)).take(size).enumerate() {
        groups.entry(meaning).or_default().push(point);
    }
    groups.into_values().collect()
}

fn single_linkage(points: &[Point], step: f32) -> Vec<Vec<usize>> {
    let is_near = |a: usize, b: usize| squared_distance(points[a], points[b]) <= step * step;
    let (mut left, mut groups) = (Vec::from_iter((0..points.len()).rev()), Vec::new());
    while let Some(first) = left.pop() {
        let (mut group, mut visited) = (vec![first], 0);
        while let Some(&member) = group.get(visited) {
            group.extend(left.extract_if(.., |other| is_near(member, *other)));
            visited += 1;
        }
        groups.push(group);
    }
    groups
}
