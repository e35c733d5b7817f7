//! What stands for gpu.rs in a build without the `gpu` feature.

use wasserbed_ot::{Batch, Request, Transport};

use crate::base::error::use_cpu;
use crate::{Error, Model, Observer, Result};

pub(crate) fn absent<T>() -> Result<T> {
    let cause = "this build has no GPU support, which is the Cargo feature \"gpu\"";
    Err(Error::resources(cause).with(use_cpu()))
}

pub(super) fn check() -> Result<()> {
    absent()
}

pub(super) fn transport(
    _: Batch<f32>,
    _: &Request,
    _: &mut dyn Observer,
) -> Result<Transport<f32>> {
    absent()
}

pub(crate) fn distances(
    _: &Model,
    _: &[(u32, u32)],
    _: Option<usize>,
    _: &mut dyn Observer,
) -> Result<Vec<f64>> {
    absent()
}
