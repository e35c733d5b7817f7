use std::path::Path;

use wasserbed_io::{Collection, ReadOptions, read_collection};

use crate::support::{Outcome, assert_refused, npy, read_named};

const FIRST: &str = "The cat sat on the mat all day";
const SECOND: &str = "A dog ran round the yard at night";

/// `<A>` and `<B>` stand for sentences.
fn kind(name: &str, text: &str) -> Outcome<String> {
    of_bytes(name, text.replace("<A>", FIRST).replace("<B>", SECOND))
}

fn of_bytes(name: &str, bytes: impl AsRef<[u8]>) -> Outcome<String> {
    let read = |path: &Path, options: &ReadOptions| read_collection(&[path], options);
    Ok(
        match read_named(read, name, bytes, &ReadOptions::default())? {
            Collection::Documents(it) => format!("{} documents", it.texts.len()),
            Collection::Vectors(it) => format!("{} by {}", it.labels.len(), it.dim),
        },
    )
}

#[test]
fn the_contents_decide() {
    for (name, text, expected) in [
        ("a.csv", "text,e0,e1\n<A>,0.5,1\n<B>,1.5,2\n", "2 by 2"),
        (
            "a.csv",
            "text,v\n<A>,\"[0.5, 1, 2]\"\n<B>,\"[1.5, 2, 3]\"\n",
            "2 by 3",
        ),
        (
            "a.csv",
            "title,year,rating,votes\n<A>,1999,4.5,10\n<B>,2001,3.5,7\n",
            "2 documents",
        ),
        (
            "a.csv",
            "text,tags\n<A>,\"[1, 2]\"\n<B>,\"[3, 4]\"\n",
            "2 documents",
        ),
        (
            "a.csv",
            "name,mass,size\nGreat grey owl,1.5,60\nLittle egret,0.5,55\n",
            "2 by 2",
        ),
        ("a.csv", "height,weight\n170,60\n170,72\n181,72\n", "3 by 2"),
        ("a.txt", "0.5 1.5 2\n1.5 2.5 3\n", "2 by 3"),
        ("a.txt", "cat 0.5 1.5\ndog 1.5 2.5\n", "2 by 2"),
        ("a.txt", "<A>\n<B>\n", "2 documents"),
        ("a.tsv", "ham\t<A>\nspam\t<B>\n", "2 documents"),
        ("a.json", "[\"<A>\", \"<B>\"]", "2 documents"),
        ("a.json", "[0.5, 1.5]\n[1.5, 2]", "2 by 2"),
        ("a.json", "[[0.5, 1], [1.5, 2]]", "2 by 2"),
    ] {
        assert_eq!(
            kind(name, text).unwrap_or_else(|it| it.to_string()),
            expected,
            "{text}"
        );
    }
    assert_eq!(
        of_bytes("a", npy("|u1", false, "(1, 2)", [1, 2])).unwrap(),
        "1 by 2"
    );
}

#[test]
fn a_graph_is_refused() {
    for (name, text) in [
        ("a.txt", "1 2\n2 3\n1 3\n"),
        ("a.txt", "ann bo 0.5\nbo cy 1.5\ncy ann 2.5\n"),
        ("a.csv", "source,target,weight\na,b,1\nc,d,2\n"),
        ("a.csv", "id1,id2\n1,2\n2,3\n1,3\n"),
        (
            "a.csv",
            "userId,movieId,rating,timestamp\n1,10,4.5,9\n1,11,3,9\n2,10,5,9\n",
        ),
        ("a.txt", "ann bo\nbo cy\ndi ed\n"),
        ("a.txt", "a b {'weight': 2}\nb c {'weight': 3}\n"),
        ("a.graphml", "<graphml/>"),
    ] {
        assert_refused(kind(name, text), &["graph", "<fit=map>"]);
    }
}

#[test]
fn standard_input_needs_an_option() {
    let outcome = read_collection(&["-"], &ReadOptions::default());
    assert_refused(outcome, &["standard input", "<text_column>", "<columns>"]);
}
