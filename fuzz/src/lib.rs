//! What the fuzz targets share. An input is a plain file, so any sample is a seed.

use std::collections::HashSet;
use std::io::{Seek, Write};
use std::path::Path;
use std::sync::Once;

use tempfile::NamedTempFile;
use wasserbed_io::{Entries, Error, Format, ReadOptions, Relations, Sides, read_relations};

thread_local! {
    static FILE: NamedTempFile = NamedTempFile::new().unwrap();
}

/// Calls `read` on a file of `bytes` twice: with every guess left to the reader, and with options
/// that the last two bytes choose.
pub fn read_both_ways(bytes: &[u8], formats: &[Format], read: impl Fn(&Path, &ReadOptions)) {
    // libFuzzer's hook would abort on a library's panic that a reader turns into an error. One that
    // escapes is still a finding.
    static DEFAULT_HOOK: Once = Once::new();
    DEFAULT_HOOK.call_once(|| drop(std::panic::take_hook()));
    FILE.with(|file| {
        let mut writer = file.as_file();
        writer.rewind().unwrap();
        writer.write_all(bytes).unwrap();
        writer.set_len(bytes.len() as u64).unwrap();
        read(file.path(), &ReadOptions::default());
        if let [.., format, choice] = *bytes {
            read(
                file.path(),
                &options(
                    formats
                        .get(usize::from(format) % (formats.len() + 1))
                        .copied(),
                    choice,
                ),
            );
        }
    });
}

fn options(format: Option<Format>, choice: u8) -> ReadOptions {
    let mut options = ReadOptions {
        format,
        ..ReadOptions::default()
    };
    let text = |text: &str| Some(text.to_owned());
    for nibble in [choice >> 4, choice & 15] {
        match nibble {
            1 => options.encoding = text("utf-16"),
            2 => options.encoding = text("shift_jis"),
            3 => options.separator = Some(' '),
            4 => options.separator = Some('é'),
            5 => options.separator = Some('"'),
            6 => options.decimal = Some(','),
            7 => options.header = Some(true),
            8 => options.header = Some(false),
            9 => options.skip_rows = Some(1),
            10 => options.target = text("2"),
            11 => options.source = text("3"),
            12 => options.target = text("to"),
            13 => options.weight = text("1"),
            14 => options.source = text("none"),
            15 => options.ignore_weights = true,
            _ => {}
        }
    }
    options
}

/// The result, if there is one. An error must be a single line that is safe in a terminal.
pub fn accepted<T>(outcome: Result<T, Error>) -> Option<T> {
    let check = |error: &Error| assert!(!error.to_string().contains(char::is_control), "{error:?}");
    outcome.inspect_err(check).ok()
}

pub fn check_labels(labels: &[String]) {
    assert!(!labels.is_empty());
    assert_eq!(labels.iter().collect::<HashSet<_>>().len(), labels.len());
}

/// Reads a graph and distances, with one kind of item, with two, and with directions.
pub fn check_graphs(path: &Path, options: &ReadOptions) {
    for entries in [Entries::Adjacency, Entries::Distances] {
        for sides in [Sides::Guess, Sides::Two, Sides::Roles] {
            let options = ReadOptions {
                sides,
                ..options.clone()
            };
            check_relations(read_relations(path, &options, entries));
        }
    }
}

fn check_relations(outcome: Result<Relations, Error>) {
    let Some(graph) = accepted(outcome) else {
        return;
    };
    check_labels(&graph.labels);
    assert!(!graph.description.contains(char::is_control));
    for warning in &graph.warnings {
        assert!(!warning.text.contains(char::is_control));
    }
    for edge in &graph.edges {
        assert!((edge.from.max(edge.to) as usize) < graph.labels.len());
        assert!(edge.weight.is_finite() && edge.weight >= 0.0);
        assert!(graph.weighted || edge.weight == 1.0);
    }
}
