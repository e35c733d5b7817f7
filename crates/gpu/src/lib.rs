//! Entropic transport and training steps on a GPU, through Vulkan, Metal or Direct3D 12.
//!
//! Shaders are compiled for each shape, ground and `p`, and use the method of the SIMD solver in
//! [`wasserbed_ot`]. [`Gpu::transport`] and [`Gpu::distances`] solve batches, and a [`Trainer`]
//! keeps a table of clouds on the device while it is trained. Each solver is compared with the
//! CPU's on a few pairs before its first use.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/gpu.md")]
mod manual {}

mod adapter;
mod batch;
mod chunk;
mod context;
mod error;
mod job;
mod kernel;
mod self_test;
mod template;
#[cfg(test)]
mod testing;
mod train;
#[cfg(test)]
mod translations;
mod work;

pub use adapter::{Adapter, AdapterKind, NO_ADAPTER, adapters};
pub use batch::Solved;
pub use context::Gpu;
pub use error::{Error, Result};
pub use train::{Feed, LossShader, Program, Step, Totals, Trainer, Update};
