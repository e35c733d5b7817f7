//! Which columns of a table make a vector, and that no row is lost.

use wasserbed_io::{Fill, ReadOptions, Vectors, read_vectors};

use crate::support::*;

/// Twelve rows under `header`. A column's cells are of the kind that `kinds` has a letter for.
fn table(header: &str, kinds: &str) -> String {
    let cell = |row: usize, (at, kind): (usize, char)| match kind {
        'f' => format!("{}.5", (row * (at + 3)) % 7),
        'c' => (row % 3).to_string(),
        'n' => (row * 37 + 500).to_string(),
        'r' => row.to_string(),
        's' => (row * 5 % 12 + 40).to_string(),
        't' => format!("tree{row}"),
        'k' => ["low", "high"][row % 2].into(),
        'p' => format!("this is sentence number {row} of a long text"),
        'i' => format!("{row} ").repeat(16),
        'l' => format!("\"[{row}.5, 1, 2]\""),
        _ => String::new(),
    };
    let row = |row| Vec::from_iter(kinds.chars().enumerate().map(|it| cell(row, it))).join(",");
    format!(
        "{header}\n{}\n",
        Vec::from_iter((0..12).map(row)).join("\n")
    )
}

/// The second label, and the names of the numbers or else how many they are.
#[track_caller]
fn roles(vectors: Outcome<Vectors>) -> String {
    let vectors = vectors.unwrap_or_else(|error| panic!("{error}"));
    match vectors.columns.join(" ") {
        names if names.is_empty() => format!("{}: {}", vectors.labels[1], vectors.dim),
        names => format!("{}: {names}", vectors.labels[1]),
    }
}

#[test]
fn what_is_about_a_row_is_no_part_of_its_vector() {
    for (header, kinds, expected) in [
        ("Unnamed: 0,ash,hue", "rff", "1: ash hue"),
        ("Unnamed: 0.1,Unnamed: 0,ash,hue", "rrff", "1: ash hue"),
        ("ash,hue,__index_level_0__", "ffn", "537: ash hue"),
        ("level_0,index,ash,hue", "rnff", "1: ash hue"),
        ("ash,hue,target", "ffc", "1: ash hue"),
        ("ash,hue,Target", "fff", "1: ash hue"),
        ("label,ash,hue,leiden,n_tokens", "cffcn", "1: ash hue"),
        ("ash,hue,y", "ffc", "1: ash hue"),
        (
            "ash,group_a,group_b,leiden_0.5,leiden_1",
            "fcccc",
            "1: ash group_a group_b",
        ),
        ("patient,age,fare", "nnf", "537: age fare"),
        ("x,y", "cc", "1: x y"),
        ("PassengerId,age,fare", "nnf", "537: age fare"),
        ("movieid,age,fare", "nnf", "537: age fare"),
        ("customer,age,fare", "snf", "45: age fare"),
        ("name,store_id,age,fare", "tcnf", "tree1: age fare"),
        ("kind,population,area", "knf", "1: population area"),
        ("name,year,score,e0,e1,e2", "tnffff", "tree1: e0 e1 e2"),
        ("a,b,c,d,emb_0,emb_1", "ffffff", "1: emb_0 emb_1"),
        ("a,b,c,test1,test2", "fffff", "1: a b c test1 test2"),
        ("x1,x2,y1,y2", "ffff", "1: x1 x2 y1 y2"),
        ("id,text,stars,v", "npfl", "537: 3"),
        (
            "text,v",
            "pl",
            "this is sentence number 1 of a long text: 3",
        ),
        ("team,notes,e0,e1", "kpff", "1: e0 e1"),
        ("email,id,e0,e1", "tnff", "537: e0 e1"),
        ("movieId,title,e0,e1", "ntff", "tree1: e0 e1"),
        (
            "age,bmi,bp,s1,s2,s3,s4",
            "fffffff",
            "1: age bmi bp s1 s2 s3 s4",
        ),
        ("PM1,PM10,PM25,temp", "ffff", "1: PM1 PM10 PM25 temp"),
        ("x,y", "rf", "1: x y"),
        (
            "hour,temp,shots_on_target",
            "rfc",
            "1: hour temp shots_on_target",
        ),
        ("X,ash,hue", "nff", "537: ash hue"),
        ("...1,ash,hue", "nff", "537: ash hue"),
        ("token_0,token_1", "cc", "1: token_0 token_1"),
        ("name,bits,mw,logp", "tiff", "tree1: 16"),
        ("country,2000,2005,2010", "tfff", "tree1: 2000 2005 2010"),
        ("name,2000,2001", "tnn", "tree1: 2000 2001"),
        ("country,2020-01,2020-02", "tnn", "tree1: 2020-01 2020-02"),
    ] {
        let found = roles(read(read_vectors, table(header, kinds)));
        assert_eq!(found, expected, "{header}");
    }
}

#[test]
fn a_table_with_no_plain_vector_is_refused() {
    for (header, kinds, mentions) in [
        ("id,text", "np", &["embedded", "<columns>"][..]),
        ("doc,text", "sp", &["embedded", "<columns>"]),
        ("id,text,year,stars", "npnc", &["\"stars\"", "<columns>"]),
        ("text,year", "pn", &["\"year\"", "<columns>"]),
        (
            "a_emb0,a_emb1,b_emb0,b_emb1",
            "ffff",
            &["\"a_emb0\"", "\"b_emb0\""],
        ),
        (
            "country,1990,2000,2005",
            "tfff",
            &["line 1", "<header=true>"],
        ),
        (
            "e0,e1,e2",
            "f-f",
            &["line 2", "\"e1\"", "12 rows", "<fill=mean>"],
        ),
    ] {
        assert_refused(read(read_vectors, table(header, kinds)), mentions);
    }
    let mistyped = "x,y\n1,2\n3,4o\n5,6\n";
    assert_refused(read(read_vectors, mistyped), &["line 3", "\"4o\"", "\"y\""]);
}

#[test]
fn the_user_or_a_model_may_choose_the_columns() {
    let text = table("name,target,pca_0,pca_1,emb_0,emb_1,v", "tcffffl");
    let names = |names: &str| Vec::from_iter(names.split(',').map(String::from));
    let chosen = |columns| read_with(read_vectors, &text, |o| o.columns = names(columns));
    assert_eq!(roles(chosen("pca_*,Target")), "tree1: pca_0 pca_1 target");
    assert_eq!(roles(chosen("v,3")), "tree1: 4");
    assert!(chosen("v").unwrap().warnings.is_empty());
    assert_refused(chosen("umap*"), &["<columns>", "names no column"]);
    let trained = read_with(read_vectors, &text, |o| {
        o.trained_columns = names("pca_1,pca_0")
    });
    assert_eq!(roles(trained), "tree1: pca_1 pca_0");
}

#[test]
fn a_transposed_table_has_its_columns_as_items() {
    let text = "gene,ctrl1,ctrl2,target\nTP53,1,2,3\nMYC,4,5,6\n";
    let vectors = read_with(read_vectors, text, |o| o.transpose = true).unwrap();
    assert_eq!(vectors.labels, ["ctrl1", "ctrl2", "target"]);
    assert_eq!(vectors.columns, ["TP53", "MYC"]);
    assert_eq!(dense(&vectors), [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
}

#[test]
fn an_empty_row_never_shifts_the_numbers_of_later_ones() {
    for text in ["x,y\n1,2\n,\n3,4\n", "x\n1\n\n3\n", "x\n1\n\"\"\n3\n"] {
        assert_refused(read(read_vectors, text), &["line 3", "1 row"]);
        let filled = read_with(read_vectors, text, |o| o.fill = Some(Fill::Zero)).unwrap();
        assert_eq!(
            dense(&filled)[filled.dim..][..filled.dim + 1].last(),
            Some(&3.0)
        );
        assert_warnings(&filled.warnings, &["filled in"]);
    }
    for text in [",\n1.5,2\n3.5,4\n", "{\"v\": null}\n{\"v\": [1, 2]}\n"] {
        assert_refused(read(read_vectors, text), &["line 1", "1 row"]);
    }
    for text in ["x,y\n\n1,2\n\n3,4\n,\n,\n", "n,x,y\n,,\na,1,2\n,,\nb,3,4\n"] {
        assert_eq!(
            dense(&read(read_vectors, text).unwrap()),
            [1.0, 2.0, 3.0, 4.0]
        );
    }
}

#[test]
fn rows_with_one_label_or_with_none_are_all_kept() {
    let names = [
        "Mercury",
        "Zürich",
        "Mercury",
        "Mercury (2)",
        "",
        "Zu\u{308}rich",
    ];
    let rows = (names.iter().map(|it| it.to_string())).chain((0..6).map(|at| format!("w{at}")));
    let text: String = rows.map(|name| format!("{name},1,2\n")).collect();
    let vectors = read(read_vectors, format!("name,x,y\n{text}")).unwrap();
    assert_eq!(
        vectors.labels[..6],
        [
            "Mercury",
            "Zürich",
            "Mercury (3)",
            "Mercury (2)",
            "row 4",
            "Zürich (2)"
        ]
    );
    assert_warnings(
        &vectors.warnings,
        &["having no label", "2 rows were renamed"],
    );
}

#[test]
fn what_32_bits_cannot_hold_is_kept_beside_them() {
    let vectors = read(read_vectors, "t\n1700000001\n1700000002\n").unwrap();
    let exact = |at: usize| f64::from(dense(&vectors)[at]) + f64::from(vectors.remainders[at]);
    assert_eq!([exact(0), exact(1)], [1_700_000_001.0, 1_700_000_002.0]);
    assert!(
        read(read_vectors, "t\n0.5\n3\n")
            .unwrap()
            .remainders
            .is_empty()
    );
}

#[test]
fn json_may_have_nan_in_an_unused_key_and_may_map_labels_to_lists() {
    for text in [
        "{\"id\": \"NaN\", \"s\": NaN, \"v\": [0.5, 1]}\n{\"id\": \"b\", \"s\": -Infinity, \"v\": [2, 3]}",
        "{\n \"NaN\": [\n  0.5,\n  1\n ],\n \"b\" : [2, 3]\n}\n",
    ] {
        let vectors = read(read_vectors, text).unwrap();
        assert_eq!(vectors.labels, ["NaN", "b"]);
        assert_eq!(dense(&vectors), [0.5, 1.0, 2.0, 3.0]);
    }
}

#[test]
fn what_is_past_a_limit_is_called_so() {
    let long = format!("text,v\n\"{}\",[0.5 1]\n", "a long line\n".repeat(1100));
    assert_refused(graph(&long), &["line 2", "limit of 1000 lines"]);
    assert_eq!(dense(&read(read_vectors, long).unwrap()), [0.5, 1.0]);
    let wide = npy("|u1", false, "(2, 1048577)", vec![1; 2 * 1_048_577]);
    assert_refused(read(read_vectors, &wide), &["1048576"]);
    let options = ReadOptions {
        transpose: true,
        ..ReadOptions::default()
    };
    assert_eq!(
        read_named(read_vectors, "data", wide, &options)
            .unwrap()
            .dim,
        2
    );
}

#[test]
fn bfloat16_is_read_as_numpy_saves_it() {
    let bytes = npy("<V2", false, "(1, 2)", [0x80, 0x3F, 0x20, 0xC0]);
    assert_eq!(dense(&read(read_vectors, bytes).unwrap()), [1.0, -2.5]);
}
