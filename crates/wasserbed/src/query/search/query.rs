//! What a search starts from.

use wasserbed_ot::{Pairs, Solver};

use crate::model::Paths;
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

/// A query that has been checked against a model.
#[derive(Clone, Copy)]
pub(super) enum Resolved<'a> {
    Row(u32),
    Cloud(&'a [f32]),
}

impl<'a> Resolved<'a> {
    pub fn new(model: &Model, query: Query<'a>) -> Result<Self> {
        let cloud = match query {
            Query::Item(label) => return Ok(Self::Row(model.index_in_role(label, 0)? as u32)),
            Query::Cloud(cloud) => cloud,
        };
        let (dim, count) = (model.geometry().dim, cloud.len());
        let problem = if count == 0 || count % dim != 0 {
            format!("must hold points of {dim} coordinates, not {count} numbers")
        } else if let Some(number) = cloud.iter().find(|number| !number.is_finite()) {
            format!("must be finite, but holds {number}")
        } else {
            return Ok(Self::Cloud(cloud));
        };
        Err(Error::option("cloud", problem))
    }

    /// Each of `queries`, or every item if that is `None`.
    pub fn all(model: &Model, queries: Option<&[Query<'a>]>) -> Result<Vec<Self>> {
        match queries {
            Some(queries) => queries.iter().map(|&each| Self::new(model, each)).collect(),
            None => Ok((0..model.len() as u32).map(Self::Row).collect()),
        }
    }

    pub fn cloud(self, model: &'a Model) -> &'a [f32] {
        match self {
            Self::Row(row) => model.cloud(row as usize),
            Self::Cloud(cloud) => cloud,
        }
    }

    /// The label, if this is an unplaced item.
    pub fn unplaced(self, model: &Model) -> Option<&str> {
        match self {
            Self::Row(row) if !model.is_placed(row as usize) => Some(&model.labels()[row as usize]),
            _ => None,
        }
    }

    /// A new cloud is in no component, and has a distance to every item.
    pub fn paths(self, model: &Model) -> Result<Paths<'_>> {
        match self {
            Self::Row(row) => model.paths(row),
            Self::Cloud(_) => Ok(Paths::default()),
        }
    }

    /// The distance to each of `rows`, given this query's `paths`.
    pub fn along(self, paths: &Paths, model: &Model, rows: &[u32]) -> Result<Vec<f64>> {
        let joined = Vec::from_iter(rows.iter().copied().filter(|&row| paths.joins(row)));
        let mut solved = (self.distances(model, &mut self.solver(model)?, &joined)?).into_iter();
        let distance = |&row: &u32| paths.fixed_distance(row).or_else(|| solved.next());
        Ok(rows.iter().filter_map(distance).collect())
    }

    pub fn solver(self, model: &Model) -> Result<Solver> {
        let mut shape = model.geometry().shape();
        shape.left = self.cloud(model).len() / shape.dim;
        Ok(Solver::new(model.geometry().settings(), shape)?)
    }

    /// This cloud against each row of `right`. `left` holds as many zeros.
    pub fn pairs(self, model: &'a Model, left: &'a [u32], right: &'a [u32]) -> Pairs<'a> {
        let (x, y) = (self.cloud(model), model.points());
        Pairs { x, y, left, right }
    }

    /// The solver's bounds on [`Self::distances`], before the model's scale.
    pub fn lower_bounds(
        self,
        model: &Model,
        solver: &mut Solver,
        rows: &[u32],
    ) -> Result<Vec<f32>> {
        let (left, mut bounds) = (vec![0; rows.len()], vec![0.0; rows.len()]);
        let pairs = self.pairs(model, &left, rows);
        (model.geometry()).in_pieces(solver, pairs, |solver, piece, at| {
            solver.lower_bounds(piece, &mut bounds[at])
        })?;
        Ok(bounds)
    }

    /// From this cloud to those of `rows`.
    pub fn distances(self, model: &Model, solver: &mut Solver, rows: &[u32]) -> Result<Vec<f64>> {
        if let Self::Row(own) = self {
            return model.solve(solver, &Vec::from_iter(rows.iter().map(|&row| (own, row))));
        }
        let (left, mut distances) = (vec![0; rows.len()], vec![0.0; rows.len()]);
        let tally = model.solve_pairs(solver, self.pairs(model, &left, rows), &mut distances)?;
        if tally.unconverged > 0 || !distances.iter().all(|w| w.is_finite()) {
            let problem = "is too far from the model's clouds for a finite distance";
            return Err(Error::option("cloud", problem));
        }
        let scale = model.geometry().scale;
        Ok(distances.iter().map(|&w| scale * f64::from(w)).collect())
    }
}
