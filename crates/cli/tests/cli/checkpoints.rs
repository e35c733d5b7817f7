use std::io::Write;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::every_command::files_in;
use crate::stops::{STOPS, send, spawn, start_reading};
use crate::support::{BINARY, Shell};

const TRAIN: &str = "train graph ring.txt --points 4 --dim 2 --quiet";
const ENDLESS: &str = "train graph ring.txt --points 4 --dim 2 --epochs 1000000";

/// Starts a run, and returns once it has written a new checkpoint or has ended.
fn start(shell: &Shell, line: &str) -> Child {
    let before = std::fs::read(shell.path("run")).ok();
    let resume = if before.is_some() { " --resume" } else { "" };
    let mut command = shell.command(&format!("{line} -o model --checkpoint run{resume}"));
    let mut child = spawn(&mut command, &[]);
    wait_for_checkpoint(shell, &mut child, before);
    child
}

fn wait_for_checkpoint(shell: &Shell, child: &mut Child, before: Option<Vec<u8>>) {
    let (saved, started) = (|| std::fs::read(shell.path("run")).ok(), Instant::now());
    while saved() == before && child.try_wait().unwrap().is_none() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "no checkpoint was written"
        );
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Kills a run at random moments, many of them during a write, and resumes it to the end.
fn assert_survives_kills(shell: &Shell, line: &str) {
    shell.run(&format!("{line} -o unbroken"), 0);
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let was_killed = |_| {
        // On a busy machine the run can end before any kill, and then it starts over.
        let _ = std::fs::remove_file(shell.path("run"));
        let mut kills = 0;
        for _ in 0..3 {
            let mut child = start(shell, &format!("{line} --checkpoint-every 0"));
            std::thread::sleep(Duration::from_micros(random.random_range(0..20_000)));
            child.kill().unwrap();
            kills += usize::from(child.wait().unwrap().code().is_none());
            shell.run("info run", 0);
        }
        kills > 0
    };
    assert!((0..20).any(was_killed), "{line} is too short to be killed");
    // Only the last run may write the model that is compared.
    let _ = std::fs::remove_file(shell.path("model"));
    shell.run(
        &format!("{line} -o model --checkpoint run --resume --threads 1"),
        0,
    );
    assert!(shell.read("model") == shell.read("unbroken"), "{line}");
}

#[test]
fn a_killed_run_of_any_task_resumes_to_the_same_model() {
    let table = |row: fn(usize) -> String| (0..60).map(row).collect::<String>();
    for task in [
        "train graph ring.txt --epochs 30",
        "train graph ring.txt --epochs 30 --budget 8",
        "train graph ring.txt --epochs 30 --fit links",
        "train pairs pairs.txt --epochs 30",
        "train words text.txt --epochs 200",
        "train words text.txt --epochs 200 --recipe paper --sample 0",
        "train vectors vectors.txt --epochs 200",
        "add small graph ring.txt --epochs 30",
    ] {
        let shell = Shell::with_ring(60);
        shell.write(
            "pairs.txt",
            table(|at| format!("{at} {} {}\n", (at + 7) % 60, 1 + at % 4)),
        );
        shell.write(
            "text.txt",
            table(|at| format!("a{} b{} c{}\n", at % 7, at % 5, at % 11)).repeat(5),
        );
        shell.write(
            "vectors.txt",
            table(|at| format!("v{at} {}.5 {}.5 {}.5\n", at % 7, at % 5, at % 11)),
        );
        shell.write("small.txt", "0 1\n1 2\n");
        shell.run(
            "train graph small.txt -o small --points 4 --dim 2 --epochs 5",
            0,
        );
        assert_survives_kills(&shell, &format!("{task} --points 4 --dim 2 --quiet"));
    }
}

/// The hidden files in the folder, such as locks.
fn hidden(shell: &Shell) -> Vec<PathBuf> {
    let is_hidden = |file: &PathBuf| file.file_name().unwrap().to_string_lossy().starts_with('.');
    files_in(&shell.path("")).filter(is_hidden).collect()
}

/// Stops a run by `signal`, and gives what it said. Without `is_heard`, it can print nothing.
fn saves_on(signal: i32, is_heard: bool) -> String {
    let attempt = |pause| {
        let shell = Shell::with_ring(60);
        let mut child = start(&shell, &format!("{ENDLESS} --checkpoint-every 100000"));
        let first = shell.read("run");
        child.stderr.take_if(|_| !is_heard);
        std::thread::sleep(Duration::from_millis(pause));
        send(signal, &child);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(signal));
        assert!(!shell.path("model").exists() && hidden(&shell).is_empty());
        (shell.read("run") != first).then(|| String::from_utf8(output.stderr).unwrap())
    };
    // On a busy machine the run may not have made a step yet, and so has nothing new to save.
    let said = [100, 1000, 10_000].into_iter().find_map(attempt);
    said.unwrap_or_else(|| panic!("signal {signal} saved nothing"))
}

#[test]
fn a_signal_saves_the_run_first() {
    for signal in STOPS {
        assert!(saves_on(signal, true).contains("--resume"), "{signal}");
    }
    saves_on(libc::SIGHUP, false);
}

#[test]
fn ctrl_c_ends_a_shells_loop() {
    let shell = Shell::with_ring(60);
    let line = format!("{ENDLESS} -o model --checkpoint run");
    let script = format!("for turn in 1 2; do \"$0\" {line}; touch went-on; done");
    let mut bash = Command::new("bash");
    bash.args(["-c", &script, BINARY])
        .current_dir(shell.path(""));
    let mut child = spawn(bash.process_group(0), &[]);
    wait_for_checkpoint(&shell, &mut child, None);
    // SAFETY: it takes no pointer. A terminal too signals the whole group.
    unsafe { libc::killpg(child.id() as i32, libc::SIGINT) };
    let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(said.contains("--resume"), "{said}");
    assert!(!shell.path("went-on").exists());
}

#[test]
fn of_two_runs_that_start_together_one_gets_the_checkpoint() {
    for (kind, is_stopped) in [("graph", false), ("words", true)] {
        let shell = Shell::with_ring(60);
        // It has found the checkpoint free, and is still reading when the other takes it.
        let line = format!("train {kind} pipe --epochs 1 -o other --checkpoint run");
        let (slow, mut pipe) = start_reading(&shell, &line, &[]);
        let mut fast = start(&shell, &format!("{ENDLESS} --checkpoint-every 100000"));
        let saved = shell.read("run");
        if is_stopped {
            send(libc::SIGTERM, &slow);
        }
        let _ = pipe.write_all(&shell.read("ring.txt"));
        drop(pipe);
        let ended = slow.wait_with_output().unwrap();
        let line = format!("{TRAIN} --epochs 1 -o other --checkpoint ./run");
        let late = shell.command(&line).output().unwrap();
        fast.kill().unwrap();
        fast.wait().unwrap();

        let said = String::from_utf8(ended.stderr).unwrap();
        assert!(!ended.status.success() && !said.contains("saved"), "{said}");
        assert!(is_stopped || said.contains("run is in use"), "{said}");
        assert!(String::from_utf8_lossy(&late.stderr).contains("run is in use"));
        assert!(shell.read("run") == saved);
        // The lock of a killed run holds nothing back.
        shell.run(&line, 0);
        assert!(hidden(&shell).is_empty());
    }
}

#[test]
fn a_failing_checkpoint_is_a_warning_that_quiet_shows() {
    let shell = Shell::with_ring(600);
    let line = format!("{TRAIN} --epochs 5 -o model --checkpoint run --checkpoint-every 0");
    shell.run(&line, 0);
    let model = shell.read("model");
    std::fs::remove_file(shell.path("model")).unwrap();
    // The model fits within this limit on file size, and the larger checkpoint does not.
    let script = format!("ulimit -f {}; exec \"$0\" {line}", model.len() / 512 + 1);
    let mut command = Command::new("sh");
    let command = command.args(["-c", &script, BINARY]);
    let output = command.current_dir(shell.path("")).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    assert_eq!(
        said.matches("warning: cannot write run").count(),
        1,
        "{said}"
    );
    assert!(shell.read("model") == model);
}
