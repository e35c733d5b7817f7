//! Ranks and counts in words, and the rank and the distance past which items are unrelated.

use crate::{Geometry, Model};

/// The worst rank among this many items that still shows a relation: a tenth of them, and at least
/// the neighbours that are listed by default.
pub(super) fn last_related(items: usize) -> usize {
    (items / 10).max(Model::NEIGHBORS)
}

/// On a bounded ground, the greatest distance to six digits. Past it a rank says nothing, since single
/// precision makes most items tie.
pub(super) fn greatest_distance(geometry: &Geometry) -> Option<f64> {
    geometry.bounded.then_some(geometry.scale * (1.0 - 1e-6))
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
