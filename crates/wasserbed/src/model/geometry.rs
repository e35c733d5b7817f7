use serde::{Deserialize, Serialize};
use wasserbed_ot::{Ground, Settings, Shape, Solver};

use crate::{Error, Result, check_range};

/// The shape of a model's clouds, and how they are compared: the distance between two items is
/// `scale` × W of their clouds, converged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Geometry {
    /// Points in a cloud, M.
    pub points: usize,
    /// Coordinates of a point, k.
    pub dim: usize,
    /// The metric between points.
    pub ground: Ground,
    /// Whether a ground distance `r` becomes `r / √(1 + r²)`, before the power `p`.
    pub bounded: bool,
    /// The cost is the ground distance to this power.
    pub p: f64,
    /// The weight λ of the entropy; 0 is exact transport.
    pub reg: f64,
    /// The input's units in one unit of the clouds.
    pub scale: f64,
}

impl Geometry {
    /// The most points in a cloud.
    pub const MOST_POINTS: usize = 512;
    /// The most coordinates of a point.
    pub const MOST_DIM: usize = 4096;
    /// The default for a map.
    pub const MAP: Self = Self {
        points: 16,
        dim: 2,
        ground: Ground::Euclidean,
        bounded: true,
        p: 2.0,
        reg: 0.12,
        scale: 1.0,
    };

    /// Clouds of `points` points in `dim` dimensions, with training's defaults and a scale of 1.
    pub fn new(points: usize, dim: usize) -> Self {
        let Settings { ground, p, reg, .. } = Settings::entropic(0.1);
        Self {
            points,
            dim,
            ground,
            bounded: false,
            p,
            reg,
            scale: 1.0,
        }
    }

    /// The numbers that one item takes, M·k.
    pub fn numbers(&self) -> usize {
        self.points * self.dim
    }

    /// The converged transport problem between two clouds.
    pub fn settings(&self) -> Settings {
        Settings {
            ground: self.ground,
            bounded: self.bounded,
            p: self.p,
            reg: self.reg,
            ..Settings::default()
        }
    }

    /// The sizes of a pair of clouds.
    pub fn shape(&self) -> Shape {
        Shape {
            left: self.points,
            right: self.points,
            dim: self.dim,
        }
    }

    pub(crate) fn solver(&self) -> Result<Solver> {
        Ok(Solver::new(self.settings(), self.shape())?)
    }

    /// The distance between two points, with the bound if there is one.
    pub(crate) fn between(&self, x: &[f64], y: &[f64]) -> f64 {
        let distance = self.ground.distance(x, y);
        if self.bounded {
            wasserbed_ot::bound(distance)
        } else {
            distance
        }
    }

    /// A cloud on the smallest cubic lattice around the origin that has a node for each point.
    pub(crate) fn lattice(&self, spacing: f32) -> Vec<f32> {
        let Self { points, dim, .. } = *self;
        let side = (1..).find(|side: &usize| side.saturating_pow(dim as u32) >= points);
        let side = side.unwrap_or(points);
        let coordinate = |at: usize| {
            let node = at / dim / side.saturating_pow((at % dim) as u32) % side;
            spacing * (node as f32 - (side - 1) as f32 / 2.0)
        };
        (0..points * dim).map(coordinate).collect()
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check_range("points", self.points, 1..=Self::MOST_POINTS)?;
        check_range("dim", self.dim, 1..=Self::MOST_DIM)?;
        if !(self.scale.is_finite() && self.scale > 0.0) {
            let problem = format!("must be a finite number above 0, not {}", self.scale);
            return Err(Error::option("scale", problem));
        }
        Ok(self.settings().validate()?)
    }
}

impl std::fmt::Display for Geometry {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            points,
            dim,
            ground,
            ..
        } = self;
        let ground = format!("{}{ground}", if self.bounded { "bounded " } else { "" });
        formatter.pad(&match points {
            1 => format!("a {ground} vector of {dim} numbers"),
            _ => format!("{points} points in R^{dim} ({ground})"),
        })
    }
}
