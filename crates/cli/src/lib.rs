//! The `wasserbed` command, as a function so that the Python package can install it too.

mod args;
mod commands;
mod console;
mod huge_pages;
mod job;
mod last_resort;
mod signals;
mod table;

use std::ffi::OsString;

use clap::Parser;
use wasserbed::ErrorKind;

use console::{Console, flag};
pub use job::Join;
pub use last_resort::LastResort;

/// Learn, query and draw embeddings in which each item is a small cloud of points.
#[derive(Parser)]
#[command(
    name = "wasserbed",
    bin_name = "wasserbed",
    version,
    max_term_width = 100,
    after_help = "Start with: wasserbed demo"
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Print one JSON value on standard output
    #[arg(long, global = true, help_heading = "Output")]
    json: bool,
    /// Show no progress and no notes
    #[arg(long, short, global = true, help_heading = "Output")]
    quiet: bool,
}

const FAILURE: u8 = 1;
const USAGE: u8 = 2;

/// Runs a command line, whose first word is the program's name, and gives its exit status. It takes
/// over the process's Ctrl-C and termination signals.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    run_with_mpi(args, job::without_mpi)
}

/// [`run`], where `--mpi` calls `join`.
pub fn run_with_mpi(args: impl IntoIterator<Item = impl Into<OsString>>, join: Join) -> u8 {
    last_resort::arm();
    let args: Vec<OsString> = Vec::from_iter(args.into_iter().map(Into::into));
    let cli = match Cli::try_parse_from(&args) {
        Ok(cli) => cli,
        Err(error) => {
            if !args.contains(&"--mpi".into()) || job::withdraw(&error, join) {
                let _ = error.print();
            }
            return if error.use_stderr() { USAGE } else { 0 };
        }
    };
    let mut console = Console::new(cli.json, cli.quiet, join);
    let Err(error) = cli.command.run(&mut console) else {
        return console.signals().exit_status().unwrap_or(0);
    };
    let (status, prefix) = match error.kind {
        // The reader of the pipe has all that it wanted.
        ErrorKind::File(std::io::ErrorKind::BrokenPipe) => return 0,
        ErrorKind::Option(_) => (USAGE, "error: "),
        ErrorKind::Interrupted(_) => (console.signals().exit_status().unwrap_or(FAILURE), ""),
        _ => (FAILURE, "error: "),
    };
    console.complain(&format!("{prefix}{}", error.worded(&flag)));
    status
}
