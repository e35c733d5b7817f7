//! The batched solver. Input is read in place, and NumPy takes over the results' memory.

use numpy::ndarray::ArrayD;
use numpy::{
    Element, PyArray, PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn,
    PyUntypedArrayMethods,
};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use wasserbed::ot::{self, Batch, Real, Request, Shape, Transport};
use wasserbed::{Device, Error, ErrorKind, Observer, Result, device};

use crate::error::raise;
use crate::options::Keywords;
use crate::watch::{Watch, watched};

/// The cost entries that a GPU solves between two checks for Ctrl-C.
const ENTRIES_AT_ONCE: usize = 1 << 26;

pub type Array<'py> = Bound<'py, PyAny>;

/// Gives the fields of `_transport.Transport`. All four arrays are aligned, in C order, and of one
/// floating type.
#[pyfunction]
pub fn transport<'py>(
    arrays: [Array<'py>; 4],
    mut keywords: Keywords<'py>,
    py: Python<'py>,
) -> PyResult<[Option<Array<'py>>; 5]> {
    let request = request(&mut keywords)?;
    let is_single = arrays[0].is_instance_of::<PyArrayDyn<f32>>();
    match (keywords.choice("device")?.unwrap_or_default(), is_single) {
        (Device::Cpu, true) => solve::<f32>(arrays, py, |batch, _, watch| {
            watch.solving(|| ot::transport(batch, &request))
        }),
        (Device::Cpu, false) => solve::<f64>(arrays, py, |batch, _, watch| {
            watch.solving(|| ot::transport(batch, &request))
        }),
        (Device::Gpu, true) => solve(arrays, py, |batch, pairs, watch| {
            solve_on_gpu(batch, pairs, &request, watch)
        }),
        (Device::Gpu, false) => Err(raise(
            Error::data("x and y must be float32 on a GPU")
                .with("convert them, or use device=\"cpu\""),
        )),
    }
}

/// The options that every call of the solver takes.
pub fn request(keywords: &mut Keywords) -> PyResult<Request> {
    let mut request = Request::default();
    let settings = &mut request.settings;
    let reg = keywords.take("reg")?;
    settings.reg = reg.unwrap_or(settings.reg);
    keywords.set("p", &mut settings.p)?;
    settings.ground = keywords.choice("ground")?.unwrap_or(settings.ground);
    keywords.set("bounded", &mut settings.bounded)?;
    settings.iterations = keywords.take("iterations")?;
    request.gradient = keywords.choice("gradient")?;
    keywords.set("debias", &mut request.debias)?;
    if request.debias && reg.is_none() {
        let problem = "needs reg, as the exact distance has no bias; give reg, or leave debias out";
        return Err(raise(Error::option("debias", problem)));
    }
    keywords.set("plan", &mut request.plan)?;
    keywords.set("propagate_nan", &mut request.propagate_nan)?;
    request.threads = keywords.take("threads")?;
    Ok(request)
}

pub fn borrow<'py, T: Element>(array: &Array<'py>) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    Ok(array.cast::<PyArrayDyn<T>>()?.try_readonly()?)
}

fn solve<'py, T: Real + Element>(
    [x, y, a, b]: [Array<'py>; 4],
    py: Python<'py>,
    solver: impl FnOnce(Batch<T>, usize, &mut Watch) -> Result<Transport<T>> + Send,
) -> PyResult<[Option<Array<'py>>; 5]> {
    let masses = |array: Array<'py>| (!array.is_none()).then(|| borrow::<T>(&array)).transpose();
    let (x, y, a, b) = (borrow::<T>(&x)?, borrow(&y)?, masses(a)?, masses(b)?);
    let mass_shapes = [&a, &b].map(|masses| masses.as_ref().map(|masses| masses.shape()));
    let (shape, pairs) = measure(x.shape(), y.shape(), mass_shapes).map_err(raise)?;
    let mut batch = Batch::new(shape, x.as_slice()?, y.as_slice()?);
    batch.a = a.as_ref().map(|a| a.as_slice()).transpose()?;
    batch.b = b.as_ref().map(|b| b.as_slice()).transpose()?;
    let solved = watched(py, |watch| solver(batch, pairs.unwrap_or(1), watch))?;

    let matrices = |values: Option<Vec<T>>, rows: usize, columns: usize| {
        let shape = [pairs.unwrap_or(1), rows, columns];
        let array = ArrayD::from_shape_vec(&shape[usize::from(pairs.is_none())..], values?);
        let array = array.expect("the solver gives one matrix a pair");
        Some(PyArray::from_owned_array(py, array).into_any())
    };
    let distances = PyArray1::from_vec(py, solved.distance).into_any();
    let (distance, converged) = match (pairs, solved.converged) {
        (Some(_), converged) => (distances, PyArray1::from_vec(py, converged).into_any()),
        (None, converged) => (distances.get_item(0)?, converged[0].into_bound_py_any(py)?),
    };
    Ok([
        Some(distance),
        Some(converged),
        matrices(solved.grad_x, shape.left, shape.dim),
        matrices(solved.grad_y, shape.right, shape.dim),
        matrices(solved.plan, shape.left, shape.right),
    ])
}

/// The sizes of one pair, and the number of pairs if any argument has a leading axis.
fn measure(
    x: &[usize],
    y: &[usize],
    [a, b]: [Option<&[usize]>; 2],
) -> Result<(Shape, Option<usize>)> {
    let refuse = |name, rule: &str, shape: &[usize]| {
        Error::option(name, format!("must have the shape {rule}, not {shape:?}"))
    };
    let cloud = |name, shape: &[usize]| match *shape {
        [points, dim] | [_, points, dim] => Ok((points, dim)),
        _ => Err(refuse(name, "(points, dim) or (pairs, points, dim)", shape)),
    };
    let ((left, dim), (right, _)) = (cloud("x", x)?, cloud("y", y)?);
    let mut pairs = None;
    for (name, shape, single) in [
        ("x", Some(x), &[left, dim][..]),
        ("y", Some(y), &[right, dim]),
        ("a", a, &[left]),
        ("b", b, &[right]),
    ] {
        let Some(shape) = shape else { continue };
        match (shape.strip_suffix(single), pairs) {
            (Some(&[count]), None | Some(1)) => pairs = Some(count),
            (Some(&[count]), Some(pairs)) if count == pairs => {}
            (Some([] | [1]), _) => {}
            _ => {
                let count = pairs.map_or("pairs".into(), |pairs| format!("1 or {pairs}"));
                let rule = format!("{single:?}, perhaps after an axis of {count}");
                return Err(refuse(name, &rule, shape));
            }
        }
    }
    Ok((Shape { left, right, dim }, pairs))
}

/// A long batch goes in parts, so that Ctrl-C can end it.
fn solve_on_gpu(
    batch: Batch<f32>,
    pairs: usize,
    request: &Request,
    watch: &mut Watch,
) -> Result<Transport<f32>> {
    let solver = |part, watch: &mut Watch| device::transport(part, request, Device::Gpu, watch);
    // No fewer than will keep many threads busy.
    let most = batch.pairs_worth(ENTRIES_AT_ONCE, request).max(64);
    let mut all = solver(batch.part(0..pairs.min(most)), watch)?;
    for first in (most..pairs).step_by(most) {
        if watch.should_stop() {
            return Err(Error::interrupted(None));
        }
        let part = batch.part(first..pairs.min(first + most));
        let part = solver(part, watch).map_err(|mut error| {
            if let ErrorKind::Option(_) = error.kind {
                error.cause += &format!(" (counting from pair {first})");
            }
            error
        })?;
        all.distance.extend(part.distance);
        all.converged.extend(part.converged);
        let wholes = [&mut all.grad_x, &mut all.grad_y, &mut all.plan];
        for both in std::iter::zip(wholes, [part.grad_x, part.grad_y, part.plan]) {
            if let (Some(whole), Some(part)) = both {
                whole.extend(part);
            }
        }
    }
    Ok(all)
}
