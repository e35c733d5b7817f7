//! The `wasserbed` command, as a function so that the Python package can install it too.

mod args;
mod commands;
mod console;
mod huge_pages;
mod job;
mod last_resort;
mod overwrites;
mod signals;
mod table;

use std::ffi::OsString;

use clap::FromArgMatches;
use wasserbed::ErrorKind;

use commands::Cli;
use console::{Console, flag};
use job::{Job, Join};
pub use last_resort::{LastResort, set_panic_hook};

const FAILURE: u8 = 1;
const USAGE: u8 = 2;

/// Runs a command line, whose first word is the program's name, and gives its exit status. It takes
/// over the process's Ctrl-C and termination signals. `--mpi` calls `join`.
pub fn run(args: Vec<OsString>, join: Join) -> u8 {
    last_resort::arm();
    let matches = Cli::with_grouped_help().try_get_matches_from(&args);
    let (cli, matches) = match matches.and_then(|it| Ok((Cli::from_arg_matches(&it)?, it))) {
        Ok(parsed) => parsed,
        Err(error) => {
            if !args.contains(&"--mpi".into()) || job::withdraw(&error, join) {
                let _ = error.print();
            }
            return if error.use_stderr() { USAGE } else { 0 };
        }
    };
    let mut console = Console::new(cli.json, cli.quiet, Job::new(join));
    let Err(error) = cli.command.run_checked(&matches, &mut console) else {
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
