//! Corpora that are a column of a table, or a field of JSON lines.

use std::path::Path;

use wasserbed_io::{Passages, ReadOptions};

use crate::support::*;

/// The running text, and then each list of tokens in brackets.
fn text_with(bytes: impl AsRef<[u8]>, wanted: &ReadOptions) -> Outcome<Vec<String>> {
    let all = |path: &Path, options: &ReadOptions| {
        let (mut passages, mut all) = (Passages::open(path, options)?, Vec::new());
        while let Some(passage) = passages.next_passage()? {
            let lists = passage
                .sentences
                .iter()
                .map(|tokens| format!("<{}>", tokens.join("/")));
            all.push(passage.text.clone() + &String::from_iter(lists));
        }
        Ok(all)
    };
    read_named(all, "data", bytes, wanted)
}

fn text(bytes: impl AsRef<[u8]>, column: Option<&str>) -> Outcome<String> {
    let wanted = ReadOptions {
        text_column: column.map(String::from),
        ..ReadOptions::default()
    };
    text_with(bytes, &wanted).map(|passages| passages.concat())
}

#[track_caller]
fn assert_texts(column: Option<&str>, cases: &[(&str, &str)]) {
    for (file, expected) in cases {
        for bytes in [file.as_bytes().to_vec(), gzip(file.replace('\n', "\r\n"))] {
            let found = text(bytes, column).unwrap_or_else(|error| panic!("{file}: {error}"));
            assert_eq!(found, *expected, "{file}");
        }
    }
}

#[test]
fn json_lines_give_their_text_without_keys_or_escapes() {
    assert_texts(
        None,
        &[
            (
                "{\"id\": 1, \"title\": \"a long title here\", \"text\": \"caf\\u00e9\\n\\\"\\ud83d\\ude42\\\"\"}\n\n{\"text\": null}\n{\"id\": 3}\n{\"text\": \"# two\", \"more\": 1}",
                "café\n\"🙂\"\n# two\n",
            ),
            (
                r#"{"summary": "good for the price", "reviewText": "it works very well"}"#,
                "it works very well\n",
            ),
            (
                r#"{"url": "http://a.b/c", "story": "once upon a time", "tags": ["x", "y"]}"#,
                "once upon a time\n",
            ),
            (
                r#"{"编号": "a", "正文": "我们在北京大学学习音乐"}"#,
                "我们在北京大学学习音乐\n",
            ),
            (
                "{\"user\": \"u1\", \"clicks\": [\"SKU-1\", 22, null, \"a b\"]}\n{\"user\": \"u2\"}",
                "<SKU-1/22/a b>",
            ),
            (
                "{\"text\": [[\"a\", \"b\"], [\"c\"]]}\n{\"text\": []}",
                "<a/b><c>",
            ),
            (
                "[\"new york\", \"caf\\u00e9\"]\n[\"b\", \"c\"]\n",
                "<new york/café><b/c>",
            ),
            (
                "[\n \"one text\",\n \"and another\"\n]",
                "one text\nand another\n",
            ),
            (
                r#"[{"id": 1, "doc": {"body": "one two three"}}, {"id": 2}]"#,
                "one two three\n",
            ),
        ],
    );
}

#[test]
fn doubt_about_the_field_lists_them_and_names_the_option() {
    let two = r#"{"id": 1, "question": "why is it so", "answer": "because it is so"}"#;
    assert_refused(
        text(two, None),
        &["\"question\", \"answer\"", "<text_column>"],
    );
    assert_eq!(text(two, Some("answer")).unwrap(), "because it is so\n");
    assert_refused(
        text(two, Some("txt")),
        &["<text_column> \"txt\"", "\"answer\""],
    );
    let chat = r#"{"id": 1, "content": [{"role": "user", "says": "a b c d"}]}"#;
    let chat = &[chat; 2].join("\n");
    assert_refused(text(chat, None), &["\"content\"", "<text_column>"]);
    assert_refused(text(chat, Some("content")), &["nested"]);
    assert_refused(
        text(
            "{\"text\": \"a b\"}\n{\"text\": \"c\n{\"text\": \"d\"}\n",
            None,
        ),
        &["line 2"],
    );
    assert_refused(
        text("some plain words\nand more of them\n", Some("text")),
        &["<text_column>"],
    );
}

#[test]
fn a_csv_with_a_plain_column_of_text_gives_that_alone() {
    assert_texts(
        None,
        &[
            (
                "id,text,label\n1,\"a, b\nc; d\",pos\n2,,neg\n3,\"e \"\"f\"\"\",pos\n",
                "a, b\nc; d\ne \"f\"\n",
            ),
            (
                "Survey\n\nname;Comment\nann;a, b, c\nbo;d, e, f\n",
                "a, b, c\nd, e, f\n",
            ),
            (
                "tweet\tuser\n#rust is fun\tann\n% of it\tbo\n# one\tcy\n",
                "#rust is fun\n% of it\n# one\n",
            ),
            (
                ",Story,Stars\n0,once upon a time,5\n1,they all lived on,4\n",
                "once upon a time\nthey all lived on\n",
            ),
            (
                "id,tokens\n1,\"['a b', \"\"it's\"\", 'c\\xa0']\"\n2,['d' 'e']\n",
                "<a b/it's/c\u{A0}><d/e>",
            ),
            (
                "key,title\nq1,how to sort lists\nq2,how to join them\n",
                "how to sort lists\nhow to join them\n",
            ),
            (
                "Survey,,\nWho,What,\nid,text,n\n1,one two three,4\n2,four five six,5\n",
                "one two three\nfour five six\n",
            ),
            (
                "id,body\n1,[removed]\n2,[a] and [b]\n",
                "[removed]\n[a] and [b]\n",
            ),
        ],
    );
    assert_refused(
        text(
            "id,ask,reply\n1,why is it so,because it is\n2,who is it then,it is not me\n",
            None,
        ),
        &["\"ask\", \"reply\"", "<text_column>"],
    );
}

#[test]
fn a_column_is_given_by_name_or_number() {
    assert_texts(
        Some("Notes"),
        &[
            ("notes\n\"a, b\"\nc, d e\n", "a, b\nc, d e\n"),
            (",notes\n0,a b\n1,c\n", "a b\nc\n"),
            ("who|notes\nann|a b\n", "a b\n"),
        ],
    );
    assert_texts(
        Some("2"),
        &[
            (
                "ham\tsee you, then\nspam\twin it, now\n",
                "see you, then\nwin it, now\n",
            ),
            ("id,text\n1,a b\n2,c d\n", "a b\nc d\n"),
        ],
    );
    assert_refused(
        text("id,text\n1,a\n2,b, c\n3,d\n", Some("text")),
        &["line 3", "quotes"],
    );
    let long = "a line\n".repeat(3000);
    assert_eq!(
        text(format!("id,text\n1,\"{long}\"\n"), Some("text")).unwrap(),
        long + "\n"
    );
}

#[test]
fn prose_and_baskets_are_no_table() {
    for plain in [
        "",
        "Text\n\nOne, two.\nThree, four.\n",
        "The text, he said\nwas long, and dull\nbut true, at least\n",
        "milk,body,tea\nbody,tea,milk\ntea,milk,jam\n",
        "Well, so it is\nYes, it is so\nNo, it is not\n",
        "{{Infobox}} and {braces}\n",
        "[1] A note.\n[2] Another.\n",
        "[1]\nA note.\n",
    ] {
        assert_eq!(text(plain, None).unwrap(), plain);
    }
    let baskets = "order,first,second\n1,red tea light,big jam jar\n2,big jam jar,red tea light\n";
    assert_eq!(text(baskets, Some("none")).unwrap(), baskets);
    let wanted = ReadOptions {
        whole_lines: true,
        ..ReadOptions::default()
    };
    assert_eq!(text_with(baskets, &wanted).unwrap(), [baskets]);
}

#[test]
fn long_files_come_in_pieces_that_cut_no_cell() {
    let rows = "7,one two three\n".repeat(100_000);
    let pieces = text_with(format!("id,text\n{rows}"), &ReadOptions::default()).unwrap();
    assert!(pieces.len() > 1 && pieces.concat() == "one two three\n".repeat(100_000));

    let wanted = ReadOptions {
        whole_lines: true,
        ..ReadOptions::default()
    };
    let baskets = "a,b\n".to_owned() + &"whole milk,".repeat(150_000) + "\n";
    let pieces = text_with(&baskets, &wanted).unwrap();
    assert!(pieces.iter().all(|piece| piece.ends_with('\n')) && pieces.concat() == baskets);
}
