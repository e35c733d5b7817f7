//! Batches on a chosen [`Device`], and the machine's GPUs. Work never moves to the CPU unannounced:
//! what a GPU cannot do is an error, and the observer hears of pairs that the CPU had to finish.

#[cfg_attr(not(feature = "gpu"), path = "no_gpu.rs")]
pub(crate) mod gpu;

#[cfg(feature = "gpu")]
pub use wasserbed_gpu::{Adapter, AdapterKind, NO_ADAPTER, adapters};
use wasserbed_ot::{Batch, Request, Transport};

use crate::{Observer, Result, choice};

choice! {
    /// Where the work is done.
    #[derive(Default)]
    Device, "device" {
        /// The processor's cores.
        #[default]
        Cpu = "cpu",
        /// A graphics processor.
        Gpu = "gpu",
    }
}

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
        Device::Gpu => gpu::transport(batch, request, observer),
    }
}

/// Fails if the machine lacks the device.
pub(crate) fn check(device: Device) -> Result<()> {
    match device {
        Device::Cpu => Ok(()),
        Device::Gpu => gpu::check(),
    }
}
