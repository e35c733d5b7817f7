use wasserbed::Result;
use wasserbed::device::{self, AdapterKind};

use crate::console::Console;
use crate::table::fields;

/// List the GPUs that --device gpu can use
///
/// The best is chosen, unless the environment variable WASSERBED_ADAPTER gives another's number.
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let adapters = device::adapters();
        console.result(&adapters, || {
            if adapters.is_empty() {
                return device::NO_ADAPTER.into();
            }
            fields(adapters.iter().enumerate().map(|(number, adapter)| {
                let kind = match adapter.kind {
                    AdapterKind::Software => "software (slower than --device cpu)".into(),
                    kind => kind.to_string(),
                };
                let (name, backend) = (&adapter.name, &adapter.backend);
                let buffer = adapter.largest_buffer >> 20;
                let chosen = if adapter.chosen { ", chosen" } else { "" };
                let text = format!("{name}: {kind}, {backend}, buffers up to {buffer} MiB{chosen}");
                (number.to_string(), text)
            }))
        })
    }
}
