use crate::support::*;

#[test]
fn a_count_of_repeated_edges_is_no_length() {
    let file = "% sym positive\n1 2 5\n2 3\n2 1 2\n";
    assert_graphs(&[
        (file, "1>2 2>3 2>1"),
        ("% sym unweighted\n1 2 1 900\n2 3 1 950\n", "1>2 2>3"),
        ("% asym positive\n1 2\t1\t900\n2 3\t1\t950\n", "1>2 2>3"),
    ]);
    assert!(
        graph(file).unwrap().warnings[0]
            .text
            .contains("counts of repeated edges")
    );
    let counted = read_with(read_graph, file, |o| o.weight = Some("3".into()));
    assert_eq!(spelled(counted), "1>2=7 2>3=1");
}

#[test]
fn a_dynamic_graph_is_what_remains_at_the_end() {
    assert_graphs(&[
        ("% sym dynamic\n1 2 +1 1\n2 3 +1 2\n2 1 -1 3\n", "2>3 1"),
        ("% asym dynamic\n1 2 1 1\n2 1 1 2\n2 1 -1 3\n", "1>2"),
        ("% sym dynamic\n1 2 1 1\n1 2 -1 2\n1 2 1 3\n", "1>2"),
        ("% sym dynamic\n1 2 -1 9\n1 2 1 3\n2 3 1 4\n", "2>3 1"),
        (
            "% bip dynamic\n% 3 2 2\n1 2 1 1\n2 1 1 2\n1 2 -1 3\n",
            "left:2>right:1 left:1 right:2",
        ),
        (
            "% bip dynamic\n1 2 1 1\n3 1 1 2\n1 2 -1 3\n",
            "left:3>right:1 left:1 right:2",
        ),
    ]);
    let ignoring = read_with(
        read_graph,
        "% sym dynamic\n1 2 1 1\n2 3 1 2\n1 2 -1 3\n",
        |o| o.ignore_weights = true,
    );
    assert_eq!(spelled(ignoring), "2>3 1");
    assert_refused(
        graph("% sym dynamic\n1 2 1 1\n2 3 4 2\n"),
        &["line 3", "1 or -1"],
    );
}

#[test]
fn weights_follow_their_kind() {
    assert_graphs(&[
        ("% sym posweighted\n1 2 .5\n2 3 0\n", "1>2=0.5 3"),
        ("% sym multiposweighted\n1 2 2 7\n1 2 3 8\n", "1>2=2 1>2=3"),
        (
            "% bip weighted\n1 1 0\n1 2 5\n",
            "left:1>right:1=0 left:1>right:2=5",
        ),
        (
            "% asym posweighted\n1 2 3\n2 1 1\n3 1 1\n",
            "1>2=3 2>1=1 3>1=1",
        ),
    ]);
    let signed = "% sym signed\n1 2 1\n2 3 -1\n";
    assert_refused(graph(signed), &["line 3", "negative", "<weights=ignore>"]);
    assert_eq!(
        spelled(read_with(read_graph, signed, |o| o.ignore_weights = true)),
        "1>2 2>3"
    );
}

#[test]
fn declared_nodes_that_no_row_names_are_isolated() {
    assert_graphs(&[
        ("% sym unweighted\n% 1 4 4\n1 3\n", "1>3 2 4"),
        (
            "% bip unweighted\n% 1 2 3\n2 2\n",
            "left:2>right:2 left:1 right:1 right:3",
        ),
        ("% sym unweighted\n% 9000000 5000000 5000000\n1 3\n", "1>3"),
        ("% sym unweighted\n% 1 2 2\n0 1\n", "0>1"),
    ]);
    let part = graph("% sym unweighted\n% 9 4 4\n1 3\n").unwrap();
    assert!(part.warnings[0].text.contains("1 row where 9 are declared"));
    assert_refused(
        graph("% sym unweighted\n% 1 4000000000 4000000000\n1 3\n"),
        &["line 2", "limit"],
    );
}
