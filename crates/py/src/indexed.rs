//! The solver behind `wasserbed.torch`. Tables are read in place, and the results are flat.
//!
//! All arrays are aligned and in C order, and those of floats are of one type. Clouds are
//! `[rows, points, dim]`, and masses `[rows, points]`.

use numpy::{Element, PyArray1, PyArrayDyn, PyReadonlyArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;
use wasserbed::ot::{self, Batch, Indexed, Real, Request, Shape};
use wasserbed::{Error, Result};

use crate::error::raise;
use crate::options::Keywords;
use crate::transport::{Array, borrow, request};
use crate::watch::watched;

type Rows<'py> = [Option<PyReadonlyArray1<'py, u32>>; 4];

/// The gradients by `x`, `y`, `a` and `b`. With `weights` they are summed by row; without, they are
/// each pair's, and the distances and the plans follow.
#[pyfunction]
pub fn solve_indexed<'py>(
    tables: [Array<'py>; 4],
    rows: Rows<'py>,
    weights: Array<'py>,
    mut keywords: Keywords<'py>,
) -> PyResult<Vec<Array<'py>>> {
    let mut request = request(&mut keywords)?;
    keywords.set("mass_gradient", &mut request.mass_gradient)?;
    match tables[0].is_instance_of::<PyArrayDyn<f32>>() {
        true => solve::<f32>(keywords.py(), tables, rows, weights, &request),
        false => solve::<f64>(keywords.py(), tables, rows, weights, &request),
    }
}

/// `ot::sum_rows`, for flat arrays.
#[pyfunction]
pub fn sum_rows<'py>(
    terms: Array<'py>,
    rows: PyReadonlyArray1<'py, u32>,
    weights: Array<'py>,
    height: usize,
    threads: usize,
) -> PyResult<Array<'py>> {
    fn sum<'py, T: Real + Element>(
        [terms, weights]: [&Array<'py>; 2],
        rows: &[u32],
        height: usize,
        threads: usize,
    ) -> PyResult<Array<'py>> {
        let py = terms.py();
        let (terms, weights) = (borrow::<T>(terms)?, borrow(weights)?);
        let (terms, weights) = (terms.as_slice()?, weights.as_slice()?);
        let sums = py.detach(|| ot::sum_rows(terms, rows, weights, height, Some(threads)));
        Ok(PyArray1::from_vec(py, sums.map_err(raise)?).into_any())
    }
    match terms.is_instance_of::<PyArrayDyn<f32>>() {
        true => sum::<f32>([&terms, &weights], rows.as_slice()?, height, threads),
        false => sum::<f64>([&terms, &weights], rows.as_slice()?, height, threads),
    }
}

fn solve<'py, T: Real + Element>(
    py: Python<'py>,
    [x, y, a, b]: [Array<'py>; 4],
    rows: Rows<'py>,
    weights: Array<'py>,
    request: &Request,
) -> PyResult<Vec<Array<'py>>> {
    let given = |array: Array<'py>| (!array.is_none()).then(|| borrow::<T>(&array)).transpose();
    let (x, y, a, b) = (borrow::<T>(&x)?, borrow(&y)?, given(a)?, given(b)?);
    let weights = given(weights)?;
    let masses = [&a, &b].map(|masses| masses.as_ref().map(|masses| masses.shape()));
    let shape = measure(x.shape(), y.shape(), masses).map_err(raise)?;
    let mut pairs = Indexed::from(Batch::new(shape, x.as_slice()?, y.as_slice()?));
    pairs.tables.a = a.as_ref().map(|a| a.as_slice()).transpose()?;
    pairs.tables.b = b.as_ref().map(|b| b.as_slice()).transpose()?;
    for (list, rows) in pairs.rows.iter_mut().zip(&rows) {
        *list = rows.as_ref().map(|rows| rows.as_slice()).transpose()?;
    }
    let weights = weights.as_ref().map(|it| it.as_slice()).transpose()?;
    let (results, has_missed) = watched(py, |watch| {
        watch.solving(|| {
            if let Some(weights) = weights {
                let summed = pairs.backward(request, weights)?;
                return Ok((Vec::from(summed.gradients), summed.unconverged > 0));
            }
            let solved = pairs.solve(request)?;
            let (has_missed, [x, y, a, b]) = (solved.unconverged() > 0, solved.gradients);
            Ok((vec![x, y, a, b, solved.distance, solved.plan], has_missed))
        })
    })?;
    if has_missed && request.settings.iterations.is_none() {
        let error = Error::data("a pair did not converge");
        return Err(raise(error.with("raise reg, or scale the points down")));
    }
    let flat = |values| PyArray1::from_vec(py, values).into_any();
    Ok(results.into_iter().map(flat).collect())
}

fn measure(x: &[usize], y: &[usize], [a, b]: [Option<&[usize]>; 2]) -> Result<Shape> {
    let (&[_, left, dim], &[_, right, y_dim]) = (x, y) else {
        return Err(Error::data("x and y must be tables of clouds"));
    };
    if y_dim != dim {
        let problem = format!("must have {dim} coordinates a point, as x has, not {y_dim}");
        return Err(Error::option("y", problem));
    }
    for (name, shape, points) in [("a", a, left), ("b", b, right)] {
        if let Some(&[.., masses]) = shape.filter(|shape| !shape.ends_with(&[points])) {
            let problem = format!("must have a mass for each of {points} points, not {masses}");
            return Err(Error::option(name, problem));
        }
    }
    Ok(Shape { left, right, dim })
}
