use std::process::Stdio;

use wasserbed::{Geometry, Model};

use crate::support::Shell;

/// A folder with `line`, a model of single points on a line.
fn with_model(labels: &[&str]) -> Shell {
    let shell = Shell::new();
    let points = (0..labels.len()).map(|row| (row * row) as f32).collect();
    Model::new(labels, points, Geometry::new(1, 1))
        .unwrap()
        .save(shell.path("line"))
        .unwrap();
    shell
}

#[test]
fn neighbors_come_from_arguments_standard_input_or_the_whole_model() {
    let shell = with_model(&["a", "-1", "New York"]);
    let all = shell.json("neighbors line --all -n 1");
    assert_eq!(all[2]["item"], "New York");
    assert_eq!(
        all[2]["neighbors"],
        serde_json::json!([{"item": "-1", "distance": 3.0}])
    );
    assert_eq!(shell.json("neighbors line -1 -n 1")[0], all[1]);

    shell.write("items", "\u{feff}a\r\n-1\r\n\r\nNew York");
    let items = Stdio::from(std::fs::File::open(shell.path("items")).unwrap());
    let piped = shell
        .command("neighbors line -n 1 --json")
        .stdin(items)
        .output()
        .unwrap();
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&piped.stdout).unwrap(),
        all
    );
    assert!(
        shell
            .failure("neighbors line a A", 1)
            .contains("did you mean \"a\"")
    );
    assert!(
        shell
            .failure("neighbors line a -n 0", 2)
            .contains("at least 1")
    );
}

#[test]
fn a_printed_label_steers_neither_a_terminal_nor_a_spreadsheet() {
    let shell = with_model(&["=1+1", "\u{1b}[2J\t"]);
    assert_eq!(
        shell.text("neighbors line =1+1"),
        "item\tneighbor\tdistance\n'=1+1\t\\u{1b}[2J\\t\t1.0000\n"
    );
}

#[test]
fn each_command_writes_its_file() {
    let shell = with_model(&["a", "b", "c"]);
    shell.write("classes.csv", "item,class\na,low\nb,low\nc,high\nd,high\n");
    for (line, file, content) in [
        (
            "plot line a c --side-by-side --title Two",
            "two.svg",
            ">Two<",
        ),
        (
            "plot line --class first=a,b --class second=c",
            "class.svg",
            ">second<",
        ),
        ("plot line --classes classes.csv", "classes.svg", ">high<"),
        ("explain line a c", "plan.svg", "distance 4, "),
        ("explore line", "line.html", "3 items"),
        ("export line --features 2", "line.tsv", "feature1\n"),
    ] {
        shell.json(&format!("{line} -o {file}"));
        assert!(
            String::from_utf8(shell.read(file))
                .unwrap()
                .contains(content),
            "{line}"
        );
        assert!(
            shell
                .failure(&format!("{line} -o wrong.pdf"), 2)
                .contains("must end in")
        );
    }
    assert_eq!(shell.json("explain line a c")["moves"][0]["length"], 4.0);
    shell.failure("plot line --side-by-side -o nothing.svg", 2);

    let report = shell.json(
        "reproduce pictures line --words a,b,c --class x=a --meanings a --association b,c -o paper",
    );
    assert_eq!(report["files"].as_array().unwrap().len(), 8);
    assert!(shell.read("paper/association.png").starts_with(b"\x89PNG"));
}

#[test]
fn the_demo_writes_a_picture_and_an_explorer() {
    let shell = Shell::new();
    let report = shell.json("demo");
    assert!(
        shell
            .read(report["picture"].as_str().unwrap())
            .starts_with(b"<svg")
    );
    assert!(
        shell
            .read(report["explorer"].as_str().unwrap())
            .starts_with(b"<!doctype html>")
    );
}

#[test]
fn names_and_values_line_up_in_any_script() {
    let shell = with_model(&["a", "b", "c"]);
    let long = "x".repeat(60);
    for name in ["東京", &long] {
        shell.write(name, "a b 2\na c 1\n");
    }
    let text = shell.text(&format!("eval similarity line 東京 {long}"));
    // Each of the two letters is two columns wide.
    let expected =
        [format!("東京{}", " ".repeat(56)), long].map(|name| name + "   1.000  2/2 pairs");
    assert_eq!(text.lines().take(2).collect::<Vec<_>>(), expected);
}

#[test]
fn whatever_is_left_out_gets_a_warning_even_if_quiet() {
    let shell = with_model(&["apple", "banana", "cherry", "damson"]);
    shell.write("list", "banana\nquince\n");
    shell.write("legacy", b"banana\ncr\xe8me br\xfbl\xe9e\n");
    shell.write("edges", "apple banana\nbanana apple\ncherry quince\n");
    shell.write("known", "cherry damson\ndamson damson\n");
    shell.write(
        "pairs",
        "apple banana 1\napple cherry 0\napple quince 0\nbanana damson 3\n",
    );
    shell.write(
        "ratings",
        b"apple banana 2\napple cherry 1\ncr\xe8me apple 1\n",
    );
    shell.write("few", "apple banana 2\napple quince 1\n");
    shell.write("vectors", "apple 1 0\nbanana 1 1\ncherry 0 1\nquince 1 2\n");
    for (line, warning) in [
        ("neighbors line apple --among list", "1, such as \"quince\""),
        ("neighbors line apple --exclude legacy", "crème"),
        ("neighbors line --text apple,zzz", "left out: 1"),
        ("distance line --text apple bananas", "by their spelling: 1"),
        ("eval distortion line edges", "1, such as \"quince\""),
        ("eval distortion line edges", "no path joins, left out: 4"),
        ("eval distortion line pairs --as pairs", "0, left out: 2"),
        (
            "eval links line edges known",
            "not in the model, left out: 1",
        ),
        ("eval links line edges known", "reversed edge was merged"),
        ("eval links line edges known", "self-loop was dropped"),
        ("eval links line pairs pairs --as pairs", "listed non-edges"),
        ("eval similarity line ratings", "left out: 1 of 3"),
        ("eval similarity line ratings", "crème"),
        ("eval similarity line ratings few", "left out of the mean"),
        ("eval neighbors line vectors", "1, such as \"quince\""),
    ] {
        let said = String::from_utf8(shell.run(&format!("{line} --quiet"), 0).stderr).unwrap();
        let is_it = |said: &str| said.starts_with("warning: ") && said.contains(warning);
        assert!(said.lines().any(is_it), "{line}: {said}");
    }
}

#[test]
fn no_path_is_infinity_as_text_and_null_in_json() {
    let shell = Shell::new();
    shell.write("chain.csv", "from,to\na,b\nb,c\nx,y\n");
    for (option, to) in [("", "x"), (" --directed", "a")] {
        let report = shell.json(&format!("train graph chain.csv -o model{option}"));
        assert_eq!(
            (&report["constant"], &report["constant_distortion"]),
            (&1.0.into(), &0.125.into())
        );
        assert_eq!(shell.text(&format!("distance model c {to}")).trim(), "inf");
        assert!(shell.json(&format!("distance model c {to}"))["distance"].is_null());
        assert!(shell.json(&format!("explain model c {to}"))["distance"].is_null());
        assert!(
            shell
                .text(&format!("explain model c {to} -o plan.svg"))
                .contains("No path")
        );
        assert_eq!(shell.text("neighbors model a").lines().count(), 3);
        shell.write("far.txt", to);
        let notes = shell.run("neighbors model c --among far.txt", 0).stderr;
        assert!(String::from_utf8_lossy(&notes).contains("no path leads"));
        shell.write("more.csv", "from,to\nc,new\nnew,x\n");
        assert!(
            shell
                .failure("add model graph more.csv -o grown", 1)
                .contains("--init")
        );
        assert!(!shell.path("grown").exists());
    }
}
