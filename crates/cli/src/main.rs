//! The `wasserbed` command.

fn main() -> std::process::ExitCode {
    wasserbed_cli::run(std::env::args_os()).into()
}
