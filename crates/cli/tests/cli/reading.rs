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

#[test]
fn a_damaged_parquet_file_gives_its_error_and_nothing_else() {
    let shell = Shell::new();
    let mut bytes = *include_bytes!("../../../io/tests/inputs/tables/pandas-edges.parquet");
    // The Parquet library panics at this.
    bytes[80] = 0;
    shell.write("edges.parquet", bytes);
    let message = shell.failure("train graph edges.parquet -o model", 1);
    assert!(message.starts_with("error: edges.parquet"), "{message}");
    assert_eq!(message.lines().count(), 1, "{message}");
}
