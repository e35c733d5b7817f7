//! Batches on a chosen [`Device`], and the machine's GPUs. Work never moves to the CPU unannounced:
//! what a GPU cannot do is an error, and the observer hears of pairs that the CPU had to finish.

use std::borrow::Cow;

pub use wasserbed_gpu::{Adapter, AdapterKind, adapters};
use wasserbed_gpu::{Gpu, Solved};
use wasserbed_ot::{Batch, Pairs, Request, Transport};

use crate::{Device, Error, Model, Observer, Result};

/// [`ot::transport`](wasserbed_ot::transport) on a device. A GPU has no `debias`, no fixed
/// `iterations`, and no exact transport beyond two points.
pub fn transport(
    batch: Batch<f32>,
    request: &Request,
    device: Device,
    observer: &mut dyn Observer,
) -> Result<Transport<f32>> {
    match device {
        Device::Cpu => Ok(wasserbed_ot::transport(batch, request)?),
        Device::Gpu => on_gpu(observer, |gpu| gpu.transport(batch, request)),
    }
}

impl Model {
    /// [`Self::distances`] on a device.
    pub fn distances_on(
        &self,
        pairs: &[(impl AsRef<str>, impl AsRef<str>)],
        device: Device,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<f64>> {
        if device == Device::Cpu {
            return self.distances(pairs, threads);
        }
        crate::run::check_threads(threads)?;
        // As on the CPU, the lower row goes left, so that d(a, b) = d(b, a) exactly.
        let (mut left, mut right) = (Vec::new(), Vec::new());
        for (a, b) in pairs {
            let (a, b) = (self.index(a.as_ref())?, self.index(b.as_ref())?);
            left.push(a.min(b) as u32);
            right.push(a.max(b) as u32);
        }
        let table = self.table_for(&mut left, &mut right);
        let pairs = Pairs {
            x: &table,
            y: &table,
            left: &left,
            right: &right,
        };
        let geometry = self.geometry();
        let mut request = Request::default();
        (request.settings, request.threads) = (geometry.settings(), threads);
        let found = on_gpu(observer, |gpu| {
            gpu.distances(pairs, geometry.shape(), &request)
        })?;
        let scale = |&distance: &f32| geometry.scale * f64::from(distance);
        let distances: Vec<_> = found.distance.iter().map(scale).collect();
        if found.converged.contains(&false) || !distances.iter().all(|w| w.is_finite()) {
            return Err(Error::NotFinite(
                "a distance did not converge: the clouds are too far apart for p and reg".into(),
            ));
        }
        Ok(distances)
    }

    /// The table to copy to a device: where the pairs are few, just their clouds, renumbered.
    fn table_for(&self, left: &mut [u32], right: &mut [u32]) -> Cow<'_, [f32]> {
        if left.len() + right.len() >= self.len() {
            return self.points().into();
        }
        let mut table = Vec::new();
        for (number, row) in (0..).zip(left.iter_mut().chain(right)) {
            table.extend(self.cloud(std::mem::replace(row, number) as usize));
        }
        table.into()
    }
}

fn on_gpu(
    observer: &mut dyn Observer,
    solve: impl FnOnce(&Gpu) -> wasserbed_gpu::Result<Solved>,
) -> Result<Transport<f32>> {
    let gpu = Gpu::shared()?;
    let solved = solve(&gpu)?;
    if let Some(text) = software_note(&gpu) {
        observer.note(&text);
    }
    if solved.finished_on_cpu > 0 {
        observer.note(&format!(
            "{} of {} pairs were beyond the GPU's 32-bit solver, and were finished on the CPU",
            solved.finished_on_cpu,
            solved.transport.distance.len()
        ));
    }
    Ok(solved.transport)
}

/// Fails if the machine lacks the device.
pub(crate) fn check(device: Device) -> Result<()> {
    match device {
        Device::Cpu => Ok(()),
        Device::Gpu => Ok(Gpu::shared().map(drop)?),
    }
}

pub(crate) fn software_note(gpu: &Gpu) -> Option<String> {
    let Adapter { name, kind, .. } = gpu.adapter();
    (*kind == AdapterKind::Software).then(|| {
        format!("{name} is a software adapter, not a real GPU: --device cpu is much faster")
    })
}

impl From<wasserbed_gpu::Error> for Error {
    fn from(error: wasserbed_gpu::Error) -> Self {
        match error {
            wasserbed_gpu::Error::Argument(error) => error.into(),
            wasserbed_gpu::Error::Unsupported { argument, problem } => {
                Self::option(argument, problem)
            }
            other => Self::Resources(other.to_string()),
        }
    }
}
