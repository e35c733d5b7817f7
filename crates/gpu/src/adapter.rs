//! The machine's adapters, and the choice among them.

use serde::Serialize;

use crate::{Error, Result};

/// Names the adapter to use, by its number in [`adapters`].
pub(crate) const CHOICE: &str = "WASSERBED_ADAPTER";
/// Shaders index a buffer's numbers with 32 bits, which some drivers take as signed.
const LARGEST_BUFFER: u64 = 1 << 33;

/// What to tell a user when [`adapters`] finds none.
pub const NO_ADAPTER: &str = "no GPU was found: install its Vulkan, Metal or Direct3D 12 driver. \
    A container needs the Vulkan loader (libvulkan1), and either /dev/dri or NVIDIA's runtime with \
    NVIDIA_DRIVER_CAPABILITIES=all. From WSL2, run on Windows itself, or install Mesa's Dozen driver \
    and set WGPU_ALLOW_UNDERLYING_NONCOMPLIANT_ADAPTER=1";

/// What an adapter is. Earlier kinds are preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AdapterKind {
    /// A card with memory of its own.
    Discrete,
    /// A GPU that shares the processor's memory.
    Integrated,
    /// A GPU seen from inside a virtual machine.
    Virtual,
    /// The driver does not say.
    Unknown,
    /// A driver that runs shaders on the processor, far slower than the CPU solver.
    Software,
}

impl std::fmt::Display for AdapterKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A GPU, as one driver presents it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Adapter {
    /// The maker's name for it.
    pub name: String,
    /// What it is.
    pub kind: AdapterKind,
    /// `vulkan`, `metal` or `dx12`.
    pub backend: String,
    /// The driver's name and version, where it gives them.
    pub driver: String,
    /// The most bytes in one buffer. A larger table is spread over several.
    pub largest_buffer: u64,
    /// Whether work on a GPU goes to this adapter.
    pub chosen: bool,
}

/// Every adapter that can run compute shaders, best first. The first is chosen, unless the
/// environment variable `WASSERBED_ADAPTER` gives the number of another, from 0.
pub fn adapters() -> Vec<Adapter> {
    find().into_iter().map(|(adapter, _)| adapter).collect()
}

pub(crate) fn choose() -> Result<(Adapter, wgpu::Adapter)> {
    let found = find();
    let problem = match found.len() {
        0 => NO_ADAPTER.into(),
        count => format!(
            "{CHOICE} must be an adapter's number, from 0 to {}, not {:?}; `wasserbed devices` lists them",
            count - 1,
            std::env::var_os(CHOICE).unwrap_or_default()
        ),
    };
    (found.into_iter())
        .find(|(adapter, _)| adapter.chosen)
        .ok_or(Error::Device(problem))
}

fn find() -> Vec<(Adapter, wgpu::Adapter)> {
    let backends = wgpu::Backends::PRIMARY;
    if !wgpu::Instance::enabled_backend_features().intersects(backends) {
        return Vec::new();
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        // Without this, wgpu hides Dozen, the one Vulkan driver that reaches a GPU from WSL2.
        flags: wgpu::InstanceFlags::empty().with_env()
            & wgpu::InstanceFlags::ALLOW_UNDERLYING_NONCOMPLIANT_ADAPTER,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let computes = |adapter: &wgpu::Adapter| {
        let flags = adapter.get_downlevel_capabilities().flags;
        flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    };
    let mut found: Vec<_> = pollster::block_on(instance.enumerate_adapters(backends))
        .into_iter()
        .filter(computes)
        .map(|adapter| (describe(&adapter), adapter))
        .collect();
    // Where a card has both, Vulkan comes first: Direct3D's stock shader compiler is much older.
    found.sort_by_key(|(adapter, _)| (adapter.kind, adapter.backend == "dx12"));
    let chosen = match std::env::var_os(CHOICE).filter(|text| !text.is_empty()) {
        Some(text) => text.to_str().and_then(|text| text.parse().ok()),
        None => Some(0_usize),
    };
    if let Some((adapter, _)) = chosen.and_then(|number| found.get_mut(number)) {
        adapter.chosen = true;
    }
    found
}

fn describe(adapter: &wgpu::Adapter) -> Adapter {
    let (info, limits) = (adapter.get_info(), adapter.limits());
    Adapter {
        name: info.name,
        kind: match info.device_type {
            wgpu::DeviceType::DiscreteGpu => AdapterKind::Discrete,
            wgpu::DeviceType::IntegratedGpu => AdapterKind::Integrated,
            wgpu::DeviceType::VirtualGpu => AdapterKind::Virtual,
            wgpu::DeviceType::Other => AdapterKind::Unknown,
            wgpu::DeviceType::Cpu => AdapterKind::Software,
        },
        backend: info.backend.to_string(),
        driver: format!("{} {}", info.driver, info.driver_info)
            .trim()
            .into(),
        largest_buffer: (limits.max_storage_buffer_binding_size)
            .min(limits.max_buffer_size)
            .min(LARGEST_BUFFER),
        chosen: false,
    }
}
