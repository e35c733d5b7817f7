//! Keyword arguments as the library's options. What is absent or `None` keeps its default.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wasserbed::eval::EvalOptions;
use wasserbed::io::ReadOptions;
use wasserbed::{Ends, Error, TrainOptions};

use crate::error::raise;
use crate::model::Model;
use crate::team::Team;

/// The keywords of one call. Each is taken once, and [`Self::finish`] refuses the rest.
pub struct Keywords<'py> {
    given: Bound<'py, PyDict>,
    known: Vec<&'static str>,
}

impl<'py> FromPyObject<'_, 'py> for Keywords<'py> {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self {
            given: given.cast::<PyDict>()?.to_owned(),
            known: Vec::with_capacity(8),
        })
    }
}

impl<'py> Keywords<'py> {
    pub fn py(&self) -> Python<'py> {
        self.given.py()
    }

    /// Converts a keyword, or raises a `ValueError` that names it.
    pub fn take<T: FromPyObjectOwned<'py>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        self.known.push(name);
        let Some(value) = self.given.get_item(name)?.filter(|value| !value.is_none()) else {
            return Ok(None);
        };
        value.extract::<T>().map(Some).map_err(|error| {
            let (py, error): (_, PyErr) = (value.py(), error.into());
            let reason = match error.is_instance_of::<PyOverflowError>(py) {
                true => "it is negative or too large".into(),
                false => error.value(py).to_string(),
            };
            PyValueError::new_err(format!("{name} cannot be {value:?}: {reason}"))
        })
    }

    pub fn require<T: FromPyObjectOwned<'py>>(&mut self, name: &'static str) -> PyResult<T> {
        self.take(name)?
            .ok_or_else(|| PyValueError::new_err(format!("{name} cannot be None")))
    }

    /// Parses one of the library's named values.
    pub fn choice<T: FromStr<Err: Into<Error>>>(
        &mut self,
        name: &'static str,
    ) -> PyResult<Option<T>> {
        let parsed = self.take::<String>(name)?.map(|text| text.parse::<T>());
        parsed.transpose().map_err(raise)
    }

    /// Overwrites `option` if the keyword is given.
    pub fn set<T: FromPyObjectOwned<'py>>(
        &mut self,
        name: &'static str,
        option: &mut T,
    ) -> PyResult<()> {
        if let Some(value) = self.take(name)? {
            *option = value;
        }
        Ok(())
    }

    pub fn finish(mut self) -> PyResult<()> {
        for (name, value) in self.given.iter() {
            let name = name.to_string();
            if !value.is_none() && !self.known.contains(&name.as_str()) {
                self.known.sort_unstable();
                let known = self.known.join(", ");
                return Err(PyTypeError::new_err(format!(
                    "unexpected keyword argument '{name}'; the options here are {known}"
                )));
            }
        }
        Ok(())
    }

    pub fn train_options(&mut self) -> PyResult<TrainOptions> {
        let mut options = TrainOptions::default();
        (options.points, options.dim) = (self.take("points")?, self.take("dim")?);
        options.ground = self.choice("ground")?;
        (options.bounded, options.spread) = (self.take("bounded")?, self.take("spread")?);
        (options.p, options.reg) = (self.take("p")?, self.take("reg")?);
        options.iterations = self.take("iterations")?;
        options.gradient = self.choice("gradient")?;
        (options.epochs, options.rate) = (self.take("epochs")?, self.take("rate")?);
        self.set("seed", &mut options.seed)?;
        options.threads = self.take("threads")?;
        options.device = self.choice("device")?.unwrap_or(options.device);
        let init = self.take::<Py<Model>>("init")?;
        options.init = init.map(|init| init.get().0.clone());
        options.checkpoint = self.take::<PathBuf>("checkpoint")?;
        options.checkpoint_every = self.take("checkpoint_every")?.map(seconds).transpose()?;
        self.set("resume", &mut options.resume)?;
        if let Some(team) = self.take::<Py<Team>>("comm")? {
            options.team = team.get().0.clone();
        }
        options.shards = self.take("shards")?;
        options.validate().map_err(raise)?;
        Ok(options)
    }

    pub fn eval_options(&mut self) -> PyResult<EvalOptions> {
        let mut options = EvalOptions::default();
        self.set("seed", &mut options.seed)?;
        options.threads = self.take("threads")?;
        Ok(options)
    }

    pub fn ends<'a>(&mut self) -> PyResult<Ends<'a>> {
        let (bipartite, directed) = (self.take("bipartite")?, self.take("directed")?);
        Ends::chosen(bipartite, directed.unwrap_or(false)).map_err(raise)
    }

    pub fn read_options(&mut self) -> PyResult<ReadOptions> {
        let mut read = ReadOptions::default();
        (read.format, read.encoding) = (self.choice("format")?, self.take("encoding")?);
        (read.separator, read.decimal) = (self.take("separator")?, self.take("decimal")?);
        (read.header, read.skip_rows) = (self.take("header")?, self.take("skip_rows")?);
        (read.source, read.target) = (self.take("source")?, self.take("target")?);
        read.weight = self.take("weight_column")?;
        Ok(read)
    }
}

fn seconds(every: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(every).map_err(|_| {
        PyValueError::new_err(format!(
            "checkpoint_every must be a number of seconds of at least 0, not {every}"
        ))
    })
}
