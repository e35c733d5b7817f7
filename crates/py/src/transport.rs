//! The batched solver. Input is read in place, and NumPy takes over the results' memory.

use numpy::ndarray::ArrayD;
use numpy::{
    Element, PyArray, PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn,
    PyUntypedArrayMethods,
};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use wasserbed::ot::{self, Batch, Real, Request, Shape, Transport};
use wasserbed::{Device, ErrorKind, device};

use crate::device::Notes;
use crate::error::raise;
use crate::options::Keywords;

/// The cost entries that the fast path solves between two looks for Ctrl-C: a few tenths of a second.
const ENTRIES_AT_ONCE: usize = 1 << 26;

type Array<'py> = Bound<'py, PyAny>;
type Results<'py> = (
    Array<'py>,
    Array<'py>,
    Option<Array<'py>>,
    Option<Array<'py>>,
    Option<Array<'py>>,
);

/// All four arrays are aligned, in C order, and of one floating type.
#[pyfunction]
pub fn transport<'py>(
    x: &Array<'py>,
    y: &Array<'py>,
    a: &Array<'py>,
    b: &Array<'py>,
    mut keywords: Keywords<'py>,
) -> PyResult<Results<'py>> {
    let mut request = Request::default();
    let settings = &mut request.settings;
    keywords.set("reg", &mut settings.reg)?;
    keywords.set("p", &mut settings.p)?;
    settings.ground = keywords.choice("ground")?.unwrap_or(settings.ground);
    keywords.set("bounded", &mut settings.bounded)?;
    settings.iterations = keywords.take("iterations")?;
    request.gradient = keywords.choice("gradient")?;
    keywords.set("debias", &mut request.debias)?;
    keywords.set("plan", &mut request.plan)?;
    request.threads = keywords.take("threads")?;
    let device = keywords.choice("device")?.unwrap_or_default();
    let (arrays, mut notes) = ([x, y, a, b], Notes::default());
    let results = match (x.is_instance_of::<PyArrayDyn<f32>>(), device) {
        (true, _) => solve(arrays, &request, |part| {
            device::transport(part, &request, device, &mut notes)
        }),
        (false, Device::Cpu) => {
            solve::<f64>(arrays, &request, |part| Ok(ot::transport(part, &request)?))
        }
        (false, _) => Err(PyValueError::new_err(
            "x and y must be float32 on a GPU; convert them, or use device=\"cpu\"",
        )),
    }?;
    notes.tell(x.py())?;
    Ok(results)
}

fn solve<'py, T: Real + Element>(
    [x, y, a, b]: [&Array<'py>; 4],
    request: &Request,
    solver: impl FnMut(Batch<T>) -> wasserbed::Result<Transport<T>> + Send,
) -> PyResult<Results<'py>> {
    let py = x.py();
    let borrow = |array: &Array<'py>| -> PyResult<PyReadonlyArrayDyn<'py, T>> {
        Ok(array.cast::<PyArrayDyn<T>>()?.try_readonly()?)
    };
    let masses = |array: &Array<'py>| (!array.is_none()).then(|| borrow(array)).transpose();
    let (x, y, a, b) = (borrow(x)?, borrow(y)?, masses(a)?, masses(b)?);
    let (shape, pairs) = measure(
        x.shape(),
        y.shape(),
        [&a, &b].map(|masses| masses.as_ref().map(|masses| masses.shape())),
    )?;
    let mut batch = Batch::new(shape, x.as_slice()?, y.as_slice()?);
    batch.a = a.as_ref().map(|a| a.as_slice()).transpose()?;
    batch.b = b.as_ref().map(|b| b.as_slice()).transpose()?;
    let solved = solve_in_parts(py, batch, pairs.unwrap_or(1), request, solver)?;

    let matrices = |values: Option<Vec<T>>, rows: usize, columns: usize| {
        let shape = [pairs.unwrap_or(1), rows, columns];
        let array = ArrayD::from_shape_vec(&shape[usize::from(pairs.is_none())..], values?);
        let array = array.expect("the solver gives one matrix a pair");
        Some(PyArray::from_owned_array(py, array).into_any())
    };
    let (distance, converged) = match pairs {
        Some(_) => (
            PyArray1::from_vec(py, solved.distance).into_any(),
            PyArray1::from_vec(py, solved.converged).into_any(),
        ),
        None => (
            PyArray1::from_vec(py, solved.distance).get_item(0)?,
            solved.converged[0].into_bound_py_any(py)?,
        ),
    };
    Ok((
        distance,
        converged,
        matrices(solved.grad_x, shape.left, shape.dim),
        matrices(solved.grad_y, shape.right, shape.dim),
        matrices(solved.plan, shape.left, shape.right),
    ))
}

/// The sizes of one pair, and the number of pairs if any argument has a leading axis.
fn measure(
    x: &[usize],
    y: &[usize],
    [a, b]: [Option<&[usize]>; 2],
) -> PyResult<(Shape, Option<usize>)> {
    let refuse = |message: String| Err(PyValueError::new_err(message));
    let cloud = |name: &str, shape: &[usize]| match *shape {
        [points, dim] | [_, points, dim] => Ok((points, dim)),
        _ => Err(PyValueError::new_err(format!(
            "{name} must have the shape (points, dim) or (pairs, points, dim), not {shape:?}"
        ))),
    };
    let ((left, dim), (right, other_dim)) = (cloud("x", x)?, cloud("y", y)?);
    if dim != other_dim {
        return refuse(format!(
            "y must have as many coordinates as x ({dim}), not {other_dim}"
        ));
    }
    for (name, shape, points) in [("a", a, left), ("b", b, right)] {
        if let Some(shape) = shape.filter(|shape| shape.len() > 2 || shape.last() != Some(&points))
        {
            return refuse(format!(
                "{name} must have the shape ({points},) or (pairs, {points}), not {shape:?}"
            ));
        }
    }
    let mut pairs = None;
    let arrays = [
        ("x", Some(x), 3),
        ("y", Some(y), 3),
        ("a", a, 2),
        ("b", b, 2),
    ];
    for (name, shape, axes) in arrays {
        let count = shape
            .filter(|shape| shape.len() == axes)
            .map(|shape| shape[0]);
        match (pairs, count) {
            (None | Some(1), Some(_)) => pairs = count,
            (Some(pairs), Some(count)) if count != pairs && count != 1 => {
                return refuse(format!("{name} must hold 1 or {pairs} clouds, not {count}"));
            }
            _ => {}
        }
    }
    Ok((Shape { left, right, dim }, pairs))
}

/// Solves without the GIL. A long batch goes in parts, so that Ctrl-C can end it.
fn solve_in_parts<T: Real>(
    py: Python,
    batch: Batch<T>,
    pairs: usize,
    request: &Request,
    mut solver: impl FnMut(Batch<T>) -> wasserbed::Result<Transport<T>> + Send,
) -> PyResult<Transport<T>> {
    // No fewer than will keep many threads busy.
    let most = batch.pairs_worth(ENTRIES_AT_ONCE, request).max(64);
    let mut solve = |first: usize| {
        let part = batch.part(first..pairs.min(first + most));
        py.detach(|| solver(part)).map_err(|mut error| {
            if let (ErrorKind::Option(_), 1..) = (&error.kind, first) {
                error.cause += &format!(" (counting from pair {first})");
            }
            raise(error)
        })
    };
    let mut all = solve(0)?;
    for first in (most..pairs).step_by(most) {
        py.check_signals()?;
        let part = solve(first)?;
        all.distance.extend(part.distance);
        all.converged.extend(part.converged);
        for (all, part) in [
            (&mut all.grad_x, part.grad_x),
            (&mut all.grad_y, part.grad_y),
            (&mut all.plan, part.plan),
        ] {
            all.iter_mut()
                .zip(part)
                .for_each(|(all, part)| all.extend(part));
        }
    }
    Ok(all)
}
