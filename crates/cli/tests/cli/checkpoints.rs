use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{BINARY, Shell};

const TRAIN: &str = "train graph ring.txt --points 4 --dim 2 --quiet";

/// Starts a run, and returns once it has written a new checkpoint or has ended.
fn start(shell: &Shell, line: &str) -> Child {
    let saved = || std::fs::read(shell.path("run")).ok();
    let before = saved();
    let resume = if before.is_some() { " --resume" } else { "" };
    let mut command = shell.command(&format!("{line} -o model --checkpoint run{resume}"));
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let started = Instant::now();
    while saved() == before && child.try_wait().unwrap().is_none() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "{line} wrote no checkpoint"
        );
        std::thread::sleep(Duration::from_millis(2));
    }
    child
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

/// Sends a signal to a run after `pause`, and tells whether that gave a newer checkpoint.
fn saves_on(signal: &str, status: i32, pause: Duration) -> bool {
    let shell = Shell::with_ring(60);
    let child = start(&shell, &format!("{TRAIN} --epochs 1000000"));
    let first = shell.read("run");
    std::thread::sleep(pause);
    let kill = format!("kill -{signal} {}", child.id());
    let sent = Command::new("sh").args(["-c", &kill]).status().unwrap();
    assert!(sent.success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(status));
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains("--resume"), "{message}");
    assert!(!shell.path("model").exists());
    shell.read("run") != first
}

#[test]
fn a_signal_saves_the_run_first() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        // On a busy machine the run may not have made a step yet, and so has nothing new to save.
        let mut pauses = [100, 1000, 10_000].map(Duration::from_millis).into_iter();
        assert!(
            pauses.any(|pause| saves_on(signal, status, pause)),
            "{signal}"
        );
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
