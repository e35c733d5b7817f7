use std::process::Command;

use crate::support::{BINARY, Shell};

const TRAIN: &str = "train graph ring.txt --points 4 --dim 2 --quiet";

#[test]
fn a_full_disk_leaves_the_previous_files_whole() {
    let shell = Shell::with_ring(600);
    shell.run(&format!("{TRAIN} --epochs 1 -o model --checkpoint run"), 0);
    let files = || ["model", "model.source", "run"].map(|name| shell.read(name));
    let before = files();
    for more in ["", "--checkpoint run"] {
        // A limit on file size fails a write part of the way through, as a full disk does.
        let script = format!("ulimit -f 8; exec \"$0\" {TRAIN} --epochs 2 -o model {more}");
        let output = Command::new("sh")
            .args(["-c", &script, BINARY])
            .current_dir(shell.path(""))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(
            String::from_utf8(output.stderr)
                .unwrap()
                .contains("cannot write")
        );
        assert!(files() == before);
        assert_eq!(std::fs::read_dir(shell.path("")).unwrap().count(), 4);
    }
}

#[test]
fn a_link_to_the_output_stays_a_link() {
    let shell = Shell::with_ring(10);
    shell.write("real", "old");
    std::os::unix::fs::symlink("real", shell.path("model")).unwrap();
    shell.run(&format!("{TRAIN} --epochs 1 -o model"), 0);
    assert!(shell.path("model").is_symlink());
    assert_eq!(shell.json("info real")["items"], 10);
}
