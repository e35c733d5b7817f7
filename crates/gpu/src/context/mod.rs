//! An open device: its buffers, its compiled shaders, and what happens when it fails.

mod compile;
mod queue;
mod transfer;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use wgpu::BufferUsages as Usage;

pub(crate) use compile::Compiled;
pub(crate) use queue::Stage;
pub(crate) use transfer::{Staging, put, take_words};

use crate::{Adapter, Error, Result, adapter, work};

const LOST: &str =
    "the device was lost, as happens when the system resets its driver or it runs out of memory";

/// An open adapter. A clone shares it.
#[derive(Clone, Debug)]
pub struct Gpu(Arc<Open>);

#[derive(Debug)]
struct Open {
    adapter: Adapter,
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// The bound on one submission.
    most_work: u64,
    /// See [`Gpu::leave_out_dispatches`].
    is_idle: AtomicBool,
    /// The first thing that went wrong. The device reports it some time after the call at fault.
    failure: Arc<OnceLock<String>>,
    shaders: Mutex<HashMap<String, Compiled>>,
}

impl Gpu {
    /// Opens the chosen one of the [`adapters`](crate::adapters).
    pub fn open() -> Result<Self> {
        Self::open_with(wgpu::Features::SUBGROUP)
    }

    /// Opens it for the shaders that an adapter without subgroup operations gets.
    pub fn open_without_subgroups() -> Result<Self> {
        Self::open_with(wgpu::Features::empty())
    }

    fn open_with(wanted: wgpu::Features) -> Result<Self> {
        let (adapter, handle) = adapter::choose()?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: handle.features() & wanted,
            required_limits: handle.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(handle.request_device(&descriptor))
            .map_err(|cause| Error::Device(format!("cannot open {}: {cause}", adapter.name)))?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => "it ran out of memory".into(),
                other => other.to_string().trim().into(),
            });
        }));
        device.set_device_lost_callback(move |_, _| {
            on_loss.get_or_init(|| LOST.into());
        });
        Ok(Self(Arc::new(Open {
            most_work: work::most_for(adapter.kind),
            is_idle: AtomicBool::new(false),
            adapter,
            device,
            queue,
            failure,
            shaders: Mutex::default(),
        })))
    }

    /// One device for the whole process, so that shaders are compiled once. A device that has
    /// failed is replaced.
    pub fn shared() -> Result<Self> {
        static SHARED: Mutex<Option<(u32, Gpu)>> = Mutex::new(None);
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        match &*shared {
            Some((process, _)) if *process != std::process::id() => Err(Error::Device(
                "a GPU cannot be used after a fork from a process that used it; spawn the process instead".into(),
            )),
            Some((_, gpu)) if gpu.check().is_ok() => Ok(gpu.clone()),
            _ => Ok(shared.insert((std::process::id(), Self::open()?)).1.clone()),
        }
    }

    /// What was opened.
    pub fn adapter(&self) -> &Adapter {
        &self.0.adapter
    }

    /// Gives the device back to the system. Work on it fails from now on, as if it were lost.
    pub fn close(&self) {
        self.0.failure.get_or_init(|| LOST.into());
        self.0.device.destroy();
    }

    /// For timing the host alone: from now on every dispatch has no workgroups, so all results are
    /// meaningless, and a solver that has not had its self-test fails it.
    #[doc(hidden)]
    pub fn leave_out_dispatches(&self) {
        self.0.is_idle.store(true, Ordering::Relaxed);
    }

    pub(crate) fn limits(&self) -> wgpu::Limits {
        self.0.device.limits()
    }

    /// The likely width of a subgroup. A kernel's self-test shows whether it is right.
    pub(crate) fn subgroup(&self) -> Option<usize> {
        let info = self.0.device.adapter_info();
        let offered = self.0.device.features().contains(wgpu::Features::SUBGROUP);
        likely_width(info.subgroup_min_size, info.subgroup_max_size).filter(|_| offered)
    }

    #[cfg(test)]
    pub(crate) fn with_most_work(mut self, most_work: u64) -> Self {
        Arc::get_mut(&mut self.0).unwrap().most_work = most_work;
        self
    }

    #[cfg(test)]
    pub(crate) fn with_largest_buffer(mut self, bytes: u64) -> Self {
        Arc::get_mut(&mut self.0).unwrap().adapter.largest_buffer = bytes;
        self
    }

    /// The most 32-bit numbers in one buffer.
    pub(crate) fn most_words(&self) -> usize {
        (self.0.adapter.largest_buffer / 4) as usize
    }

    fn check(&self) -> Result<()> {
        match self.0.failure.get() {
            Some(cause) => Err(Error::Device(format!(
                "the GPU {} failed: {cause}; close other programs that use it, and try again",
                self.0.adapter.name
            ))),
            None => Ok(()),
        }
    }

    fn fail(&self, cause: impl ToString) -> Error {
        self.0.failure.get_or_init(|| cause.to_string());
        self.check().expect_err("a failure has been recorded")
    }

    /// A buffer of zeros for `words` 32-bit numbers, which an error calls `what`.
    pub(crate) fn buffer(&self, what: &str, words: usize) -> Result<wgpu::Buffer> {
        let (bytes, most) = (4 * words as u64, self.0.adapter.largest_buffer);
        if bytes > most {
            return Err(Error::Device(format!(
                "{what} would take {} MiB, but a buffer of {} holds at most {} MiB; use smaller clouds",
                bytes.div_ceil(1 << 20),
                self.0.adapter.name,
                most >> 20
            )));
        }
        // A binding must hold at least one element, even if the shader never uses it.
        let usage = Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST;
        self.allocate(bytes.max(16), usage)
    }

    fn allocate(&self, size: u64, usage: Usage) -> Result<wgpu::Buffer> {
        let buffer = self.0.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        self.check().map(|()| buffer)
    }
}

/// The least width that the adapter promises, if that is enough to use. Metal answers 4 to 64 for
/// every GPU, and Apple's have 32.
fn likely_width(least: u32, most: u32) -> Option<usize> {
    [least, most.min(32)]
        .into_iter()
        .find(|&width| width >= 8)
        .map(|width| width as usize)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_range_of_subgroup_sizes_gets_a_width_to_try() {
        for (least, most, width) in [
            (4, 64, Some(32)),
            (8, 32, Some(8)),
            (64, 64, Some(64)),
            (4, 4, None),
        ] {
            assert_eq!(super::likely_width(least, most), width);
        }
    }
}
