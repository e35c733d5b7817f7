//! What a weight means, and edge lists that could be misread.

use std::path::Path;

use serde_json::{Map, Value};
use wasserbed::Model;

use crate::support::Shell;

/// Whether the three items nearest to `item` are all red.
fn is_among_reds(shell: &Shell, model: &str, item: &str) -> bool {
    let model = Model::load(shell.path(model)).unwrap();
    let mut others = Vec::from_iter(model.labels().iter().filter(|&other| other != item));
    let distance = |other: &str| model.distance(item, other).unwrap();
    others.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    others[..3].iter().all(|other| other.starts_with("red"))
}

/// Every pair of `size` red and `size` blue items, with the first value within a colour.
fn colours(name: &str, size: usize, [within, between]: [usize; 2]) -> String {
    let items = ["red", "blue"].map(|colour| (0..size).map(move |at| (colour, at)));
    let items = Vec::from_iter(items.into_iter().flatten());
    let mut text = format!("source,target,{name}\n");
    for (at, (a, i)) in items.iter().enumerate() {
        for (b, j) in &items[..at] {
            let value = if a == b { within } else { between };
            text += &format!("{a}{i},{b}{j},{}\n", value * (10 + (i + j) % 3));
        }
    }
    text
}

const CLOSER: [usize; 2] = [30, 1];
const FARTHER: [usize; 2] = [1, 30];

fn notes(shell: &Shell, line: &str) -> String {
    String::from_utf8(shell.run(line, 0).stderr).unwrap()
}

#[test]
fn each_awkward_edge_list_gives_its_expected_result() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../io/tests/inputs/graphs");
    let read = |name: &str| std::fs::read(folder.join(name)).unwrap();
    let mut cases: Map<String, Value> = serde_json::from_slice(&read("expected.json")).unwrap();
    cases.retain(|_, expected| expected["train"] != "vectors");
    assert_eq!(cases.len(), 9);
    let texts = |value: &Value| serde_json::from_value::<Vec<String>>(value.clone());
    for (name, expected) in cases {
        let shell = Shell::new();
        shell.write(&name, read(&name));
        let options = texts(&expected["options"]).unwrap_or_default().join(" ");
        let kind = expected["train"].as_str().unwrap();
        let line = format!("train {kind} {name} -o model {options}");
        if name.contains("list-cells") {
            assert!(shell.failure(line.trim(), 1).contains("a list"));
            continue;
        }
        let items = &shell.json(line.trim())["items"];
        assert!(expected["items"].is_null() || *items == expected["items"]);
        let model = Model::load(shell.path("model")).unwrap();
        for label in texts(&expected["labels"]).unwrap_or_default() {
            assert!(model.labels().iter().any(|own| *own == label), "{name}");
        }
        if let Some(item) = expected["nearest"][0].as_str() {
            assert!(is_among_reds(&shell, "model", item), "{name}");
        }
    }
}

#[test]
fn a_plain_name_decides_under_every_fit() {
    let shell = Shell::new();
    for (name, values, meaning) in [
        ("n_calls", CLOSER, "strengths"),
        ("travel_time", FARTHER, "lengths"),
    ] {
        shell.write("in.csv", colours(name, 6, values));
        for kind in ["graph", "pairs"] {
            for fit in ["distances", "links", "map"] {
                let line = format!("train {kind} in.csv --fit {fit} -o model");
                let said = notes(&shell, &line);
                assert!(said.contains(&format!("named \"{name}\" are taken as {meaning}")));
                assert!(is_among_reds(&shell, "model", "red0"), "{name}: {line}");
            }
        }
    }
}

#[test]
fn the_option_overrides_the_name_and_weight_keeps_the_default() {
    let shell = Shell::new();
    for (name, options, meaning) in [
        ("count", "--weights lengths", "lengths"),
        ("weight", "--fit distances", "lengths"),
        ("weight", "--fit links", "strengths"),
    ] {
        shell.write("in.csv", colours(name, 3, CLOSER));
        let said = notes(&shell, &format!("train graph in.csv {options} -o model"));
        assert!(said.contains(&format!("weights are taken as {meaning}")));
    }
}

#[test]
fn more_rows_are_read_as_the_models_were_or_refused() {
    let shell = Shell::new();
    shell.write("old.csv", colours("count", 5, CLOSER));
    shell.write("unnamed.csv", colours("weight", 6, CLOSER));
    shell.write("opposite.csv", colours("km", 6, FARTHER));
    shell.write("misnamed.csv", colours("km", 6, CLOSER));
    for kind in ["graph", "pairs"] {
        shell.run(&format!("train {kind} old.csv -o old"), 0);
        for line in [
            format!("add old {kind} unnamed.csv -o new"),
            format!("train {kind} unnamed.csv --init old -o new"),
        ] {
            shell.run(&line, 0);
            assert!(is_among_reds(&shell, "new", "red5"), "{line}");
        }
        let score = shell.json("eval distortion old old.csv");
        assert!(score["distortion"].as_f64().unwrap() < 0.1, "{score}");
        for line in [
            &format!("add old {kind} opposite.csv -o new"),
            "eval distortion old opposite.csv",
        ] {
            let message = shell.failure(line, 1);
            assert!(
                message.contains("\"km\" is a name for lengths"),
                "{message}"
            );
        }
        shell.run("eval distortion old opposite.csv --weights lengths", 0);
        shell.run(
            &format!("add old {kind} misnamed.csv -o new --weights strengths"),
            0,
        );
    }
}

#[test]
fn written_edges_keep_their_meaning() {
    let shell = Shell::new();
    for (name, values, written) in [
        ("Count", CLOSER, "strength"),
        ("Length (km)", FARTHER, "length"),
        ("value", CLOSER, "weight"),
    ] {
        shell.write("in.csv", colours(name, 4, values));
        shell.run("split in.csv --train seen --test hidden", 0);
        shell.run("generate fragment in.csv -n 5 -o part", 0);
        for file in ["seen", "hidden", "part"] {
            let header = format!("source,target,{written}\n");
            assert!(shell.read(file).starts_with(header.as_bytes()), "{name}");
        }
    }
}

#[test]
fn guarded_labels_read_back_under_a_named_weight() {
    let shell = Shell::new();
    shell.write("in.csv", "from,to,count\n=a,b,1\nb,c,2\n");
    shell.run("generate fragment in.csv -n 3 -o part", 0);
    shell.run("train graph part -o model", 0);
    assert!(
        Model::load(shell.path("model"))
            .unwrap()
            .index("=a")
            .is_ok()
    );
}

#[test]
fn pairs_are_never_advised_to_ignore_their_values() {
    let shell = Shell::new();
    for (text, status) in [
        ("a,b,1\nb,c,-2\n", 1),
        ("a,b,1\nb,c,\n", 1),
        ("a,b,x\nb,c,y\n", 1),
        ("from,to,km,hours\na,b,3,4\n", 1),
        ("1 2 1082040961\n2 3 1082155839\n", 1),
        ("1 2 3 4\n2 3 4 5\n", 1),
        ("from,to,length,lanes\na,b,3,4\n", 0),
    ] {
        shell.write("in.csv", text);
        let said = shell.run("train pairs in.csv -o model", status).stderr;
        let said = String::from_utf8(said).unwrap();
        assert!(said.contains("; ") && !said.contains("--weights"), "{said}");
    }
}
