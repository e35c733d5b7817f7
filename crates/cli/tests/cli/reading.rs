use std::path::Path;

use serde_json::{Map, Value};
use wasserbed::Model;

use crate::support::Shell;

#[test]
fn each_awkward_file_gives_its_expected_result() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../io/tests/inputs");
    let read = |name: &str| std::fs::read(folder.join(name)).unwrap();
    let cases: Map<String, Value> = serde_json::from_slice(&read("expected.json")).unwrap();
    assert!(cases.len() > 20);
    for (name, expected) in cases {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let shell = Shell::new();
        shell.write(&name, read(&name));
        let mut line = format!("train {} {name} -o model", text(&expected["train"]));
        for option in expected["options"].as_array().into_iter().flatten() {
            line += &format!(" {}", text(option));
        }
        if let Some(words) = expected["error_mentions"].as_array() {
            let message = shell.failure(&line, 1).to_lowercase();
            assert!(
                words
                    .iter()
                    .all(|word| message.contains(&text(word).to_lowercase())),
                "{name}: {message}"
            );
            assert!(!shell.path("model").exists(), "{name}");
            continue;
        }
        let report = shell.json(&line);
        for field in ["items", "edges", "components"] {
            assert!(
                expected[field].is_null() || report[field] == expected[field],
                "{name}: {report}"
            );
        }
        let model = Model::load(shell.path("model")).unwrap();
        for label in expected["labels"].as_array().into_iter().flatten() {
            assert!(model.index(&text(label)).is_ok(), "{name}: {label}");
        }
        if let Some([a, b, wanted]) = expected["distance"].as_array().map(Vec::as_slice) {
            let found = model.distance(&text(a), &text(b)).unwrap();
            assert!(
                (found / wanted.as_f64().unwrap() - 1.0).abs() < 0.1,
                "{name}: {found}"
            );
        }
    }
}

/// A shell among the files of one folder of inputs, and what is expected of each.
fn among_inputs(folder: &str) -> (Shell, Map<String, Value>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../io/tests/inputs/{folder}"));
    let shell = Shell::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), shell.path("").join(entry.file_name())).unwrap();
    }
    let cases = serde_json::from_slice(&shell.read("expected.json")).unwrap();
    (shell, cases)
}

#[test]
fn each_awkward_table_of_vectors_gives_the_points_of_a_clean_one() {
    let (shell, mut cases) = among_inputs("tables");
    cases.retain(|_, expected| expected["data_for"].is_null());
    assert_eq!(cases.len(), 14);
    shell.text("train vectors clean.csv --metric euclidean -o base");
    let texts =
        |value: &Value| serde_json::from_value::<Vec<String>>(value.clone()).unwrap_or_default();
    for (name, expected) in cases {
        let line = |file: &str| match expected["add_to"].is_null() {
            true => format!("train vectors {file} --metric euclidean -o model"),
            false => format!("add base vectors {file} -o model"),
        };
        let Some(clean) = expected["same_as"].as_str() else {
            let message = shell.failure(&line(&name), 1);
            let mentions = texts(&expected["error_mentions"]);
            assert!(mentions.iter().all(|it| message.contains(it)), "{message}");
            continue;
        };
        let train = |line: String| {
            shell.text(&line);
            Model::load(shell.path("model")).unwrap()
        };
        let model = train(
            [vec![line(&name)], texts(&expected["options"])]
                .concat()
                .join(" "),
        );
        assert!(model.points() == train(line(clean)).points(), "{name}");
        for label in texts(&expected["labels"]) {
            assert!(model.index(&label).is_ok(), "{name}: {label}");
        }
    }
}

#[test]
fn each_awkward_table_of_classes_colours_as_a_clean_one() {
    let (shell, mut cases) = among_inputs("tables");
    cases.retain(|_, expected| !expected["data_for"].is_null());
    assert_eq!(cases.len(), 7);
    for (name, expected) in cases {
        let [vectors, column] = ["data_for", "column"].map(|key| expected[key].as_str().unwrap());
        shell.text(&format!("train vectors {vectors} -o model"));
        let line = |file: &str| format!("plot model --data {file} --color {column} -o map.svg");
        let text = |file: &str| String::from_utf8(shell.read(file)).unwrap();
        let picture = |file: &str| {
            shell.text(&line(file));
            text("map.svg")
        };
        if let Some(word) = expected["or_error_mentions"][0].as_str() {
            assert!(shell.failure(&line(&name), 1).contains(word), "{name}");
        } else if let Some(clean) = expected["same_as"].as_str() {
            assert!(picture(&name) == picture(clean), "{name}");
        } else {
            // A scale's legend has its two ends, and no other value.
            let (picture, table) = (picture(&name), text(&name));
            let values = table.lines().skip(1).filter_map(|row| row.split_once(','));
            let shown = values.filter(|(_, value)| picture.contains(&format!(">{value}<")));
            assert_eq!(shown.count(), 2, "{name}");
        }
    }
}

#[test]
fn a_repeated_label_loses_no_row() {
    let (shell, cases) = among_inputs("graphs");
    let report = shell.json("train vectors 10-repeated-label.csv -o model");
    assert_eq!(report["items"], cases["10-repeated-label.csv"]["items"]);
}

#[test]
fn a_damaged_parquet_file_gives_its_error_and_nothing_else() {
    let shell = Shell::new();
    let mut bytes = *include_bytes!("../../../io/tests/inputs/tables/pandas-edges.parquet");
    // The Parquet library panics at this.
    bytes[41] = 0;
    shell.write("edges.parquet", bytes);
    let message = shell.failure("train graph edges.parquet -o model", 1);
    assert!(message.starts_with("error: edges.parquet"), "{message}");
    assert_eq!(message.lines().count(), 1, "{message}");
}
