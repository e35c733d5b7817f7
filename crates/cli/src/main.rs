//! The `wasserbed` command.

#[global_allocator]
static ALLOCATOR: wasserbed_cli::LastResort = wasserbed_cli::LastResort;

const NO_MPI: &str =
    "--mpi needs the command of the Python package: pip install \"wasserbed[mpi]\"";

fn main() -> std::process::ExitCode {
    wasserbed_cli::set_panic_hook();
    let args = std::env::args_os().collect();
    wasserbed_cli::run(args, || Err(NO_MPI.into()), || ()).into()
}
