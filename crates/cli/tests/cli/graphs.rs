use crate::support::Shell;

#[test]
fn a_graph_goes_from_file_to_answers() {
    let shell = Shell::new();
    shell.write(
        "roads.txt",
        "# From\tTo\r\nx\ty\t1500\r\ny\tz\t2500\r\nz\ty\t2500\r\n-1\tq\t1000\r\n",
    );
    let report = shell.json("train graph roads.txt -o model");
    assert_eq!(
        [&report["items"], &report["edges"], &report["components"]],
        [5, 3, 2]
    );
    assert!(
        report["seconds"].as_f64().unwrap() > 0.0 && report["distortion"].as_f64().unwrap() < 0.01
    );
    assert_eq!(
        shell.json("eval distortion model roads.txt")["distortion"],
        report["distortion"]
    );
    assert!(
        (shell.json("distance model x z")["distance"]
            .as_f64()
            .unwrap()
            - 4000.0)
            .abs()
            < 40.0
    );
    assert!(
        (shell
            .text("distance model q -1")
            .trim()
            .parse::<f64>()
            .unwrap()
            - 1000.0)
            .abs()
            < 10.0
    );
    let info = shell.json("info model");
    assert_eq!(
        [
            &info["items"],
            &info["points"],
            &info["dim"],
            &info["format"]
        ],
        [5, 8, 4, 3]
    );
    assert!(shell.text("info model").contains("8 points in R^4"));
}

#[test]
fn notes_go_to_standard_error_unless_quiet() {
    let shell = Shell::new();
    shell.write("graph.txt", "a b 4\nb c 4\n");
    let notes = shell
        .run("train graph graph.txt -o model --weights strengths", 0)
        .stderr;
    assert!(
        String::from_utf8(notes)
            .unwrap()
            .contains("taken as strengths")
    );
    assert!(
        (shell.json("distance model a c")["distance"]
            .as_f64()
            .unwrap()
            - 0.5)
            .abs()
            < 0.01
    );
    assert!(
        shell.json("eval distortion model graph.txt")["distortion"]
            .as_f64()
            .unwrap()
            < 0.01
    );
    assert!(
        shell
            .run("train graph graph.txt -o model --quiet", 0)
            .stderr
            .is_empty()
    );
}

#[test]
fn quiet_shows_a_warning_only_if_the_input_loses_something() {
    let shell = Shell::new();
    for (command, text, expected) in [
        ("graph", "a b\nb c\n", ""),
        ("graph", "a b\nb a\nb c\nc b\n", ""),
        ("graph", ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", ""),
        ("pairs", ",a,b,c\na,0,1,2\nb,1,0,1\nc,2,1,0\n", ""),
        (
            "graph",
            "a b\nb c\nc c\n",
            "warning: input: 1 self-loop was dropped\n",
        ),
        (
            "graph",
            ",a,b,c\na,0,1,0\nb,0,0,1\nc,1,0,0\n",
            "warning: input: the graph is directed; each edge was made undirected; --directed keeps the directions\n",
        ),
    ] {
        shell.write("input", text);
        let run = shell.run(
            &format!("train {command} input -o model --epochs 20 --quiet"),
            0,
        );
        assert_eq!(String::from_utf8(run.stderr).unwrap(), expected, "{text}");
    }
}

#[test]
fn the_demo_beats_a_vector() {
    let shell = Shell::new();
    let result = shell.json("demo -o out");
    assert!(result["distortion"].as_f64().unwrap() < result["vector_distortion"].as_f64().unwrap());
    assert_eq!(shell.json("info out/karate.safetensors")["items"], 34);
}

#[test]
fn completions_know_commands_and_values() {
    let script = Shell::new().text("completions bash");
    assert!(
        ["distortion", "--points", "chebyshev"]
            .iter()
            .all(|word| script.contains(word))
    );
}

#[test]
fn a_mistake_gets_one_message_and_leaves_the_output_alone() {
    let shell = Shell::with_ring(10);
    shell.write("model", "precious");
    shell.write("empty.txt", "");
    shell.write("negative.txt", "a b 1\nb c -2\n");
    shell.write("loop.txt", "a a\n");
    for (line, status, words) in [
        ("train graph missing.txt -o model", 1, "missing.txt"),
        ("train graph empty.txt -o model", 1, "is empty"),
        ("train graph negative.txt -o model", 1, "line 2"),
        (
            "train graph loop.txt -o model",
            1,
            "loop.txt: no two different items",
        ),
        ("train pairs ring.txt -o model", 1, "no distances"),
        (
            "train graph ring.txt -o nowhere/model",
            1,
            "folder does not exist",
        ),
        ("train graph ring.txt -o .", 1, "is a folder"),
        ("train graph ring.txt -o ./ring.txt", 2, "also an input"),
        (
            "train graph ring.txt -o model --points 0",
            2,
            "--points must be from 1",
        ),
        (
            "train graph ring.txt -o model --points 100000",
            2,
            "--points must be from 1",
        ),
        ("train graph ring.txt -o model --reg -1", 2, "--reg must be"),
        ("train graph ring.txt -o model --p nan", 2, "--p must be"),
        (
            "train graph ring.txt -o model --threads 0",
            2,
            "--threads must be",
        ),
        (
            "train graph ring.txt -o model --epochs 0",
            2,
            "--epochs must be",
        ),
        (
            "train graph ring.txt -o model --gradient unrolled",
            2,
            "--iterations",
        ),
        ("train graph ring.txt -o model --resume", 2, "--checkpoint"),
        (
            "train graph ring.txt -o model --checkpoint none --resume",
            1,
            "no checkpoint",
        ),
        (
            "train graph ring.txt -o new --checkpoint model",
            1,
            "not a checkpoint",
        ),
        (
            "train graph ring.txt -o model --rate 1e38",
            1,
            "no longer finite",
        ),
        ("info model", 1, "not a model"),
        ("info .", 1, "cannot read"),
        ("distance empty.txt a b", 1, "is empty"),
    ] {
        let message = shell.failure(&format!("{line} --quiet"), status);
        assert!(
            message.contains(words) && message.lines().count() == 1,
            "{line}: {message}"
        );
        assert_eq!(shell.read("model"), b"precious");
    }
}

#[test]
fn a_model_that_saw_no_weights_does_not_ignore_later_ones() {
    let shell = Shell::new();
    shell.write("old.txt", "a b\nb c\n");
    shell.write("new.txt", "c d 5\n");
    shell.run("train graph old.txt -o old --epochs 20", 0);
    shell.run("add old graph new.txt -o new", 0);
    assert!((shell.json("distance new c d")["distance"].as_f64().unwrap() - 5.0).abs() < 0.3);
}
