//! The neighbours of vectors, as a map takes them.

use ndarray::ArrayView2;
use wasserbed_map::{Item, Neighbors, Point};
use wasserbed_stats::Neighbor;

use crate::Result;
use crate::base::run::Run;
use crate::input::vectors::{Index, View};

/// An item for each of `rows`, with those of its neighbours that are nearer than `unrelated`, as a
/// squared distance.
pub(crate) fn items(
    index: &Index,
    rows: impl Iterator<Item = usize>,
    unrelated: f32,
    run: &Run,
) -> Result<Vec<Item>> {
    let rows = Vec::from_iter(rows);
    let item = |_, answer: Vec<Neighbor>| {
        let related = answer
            .iter()
            .filter(|near| near.squared_distance < unrelated);
        Neighbors::new(related.map(|near| (near.row, near.squared_distance))).into()
    };
    let mut items = Vec::with_capacity(rows.len());
    index.search(&rows, Neighbors::MOST, run, item, |some| items.extend(some))?;
    Ok(items)
}

/// The first two principal components of centred vectors, or 0 for one that they lack, in units of the
/// vectors' whole deviation.
pub(crate) fn components(table: ArrayView2<f32>, run: &Run) -> Result<Vec<Point>> {
    let variance = table.fold(0.0, |sum, &x| sum + f64::from(x * x)) / table.nrows() as f64;
    let found = View::Dense(table).components(2, run)? / variance.sqrt() as f32;
    let point = |row| [0, 1].map(|axis| found.get((row, axis)).copied().unwrap_or(0.0));
    Ok((0..table.nrows()).map(point).collect())
}
