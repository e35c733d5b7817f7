//! The solver on lists of arrays, which are read in place.

use std::collections::HashMap;

use numpy::ndarray::Array2;
use numpy::prelude::*;
use numpy::{Element, PyArray, PyArray1, PyArrayDescr, PyArrayDyn};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use wasserbed::ot::reference::Solution;
use wasserbed::ot::{self, Cloud, CostMatrix, Real, Request};
use wasserbed::{Device, Error, Remedy, memory};

use crate::error::raise;
use crate::options::Keywords;
use crate::watch::watched;

type Object<'py> = Bound<'py, PyAny>;

/// Lists of aligned arrays in C order, by the argument's name. Masses are `f64`, and all else of one
/// floating type. Clouds and their masses have as many items.
#[derive(FromPyObject)]
pub struct Lists<'py>(HashMap<String, Vec<Object<'py>>>);

impl Lists<'_> {
    /// Each array's numbers and the length of its last axis; none if the argument is absent.
    fn get<T: Element>(&self, name: &str) -> PyResult<Vec<(&[T], usize)>> {
        let mut all = Vec::new();
        for array in self.0.get(name).into_iter().flatten() {
            let array = array.cast::<PyArrayDyn<T>>()?;
            // SAFETY: this module borrows no array mutably, which is all that a tracked borrow would
            // check, and tracking takes quadratic time for views of one array.
            let numbers = unsafe { array.as_slice() }?;
            all.push((numbers, array.shape().last().copied().unwrap_or(0)));
        }
        Ok(all)
    }

    fn clouds<T: Element>(&self, points: &str, masses: &str) -> PyResult<Vec<Cloud<'_, T>>> {
        let mut masses = self.get(masses)?.into_iter();
        let cloud = |(points, dim)| Cloud {
            points,
            dim,
            masses: masses.next().map(|(masses, _)| masses),
        };
        Ok(self.get(points)?.into_iter().map(cloud).collect())
    }
}

/// The request, and whether the numbers are `f32`.
fn prepare(dtype: &Bound<PyArrayDescr>, mut keywords: Keywords) -> PyResult<(Request, bool)> {
    let request = crate::transport::request(&mut keywords)?;
    if keywords.choice("device")? == Some(Device::Gpu) {
        let problem = "must be \"cpu\" here: a GPU takes only transport of clouds of one size";
        return Err(raise(Error::option("device", problem)));
    }
    Ok((request, dtype.itemsize() == size_of::<f32>()))
}

/// The matrix of `clouds` against `others`, or against themselves.
#[pyfunction]
pub fn pairwise<'py>(
    lists: Lists<'py>,
    dtype: &Bound<'py, PyArrayDescr>,
    keywords: Keywords<'py>,
) -> PyResult<Object<'py>> {
    match prepare(dtype, keywords)? {
        (request, true) => all_pairs::<f32>(dtype.py(), &lists, &request),
        (request, false) => all_pairs::<f64>(dtype.py(), &lists, &request),
    }
}

fn all_pairs<'py, T: Real + Element>(
    py: Python<'py>,
    lists: &Lists,
    request: &Request,
) -> PyResult<Object<'py>> {
    let clouds = lists.clouds::<T>("clouds", "masses")?;
    let others = lists.clouds("others", "other_masses")?;
    let others = lists.0.contains_key("others").then_some(&others[..]);
    let (rows, columns) = (clouds.len(), others.unwrap_or(&clouds).len());
    let distances = watched(py, |watch| {
        let bytes = rows as f64 * columns as f64 * size_of::<T>() as f64;
        let work = format!("a matrix of {rows} × {columns} distances");
        let remedy = "give some of the clouds at a time, with all of them as others";
        memory::require(bytes, &work, Remedy::from(remedy))?;
        watch.solving(|| ot::pairwise(&clouds, others, request))
    })?;
    Ok(matrix(py, distances, [rows, columns]))
}

fn matrix<T: Element>(py: Python, entries: Vec<T>, shape: [usize; 2]) -> Object {
    let matrix = Array2::from_shape_vec(shape, entries).expect("the solver gives whole rows");
    PyArray::from_owned_array(py, matrix).into_any()
}

/// Gives the fields of `_transport.Transport`, for `x` and `y` or for `cost`.
#[pyfunction]
pub fn transport_each<'py>(
    lists: Lists<'py>,
    dtype: &Bound<'py, PyArrayDescr>,
    keywords: Keywords<'py>,
) -> PyResult<[Object<'py>; 6]> {
    match prepare(dtype, keywords)? {
        (request, true) => each_pair::<f32>(dtype.py(), &lists, &request),
        (request, false) => each_pair::<f64>(dtype.py(), &lists, &request),
    }
}

fn each_pair<'py, T: Real + Element>(
    py: Python<'py>,
    lists: &Lists,
    request: &Request,
) -> PyResult<[Object<'py>; 6]> {
    // Each problem's rows, columns and coordinates.
    let sizes: Vec<[usize; 3]>;
    let has_costs = lists.0.contains_key("cost");
    let mut solved = if has_costs {
        let (a, b) = (lists.get("a")?, lists.get("b")?);
        let problem = |(at, (cost, columns))| CostMatrix::<T> {
            cost,
            columns,
            a: a.get::<usize>(at).map(|masses| masses.0),
            b: b.get(at).map(|masses| masses.0),
        };
        let problems = Vec::from_iter(lists.get("cost")?.into_iter().enumerate().map(problem));
        let solve = || ot::transport_costs(&problems, request);
        let solved = watched(py, |watch| watch.solving(solve))?;
        let size = |it: &CostMatrix<T>| [it.cost.len() / it.columns, it.columns, 0];
        sizes = problems.iter().map(size).collect();
        solved
    } else {
        let sides = std::iter::zip(lists.clouds::<T>("x", "a")?, lists.clouds("y", "b")?);
        let pairs = Vec::from_iter(sides.map(|(x, y)| [x, y]));
        let solved = watched(py, |watch| {
            watch.solving(|| ot::transport_ragged(&pairs, request))
        })?;
        sizes = pairs
            .iter()
            .map(|[x, y]| [x.size(), y.size(), x.dim])
            .collect();
        solved
    };
    let distances = solved.iter().map(|found| T::narrow(found.distance));
    let distances = PyArray1::from_iter(py, distances).into_any();
    let converged = PyArray1::from_iter(py, solved.iter().map(|found| found.converged)).into_any();
    let mut list = |is_wanted: bool, axes: [usize; 2], part: fn(&mut Solution) -> &mut Vec<f64>| {
        let matrices = solved.iter_mut().zip(&sizes).map(|(found, sizes)| {
            let entries = std::mem::take(part(found)).into_iter().map(T::narrow);
            matrix(py, entries.collect(), axes.map(|axis| sizes[axis]))
        });
        (is_wanted.then(|| Vec::from_iter(matrices))).into_bound_py_any(py)
    };
    let has_gradient = request.gradient.is_some();
    Ok([
        distances,
        converged,
        list(has_gradient && !has_costs, [0, 2], |it| &mut it.grad_x)?,
        list(has_gradient && !has_costs, [1, 2], |it| &mut it.grad_y)?,
        list(request.plan, [0, 1], |it| &mut it.plan)?,
        list(has_gradient && has_costs, [0, 1], |it| &mut it.grad_cost)?,
    ])
}
