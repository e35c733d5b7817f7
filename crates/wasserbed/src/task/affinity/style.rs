//! The settings of a fit. They follow from its goal and from the room that the points have.

use super::sampler::GROUP;
use crate::Geometry;
use crate::train::Loss;

/// What the distances between clouds should keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// The cosine of vectors of length 1.
    Similarities,
    /// The order of each item's neighbours, whatever their distances.
    Neighbors,
    /// The same for new unit vectors, among clouds that were trained in some other way.
    Placement,
}

/// How the vectors of a group become its targets.
#[derive(Clone, Copy, Debug)]
pub(super) enum Targets {
    /// A distance that falls in a straight line with the cosine.
    Distances,
    /// Shares that grow exponentially with the cosine.
    ByCosine,
    /// Shares that fall with a power of the rank.
    ByRank,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub targets: Targets,
    /// Whether clouds start as small blobs at different places, which can be told apart in a picture.
    pub drawable: bool,
    pub rate: f32,
    pub epochs: usize,
    pub compactness: f32,
}

impl Style {
    /// No distance is asked to be longer.
    pub const FARTHEST: f32 = 2.5;

    pub fn new(goal: Goal, geometry: &Geometry, adding: bool) -> Self {
        let drawable = geometry.dim <= 2;
        let targets = match goal {
            Goal::Neighbors | Goal::Placement => Targets::ByRank,
            // The plane has no room for every distance, but it has for their order.
            Goal::Similarities if drawable => Targets::ByCosine,
            Goal::Similarities => Targets::Distances,
        };
        Self {
            targets,
            drawable,
            rate: match goal {
                _ if adding || !drawable => 0.25,
                Goal::Neighbors => 1.1,
                _ => 0.6,
            },
            epochs: if goal == Goal::Neighbors { 20 } else { 10 },
            compactness: if drawable && goal == Goal::Similarities {
                0.01
            } else {
                0.0
            },
        }
    }

    pub fn loss(&self) -> Loss {
        match self.targets {
            // With a target `r` between 0 and 1, this is the squared error from `(1 - r) margin`.
            Targets::Distances => Loss::Contrastive {
                margin: Self::FARTHEST,
            },
            Targets::ByCosine | Targets::ByRank => Loss::Ranking {
                group: GROUP,
                steepness: 8.0,
            },
        }
    }
}
