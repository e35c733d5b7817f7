use clap::CommandFactory;
use clap_complete::Shell;
use wasserbed::Result;

use super::Cli;
use crate::console::Console;

/// Print a script for tab completion in a shell
#[derive(clap::Args)]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "wasserbed", &mut script);
        let script = String::from_utf8_lossy(&script);
        console.result(&script, || script.to_string())
    }
}
