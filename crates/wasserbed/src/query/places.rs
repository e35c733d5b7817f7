//! Where the items of a model in the plane are, and what is around them there.

use crate::Model;
use crate::model::grid::{self, Grid, Point, squared_distance};

/// A point's company is this many other items.
const COMPANY: usize = 10;
/// Points are in one place if steps of at most this share of the map's width lead between them.
pub(crate) const PLACE_STEP: f32 = 1.0 / 30.0;
/// On a map, the usual distance from a site to its fifth nearest. The cost there is 0.99, so sites
/// hardly feel each other.
pub(crate) const GAP: f32 = 10.0;
/// On a small map, that share of the width would not reach from one site to the next.
const LEAST_MEANING_STEP: f32 = 2.4 * GAP;

pub(crate) struct Atlas<'m> {
    pub model: &'m Model,
    grid: &'m Grid,
    width: f32,
}

impl<'m> Atlas<'m> {
    /// `None` unless the model is in the plane.
    pub fn new(model: &'m Model) -> Option<Self> {
        let (grid, width) = (model.grid()?, grid::width(model.points().as_chunks().0));
        Some(Self { model, grid, width })
    }

    pub fn points(&self, row: usize) -> &'m [Point] {
        self.model.cloud(row).as_chunks().0
    }

    /// For each of an item's points, the other items with a point nearest to it.
    pub fn company(&self, row: usize) -> Vec<Vec<u32>> {
        let around = |&point: &Point| self.grid.company(point, COMPANY, Some(row));
        self.points(row).iter().map(around).collect()
    }

    /// See [`effective`].
    pub fn effective_places(&self, row: usize) -> f64 {
        effective(&chains(self.points(row), PLACE_STEP * self.width))
    }
}

/// 1 / Σ share² over the places of an item's points.
pub(crate) fn effective(places: &[Vec<usize>]) -> f64 {
    let sum = |power| {
        places
            .iter()
            .map(|place| place.len().pow(power))
            .sum::<usize>() as f64
    };
    sum(1).powi(2) / sum(2)
}

/// The longest step between the points of one meaning, for a model in the plane.
pub(crate) fn meaning_step(model: &Model) -> f32 {
    let step = PLACE_STEP * grid::width(model.points().as_chunks().0);
    match model.is_map() {
        true => step.max(LEAST_MEANING_STEP),
        false => step,
    }
}

/// The groups of points that steps of at most `step` join, each in order, and the largest first.
pub(crate) fn chains(points: &[Point], step: f32) -> Vec<Vec<usize>> {
    let mut left: Vec<_> = (0..points.len()).rev().collect();
    let mut groups = Vec::new();
    while let Some(first) = left.pop() {
        let (mut group, mut visited) = (vec![first], 0);
        while let Some(&member) = group.get(visited) {
            let is_near =
                |other: &mut usize| squared_distance(points[member], points[*other]) <= step * step;
            group.extend(left.extract_if(.., is_near));
            visited += 1;
        }
        group.sort_unstable();
        groups.push(group);
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}
