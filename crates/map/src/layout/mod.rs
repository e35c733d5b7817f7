//! A site in the plane for each item.

mod affinities;
mod repulsion;
mod tsne;

use rayon::prelude::*;

use affinities::Affinities;
pub use affinities::conditional_probabilities;

use crate::plane::{middle_range, squared_distance, width};
use crate::{Context, Item, MapParams, Neighbors, Point};

/// The usual distance from a site to its fifth nearest. The bounded cost there is 0.996, so points at
/// different sites hardly interact.
pub(crate) const GAP: f32 = 16.0;

/// Components that keep this share of the nearest are the layout, since t-SNE would only break a flat
/// source into clumps. Among few items they would keep as many by chance.
const FLAT: f32 = 0.75;
/// The items that a layout is measured by.
const SAMPLE: usize = 256;

/// The sites, and each item's. One with no neighbours has none. See [`Map::lay_out`](crate::Map::lay_out)
/// for the `components`.
pub(crate) fn lay_out<E>(
    items: &[Item],
    components: Option<&[Point]>,
    params: &MapParams,
    context: &Context<E>,
) -> Result<(Vec<Point>, Vec<Option<u32>>), E> {
    let (mut lists, mut site_of, mut targets) = (Vec::new(), vec![None; items.len()], Vec::new());
    for (at, item) in items
        .iter()
        .enumerate()
        .filter(|item| !item.1.neighbors.items.is_empty())
    {
        site_of[at] = Some(lists.len() as u32);
        lists.push(&item.neighbors);
        targets.extend(components.map(|all| all[at]));
    }
    let targets = standardized(targets);
    let is_flat = |points: &[Point]| {
        points.len() > Neighbors::MOST && recall(points, &lists, &site_of) >= FLAT
    };
    let mut sites = match targets {
        Some((targets, _)) if is_flat(&targets) => targets,
        _ => {
            let affinities = Affinities::of_lists(&lists, &site_of, params);
            let pull = (targets.as_ref())
                .map(|(targets, variance)| (&targets[..], params.pull * variance));
            tsne::embed(&affinities, pull, params, context)?
        }
    };
    space_out(&mut sites);
    Ok((sites, site_of))
}

/// Of the ten nearest in the `lists` of a sample, the share that are as near among `points`, where
/// those are not too crowded to tell apart.
fn recall(points: &[Point], lists: &[&Neighbors], site_of: &[Option<u32>]) -> f32 {
    let crowded = least_gap(points).powi(2);
    let sample = lists
        .par_iter()
        .zip(points)
        .step_by(points.len().div_ceil(SAMPLE));
    let counts = sample.map(|(list, &point)| {
        let nearest = list.first(Neighbors::NEAREST);
        let reach = squared_distance_to_nth(point, points, nearest.len().min(points.len() - 1));
        let sites = nearest.iter().filter_map(|&other| site_of[other as usize]);
        let is_kept = |&site: &u32| squared_distance(point, points[site as usize]) <= reach;
        (
            sites.filter(is_kept).count() * usize::from(reach > crowded),
            nearest.len(),
        )
    });
    let (kept, all) = counts.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    kept as f32 / all as f32
}

/// The nearest of `points` is the 0th.
fn squared_distance_to_nth(point: Point, points: &[Point], rank: usize) -> f32 {
    let mut squares = Vec::from_iter(points.iter().map(|&other| squared_distance(point, other)));
    *squares.select_nth_unstable_by(rank, f32::total_cmp).1
}

/// The points with a mean of 0 and a variance of 1, and the variance that they had, if any. Outliers are first
/// brought within half the usual range of it, or one would leave the rest at a point.
fn standardized(mut points: Vec<Point>) -> Option<(Vec<Point>, f32)> {
    points.first()?;
    for axis in 0..2 {
        let [low, high] = middle_range(&points, axis);
        let margin = (high - low) / 2.0;
        (points.iter_mut())
            .for_each(|point| point[axis] = point[axis].max(low - margin).min(high + margin));
    }
    let mean = |term: &dyn Fn(Point) -> f32| {
        (points
            .iter()
            .map(|&point| f64::from(term(point)))
            .sum::<f64>()
            / points.len() as f64) as f32
    };
    let centre = [0, 1].map(|axis| mean(&|point| point[axis]));
    let variance = mean(&|point| squared_distance(point, centre));
    let scaled = |point: &Point| [0, 1].map(|axis| (point[axis] - centre[axis]) / variance.sqrt());
    variance
        .is_normal()
        .then(|| (points.iter().map(scaled).collect(), variance))
}

/// A fifth of the gap that an even layout would have. Sites of items with the same neighbours all but
/// coincide, and say nothing of the other gaps.
fn least_gap(sites: &[Point]) -> f32 {
    (0.2 * (width(sites) / (sites.len() as f32).sqrt())).max(1e-6)
}

/// Scales a layout to the [`GAP`].
fn space_out(sites: &mut [Point]) {
    /// In t-SNE's units.
    const COLLAPSED: f32 = 1e-3;
    // A layout draws together a few items that have only each other, and no scale parts them.
    if (sites.iter()).all(|&site| squared_distance(site, sites[0]) < COLLAPSED.powi(2)) {
        for (site, turn) in sites.iter_mut().zip((0..).map(|at| at as f32)) {
            *site = [(2.4 * turn).cos(), (2.4 * turn).sin()].map(|x| x * turn.sqrt());
        }
    }
    // On a tiny map the fifth is in another cluster.
    let rank = 5.min((sites.len() + 2) / 4);
    let gap_of = |&site: &Point| squared_distance_to_nth(site, sites, rank).sqrt();
    let sample = sites.par_iter().step_by(sites.len().div_ceil(SAMPLE));
    let mut gaps: Vec<_> = sample.map(gap_of).collect();
    gaps.sort_unstable_by(f32::total_cmp);
    let gap = gaps[gaps.len() / 2].max(least_gap(sites));
    (sites.as_flattened_mut().iter_mut()).for_each(|coordinate| *coordinate *= GAP / gap);
}
