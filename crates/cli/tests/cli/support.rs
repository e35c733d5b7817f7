use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_wasserbed");

/// An empty folder to run commands in. A command line is split at spaces.
pub struct Shell(tempfile::TempDir);

impl Shell {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with `ring.txt`: a ring of numbered nodes, with a chord from every fifth.
    pub fn with_ring(nodes: usize) -> Self {
        let ring = (0..nodes).map(|node| format!("{node} {}\n", (node + 1) % nodes));
        let chords = (0..nodes)
            .step_by(5)
            .map(|node| format!("{node} {}\n", (7 * node + 3) % nodes));
        let shell = Self::new();
        shell.write("ring.txt", ring.chain(chords).collect::<String>());
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    /// Runs a command, which must end with `status`.
    pub fn run(&self, line: &str, status: i32) -> Output {
        let output = self.command(line).output().unwrap();
        assert_eq!(
            output.status.code(),
            Some(status),
            "{line}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }

    /// What a successful command prints.
    pub fn text(&self, line: &str) -> String {
        String::from_utf8(self.run(line, 0).stdout).unwrap()
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    /// The message of a command that fails with `status` and prints no result.
    pub fn failure(&self, line: &str, status: i32) -> String {
        let output = self.run(line, status);
        assert!(output.stdout.is_empty(), "{line}");
        String::from_utf8(output.stderr).unwrap()
    }
}
