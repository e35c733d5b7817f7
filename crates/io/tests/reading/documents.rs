use std::path::Path;

use wasserbed_io::{
    Column, Documents, ItemRows, Items, Labelling, ReadOptions, Wanted, read_documents,
};

use crate::support::{Outcome, assert_refused, assert_warnings, gzip, read_named};

const SHORT: [&str; 2] = ["Cats on mats", "Dogs in yards"];
const LONG: [&str; 2] = [
    "The cat sat on the mat all day",
    "A dog ran round the yard at night",
];

fn read_one(path: &Path, options: &ReadOptions) -> Outcome<Documents> {
    read_documents(&[path], options)
}

fn named(name: &str, bytes: impl AsRef<[u8]>) -> Documents {
    read_named(read_one, name, bytes, &ReadOptions::default()).unwrap()
}

/// Two rows under `header`. In `row`, `#` is the row's number, `S` a short text and `L` a long one.
fn table(header: &str, row: &str, set: fn(&mut ReadOptions)) -> Outcome<Documents> {
    let row = |at: usize| {
        row.replace('#', &at.to_string())
            .replace('S', SHORT[at])
            .replace('L', LONG[at])
    };
    let mut options = ReadOptions::default();
    set(&mut options);
    read_named(
        read_one,
        "a.csv",
        format!("{header}\n{}\n{}\n", row(0), row(1)),
        &options,
    )
}

fn write(folder: &Path, files: &[(&str, &[u8])]) {
    for (name, bytes) in files {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
}

#[test]
fn columns_need_no_option() {
    for (header, row, text, has_titles, label) in [
        (
            "id,title,summary,comment",
            "2603.0459#,S,L,S",
            "summary",
            true,
            "2603.04590",
        ),
        (
            "Headline,story,note,doc_id",
            "S,L,S,d#",
            "story",
            true,
            "d0",
        ),
        ("id,tag,title", "q#,pets,L", "title", false, "q0"),
        ("title,authors", "L,L L", "title", false, "0"),
        ("review,product_details", "L,L L", "review", false, "0"),
        (",name,body", "#,S,L", "body", true, "0"),
        (",text", "7#,L", "text", false, "70"),
        ("text", "\"L\"", "text", false, "0"),
        ("Your feedback", "L", "Your feedback", false, "0"),
    ] {
        let documents = table(header, row, |_| {}).unwrap();
        assert_eq!(documents.text_column, text);
        assert_eq!(documents.texts, LONG, "{header}");
        assert_eq!(documents.titles, if has_titles { SHORT } else { [""; 2] });
        assert_eq!(
            (&*documents.labels[0], documents.is_numbered),
            (label, label == "0")
        );
        assert_warnings(&documents.warnings, &[]);
    }
}

#[test]
fn options_choose_the_columns() {
    let documents = table("id,title,text,other", "d#,S,S,L", |options| {
        options.text_column = Some("OTHER".into());
        options.title_column = Some("none".into());
        options.source = Some("none".into());
    });
    let documents = documents.unwrap();
    assert_eq!(documents.texts, LONG);
    assert_eq!([documents.titles, documents.labels], [["", ""], ["0", "1"]]);
    let with = |set| table("year,text", "199#,L", set);
    assert_refused(
        with(|it| it.text_column = Some("year".into())),
        &["holds numbers", "\"text\""],
    );
    assert_refused(
        with(|it| it.text_column = Some("txet".into())),
        &["\"year\", \"text\""],
    );
    assert_refused(with(|it| it.source = Some("text".into())), &["<source>"]);
    assert_refused(
        table("question,answer", "L,L", |_| {}),
        &["\"answer\"", "<text_column>"],
    );
}

#[test]
fn a_title_row_is_no_header() {
    let documents = table("Report\nid,text", "d#,L", |_| {}).unwrap();
    assert_eq!([documents.labels, documents.texts], [["d0", "d1"], LONG]);
    assert_warnings(&documents.warnings, &["1 title row"]);
}

#[test]
fn every_row_of_json_is_kept() {
    let text = r#"{"id": "a", "text": ["new york", "is"]}
{"id": "b", "text": null}
{"id": "a", "text": "new york is"}"#;
    let documents = named("a.jsonl.gz", gzip(text));
    assert_eq!(documents.texts, ["new york is", "", "new york is"]);
    assert_eq!(documents.labels, ["a", "b", "a (2)"]);
    assert_warnings(&documents.warnings, &["1 row was renamed"]);
    assert_eq!(
        named("a.json", r#"["a b", "", "c"]"#).texts,
        ["a b", "", "c"]
    );
}

#[test]
fn a_join_has_the_same_rows() {
    let article = "# Notes\n\nOne more line, with a comma.\n".repeat(600);
    let texts = [
        "## A heading and no more",
        &article,
        "",
        "It cost\n1,000 pounds",
        LONG[0],
    ];
    for header in ["text,kind", "text,id"] {
        let quoted = |text: &str| {
            if text.contains('\n') {
                format!("\"{text}\"")
            } else {
                text.into()
            }
        };
        let rows = texts
            .iter()
            .enumerate()
            .map(|(at, text)| format!("{},k{at}\n", quoted(text)));
        let check = |path: &Path, options: &ReadOptions| {
            let documents = read_one(path, options).unwrap();
            assert_eq!(documents.texts, texts);
            let labels = Vec::from_iter(documents.labels.iter().map(String::as_str));
            let items = Items {
                labels: &labels,
                labelling: if documents.is_numbered {
                    Labelling::Rows
                } else {
                    Labelling::Ids
                },
                column: &documents.label_column,
                kinds: &[],
                is_item: &|cell| labels.contains(&cell),
            };
            let wanted = Wanted {
                color: Some("2"),
                label: None,
                show: &[],
                items,
            };
            let rows = ItemRows::read(path, options, &wanted).unwrap();
            assert_eq!(rows.items, labels);
            assert_eq!(rows.columns[0].cells, ["k0", "k1", "k2", "k3", "k4"]);
        };
        read_named(
            check,
            "a.csv",
            format!("{header}\n{}\n", String::from_iter(rows)),
            &ReadOptions::default(),
        );
    }
}

#[test]
fn plain_text_is_cut_at_lines_or_wrapped_paragraphs() {
    let lines = named("a.txt", format!("{}.\n{}.\n\n# 3\n", LONG[0], LONG[1]));
    assert_eq!(
        lines.texts,
        [&format!("{}.", LONG[0]), &format!("{}.", LONG[1]), "# 3"]
    );
    assert!(lines.description.contains("a document a line"));
    let wrapped = named(
        "a.txt",
        format!("{}\n{}\nand slept.\n\n", LONG[0], LONG[1]).repeat(2),
    );
    assert_eq!(
        wrapped.texts,
        vec![format!("{} {} and slept.", LONG[0], LONG[1]); 2]
    );
    assert!(wrapped.description.contains("a document a paragraph"));
}

#[test]
fn a_folder_gives_its_text_files() {
    let folder = tempfile::tempdir().unwrap();
    let read = || read_one(folder.path(), &ReadOptions::default());
    write(
        folder.path(),
        &[("c.png", b"\0"), (".git/a.txt", b"no"), (".a.md", b"no")],
    );
    assert_refused(read(), &["no file that ends in .txt"]);
    write(
        folder.path(),
        &[
            ("b/z.TXT.gz", &gzip("# one\r\ntwo\r\n")),
            (
                "b/a.md",
                b"---\ntitle: \"Cats: a life\"\n---\n# Part\nthree",
            ),
            ("a.markdown", b"```\n# code\n```\n# On C#\nfour"),
            ("d.rst", b""),
            ("e.md", b"---\nAn introduction\n---\n## A section"),
        ],
    );
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("loop")).unwrap();
    let documents = read().unwrap();
    assert_eq!(
        documents.labels,
        ["a.markdown", "b/a.md", "b/z.TXT.gz", "d.rst", "e.md"]
    );
    assert_eq!(documents.titles, ["On C#", "Cats: a life", "", "", ""]);
    assert_eq!(
        documents.texts,
        [
            "```\n# code\n```\nfour",
            "# Part\nthree",
            "# one\ntwo",
            "",
            "---\nAn introduction\n---\n## A section"
        ]
    );
    assert_warnings(&documents.warnings, &["skipped, such as \"c.png\""]);
}

#[test]
fn several_files_follow_each_other() {
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path(),
        &[
            ("a.txt", b"one\ntwo"),
            ("b.txt", b"three"),
            ("a.csv", b"n,text\n5,x\n"),
            ("b.csv", b"text,n\ny,5\n"),
        ],
    );
    let read = |names: [&str; 2]| {
        read_documents(
            &names.map(|it| folder.path().join(it)),
            &ReadOptions::default(),
        )
        .unwrap()
    };
    let files = read(["b.txt", "a.txt"]);
    assert_eq!(files.texts, ["three", "one\ntwo"]);
    assert!(files.labels[0].ends_with("/b.txt"));
    let tables = read(["a.csv", "b.csv"]);
    assert_eq!([tables.labels, tables.texts], [["0", "1"], ["x", "y"]]);
}

#[test]
fn documents_in_memory() {
    let texts = Vec::from(LONG.map(String::from));
    let columns = vec![
        ("id".into(), Column::Integers(vec![7, 3])),
        ("note".into(), Column::Text(texts.clone())),
    ];
    let documents = Documents::from_columns("frame", columns, &ReadOptions::default()).unwrap();
    assert_eq!([documents.labels, documents.texts], [["7", "3"], LONG]);
    let mut documents = Documents::from_texts(texts);
    assert_eq!(
        [&documents.labels, &documents.titles],
        [&["0", "1"], &["", ""]]
    );
    documents.set_labels(vec!["a".into(); 2]);
    assert_eq!(documents.labels, ["a", "a (2)"]);
    assert!(!documents.is_numbered);
}
