//! What the fits to a graph or a table of pairs share.

use crate::input::graph::{Adjacency, were};
use crate::train::{Batching, Setup};
use crate::{Error, Geometry, Result};

/// The pairs of an epoch, and of a step, for each item that moves.
pub(super) const EPOCH_PAIRS_AN_ITEM: u64 = 256;
pub(super) const STEP_PAIRS_AN_ITEM: usize = 8;

pub(super) fn default_geometry() -> Geometry {
    Geometry::new(8, 4)
}

pub(super) fn step_pairs(moving: usize) -> usize {
    (STEP_PAIRS_AN_ITEM * moving).clamp(256, 1 << 16)
}

/// The steps for `moving` items, whose pairs come in groups of `group`.
pub(super) fn batching(epochs: usize, moving: usize, group: usize, shape: &Geometry) -> Batching {
    let (epoch, step) = (moving as u64 * EPOCH_PAIRS_AN_ITEM, step_pairs(moving));
    Batching::new(epochs, epoch, step, group, shape.numbers())
}

/// Each row's degree; an `old` row keeps its count.
pub(super) fn degrees(adjacency: &Adjacency, old: Option<&[u64]>) -> Vec<u64> {
    let (old, degree) = (old.unwrap_or_default(), |row| adjacency.degree(row) as u64);
    let new = adjacency.nodes().skip(old.len()).map(degree);
    old.iter().copied().chain(new).collect()
}

/// Warns of the `unjoined` items, which have no path to those that would place them. If items are
/// being added, it is an error unless the task `can_fit` some.
pub(super) fn check_joined(can_fit: bool, unjoined: usize, setup: &Setup) -> Result<()> {
    let (noun, others) = match setup.base {
        Some(_) if !can_fit => {
            let cause = "no new item is linked to an item of the model; check that both use the same labels";
            return Err(Error::data(cause));
        }
        Some(_) => ("new item", "an item of the model"),
        None => ("item", "any other"),
    };
    if unjoined > 0 {
        let items = were(unjoined, noun);
        (setup.run).warn(format!(
            "{items} placed arbitrarily, with no path to {others}"
        ));
    }
    Ok(())
}
