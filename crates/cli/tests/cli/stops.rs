//! Starting a command so that signals reach it, and sending them.

use std::fs::File;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use libc::{SIGALRM, SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

use crate::support::Shell;

pub const STOPS: [i32; 7] = [SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGXCPU, SIGUSR2, SIGALRM];

/// Starts `command` with no core dump and with just these signals ignored, whatever the tests have
/// inherited. Its standard error is a pipe.
pub fn spawn(command: &mut Command, ignored: &'static [i32]) -> Child {
    // SAFETY: these calls neither allocate nor lock, and zeros are a valid limit.
    unsafe {
        command.pre_exec(move || {
            for signal in STOPS {
                let actions = [libc::SIG_DFL, libc::SIG_IGN];
                libc::signal(signal, actions[usize::from(ignored.contains(&signal))]);
            }
            libc::setrlimit(libc::RLIMIT_CORE, &std::mem::zeroed());
            Ok(())
        })
    };
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

/// `child` has not been waited for, so its id is still its own.
pub fn send(signal: i32, child: &Child) {
    // SAFETY: it takes no pointer.
    unsafe { libc::kill(child.id() as i32, signal) };
}

pub fn make_pipe(shell: &Shell) {
    let made = Command::new("mkfifo").arg(shell.path("pipe")).status();
    assert!(made.unwrap().success());
}

/// Starts a command whose input is `pipe`, and gives the other end once it has begun to read.
pub fn start_reading(shell: &Shell, line: &str, ignored: &'static [i32]) -> (Child, File) {
    make_pipe(shell);
    let child = spawn(&mut shell.command(line), ignored);
    let pipe = File::options().write(true).open(shell.path("pipe"));
    (child, pipe.unwrap())
}
