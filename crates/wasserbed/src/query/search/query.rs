//! What a search starts from.

use wasserbed_ot::{Pairs, Shape, Solver};

use crate::{Error, Model, Result};

/// An item of the model, or a cloud that is not in it.
#[derive(Clone, Copy, Debug)]
pub enum Query<'a> {
    /// The item with this label.
    Item(&'a str),
    /// Any number of points of equal mass, `[points, dim]`, in the units of [`Model::points`].
    Cloud(&'a [f32]),
}

impl<'a> From<&'a str> for Query<'a> {
    fn from(label: &'a str) -> Self {
        Self::Item(label)
    }
}

impl<'a> From<&'a String> for Query<'a> {
    fn from(label: &'a String) -> Self {
        Self::Item(label)
    }
}

impl<'a> From<&'a [f32]> for Query<'a> {
    fn from(cloud: &'a [f32]) -> Self {
        Self::Cloud(cloud)
    }
}

impl<'a> Query<'a> {
    pub(super) fn resolve(self, model: &Model) -> Result<Probe<'a>> {
        let dim = model.geometry().dim;
        match self {
            Self::Item(label) => Ok(Probe::Row(model.index(label)? as u32)),
            Self::Cloud(cloud) if cloud.is_empty() || cloud.len() % dim != 0 => {
                let problem = format!(
                    "must hold points of {dim} coordinates, not {} numbers",
                    cloud.len()
                );
                Err(Error::option("cloud", problem))
            }
            Self::Cloud(cloud) => match cloud.iter().find(|number| !number.is_finite()) {
                Some(number) => Err(Error::option(
                    "cloud",
                    format!("must be finite, but holds {number}"),
                )),
                None => Ok(Probe::Cloud(cloud)),
            },
        }
    }
}

/// A query that has been checked against a model.
#[derive(Clone, Copy)]
pub(super) enum Probe<'a> {
    Row(u32),
    Cloud(&'a [f32]),
}

impl<'a> Probe<'a> {
    pub fn cloud(self, model: &'a Model) -> &'a [f32] {
        match self {
            Self::Row(row) => model.cloud(row as usize),
            Self::Cloud(cloud) => cloud,
        }
    }

    pub fn solver(self, model: &Model) -> Result<Solver> {
        let geometry = model.geometry();
        let left = self.cloud(model).len() / geometry.dim;
        Ok(Solver::new(
            geometry.settings(),
            Shape {
                left,
                ..geometry.shape()
            },
        )?)
    }

    /// For each of `rows`, a number that is at most W, before the model's scale.
    pub fn lower_bounds(
        self,
        model: &Model,
        solver: &mut Solver,
        rows: &[u32],
    ) -> Result<Vec<f32>> {
        let (left, mut bounds) = (vec![0; rows.len()], vec![0.0; rows.len()]);
        let pairs = Pairs {
            x: self.cloud(model),
            y: model.points(),
            left: &left,
            right: rows,
        };
        (model.geometry()).in_pieces(solver, pairs, |solver, piece, at| {
            solver.lower_bounds(piece, &mut bounds[at])
        })?;
        Ok(bounds)
    }

    pub fn distances(self, model: &Model, solver: &mut Solver, rows: &[u32]) -> Result<Vec<f64>> {
        match self {
            Self::Row(own) => model.solve(
                solver,
                &rows.iter().map(|&row| (own, row)).collect::<Vec<_>>(),
            ),
            Self::Cloud(x) => {
                let (left, mut distances) = (vec![0; rows.len()], vec![0.0; rows.len()]);
                let tally = model.solve_pairs(
                    solver,
                    Pairs {
                        x,
                        y: model.points(),
                        left: &left,
                        right: rows,
                    },
                    &mut distances,
                )?;
                if tally.unconverged > 0 || !distances.iter().all(|w| w.is_finite()) {
                    return Err(Error::option(
                        "cloud",
                        "is too far from the model's clouds for a finite distance",
                    ));
                }
                Ok(distances
                    .iter()
                    .map(|&w| model.geometry().scale * f64::from(w))
                    .collect())
            }
        }
    }
}
