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
use wasserbed::{Error, ErrorKind};

use commands::Cli;
use console::{Console, flag};
use job::{Job, Join};
pub use last_resort::{LastResort, set_panic_hook};
pub use signals::unhandled_signals;

const FAILURE: u8 = 1;
const USAGE: u8 = 2;

/// Runs a command line, whose first word is the program's name, and gives its exit status. It takes
/// over Ctrl-C and the other signals that stop a process, and after one it ends the process by it.
/// `--mpi` calls `join`, and before such an end `leave`, which waits for the other ranks.
pub fn run(args: Vec<OsString>, join: Join, leave: fn()) -> u8 {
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
    let outcome = cli.command.run_checked(&matches, &mut console);
    let status = outcome.map_or_else(|error| fail(&error, &mut console), |()| 0);
    if console.signals().heed() {
        // A launcher kills all ranks once one has died, though the first may still be saving.
        if console.job.team.ranks() > 1 {
            leave();
        }
        console.signals().die();
    }
    status
}

/// Tells of an error, and gives its exit status.
fn fail(error: &Error, console: &mut Console) -> u8 {
    let (status, prefix) = match error.kind {
        // The reader of the pipe has all that it wanted.
        ErrorKind::File(std::io::ErrorKind::BrokenPipe) => return 0,
        ErrorKind::Option(_) => (USAGE, "error: "),
        ErrorKind::Interrupted(_) => (FAILURE, ""),
        _ => (FAILURE, "error: "),
    };
    console.complain(&format!("{prefix}{}", error.worded(&flag)));
    status
}
