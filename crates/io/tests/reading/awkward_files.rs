//! Each file in `tests/inputs` against `expected.json`, as far as a reader decides the result.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;
use wasserbed_io::{Corpus, ReadOptions, Relations, read_graph, read_pairs, read_vectors};

fn input(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/inputs")
        .join(name)
}

fn shortest_paths(graph: &Relations) -> Vec<Vec<f64>> {
    let size = graph.labels.len();
    let mut paths = vec![vec![f64::INFINITY; size]; size];
    (0..size).for_each(|node| paths[node][node] = 0.0);
    for _ in 0..size {
        for (row, edge) in (0..size).flat_map(|row| graph.edges.iter().map(move |edge| (row, edge)))
        {
            let (row, from, to) = (&mut paths[row], edge.from as usize, edge.to as usize);
            row[to] = row[to].min(row[from] + edge.weight);
            row[from] = row[from].min(row[to] + edge.weight);
        }
    }
    paths
}

fn check_graph(name: &str, graph: &Relations, expected: &Value) {
    let pairs = graph.edges.iter().filter(|edge| edge.from != edge.to);
    let distinct: BTreeSet<_> = pairs
        .map(|edge| (edge.from.min(edge.to), edge.from.max(edge.to)))
        .collect();
    assert!(
        expected
            .get("edges")
            .is_none_or(|edges| edges == distinct.len()),
        "{name}"
    );

    let paths = shortest_paths(graph);
    let roots: BTreeSet<_> = paths
        .iter()
        .map(|row| row.iter().position(|path| path.is_finite()))
        .collect();
    assert!(
        expected
            .get("components")
            .is_none_or(|count| count == roots.len()),
        "{name}"
    );
    if let Some(distance) = expected.get("distance") {
        let node = |end: usize| {
            graph
                .labels
                .iter()
                .position(|label| distance[end] == *label)
                .unwrap()
        };
        assert_eq!(distance[2], paths[node(0)][node(1)], "{name}");
    }
}

#[test]
fn each_file_gives_its_expected_result() {
    let cases: Value =
        serde_json::from_slice(&std::fs::read(input("expected.json")).unwrap()).unwrap();
    let options = ReadOptions::default();
    let strings =
        |list: &Value| -> Vec<String> { serde_json::from_value(list.clone()).unwrap_or_default() };
    for (name, expected) in cases.as_object().unwrap() {
        let path = input(name);
        let checked = |graph: Relations| {
            check_graph(name, &graph, expected);
            graph.labels
        };
        let labels = match expected["train"].as_str().unwrap() {
            "graph" => read_graph(&path, &options).map(checked),
            "pairs" => read_pairs(&path, &options).map(checked),
            "vectors" => read_vectors(&path, &options).map(|vectors| vectors.labels),
            // Training refuses words that are too rare; reading them must succeed.
            _ => {
                let piece = Corpus::open(&path, &options).unwrap().next_piece().unwrap();
                assert_eq!(piece, std::fs::read_to_string(&path).ok());
                continue;
            }
        };
        match labels {
            Ok(labels) => {
                assert_eq!(expected["items"], labels.len(), "{name}");
                assert!(
                    strings(&expected["labels"])
                        .iter()
                        .all(|label| labels.contains(label)),
                    "{name}"
                );
            }
            Err(error) => {
                let mentions = strings(&expected["error_mentions"]);
                assert!(!mentions.is_empty(), "{error}");
                for mention in mentions {
                    match mention.parse::<u64>() {
                        Ok(line) => assert_eq!(error.line(), Some(line), "{error}"),
                        Err(_) => assert!(error.to_string().contains(&mention), "{error}"),
                    }
                }
            }
        }
    }
}

#[test]
fn a_missing_file_keeps_the_systems_reason() {
    let error = read_graph(&input("absent.txt"), &ReadOptions::default()).unwrap_err();
    assert_eq!(error.io_kind(), Some(std::io::ErrorKind::NotFound));
    assert!(error.to_string().contains("absent.txt"));
    let damaged = read_graph(&input("cut-short.txt.gz"), &ReadOptions::default()).unwrap_err();
    assert_eq!(damaged.io_kind(), None);
}
