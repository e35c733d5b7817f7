//! The file beside a model, and the inputs that no output replaces.

use serde_json::json;

use crate::support::Shell;

const TRAIN: &str = "train graph ring.txt --fit links --epochs 2 -o";

#[test]
fn commands_find_the_source_or_say_that_it_is_missing() {
    let shell = Shell::with_ring(30);
    shell.write("held.txt", "1 3\n6 8\n");
    shell.write("new.txt", "1 new\n");
    assert_eq!(
        shell.json(&format!("{TRAIN} m.st"))["source"],
        "m.source.st"
    );
    let info = shell.json("info m.st");
    assert_eq!(info["holds"], json!(["clouds", "labels", "counts"]));
    assert_eq!(
        info["source"],
        json!({ "file": "m.source.st", "holds": ["edges"], "missing": null })
    );
    assert!((shell.text("info m.st")).contains("m.source.st holds the input's edges"));
    let score = shell.json("eval links m.st held.txt");
    let needy = [
        "recommend m.st 1",
        "add m.st graph new.txt -o more",
        "eval links m.st held.txt",
    ];
    needy.iter().for_each(|line| drop(shell.run(line, 0)));

    std::fs::remove_file(shell.path("m.source.st")).unwrap();
    for line in needy {
        let message = shell.failure(line, 1);
        assert!(message.contains("m.source.st is missing"), "{message}");
    }
    assert!(shell.text("info m.st").contains("m.source.st is missing"));
    assert_eq!(shell.json("eval links m.st held.txt ring.txt"), score);
    shell.run("neighbors m.st 1", 0);
}

#[cfg(unix)]
#[test]
fn a_stream_gets_the_model_alone_with_a_warning() {
    let shell = Shell::with_ring(10);
    let output = shell.run(&format!("{TRAIN} /dev/stdout --quiet"), 0);
    assert!(String::from_utf8_lossy(&output.stderr).contains("the model alone"));
    let written = String::from_utf8_lossy(&output.stdout);
    assert!(written.contains("label_bytes") && !written.contains("link_rows"));
}

#[test]
fn no_output_replaces_any_input() {
    let shell = Shell::with_ring(10);
    shell.run(&format!("{TRAIN} m.csv"), 0);
    shell.write("f.csv", "1\n2\n");
    shell.write("f.svg", "1,a\n2,b\n");
    shell.write("g.source.txt", shell.read("ring.txt"));
    let contents =
        || ["m.csv", "m.source.csv", "f.csv", "f.svg", "g.source.txt"].map(|name| shell.read(name));
    let before = contents();
    for line in [
        "neighbors m.csv 1 --among f.csv -o ./f.csv",
        "recommend m.csv 1 --exclude f.csv -o f.csv",
        "neighbors m.csv 1 -o m.csv",
        "export m.csv -o m.source.csv",
        "plot m.csv --classes f.svg -o f.svg",
        "plot m.csv --data f.svg -o f.svg",
        "train graph g.source.txt -o g.txt",
        "train graph ring.txt -o x --checkpoint x.source",
        "train graph ring.txt --init m.csv -o x --checkpoint m.source.csv",
        "add m.csv graph ring.txt -o m.source.csv",
    ] {
        assert!(
            shell.failure(line, 2).contains("choose another name"),
            "{line}"
        );
    }
    let message = shell.failure(&format!("{TRAIN} g.txt"), 1);
    assert!(message.contains("g.source.txt") && message.contains("holds something else"));
    #[cfg(target_os = "linux")]
    {
        let mut command = shell.command("neighbors m.csv -o f.csv");
        command.stdin(std::fs::File::open(shell.path("f.csv")).unwrap());
        assert_eq!(command.output().unwrap().status.code(), Some(2));
    }
    assert!(contents() == before);
}
