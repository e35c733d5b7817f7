//! Keyword arguments as the library's options. What is absent or `None` keeps its default.

use std::str::FromStr;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wasserbed::eval::EvalOptions;
use wasserbed::io::ReadOptions;
use wasserbed::{Ends, Error};

use crate::error::raise;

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

    /// Names in any iterable, or in one string with commas between them.
    pub fn names(&mut self, name: &'static str) -> PyResult<Vec<String>> {
        let Some(given) = self.take::<Bound<PyAny>>(name)? else {
            return Ok(Vec::new());
        };
        match given.extract::<String>() {
            Ok(names) => Ok(names.split(',').map(Into::into).collect()),
            Err(_) => given.try_iter()?.map(|it| Ok(it?.to_string())).collect(),
        }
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

    pub fn eval_options(&mut self) -> PyResult<EvalOptions> {
        let seed = self.take("seed")?.unwrap_or_default();
        let threads = self.take("threads")?;
        Ok(EvalOptions { seed, threads })
    }

    pub fn ends<'a>(&mut self) -> PyResult<Ends<'a>> {
        let (bipartite, directed) = (self.take("bipartite")?, self.take("directed")?);
        Ends::chosen(bipartite, directed.unwrap_or(false)).map_err(raise)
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
            ..Default::default()
        })
    }
}
