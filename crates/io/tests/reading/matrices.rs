use wasserbed_io::Format;

use crate::support::*;

#[test]
fn distance_matrices_read_in_every_layout() {
    let (named, numbered) = ("a>b=3 a>c=5 b>c=4", "0>1=3 0>2=5 1>2=4");
    for (text, expected) in [
        ("0 3 5\n3 0 4\n5 4 0\n", numbered),
        ("0,3,5\n0,0,4\n0,0,0\n", numbered),
        (",0,1,2\n0,0,3,5\n1,3,0,4\n2,5,4,0\n", numbered),
        ("0,1,2\n0,3,5\n3,0,4\n5,4,0\n", numbered),
        ("a,b,c\n0,3,5\n3,0,4\n5,4,0\n", named),
        ("a,0,3,5\nb,3,-1e-16,4\nc,5,4,0\n", named),
        (
            "\"a\" \"b\" \"c\"\n\"a\" 0 3 5\n\"b\" 3 0 4\n\"c\" 5 4 0\n",
            named,
        ),
        ("city;a;b;c\nc;5;4;0\na;0;3,0;5\nb;3,0;0;4\n", named),
        (
            "Distances in km,,,\n,,,\n,a,b,c\na,,3,5\nb,,,4\nc,,,\n",
            named,
        ),
        ("a 0\nb 3 0\nc 5 4 0\n", "b>a=3 c>a=5 c>b=4"),
        ("a,,,\nb,3,,\nc,5,4,\n", "b>a=3 c>a=5 c>b=4"),
        (
            "0,1,2,\n1,0,4,\n2,4,0,\n3,5,6,\n",
            "0>1=1 0>2=2 3>0=3 1>2=4 3>1=5 3>2=6",
        ),
        (",a,b,c\na,0,0,\nb,0,0,4\nc,,2,0\n", "a>b=0 b>c=4 c>b=2"),
        (
            "0 1 2 3\n1 0 4 5\n2 4 0 6\n3 5 6 0\n",
            "0>1=1 0>2=2 0>3=3 1>2=4 1>3=5 2>3=6",
        ),
    ] {
        assert_eq!(spelled(read(read_pairs, text)), expected, "{text:?}");
    }
}

#[test]
fn three_rows_of_pairs_are_not_a_matrix() {
    assert_eq!(
        spelled(read(read_pairs, "0 1 3\n0 2 5\n1 2 0\n")),
        "0>1=3 0>2=5 1>2=0"
    );
    assert_eq!(
        spelled(read(read_pairs, "0,1,3,\n0,2,5,\n1,2,4,\n2,3,1,\n")),
        "0>1=3 0>2=5 1>2=4 2>3=1"
    );
    assert_eq!(spelled(read(read_pairs, "a b\nb c\n")), "a>b b>c");
    let forced = read_with(read_pairs, "0 1 3\n2 0 5\n1 2 0\n", |o| {
        o.format = Some(Format::Matrix)
    });
    assert!(forced.unwrap().directed);
}

#[test]
fn a_separator_at_the_end_of_each_row_changes_nothing() {
    for (text, format) in [
        ("0,1,2\n1,0,2\n1,2,0\n2,3,1\n", None),
        ("1,2,3\n1,1,0\n0,1,1\n1,0,1\n", Some(Format::Matrix)),
        ("0,3,5\n3,0,4\n5,4,0\n", None),
    ] {
        let read = |text| spelled(read_with(read_graph, text, |o| o.format = format));
        assert_eq!(read(text.replace('\n', ",\n")), read(text.into()));
    }
}

#[test]
fn a_bare_triangle_with_no_diagonal_is_refused() {
    let rows = ",,,\n3,,,\n5,4,,\n1,2,6,\n";
    for text in [rows.into(), format!("a,b,c,d\n{rows}")] {
        let error = read(read_pairs, text).unwrap_err().to_string();
        assert!(error.contains("write 0 on the diagonal"), "{error}");
    }
    for text in ["0\n3,0\n5,4,0\n", "id,0,1,2\n0,,,\n1,3,,\n2,5,4,\n"] {
        assert_eq!(spelled(read(read_pairs, text)), "1>0=3 2>0=5 2>1=4");
    }
}

#[test]
fn a_matrix_larger_than_the_sample_is_read_whole() {
    let row = |row: usize| {
        (0..500)
            .map(|column| row.abs_diff(column).to_string())
            .collect::<Vec<_>>()
            .join(",")
    };
    let rows: Vec<_> = (0..500).map(row).collect();
    let pairs = read(read_pairs, rows.join("\n")).unwrap();
    assert_eq!(
        (pairs.labels.len(), pairs.edges.len()),
        (500, 500 * 499 / 2)
    );
    assert!(
        pairs
            .edges
            .iter()
            .all(|edge| edge.weight == f64::from(edge.to - edge.from))
    );
    assert_refused(
        read(read_pairs, rows[..499].join("\n")),
        &["500 columns and 499 rows"],
    );
}

#[test]
fn in_a_graph_zero_is_no_edge() {
    assert_graphs(&[
        (",a,b,c\na,0,1,0\nb,1,0,0\nc,0,0,0\n", "a>b c"),
        ("0 2 0 0\n2 0 3 0\n0 3 0 0\n0 0 0 0\n", "0>1=2 1>2=3 3"),
    ]);
}

#[test]
fn a_damaged_matrix_is_refused() {
    for (text, mentions) in [
        (
            ",a,b,c\na,0,3,5\nb,3,0,x\nc,5,4,0\n",
            &["line 3", "\"x\""][..],
        ),
        (
            ",a,b,c\na,0,3,5\nb,3,0,4\nc,5,4\n",
            &["line 4", "3 columns"],
        ),
        (",a,b,c\na,0,3,5\nb,3,0,4\n", &["square"]),
        (
            "#REF!,1,2,3\n1,0,4,5\n2,4,0,6\n3,5,6,0\n",
            &["line 1", "#REF!"],
        ),
        (",a,b\na,0,-3\nb,-3,0\n", &["line 2", "negative"]),
        (",a,b\na,1,0.2\nb,0.2,1\n", &["itself", "similarities"]),
        ("0 1.5 2 3\n1.5 0 4 5\n2 4 0 6\n", &["not square"]),
    ] {
        assert_refused(read(read_pairs, text), mentions);
    }
}

#[test]
fn an_array_is_a_matrix() {
    let array = |shape, values: &[f64]| {
        read(
            read_pairs,
            npy(
                "<f8",
                false,
                shape,
                values.iter().flat_map(|value| value.to_le_bytes()),
            ),
        )
    };
    assert_eq!(spelled(array("(2, 2)", &[0.0, 0.1, 0.1, 0.0])), "0>1=0.1");
    assert_refused(
        array("(2, 2)", &[0.0, f64::NAN, 1.0, 0.0]),
        &["[0, 1]", "NaN"],
    );
    assert_refused(array("(1, 2)", &[0.0, 1.0]), &["square"]);
    assert_refused(array("(3,)", &[1.0, 1.0, 1.0]), &["squareform"]);
}

#[test]
fn a_column_of_remarks_is_passed_over() {
    for text in [
        ",a,b,c,notes\na,0,3,5,measured\nb,3,0,4,\nc,5,4,0,\"by road, 2019\"\n",
        "city,a,b,c,Bemerkung\na,0,3,5,\nb,3,0,4,\nc,5,4,0,\n",
        "city,a,b,c,comment\na,0,3,5,2019\nb,3,0,4,2021\nc,5,4,0,old\n",
        "city;region;a;b;c\na;north;0;3,0;5\nb;north;3,0;0;4\nc;south;5;4;0\n",
        ",a,b,c,\na,0,3,5,\nb,3,0,4,check this\nc,5,4,0,\n",
        ",a,b,c\na,0,3,5\nb,3,0,4,check this\nc,5,4,0\n",
        "a,0,3,5,ok\nb,3,0,4,ok\nc,5,4,0,guessed\n",
        "Distances in km,,,,\n,,,,\n,a,b,c,notes\na,,3,5,ok\nb,,,4,ok\nc,,,,ok\n",
    ] {
        for format in [None, Some(Format::Matrix)] {
            let pairs = read_with(read_pairs, text, |o| o.format = format);
            assert!(
                pairs.as_ref().is_ok_and(|pairs| pairs
                    .warnings
                    .iter()
                    .any(|warning| warning.text.contains("remarks"))),
                "{text:?}: {pairs:?}"
            );
            assert_eq!(spelled(pairs), "a>b=3 a>c=5 b>c=4");
        }
    }
    let row = |row: usize| {
        let cells: String = (0..500)
            .map(|column| format!("{},", row.abs_diff(column)))
            .collect();
        cells + "ok\n"
    };
    let long = read(read_pairs, (0..500).map(row).collect::<String>()).unwrap();
    assert_eq!(long.edges.len(), 500 * 499 / 2);
}

#[test]
fn a_small_matrix_is_symmetric_however_its_numbers_are_written() {
    let pairs = read(read_pairs, "0 2 3\n2.0 0 4\n3 4 0\n");
    assert_eq!(spelled(pairs), "0>1=2 0>2=3 1>2=4");
}

#[test]
fn words_for_gaps_and_truth_values_are_read_in_any_matrix() {
    let gaps = ",a,b,c\na,0,3,NA\nb,3,0,4\nc,inf,4,nan\n";
    assert_eq!(spelled(read(read_pairs, gaps)), "a>b=3 b>c=4");
    assert_refused(graph(gaps), &["line 4", "infinite"]);
    let truths = ",a,b,c\na,False,True,False\nb,True,False,True\nc,False,True,False\n";
    assert_graphs(&[(truths, "a>b b>c")]);
}

#[test]
fn a_corner_may_name_both_axes() {
    assert_graphs(&[
        (
            "user\\film,1,2\n1,4,\n2,,3\n",
            "user:1>film:1=4 user:2>film:2=3",
        ),
        ("from \\ to,a,b\na,0,2\nb,2,0\n", "a>b=2"),
        ("CORP\\ann,17\nCORP\\bo,17\n", "CORP\\ann>17 CORP\\bo>17"),
    ]);
    assert_refused(graph("x\\y,p,q\na,0,2\nb,2,0\n"), &["<bipartite"]);
}
