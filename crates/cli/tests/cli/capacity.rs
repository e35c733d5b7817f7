use crate::support::Shell;

const BRIEFLY: &str = "--sizes 8 --seeds 1 --epochs 1 -o out";

#[test]
fn compare_prints_a_table_and_writes_a_csv_and_a_chart() {
    let shell = Shell::with_ring(20);
    let table = shell.text(&format!("compare ring.txt {BRIEFLY}"));
    assert!(
        table.starts_with("ring\n") && table.contains("hyperbolic vector"),
        "{table}"
    );
    assert!(
        shell
            .read("out/distortion.csv")
            .starts_with(b"graph,space,")
    );
    assert!(shell.read("out/distortion.png").starts_with(b"\x89PNG"));
    assert!(
        shell
            .failure("compare ring.txt --sizes 0 -o out", 2)
            .contains("--sizes")
    );
    let chosen = shell.text(&format!(
        "compare ring.txt --methods clouds-high-p,manhattan {BRIEFLY}"
    ));
    assert!(
        chosen.contains("p = 64") && chosen.contains("manhattan") && !chosen.contains("hyperbolic")
    );
}

#[test]
fn the_study_has_the_random_panels_and_those_it_is_given() {
    let shell = Shell::with_ring(40);
    let result = shell.json(&format!(
        "reproduce capacity --nodes 16 --amazon ring.txt {BRIEFLY}"
    ));
    let mut panels: Vec<_> = result["trials"]
        .as_array()
        .unwrap()
        .iter()
        .map(|trial| &trial["graph"])
        .collect();
    panels.dedup();
    assert_eq!(
        panels,
        ["scale-free", "small-world", "community", "tree", "amazon"]
    );
    assert!(
        String::from_utf8(shell.read("out/distortion.svg"))
            .unwrap()
            .contains("amazon")
    );
}

#[test]
fn a_study_carries_on_from_the_runs_in_its_folder() {
    let shell = Shell::new();
    let line = format!("reproduce capacity --nodes 16 {BRIEFLY}");
    let unbroken = (shell.text(&line), shell.read("out/distortion.svg"));
    // As a kill in the middle of the eleventh line leaves it.
    let runs = String::from_utf8(shell.read("out/runs.jsonl")).unwrap();
    let (end, _) = runs.match_indices('\n').nth(9).unwrap();
    shell.write("out/runs.jsonl", &runs[..end + 20]);
    for found in ["10 of the 32 runs", "32 of the 32 runs"] {
        let resumed = shell.run(&line, 0);
        assert!(String::from_utf8_lossy(&resumed.stderr).contains(found));
        let table = String::from_utf8(resumed.stdout).unwrap();
        assert!((table, shell.read("out/distortion.svg")) == unbroken);
    }
    shell.write("out/runs.jsonl", "{\"my\": 1}");
    assert!(shell.failure(&line, 1).contains("not a study's runs"));
}

#[test]
fn a_command_that_reads_a_graph_passes_on_its_warnings() {
    let shell = Shell::new();
    shell.write("loop.txt", "a b\nb c\nc d\nd d\n");
    for (line, name) in [
        (format!("compare loop.txt {BRIEFLY}"), "loop: "),
        (
            format!("reproduce capacity --nodes 4 --arxiv loop.txt {BRIEFLY}"),
            "arxiv: ",
        ),
        ("generate fragment loop.txt -n 3".into(), ""),
    ] {
        let told = String::from_utf8(shell.run(&format!("{line} --quiet"), 0).stderr).unwrap();
        assert_eq!(
            told,
            format!("warning: {name}loop.txt: 1 self-loop was dropped\n")
        );
    }
}
