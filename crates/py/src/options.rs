//! Keyword arguments as the library's options. What is absent or `None` keeps its default.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wasserbed::TrainOptions;
use wasserbed::eval::EvalOptions;
use wasserbed::io::ReadOptions;

use crate::error::{raise, with_keywords};
use crate::model::Model;

/// Converts an argument, or raises a `ValueError` that names it.
pub fn convert<'py, T: FromPyObjectOwned<'py>>(
    name: &str,
    value: &Bound<'py, PyAny>,
) -> PyResult<T> {
    value.extract::<T>().map_err(|error| {
        let (py, error): (_, PyErr) = (value.py(), error.into());
        let reason = match error.is_instance_of::<PyOverflowError>(py) {
            true => "it is negative or too large".into(),
            false => error.value(py).to_string(),
        };
        PyValueError::new_err(format!("{name} cannot be {value:?}: {reason}"))
    })
}

/// The same, for an argument that may be `None`.
pub fn optional<'py, T: FromPyObjectOwned<'py>>(
    name: &str,
    value: &Bound<'py, PyAny>,
) -> PyResult<Option<T>> {
    (!value.is_none()).then(|| convert(name, value)).transpose()
}

/// Parses one of the library's named values.
pub fn choice<T: FromStr<Err: Display>>(name: &str, value: &Bound<PyAny>) -> PyResult<Option<T>> {
    let parsed = optional::<String>(name, value)?.map(|text| text.parse::<T>());
    parsed
        .transpose()
        .map_err(|error| PyValueError::new_err(with_keywords(&error.to_string())))
}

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
            known: Vec::new(),
        })
    }
}

impl<'py> Keywords<'py> {
    fn value(&mut self, name: &'static str) -> PyResult<Bound<'py, PyAny>> {
        self.known.push(name);
        let (py, value) = (self.given.py(), self.given.get_item(name)?);
        Ok(value.unwrap_or_else(|| py.None().into_bound(py)))
    }

    pub fn take<T: FromPyObjectOwned<'py>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        optional(name, &self.value(name)?)
    }

    pub fn choice<T: FromStr<Err: Display>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        choice(name, &self.value(name)?)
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
        for name in self.given.keys() {
            let name = name.to_string();
            if !self.known.contains(&name.as_str()) {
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
        (options.p, options.reg) = (self.take("p")?, self.take("reg")?);
        options.iterations = self.take("iterations")?;
        options.gradient = self.choice("gradient")?;
        (options.epochs, options.rate) = (self.take("epochs")?, self.take("rate")?);
        options.compactness = self.take("compactness")?;
        self.set("seed", &mut options.seed)?;
        options.threads = self.take("threads")?;
        options.device = self.choice("device")?.unwrap_or(options.device);
        let init = self.take::<Py<Model>>("init")?;
        options.init = init.map(|init| init.get().0.clone());
        options.checkpoint = self.take::<PathBuf>("checkpoint")?;
        options.checkpoint_every = self.take("checkpoint_every")?.map(seconds).transpose()?;
        self.set("resume", &mut options.resume)?;
        options.validate().map_err(raise)?;
        Ok(options)
    }

    pub fn eval_options(&mut self) -> PyResult<EvalOptions> {
        let mut options = EvalOptions::default();
        self.set("seed", &mut options.seed)?;
        options.threads = self.take("threads")?;
        Ok(options)
    }

    pub fn read_options(&mut self) -> PyResult<ReadOptions> {
        Ok(ReadOptions {
            format: self.choice("format")?,
            encoding: self.take("encoding")?,
            separator: self.take("separator")?,
            decimal: self.take("decimal")?,
            header: self.take("header")?,
            skip_rows: self.take("skip_rows")?,
            source: self.take("source")?,
            target: self.take("target")?,
            weight: self.take("weight_column")?,
            ..ReadOptions::default()
        })
    }
}

fn seconds(every: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(every).map_err(|_| {
        PyValueError::new_err(format!(
            "checkpoint_every must be a number of seconds of at least 0, not {every}"
        ))
    })
}
