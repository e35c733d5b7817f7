use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use libc::{SIGHUP, SIGINT, SIGTERM, SIGXCPU};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::every_command::{WRITERS, clear_outputs, files_in, is_part, outputs, prepared};
use crate::stops::{STOPS, make_pipe, send, spawn, start_reading};
use crate::support::Shell;

const OLD: &[u8] = b"an earlier result";

/// Presses Ctrl-C until `child` has ended.
fn press_until_ended(child: &mut Child) {
    while child.try_wait().unwrap().is_none() {
        send(SIGINT, child);
        sleep(Duration::from_millis(5));
    }
}

fn start(shell: &Shell, line: &str) -> Child {
    spawn(&mut shell.command(line), &[])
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
            // It has timings too, and only the runs so far.
            || file.ends_with("runs.jsonl") && bytes.ends_with(b"}\n")
            // It was stopped while it was scored.
            || file.extension().is_some_and(|ending| ending == "safetensors")
                && wasserbed::Model::load(file).is_ok_and(|model| {
                    (model.info().source).is_none_or(|source| source.missing.is_none())
                })
    }

    /// What a file holds before a trial. Only a source file is replaced by a source file, and a study's
    /// runs are added to.
    fn old(&self, file: &Path) -> Vec<u8> {
        match file.to_string_lossy() {
            name if name.contains(".source.") => self.shell.read("small.source"),
            name if name.ends_with("runs.jsonl") => Vec::new(),
            _ => OLD.into(),
        }
    }

    /// Tells whether the signal came after a save had begun.
    fn signal(&self, signal: i32, moment: Moment, insist: bool) -> bool {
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
            send(signal, &child);
        }
        if insist {
            press_until_ended(&mut child);
        }
        let ended = child.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&ended.stderr);
        let case = format!(
            "{}, signal {signal} {moment:?}, {}: {said}",
            self.line, ended.status
        );
        let is_as_asked = ended.status.success() || ended.status.signal() == Some(signal);
        assert!(is_as_asked && !said.contains("panic"), "{case}");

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
    let shell = prepared();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for line in WRITERS {
        let trial = Trial::new(&shell, line);
        for (signal, insist) in STOPS
            .map(|it| (it, false))
            .into_iter()
            .chain([(SIGINT, true)])
        {
            let pause = trial.length.mul_f64(random.random());
            trial.signal(signal, Moment::After(pause), insist);
            trial.signal(signal, Moment::Saving, insist);
        }
    }
}

#[test]
fn a_long_write_is_finished_or_removed() {
    let shell = Shell::new();
    std::fs::create_dir(shell.path("out")).unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let points = (0..10_000 * 256).map(|_| random.random()).collect();
    let labels = (0..10_000).map(|item| item.to_string());
    let model = wasserbed::Model::new(labels, points, wasserbed::Geometry::new(64, 4));
    model.unwrap().save(shell.path("large")).unwrap();
    let trial = Trial::new(&shell, "export large -o out/t.csv");
    for (signal, insist) in [(SIGTERM, false), (SIGINT, true)] {
        assert!((0..20).any(|_| trial.signal(signal, Moment::Saving, insist)));
    }
}

#[test]
fn a_finished_model_is_saved_however_long_that_takes() {
    let shell = Shell::with_ring(60);
    // The model is larger than a pipe holds, so the save lasts until it is read.
    let line = "train graph ring.txt --points 1 --dim 1024 --epochs 1 -o";
    shell.run(&format!("{line} unbroken"), 0);
    make_pipe(&shell);
    let start_saving = || {
        let child = start(&shell, &format!("{line} pipe"));
        (child, File::open(shell.path("pipe")).unwrap())
    };

    let (mut child, mut pipe) = start_saving();
    // None of these is a second Ctrl-C.
    for signal in [SIGHUP, SIGHUP, SIGXCPU, SIGXCPU, SIGINT, SIGTERM] {
        send(signal, &child);
        sleep(Duration::from_millis(200));
    }
    let mut saved = Vec::new();
    pipe.read_to_end(&mut saved).unwrap();
    assert!(saved == shell.read("unbroken"));
    assert!(child.wait().unwrap().signal().is_some());

    let (mut child, _pipe) = start_saving();
    press_until_ended(&mut child);
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let shell = Shell::with_ring(20);
    let (child, mut pipe) = start_reading(&shell, "train graph pipe --epochs 2 -o model", &STOPS);
    STOPS.into_iter().for_each(|signal| send(signal, &child));
    pipe.write_all(&shell.read("ring.txt")).unwrap();
    drop(pipe);
    assert!(child.wait_with_output().unwrap().status.success());
}

#[test]
fn a_model_whose_folder_is_gone_is_saved_elsewhere() {
    let shell = Shell::with_ring(20);
    shell.run("train graph ring.txt --epochs 2 -o unbroken", 0);
    std::fs::create_dir(shell.path("gone")).unwrap();
    // The input is opened once the output has been checked.
    let (child, mut pipe) = start_reading(&shell, "train graph pipe --epochs 2 -o gone/model", &[]);
    std::fs::remove_dir(shell.path("gone")).unwrap();
    pipe.write_all(&shell.read("ring.txt")).unwrap();
    drop(pipe);
    let ended = child.wait_with_output().unwrap();
    let said = String::from_utf8(ended.stderr).unwrap();
    assert_eq!(ended.status.code(), Some(1), "{said}");
    let (_, spare) = said.split_once("the model is in ").expect(&said);
    assert!(shell.read(spare.trim_end_matches(" instead\n")) == shell.read("unbroken"));
}
