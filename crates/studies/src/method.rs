//! The geometries that a comparison trains.

use wasserbed::task::HIGH_P;
use wasserbed::{Ground, choice};

choice! {
    /// A family of models, with one for each size.
    Method, "methods" {
        /// The paper's clouds, with p = 1, in the plane.
        CloudsR2 = "clouds-r2",
        /// The same in R³.
        CloudsR3 = "clouds-r3",
        /// The same in R⁴.
        CloudsR4 = "clouds-r4",
        /// Clouds in the plane, with exact transport and p = [`HIGH_P`].
        CloudsHighP = "clouds-high-p",
        /// A Euclidean vector.
        Euclidean = "euclidean",
        /// A hyperbolic vector.
        Hyperbolic = "hyperbolic",
        /// A Manhattan vector.
        Manhattan = "manhattan",
        /// A Chebyshev vector.
        Chebyshev = "chebyshev",
    }
}

impl Method {
    /// Every method, in the order of a table's rows.
    pub const ALL: [Self; 8] = [
        Self::CloudsR2,
        Self::CloudsR3,
        Self::CloudsR4,
        Self::CloudsHighP,
        Self::Euclidean,
        Self::Hyperbolic,
        Self::Manhattan,
        Self::Chebyshev,
    ];

    /// The points and their coordinates within `size` numbers, unless a cloud would have only one.
    pub(crate) fn shape(self, size: usize) -> Option<(usize, usize)> {
        match self.cloud_dim() {
            Some(dim) => (size / dim >= 2).then_some((size / dim, dim)),
            None => Some((1, size)),
        }
    }

    pub(crate) fn ground(self) -> Ground {
        match self {
            Self::Hyperbolic => Ground::Hyperbolic,
            Self::Manhattan => Ground::Manhattan,
            Self::Chebyshev => Ground::Chebyshev,
            _ => Ground::Euclidean,
        }
    }

    pub(crate) fn p(self) -> f64 {
        if self == Self::CloudsHighP {
            HIGH_P
        } else {
            1.0
        }
    }

    /// Its name in a table or a legend.
    pub(crate) fn space(self) -> String {
        match (self.cloud_dim(), self.p()) {
            (Some(dim), 1.0) => format!("clouds in R^{dim}"),
            (Some(dim), p) => format!("clouds in R^{dim} (p = {p})"),
            (None, _) => format!("{} vector", self.ground()),
        }
    }

    fn cloud_dim(self) -> Option<usize> {
        match self {
            Self::CloudsR2 | Self::CloudsHighP => Some(2),
            Self::CloudsR3 => Some(3),
            Self::CloudsR4 => Some(4),
            _ => None,
        }
    }
}
