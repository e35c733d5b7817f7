//! An MPI job, reached through `_mpi.Ranks`.

use std::io;
use std::panic::AssertUnwindSafe;

use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use wasserbed::{Error, Exchange};

#[derive(Debug)]
struct Ranks {
    /// Only called, so a panic cannot leave it half changed.
    object: AssertUnwindSafe<Py<PyAny>>,
    rank: usize,
    ranks: usize,
}

impl Ranks {
    fn call<'py, T: Element + Copy>(
        &self,
        py: Python<'py>,
        method: &str,
        args: impl PyCallArgs<'py>,
    ) -> io::Result<Vec<T>> {
        let result = self.object.bind(py).call_method1(method, args);
        let numbers = result.and_then(|array| Ok(array.cast::<PyArray1<T>>()?.to_vec()?));
        numbers.map_err(|error| io::Error::other(error.to_string()))
    }
}

impl Exchange for Ranks {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.ranks
    }

    fn gather(&self, own: Vec<u8>, sizes: &[usize]) -> io::Result<Vec<u8>> {
        Python::attach(|py| self.call(py, "gather", (PyArray1::from_vec(py, own), sizes)))
    }

    fn sum(&self, own: Vec<i64>) -> io::Result<Vec<i64>> {
        Python::attach(|py| self.call(py, "sum", (PyArray1::from_vec(py, own),)))
    }
}

#[pyclass(frozen, module = "wasserbed._native")]
pub struct Team(pub wasserbed::Team);

#[pymethods]
impl Team {
    #[new]
    fn new(ranks: Bound<PyAny>) -> PyResult<Self> {
        Ok(Self(wasserbed::Team::new(Ranks {
            rank: ranks.getattr("rank")?.extract()?,
            ranks: ranks.getattr("size")?.extract()?,
            object: AssertUnwindSafe(ranks.unbind()),
        })))
    }

    /// Tells the other ranks of a failure here, unless they know.
    fn withdraw(&self, message: String) {
        drop(self.0.together::<()>(|| Err(Error::data(message))));
    }

    /// Waits for the other ranks, and raises if one has withdrawn.
    fn finish(&self) -> PyResult<()> {
        self.0.together(|| Ok(())).map_err(crate::error::raise)
    }
}

/// For `--mpi`.
pub fn join_world() -> Result<wasserbed::Team, String> {
    Python::attach(|py| {
        let world = || py.import("wasserbed._mpi")?.call_method0("world");
        let team = world().and_then(Team::new).map(|team| team.0);
        team.map_err(|error| error.value(py).to_string())
    })
}

/// For a command that a signal ends, before Python can finalise MPI at its exit.
pub fn leave_world() {
    Python::attach(|py| {
        let leave = || py.import("wasserbed._mpi")?.call_method0("finalize");
        drop(leave());
    });
}
