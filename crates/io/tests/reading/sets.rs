use wasserbed_io::{ReadOptions, Vectors, read_vectors, sets_of_cells};

use crate::support::{Outcome, assert_refused, assert_warnings, dense, npy, read_with};

fn grouped(bytes: impl AsRef<[u8]>, group: &str, set: fn(&mut ReadOptions)) -> Outcome<Vectors> {
    read_with(read_vectors, bytes, |options| {
        options.group = Some(group.into());
        set(options);
    })
}

/// With `+` between names, and `/` between rows.
fn spelled(sets: &[Vec<String>]) -> String {
    Vec::from_iter(sets.iter().map(|names| names.join("+"))).join("/")
}

#[test]
fn cells_list_their_sets() {
    for (cells, expected) in [
        (&["a; b", " c|a ;a", ""][..], "a+b/c+a/"),
        (
            &["Smith, J.", "Wu, B.", "Smith, J."],
            "Smith, J./Wu, B./Smith, J.",
        ),
        (&["Smith, J.; Wu, B.", "Ng, C."], "Smith, J.+Wu, B./Ng, C."),
        (
            &["war, drama", "drama", "drama,war"],
            "war+drama/drama/drama+war",
        ),
        (
            &["['a;b', ' c']", r#"["c", null, "c"]"#, "[]", "d"],
            "a;b+c/c//d",
        ),
        (&["7.0", "7", "7.5", "007", "[7.0, 8]"], "7/7/7.5/007/7+8"),
        (&["e\u{301}|é", "(none yet)", "NA"], "é/(none yet)/NA"),
    ] {
        assert_eq!(spelled(&sets_of_cells(cells)), expected);
    }
}

#[test]
fn the_group_is_neither_a_number_nor_a_label() {
    for group in ["TEAM", "1"] {
        let vectors = grouped("team,a,b\n7.0,1,2\n8.0,3,4\n,5,6\n", group, |_| {}).unwrap();
        assert_eq!(dense(&vectors), [1., 2., 3., 4., 5., 6.]);
        assert_eq!(spelled(&vectors.groups), "7/8/");
        assert_eq!(vectors.group_column, "team");
        assert!(vectors.is_numbered);
        assert_warnings(&vectors.warnings, &[]);
    }
    let all = |options: &mut ReadOptions| options.columns = vec!["*".into()];
    assert_eq!(grouped("a,g\n1,2\n3,4\n", "g", all).unwrap().dim, 1);
    let named = grouped("name,a\nann,1.5\nbo,2.5\n", "name", |_| {}).unwrap();
    assert_eq!(named.labels, ["0", "1"]);
}

#[test]
fn a_list_in_json_is_the_sets() {
    let text = r#"{"id": "p", "by": ["Li, A", "Wu"], "v": [0.5, 1]}
{"id": "q", "by": [], "v": [1.5, 2]}"#;
    let vectors = grouped(text, "by", |_| {}).unwrap();
    assert_eq!(spelled(&vectors.groups), "Li, A+Wu/");
    assert_eq!(dense(&vectors), [0.5, 1., 1.5, 2.]);
}

#[test]
fn an_item_may_have_a_row_in_each_set() {
    for (name, step) in [("paper", 1), ("paper", 0), ("pmid", 0)] {
        let row = |row: usize| {
            format!(
                "{},a{},{}.5,0.25\n",
                70 + row / 3 * 7,
                row % 5,
                row / 3 + step * row
            )
        };
        let text = format!("{name},author,a,b\n{}", String::from_iter((0..30).map(row)));
        let vectors = grouped(text, "author", |_| {}).unwrap();
        assert_eq!(vectors.labels[..4], ["70", "70 (2)", "70 (3)", "77"]);
        assert_eq!((vectors.dim, vectors.groups.len()), (2, 30));
        assert_warnings(&vectors.warnings, &[]);
    }
}

#[test]
fn a_group_needs_a_column_of_its_own() {
    let table = "g,a,b\nx,1,2\ny,3,4\n";
    let no_table = ["<group>", "is for tables"];
    assert_refused(
        grouped(npy("|u1", false, "(1, 2)", [1, 2]), "1", |_| {}),
        &no_table,
    );
    assert_refused(
        grouped("cat 0.5 0.25\ndog 1.5 0.75\n", "1", |_| {}),
        &no_table,
    );
    assert_refused(
        grouped(table, "g", |it| it.transpose = true),
        &["<group> and <transpose"],
    );
    assert_refused(
        grouped(table, "g", |it| it.source = Some("g".into())),
        &["same column"],
    );
    assert_refused(grouped(table, "h", |_| {}), &["<group>", "\"g\", \"a\""]);
}
