use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::every_command::{WRITERS, clear_outputs, files_in, is_part, outputs, prepared};
use crate::support::Shell;

const OLD: &[u8] = b"an earlier result";

/// A shell that is already running, and so sends a signal sooner than a new one would.
struct Sender(Child);

impl Sender {
    fn new() -> Self {
        let mut shell = Command::new("sh");
        Self(
            shell
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    /// `child` has not been waited for, so its id is still its own.
    fn send(&mut self, signal: &str, child: &Child) {
        let (input, output) = (self.0.stdin.as_mut(), self.0.stdout.as_mut());
        writeln!(input.unwrap(), "kill -{signal} {}; echo", child.id()).unwrap();
        BufReader::new(output.unwrap())
            .read_line(&mut String::new())
            .unwrap();
    }

    /// Presses Ctrl-C until `child` has ended.
    fn insist(&mut self, child: &mut Child) {
        while child.try_wait().unwrap().is_none() {
            self.send("INT", child);
            sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Sender {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

fn start(shell: &Shell, line: &str) -> Child {
    let mut command = shell.command(line);
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

/// Waits for a part file with something in it. False if the command ends first.
fn is_caught_saving(shell: &Shell, child: &mut Child) -> bool {
    let is_begun = |file: PathBuf| is_part(&file) && file.metadata().is_ok_and(|it| it.len() > 0);
    while child.try_wait().unwrap().is_none() {
        if files_in(&shell.path("out")).any(is_begun) {
            return true;
        }
        sleep(Duration::from_micros(50));
    }
    false
}

#[derive(Clone, Copy, Debug)]
enum Moment {
    After(Duration),
    Saving,
}

struct Trial<'a> {
    shell: &'a Shell,
    line: &'a str,
    /// What an unbroken run writes, and how long it takes.
    whole: BTreeMap<PathBuf, Vec<u8>>,
    length: Duration,
}

impl<'a> Trial<'a> {
    fn new(shell: &'a Shell, line: &'a str) -> Self {
        clear_outputs(shell);
        let started = Instant::now();
        shell.run(line, 0);
        let (length, whole) = (started.elapsed(), outputs(shell));
        Self {
            shell,
            line,
            whole,
            length,
        }
    }

    fn is_whole(&self, file: &Path, bytes: &[u8]) -> bool {
        let lines = |bytes: &[u8]| bytes.split(|&byte| byte == b'\n').count();
        let whole = &self.whole[file];
        bytes == whole
            // It holds timings.
            || file.ends_with("distortion.csv") && lines(bytes) == lines(whole)
            // It was stopped while it was scored.
            || file.extension().is_some_and(|ending| ending == "safetensors")
                && wasserbed::Model::load(file).is_ok_and(|model| {
                    (model.info().source).is_none_or(|source| source.missing.is_none())
                })
    }

    /// What a file holds before a trial. Only a source file is replaced by a source file.
    fn old(&self, file: &Path) -> Vec<u8> {
        match file.to_string_lossy().contains(".source.") {
            true => self.shell.read("small.source"),
            false => OLD.into(),
        }
    }

    /// Tells whether the signal came after a save had begun.
    fn signal(&self, sender: &mut Sender, signal: &str, moment: Moment, insist: bool) -> bool {
        (self.whole.keys()).for_each(|file| std::fs::write(file, self.old(file)).unwrap());
        let mut child = start(self.shell, self.line);
        let is_saving = match moment {
            Moment::Saving => is_caught_saving(self.shell, &mut child),
            Moment::After(pause) => {
                sleep(pause);
                false
            }
        };
        if child.try_wait().unwrap().is_none() {
            sender.send(signal, &child);
        }
        if insist {
            sender.insist(&mut child);
        }
        let ended = child.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&ended.stderr);
        let case = format!(
            "{}, {signal} {moment:?}, {}: {said}",
            self.line, ended.status
        );
        // A signal before the handlers are set has its default effect.
        let status = ended
            .status
            .code()
            .or(ended.status.signal().map(|signal| 128 + signal));
        assert!(
            matches!(status, Some(0 | 130 | 143)) && !said.contains("panic"),
            "{case}"
        );

        let mut left = outputs(self.shell);
        // Quitting at once may fall between the renames of a model and its source.
        left.retain(|file, _| !(insist && file.extension().is_some_and(|it| it == "pending")));
        assert!(
            left.keys().eq(self.whole.keys()),
            "{:?} after {case}",
            left.keys()
        );
        let new = Vec::from_iter(
            left.iter()
                .filter(|(file, bytes)| **bytes != self.old(file)),
        );
        for (file, bytes) in &new {
            assert!(self.is_whole(file, bytes), "{file:?} after {case}");
        }
        let has_one_result = !["demo", "reproduce"]
            .iter()
            .any(|it| self.line.starts_with(it));
        let is_finished = said.contains("the model is finished") || is_saving;
        if is_finished && !insist {
            let least = if has_one_result {
                left.len()
            } else {
                usize::from(is_saving)
            };
            assert!(new.len() >= least, "a result was lost: {case}");
        }
        is_saving
    }
}

#[test]
fn no_signal_leaves_a_stray_file_or_loses_a_result() {
    let (shell, mut sender) = (prepared(), Sender::new());
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for line in WRITERS {
        let trial = Trial::new(&shell, line);
        for (signal, insist) in [("INT", false), ("TERM", false), ("INT", true)] {
            let pause = trial.length.mul_f64(random.random());
            trial.signal(&mut sender, signal, Moment::After(pause), insist);
            trial.signal(&mut sender, signal, Moment::Saving, insist);
        }
    }
}

#[test]
fn a_long_write_is_finished_or_removed() {
    let (shell, mut sender) = (Shell::new(), Sender::new());
    std::fs::create_dir(shell.path("out")).unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let points = (0..10_000 * 256).map(|_| random.random()).collect();
    let labels = (0..10_000).map(|item| item.to_string());
    let model = wasserbed::Model::new(labels, points, wasserbed::Geometry::new(64, 4));
    model.unwrap().save(shell.path("large")).unwrap();
    let trial = Trial::new(&shell, "export large -o out/t.csv");
    for (signal, insist) in [("TERM", false), ("INT", true)] {
        assert!((0..20).any(|_| trial.signal(&mut sender, signal, Moment::Saving, insist)));
    }
}

#[test]
fn a_finished_model_is_saved_however_long_that_takes() {
    let (shell, mut sender) = (Shell::with_ring(60), Sender::new());
    // The model is larger than a pipe holds, so the save lasts until it is read.
    let line = "train graph ring.txt --points 1 --dim 1024 --epochs 1 -o";
    shell.run(&format!("{line} unbroken"), 0);
    let made = Command::new("mkfifo").arg(shell.path("pipe")).status();
    assert!(made.unwrap().success());
    let start_saving = || {
        let child = start(&shell, &format!("{line} pipe"));
        (child, File::open(shell.path("pipe")).unwrap())
    };

    let (mut child, mut pipe) = start_saving();
    sender.send("TERM", &child);
    sleep(Duration::from_secs(1));
    let mut saved = Vec::new();
    pipe.read_to_end(&mut saved).unwrap();
    assert!(saved == shell.read("unbroken"));
    assert_eq!(child.wait().unwrap().code(), Some(143));

    let (mut child, _pipe) = start_saving();
    sender.insist(&mut child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_model_whose_folder_is_gone_is_saved_elsewhere() {
    let shell = Shell::with_ring(20);
    shell.run("train graph ring.txt --epochs 2 -o unbroken", 0);
    std::fs::create_dir(shell.path("gone")).unwrap();
    let made = Command::new("mkfifo").arg(shell.path("pipe")).status();
    assert!(made.unwrap().success());
    let child = start(&shell, "train graph pipe --epochs 2 -o gone/model");
    // The input is opened once the output has been checked.
    let mut pipe = File::options()
        .write(true)
        .open(shell.path("pipe"))
        .unwrap();
    std::fs::remove_dir(shell.path("gone")).unwrap();
    pipe.write_all(&shell.read("ring.txt")).unwrap();
    drop(pipe);
    let ended = child.wait_with_output().unwrap();
    let said = String::from_utf8(ended.stderr).unwrap();
    assert_eq!(ended.status.code(), Some(1), "{said}");
    let (_, spare) = said.split_once("the model is in ").expect(&said);
    assert!(shell.read(spare.trim_end_matches(" instead\n")) == shell.read("unbroken"));
}
