//! Compares a compiled solver with the CPU's `f64` one before its first use. Each driver has its own
//! compiler, whose faults may depend on the shader.

mod sample;
#[cfg(test)]
mod tests;

use crate::adapter::CHOICE;
use crate::kernel::{Kernel, Layout, Problem};
use crate::{Error, Gpu, Result};

/// The fastest solver that passes the test.
pub fn tested_kernel(gpu: &Gpu, problem: Problem) -> Result<Kernel> {
    choose(gpu, problem, gpu.subgroup(), |source| source)
}

/// With `edit`, a test can break the shader.
fn choose(
    gpu: &Gpu,
    problem: Problem,
    subgroup: Option<usize>,
    edit: impl Fn(String) -> String,
) -> Result<Kernel> {
    problem.check_support()?;
    let compile = |layout| Kernel::compile(gpu, problem, layout, edit(problem.source(layout)));
    let (name, threads) = (&gpu.adapter().name, problem.threads());
    let mut fallback = None;
    if let Some(width) = subgroup.filter(|&width| threads > 1 && width >= threads) {
        let fault = match compile(Layout::new(gpu, &problem, Some(width))?) {
            Ok(kernel) => match fault(gpu, &kernel)? {
                Some(fault) => fault,
                None => return Ok(kernel),
            },
            Err(Error::Unsupported { .. }) => "their shader does not compile".into(),
            Err(failure) => return Err(failure),
        };
        fallback = Some(format!(
            "subgroup shuffles do not work on {name} ({fault}), so a slower shader is used"
        ));
    }
    let kernel = compile(Layout::new(gpu, &problem, None)?)?;
    match fault(gpu, &kernel)? {
        Some(fault) => Err(Error::Device(format!(
            "the GPU {name} does not agree with the CPU: {fault}; update its driver, or set {CHOICE} to another adapter"
        ))),
        None => Ok(Kernel { fallback, ..kernel }),
    }
}

/// What the solver gets wrong on this device, if anything. A shader is tested once.
fn fault(gpu: &Gpu, kernel: &Kernel) -> Result<Option<String>> {
    if let Some(verdict) = kernel.shader.verdict.get() {
        return Ok(verdict.clone());
    }
    let verdict = sample::run(gpu, kernel.clone())?.err();
    Ok(kernel.shader.verdict.get_or_init(|| verdict).clone())
}
