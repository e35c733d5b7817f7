//! The points of a cloud that have mass.

use std::cmp::Ordering;

use crate::{Batch, Real};

/// A cloud's points of positive mass, sorted so that equal clouds look equal in any order.
pub(crate) struct Measure<'a, T> {
    /// The points as given. A side of a cost matrix has no coordinates.
    cloud: &'a [T],
    pub dim: usize,
    /// The weights over their `total`.
    pub masses: Vec<f64>,
    pub total: f64,
    /// Each point's index in the cloud as given, and that cloud's number of points.
    pub places: Vec<usize>,
    pub given: usize,
}

impl<'a, T: Real> Measure<'a, T> {
    pub fn pair(Batch { shape, x, y, a, b }: Batch<'a, T>) -> [Self; 2] {
        [Self::new(x, shape.left, a), Self::new(y, shape.right, b)]
    }

    pub fn new(cloud: &'a [T], given: usize, weights: Option<&[impl Real]>) -> Self {
        let dim = cloud.len() / given.max(1);
        let point = |place: usize| &cloud[place * dim..][..dim];
        let weight = |place: usize| weights.map_or(1.0, |weights| weights[place].into());
        // The first coordinate nearly always decides, and is quickest to compare when at hand.
        let mut order = Vec::with_capacity(given);
        let kept = (0..given).filter(|&place| weight(place) > 0.0);
        order.extend(kept.map(|place| (point(place).first().map_or(0, key), place)));
        if dim > 0 {
            order.sort_unstable();
            for tied in order.chunk_by_mut(|first, second| first.0 == second.0) {
                tied.sort_by(|&(_, first), &(_, second)| {
                    compare(point(first), point(second))
                        .then_with(|| weight(first).total_cmp(&weight(second)))
                });
            }
        }
        let places = Vec::from_iter(order.into_iter().map(|(_, place)| place));
        let total: f64 = places.iter().map(|&place| weight(place)).sum();
        Self {
            cloud,
            dim,
            masses: places.iter().map(|&place| weight(place) / total).collect(),
            total,
            places,
            given,
        }
    }

    /// A point of the cloud as given.
    pub fn point(&self, place: usize) -> &'a [T] {
        &self.cloud[place * self.dim..][..self.dim]
    }

    /// The points of positive mass.
    pub fn points(&self) -> Vec<&'a [T]> {
        self.places.iter().map(|&place| self.point(place)).collect()
    }

    /// The places of the points that have no mass.
    pub fn massless(&self) -> Vec<usize> {
        let mut is_kept = vec![false; self.given];
        self.places.iter().for_each(|&place| is_kept[place] = true);
        (0..self.given).filter(|&place| !is_kept[place]).collect()
    }

    /// Whether both have the same points, with the same masses.
    pub fn is_same(&self, other: &Self) -> bool {
        let mut places = self.places.iter().zip(&other.places);
        self.masses == other.masses
            && places.all(|(&i, &j)| compare(self.point(i), other.point(j)).is_eq())
    }

    /// Puts rows of `width` numbers in their points' places, with zeros for the massless.
    pub fn scatter(&self, rows: &[f64], width: usize) -> Vec<f64> {
        let mut all = vec![0.0; self.given * width];
        for (row, place) in rows.chunks_exact(width).zip(&self.places) {
            all[place * width..][..width].copy_from_slice(row);
        }
        all
    }
}

fn key<T: Real>(&z: &T) -> u64 {
    // Adding 0 makes the two zeros one.
    (z.into() + 0.0).to_bits()
}

fn compare<T: Real>(first: &[T], second: &[T]) -> Ordering {
    first.iter().map(key).cmp(second.iter().map(key))
}
