//! How near two items are, as a rank and in words, and when they are unrelated.

use crate::{Geometry, Model, Result};

/// The worst rank among this many items that may still show a relation: a third of them, and at least
/// the neighbours that are listed by default.
pub(super) fn last_related(items: usize) -> usize {
    (items / 3).max(Model::NEIGHBORS)
}

/// On a bounded ground, the greatest distance to six digits. Past it single precision makes most
/// items tie.
pub(super) fn greatest_distance(geometry: &Geometry) -> Option<f64> {
    geometry.bounded.then_some(geometry.scale * (1.0 - 1e-6))
}

/// Where the second row comes among the neighbours of the first. At the greatest distance, items are
/// ranked by the gap between their closest points.
pub(super) fn rank(
    model: &Model,
    [own, other]: [usize; 2],
    distance: f64,
) -> Result<Option<usize>> {
    if own == other || greatest_distance(model.geometry()).is_none_or(|it| distance < it) {
        return model.rank(own, other);
    }
    let (paths, limit) = (model.paths(own as u32)?, squared_gap(model, own, other));
    let rivals = (0..model.len())
        .filter(|&row| row != own && model.is_placed(row) && paths.joins(row as u32));
    let nearer = rivals.filter(|&row| (squared_gap(model, own, row), row) < (limit, other));
    Ok(Some(nearer.count() + 1))
}

fn squared_gap(model: &Model, a: usize, b: usize) -> f64 {
    let points = |row| model.cloud(row).chunks_exact(model.geometry().dim);
    let square = |(&x, &y): (&f32, &f32)| (f64::from(x) - f64::from(y)).powi(2);
    let squares = points(a).flat_map(|x| points(b).map(move |y| x.iter().zip(y).map(square).sum()));
    squares.fold(f64::INFINITY, f64::min)
}

/// Whether two rows have meanings in one region of level 0.
pub(super) fn share_region(model: &Model, rows: [usize; 2]) -> Result<bool> {
    if !model.is_map() {
        return Ok(false);
    }
    let (membership, places) = (model.membership()?, model.places());
    let [first, second] = rows.map(|row| membership.coarsest(&places, row));
    Ok(!first.is_disjoint(&second))
}

/// "3rd nearest of 60,237"
pub(super) fn spell(rank: usize, items: usize) -> String {
    let ending = match (rank % 100, rank % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    match rank {
        1 => format!("nearest of {}", with_commas(items)),
        _ => format!(
            "{}{ending} nearest of {}",
            with_commas(rank),
            with_commas(items)
        ),
    }
}

pub(super) fn with_commas(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", with_commas(count / 1000), count % 1000),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn ranks_have_their_endings() {
        for (rank, start) in [(1, ""), (3, "3rd "), (112, "112th "), (1021, "1,021st ")] {
            assert_eq!(
                super::spell(rank, 60_237),
                format!("{start}nearest of 60,237")
            );
        }
    }
}
