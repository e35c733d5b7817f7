//! Files from bytes, and results in a form that a test can spell out.

use std::fmt::Debug;
use std::io::Write;
use std::path::Path;

use wasserbed_io::{
    Diagnostic, Entries, Error, Passages, ReadOptions, Relations, Setting, Values, Vectors,
    read_relations,
};

pub type Outcome<T> = Result<T, Error>;

/// Runs `read` on a file called `name` that holds `bytes`.
pub fn read_named<T>(
    read: impl Fn(&Path, &ReadOptions) -> T,
    name: &str,
    bytes: impl AsRef<[u8]>,
    options: &ReadOptions,
) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    read(&path, options)
}

pub fn read<T>(read: impl Fn(&Path, &ReadOptions) -> T, bytes: impl AsRef<[u8]>) -> T {
    read_named(read, "data", bytes, &ReadOptions::default())
}

pub fn read_with<T>(
    read: impl Fn(&Path, &ReadOptions) -> T,
    bytes: impl AsRef<[u8]>,
    set: impl FnOnce(&mut ReadOptions),
) -> T {
    let mut options = ReadOptions::default();
    set(&mut options);
    read_named(read, "data", bytes, &options)
}

pub fn read_graph(path: &Path, options: &ReadOptions) -> Outcome<Relations> {
    read_relations(path, options, Entries::Adjacency)
}

pub fn read_pairs(path: &Path, options: &ReadOptions) -> Outcome<Relations> {
    read_relations(path, options, Entries::Distances)
}

#[derive(Debug)]
pub struct Corpus {
    pub pieces: Vec<String>,
    pub invalid_bytes: u64,
    pub warnings: Vec<Diagnostic>,
}

pub fn read_corpus(path: &Path, options: &ReadOptions) -> Outcome<Corpus> {
    let (mut passages, mut pieces) = (Passages::open(path, options)?, Vec::new());
    while let Some(passage) = passages.next_passage()? {
        pieces.push(passage.text);
    }
    Ok(Corpus {
        pieces,
        invalid_bytes: passages.invalid_bytes(),
        warnings: passages.warnings(),
    })
}

#[track_caller]
pub fn dense(vectors: &Vectors) -> &[f32] {
    match &vectors.values {
        Values::Dense(values) => values,
        Values::Sparse(_) => panic!("the vectors are sparse"),
    }
}

pub fn graph(bytes: impl AsRef<[u8]>) -> Outcome<Relations> {
    read(read_graph, bytes)
}

/// The edges as `a>b=2 b>c=1`, with weights only if the file has them, then the isolated nodes.
#[track_caller]
pub fn spelled(graph: Outcome<Relations>) -> String {
    let graph = graph.unwrap_or_else(|error| panic!("{error}"));
    let label = |node: u32| &graph.labels[node as usize];
    let edges = graph.edges.iter().map(|edge| {
        let weight = if graph.weighted {
            format!("={}", edge.weight)
        } else {
            String::new()
        };
        format!("{}>{}{weight}", label(edge.from), label(edge.to))
    });
    let is_isolated = |&node: &u32| {
        graph
            .edges
            .iter()
            .all(|edge| edge.from != node && edge.to != node)
    };
    let isolated = (0..graph.labels.len() as u32)
        .filter(is_isolated)
        .map(|node| label(node).clone());
    edges.chain(isolated).collect::<Vec<_>>().join(" ")
}

/// Holds each file to its graph.
#[track_caller]
pub fn assert_graphs(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let outcome = graph(text);
        assert!(outcome.is_ok(), "{text:?}: {outcome:?}");
        assert_eq!(spelled(outcome), *expected, "{text:?}");
    }
}

fn spell_setting(setting: &Setting) -> String {
    match &setting.value {
        Some(value) => format!("<{}={value}>", setting.name),
        None => format!("<{}>", setting.name),
    }
}

/// Holds `warnings` to one for each of `mentions`, in order, with settings as in [`assert_refused`].
#[track_caller]
pub fn assert_warnings(warnings: &[Diagnostic], mentions: &[&str]) {
    let worded = Vec::from_iter(
        warnings
            .iter()
            .map(|warning| warning.worded(&spell_setting)),
    );
    assert_eq!(worded.len(), mentions.len(), "{worded:?} for {mentions:?}");
    for (text, mention) in worded.iter().zip(mentions) {
        assert!(text.contains(mention), "{mention:?} is not in {text:?}");
    }
}

/// Among the `mentions`, `<name>` and `<name=value>` stand for settings.
#[track_caller]
pub fn assert_refused<T: Debug>(outcome: Outcome<T>, mentions: &[&str]) {
    let error = outcome.expect_err(&format!("no error with {mentions:?}"));
    let message = error.worded(&spell_setting);
    assert!(!message.contains(" --"), "{message:?} names a flag");
    for mention in mentions {
        assert!(
            message.contains(mention),
            "{mention:?} is not in {message:?}"
        );
    }
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

pub fn npy(
    descr: &str,
    fortran_order: bool,
    shape: &str,
    data: impl IntoIterator<Item = u8>,
) -> Vec<u8> {
    let order = if fortran_order { "True" } else { "False" };
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}  \n");
    let mut bytes = b"\x93NUMPY\x01\x00".to_vec();
    bytes.extend((header.len() as u16).to_le_bytes());
    bytes.extend(header.bytes().chain(data));
    bytes
}
