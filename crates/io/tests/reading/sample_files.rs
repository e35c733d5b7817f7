//! Each file in `tests/inputs`, held to all that it holds.

use std::path::{Path, PathBuf};

use wasserbed_io::{ReadOptions, read_vectors};

use crate::support::*;

fn input(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/inputs")
        .join(name)
}

fn open<T>(read: impl Fn(&Path, &ReadOptions) -> T, name: &str) -> T {
    read(&input(name), &ReadOptions::default())
}

#[test]
fn each_graph_has_exactly_its_edges() {
    for (name, expected) in [
        ("hash-in-names.txt", "C#>Java Java>Kotlin F#>C#"),
        ("header-bom.csv", "ann>bo bo>cy cy>di"),
        ("hashtags.csv", "#rust>ann #python>ann #rust>bob ann>bob"),
        ("no-header.csv", "ann>bo bo>cy cy>di"),
        (
            "semicolon-decimal-comma.csv",
            "Köln>Bonn=2.5 Bonn>Trier=1.5",
        ),
        ("title-rows.csv", "a>b=1 b>c=2"),
        (
            "quoted-spaces.csv",
            "New York>Washington, DC Washington, DC>Boston",
        ),
        ("utf16.tsv", "東京>大阪 大阪>京都"),
        (
            "long-ids.txt",
            "18446744073709551617>18446744073709551618 18446744073709551618>007 007>7",
        ),
        ("networkx-data.txt", "a>b=2.5 b>c=1"),
        ("loops-and-repeats.txt", "a>b b>a a>b b>b b>c z>z"),
        ("two-components.txt", "a>b b>c x>y"),
        ("two-members.txt.gz", "a>b b>c c>d"),
        ("padded.txt.gz", "a>b b>c c>d"),
        ("float-ids.csv", "1>2 2>3 3>4"),
        ("stored-zero.mtx", "2>1=1 3>2=1 4>3=1"),
        ("numpy-weights.gml", "a>b=1.5 b>c=2.5"),
        ("cytoscape.graphml", "pilot>smuggler smuggler>droid"),
        ("dynamic.konect", "1>2 2>3 3>4"),
        (
            "ratings.csv",
            "userId:1>movieId:1=4 userId:1>movieId:3=4 userId:2>movieId:1=3.5 \
             userId:2>movieId:2=5 userId:3>movieId:2=2",
        ),
    ] {
        assert_eq!(spelled(open(read_graph, name)), expected, "{name}");
    }
    assert_eq!(
        spelled(open(read_pairs, "rounded-below-zero.csv")),
        "a>b=0 a>c=0.8 b>c=0.8"
    );
    assert_eq!(spelled(open(read_pairs, "matrix.csv")), "a>b=3 a>c=5 b>c=4");
    assert_eq!(
        spelled(open(read_pairs, "zero-distance.tsv")),
        "a>b=0 b>c=2 a>c=2"
    );
}

#[test]
fn vectors_and_text_have_exactly_their_contents() {
    let glove = open(read_vectors, "glove-no-header.txt").unwrap();
    assert_eq!(glove.labels, ["the", "no\u{A0}break", ".", "2"]);
    assert_eq!(
        dense(&glove),
        [0.1, 0.9, 0.2, 0.8, 0.1, 0.1, 0.3, 0.3, 0.7, 0.5, 0.2, 0.4]
    );
    let numbered = open(read_vectors, "key-ends-in-number.txt").unwrap();
    assert_eq!(numbered.labels, ["route 66", "road", "cat", "dog"]);
    assert_eq!(dense(&numbered)[..4], [0.1, 0.2, 0.3, 0.1]);
    let lists = open(read_vectors, "list-cells.csv").unwrap();
    assert_eq!(lists.labels, ["red", "pink", "blue", "navy"]);
    assert_eq!(dense(&lists)[8..], [0.1, 0.8, 0.1, 0.0]);
    let binary = open(read_vectors, "word2vec.bin").unwrap();
    assert_eq!(binary.labels, ["sun", "moon", "café", "tea"]);
    assert_eq!(
        dense(&binary),
        [1.0, 0.0, 0.2, 0.9, 0.1, 0.3, 0.0, 1.0, 0.0, 0.1, 0.9, 0.1]
    );
    let corpus = open(read_corpus, "rare-words.txt").unwrap();
    assert_eq!(corpus.pieces, ["every word here comes just once\n"]);
}

#[test]
fn each_damaged_file_is_refused_at_its_fault() {
    for (name, fault) in [
        (
            "negative-length.txt",
            ", line 2: the weight \"-7\" is negative",
        ),
        ("nan-length.txt", ", line 3: the weight \"NaN\" is NaN"),
        (
            "cut-row.csv",
            ", line 4: the row has nothing in column \"target\"",
        ),
        ("cut-short.txt.gz", ": its gzip data is cut short"),
        ("empty.txt", ": the file is empty"),
        (
            "triples.tsv",
            ", line 1: the rows look like a head, a relation and a tail; pass <target=3>",
        ),
        (
            "time-first.txt",
            ", line 1: column 1 looks like times, before two items; pass <source=2> <target=3>",
        ),
    ] {
        assert_refused(open(read_graph, name), &[&format!("{name}{fault}")]);
    }
    assert_refused(
        open(read_vectors, "short-vector.txt"),
        &["line 4", "2 numbers"],
    );
}

#[test]
fn a_missing_file_keeps_the_systems_reason() {
    let error = read_graph(&input("absent.txt"), &ReadOptions::default()).unwrap_err();
    assert_eq!(error.io_kind(), Some(std::io::ErrorKind::NotFound));
    assert!(error.to_string().contains("absent.txt"));
    let damaged = read_graph(&input("cut-short.txt.gz"), &ReadOptions::default()).unwrap_err();
    assert_eq!(damaged.io_kind(), None);
}
