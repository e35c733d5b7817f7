//! Whether a run makes a map, and its parameters.

use wasserbed_map::{Context, MapParams};

use crate::base::error::numeric;
use crate::base::run::Run;
use crate::train::Setup;
use crate::{Error, Geometry, Ground, Model, Result};

pub(crate) const SPREAD: f64 = 0.0;

/// The settings of a run that makes a map.
#[derive(Clone, Copy)]
pub(crate) struct Mapping {
    pub geometry: Geometry,
    /// As the model records it.
    pub spread: f64,
    pub params: MapParams,
    /// Of more distinct vectors, a sample of this many is laid out, and the others are placed among those.
    pub most_laid_out: usize,
    /// If not, the clouds stay as they start.
    pub is_trained: bool,
}

impl Mapping {
    /// For words and vectors, whose dimension is `dim` by default. A run from a model makes a map if
    /// that model is one, and any other run if it is in the plane.
    pub fn resolve(dim: usize, setup: &Setup) -> Result<Option<Self>> {
        let options = setup.options;
        let in_plane = options.dim.unwrap_or(dim) == 2;
        if !options.init.as_ref().map_or(in_plane, Model::is_map) {
            return Ok(None);
        }
        let remedy = "leave it out, or train clouds that are no map, as with {}";
        Self::new(setup)
            .map(Some)
            .map_err(|error| match options.init {
                None => error.advise(remedy, [numeric("dim", 4)]),
                Some(_) => error,
            })
    }

    /// For a run that must make a map.
    pub fn new(setup: &Setup) -> Result<Self> {
        let options = setup.options;
        if options.init.as_ref().is_some_and(|init| !init.is_map()) {
            return Err(Error::option("init", "must be a map too"));
        }
        let is_other_ground = options
            .ground
            .is_some_and(|ground| ground != Ground::Euclidean);
        let conflicts = [
            (
                "bounded",
                options.bounded == Some(false),
                "cannot be turned off",
            ),
            ("dim", options.dim.is_some_and(|dim| dim != 2), "must be 2"),
            ("ground", is_other_ground, "must be euclidean"),
            ("p", options.p.is_some_and(|p| p != 2.0), "must be 2"),
            ("iterations", options.iterations.is_some(), "cannot be set"),
        ];
        if let Some((name, _, rule)) = conflicts.into_iter().find(|conflict| conflict.1) {
            return Err(Error::option(name, format!("{rule} for a map")).with("leave it out"));
        }
        let inherited = options
            .init
            .as_ref()
            .and_then(|init| init.training().spread());
        let spread = inherited.or(options.spread).unwrap_or(SPREAD);
        // Places are chosen before training, which cannot change their number.
        if options.spread.is_some_and(|asked| asked != spread) {
            let problem = format!("must match the existing map, which has {spread}");
            return Err(Error::option("spread", problem).with("leave it out"));
        }
        if options.n_neighbors.is_some() && options.init.is_some() {
            let problem = "shapes the layout of a new map, and this one has its layout";
            return Err(Error::option("n_neighbors", problem).with("leave it out"));
        }
        let (geometry, usual) = (setup.geometry(Geometry::MAP)?, MapParams::default());
        let params = MapParams {
            n_neighbors: options.n_neighbors.unwrap_or(usual.n_neighbors),
            points: geometry.points,
            spread: spread as f32,
            seed: options.seed,
            ..usual
        };
        Ok(Self {
            geometry,
            spread,
            params,
            most_laid_out: usize::MAX,
            is_trained: true,
        })
    }
}

/// Does a stage of the map with the run's team and progress.
pub(crate) fn in_context<T>(
    run: &Run,
    stage: impl FnOnce(&Context<Error>) -> Result<T>,
) -> Result<T> {
    stage(&Context {
        ranks: &run.team,
        progress: &|name, done| run.progress(name, done),
    })
}
