//! Batches on a GPU.

use wasserbed_gpu::{Adapter, AdapterKind, Gpu, Solved};
use wasserbed_ot::{Batch, Pairs, Request, Transport};

use crate::base::error::{use_cpu, word};
use crate::{Diagnostic, Error, Model, Observer, Remedy, Result};

pub(super) fn check() -> Result<()> {
    Ok(Gpu::shared().map(drop)?)
}

pub(super) fn transport(
    batch: Batch<f32>,
    request: &Request,
    observer: &mut dyn Observer,
) -> Result<Transport<f32>> {
    solve(observer, |gpu| gpu.transport(batch, request))
}

pub(crate) fn distances(
    model: &Model,
    rows: &[(u32, u32)],
    threads: Option<usize>,
    observer: &mut dyn Observer,
) -> Result<Vec<f64>> {
    crate::base::run::check_threads(threads)?;
    let (left, right) = model.ordered(rows);
    let pairs = Pairs {
        x: model.points(),
        y: model.points(),
        left: &left,
        right: &right,
    };
    let geometry = model.geometry();
    let request = Request {
        settings: geometry.settings(),
        threads,
        ..Request::default()
    };
    let found = solve(observer, |gpu| {
        gpu.distances(pairs, geometry.shape(), &request)
    })?;
    model.scaled(&found.distance, !found.converged.contains(&false))
}

fn solve(
    observer: &mut dyn Observer,
    work: impl FnOnce(&Gpu) -> wasserbed_gpu::Result<Solved>,
) -> Result<Transport<f32>> {
    let gpu = Gpu::shared()?;
    let solved = work(&gpu)?;
    note_software(&gpu, observer);
    if let Some(note) = &solved.fallback {
        observer.note(note);
    }
    if solved.finished_on_cpu > 0 {
        observer.note(format!(
            "{} of {} pairs were beyond the GPU's 32-bit solver, and were finished on the CPU",
            solved.finished_on_cpu,
            solved.transport.distance.len()
        ));
    }
    Ok(solved.transport)
}

pub(crate) fn note_software(gpu: &Gpu, observer: &mut dyn Observer) {
    let Adapter { name, kind, .. } = gpu.adapter();
    if *kind == AdapterKind::Software {
        let note = Diagnostic::note(format!("{name} is a software adapter, not a real GPU"));
        observer.report(note.with(Remedy::new("{} is much faster", [word("device", "cpu")])));
    }
}

impl From<wasserbed_gpu::Error> for Error {
    fn from(error: wasserbed_gpu::Error) -> Self {
        match error {
            wasserbed_gpu::Error::Argument(error) => error.into(),
            wasserbed_gpu::Error::Unsupported { argument, problem } => {
                Self::option(argument, problem).with(use_cpu())
            }
            other => Self::resources(other.to_string()).with(use_cpu()),
        }
    }
}
