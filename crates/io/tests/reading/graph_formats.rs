use crate::support::*;

const GRAPHML: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="d0" for="edge" attr.name="weight"><default>4</default></key>
<key id="d1" for="edge" attr.name="hours"/>
<graph edgedefault="directed">
<edge source="A&amp;B" target="c"><data key="d0"> 2.5 </data><data key="d1">7</data></edge>
<node id="A&amp;B"><data key="d0">-1</data></node><node id="c"/><node id="alone"/>
<edge source="c" target="c"/>
</graph></graphml>"#;

const GML: &str = r#"Creator "a [ program"
# a comment
graph
[ directed 1
  node [ id 1 label "K&#246;ln" _pos "1, 2" graphics [ id 9 ] ]
  edge [ source 1 target 2 value 2.5 ]
  node [ id 2 label "New York" ] node [ id 3 ]
]"#;

#[test]
fn adjacency_lists_keep_isolated_nodes() {
    assert_graphs(&[
        ("a b c\nb c\nc\nz\n", "a>b a>c b>c z"),
        ("#-c\n# GMT Mon\n# \na b\nb\n", "a>b"),
        (
            "1 2 3\n2 4\n3 4 5 6\n7 8\n9 1 2\n",
            "1>2 1>3 2>4 3>4 3>5 3>6 7>8 9>1 9>2",
        ),
        ("a: b c\nb: c\n", "a>b a>c b>c"),
        ("a: b, c\nb: c, d\n", "a>b a>c b>c b>d"),
    ]);
}

#[test]
fn matrix_market_follows_its_banner() {
    let file =
        |kind: &str, body: &str| graph(format!("%%MatrixMarket matrix {kind}\n% note\n{body}"));
    assert_eq!(
        spelled(file("coordinate real symmetric", "3 3 1\n2 1 .5\n")),
        "2>1=0.5 3"
    );
    assert_eq!(
        spelled(file("coordinate pattern general", "1 2 1\n1 1\n")),
        "left:1>right:1 right:2"
    );
    assert_eq!(
        spelled(file("array real symmetric", "3 3\n0\n2\n0\n0\n3\n0\n")),
        "1>2=2 2>3=3"
    );
    assert_eq!(
        spelled(file("array real general", "2 2\n0\n2\n3\n0\n")),
        "1>2=3 2>1=2"
    );
    assert!(
        file("coordinate pattern general", "2 2 1\n1 2\n")
            .unwrap()
            .directed
    );
    assert_refused(
        file("coordinate pattern general", "3 3 2\n1 2\n"),
        &["line 3", "2 entries"],
    );
    assert_refused(
        file("coordinate pattern general", "3 3 1\n0 2\n"),
        &["line 4", "1 to 3"],
    );
    assert_refused(
        file("coordinate real general", "3 3 1\n1 2 -1\n"),
        &["line 4", "negative"],
    );
    assert_refused(
        file("coordinate real general", "3 3 1\n1 2\n"),
        &["line 4", "missing"],
    );
    assert_refused(
        file("coordinate complex general", "3 3 1\n1 2 1 1\n"),
        &["<weights=ignore>"],
    );
}

#[test]
fn pajek_reads_every_kind_of_section() {
    assert_graphs(&[
        (
            "*Network n\n*Vertices 3\n1 \"New York\" 0.1 0.2\n2 b\n*Arcs\n*Edges\n1 2 2.5 c Red\n",
            "New York>b=2.5 3",
        ),
        (
            "*vertices 3\n*edgeslist\n1 2 3\n*Partition p\n*Vertices 3\n1\n1\n2\n",
            "1>2 1>3",
        ),
        ("*Vertices 2\n*Matrix\n0 3\n0 0\n", "1>2=3"),
        ("*Vertices 3 1\n*Matrix\n0 1\n", "1>3 2"),
        ("*Vertices 2\n1 same\n2 same\n*Edges\n1 2\n", "1>2"),
    ]);
    assert!(!graph("*Vertices 2\n*Arcs\n*Edges\n1 2\n").unwrap().directed);
    assert!(graph("*Vertices 2\n*Arcs\n1 2\n").unwrap().directed);
    assert_refused(graph("*Vertices 2\n*Edges\n1 3\n"), &["line 3", "1 to 2"]);
    assert_refused(
        graph("*Vertices 2\n*Edges 2\n1 2\n"),
        &["line 2", "1 of its 2"],
    );
}

#[test]
fn graphml_gives_weights_defaults_and_isolated_nodes() {
    assert_eq!(spelled(graph(GRAPHML)), "A&B>c=2.5 c>c=4 alone");
    assert!(graph(GRAPHML).unwrap().directed);
    let by_hours = read_with(read_graph, GRAPHML, |o| o.weight = Some("hours".into()));
    assert_eq!(spelled(by_hours), "A&B>c=7 c>c=1 alone");
    assert_refused(graph(GRAPHML.replace("2.5", "-2")), &["line 6", "negative"]);
    assert_refused(
        read_with(read_graph, GRAPHML, |o| o.weight = Some("km".into())),
        &["km", "<weight_column>"],
    );
    assert_refused(
        graph("<?xml version=\"1.0\"?><svg/>"),
        &["svg", "not GraphML"],
    );
}

#[test]
fn graphml_prefers_names_to_made_up_ids() {
    let file = r#"<graphml><key id="v" for="node" attr.name="name"/><graph>
        <node id="n0"><data key="v">R&amp;D</data></node>
        <node id="n1"><data key="g"><y:Shape><y:NodeLabel>b<y:Model/></y:NodeLabel></y:Shape></data></node>
        <edge source="n0" target="n1"/></graph></graphml>"#;
    assert_eq!(spelled(graph(file)), "R&D>b");
}

#[test]
fn gml_takes_labels_and_any_key() {
    assert_eq!(spelled(graph(GML)), "Köln>New York=2.5 3");
    assert!(graph(GML).unwrap().directed);
    assert_eq!(spelled(graph(GML.replace("New York", "Köln"))), "1>2=2.5 3");
    assert_refused(
        graph(GML.replace("target 2", "target 7")),
        &["line 6", "\"7\""],
    );
    assert_refused(graph(GML.replace("id 3", "id 2")), &["line 7", "two nodes"]);
}

#[test]
fn a_nested_file_cut_anywhere_is_refused() {
    for (text, opening) in [(GRAPHML, "<graph "), (GML, "directed")] {
        for length in text.find(opening).unwrap()..text.len() {
            assert!(graph(&text[..length]).is_err(), "{}", &text[..length]);
        }
    }
}

#[test]
fn a_zero_that_matrix_market_stores_is_a_distance_but_no_edge() {
    let file =
        "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 2 -0.0e+00\n2 3 1.5D+00\n3 1 0\n";
    assert_eq!(spelled(graph(file)), "2>3=1.5 1");
    assert_eq!(spelled(read(read_pairs, file)), "1>2=0 2>3=1.5 3>1=0");
    let unweighted = |kind: &str, body: &str| {
        let file = format!("%%MatrixMarket matrix {kind}\n{body}");
        spelled(read_with(read_graph, file, |o| o.ignore_weights = true))
    };
    assert_eq!(
        unweighted("coordinate integer general", "3 3 2\n1 2 0\n2 3 -10\n"),
        "2>3 1"
    );
    assert_eq!(
        unweighted("coordinate complex general", "3 3 2\n1 2 0 0\n2 3 0 1\n"),
        "2>3 1"
    );
    assert_eq!(
        unweighted("array real skew-symmetric", "3 3\n-2\n0\n1\n"),
        "2>1 3>2"
    );
    assert_eq!(
        unweighted("array complex hermitian", "2 2\n0 0\n0 -1\n0 0\n"),
        "1>2"
    );
}

#[test]
fn pajek_labels_may_hold_quotes() {
    for (written, label) in [
        (
            r#""New "Big" York" 0.0 0.0 ellipse color "dark red""#,
            r#"New "Big" York"#,
        ),
        (r#""5" disk" 0.0"#, r#"5" disk"#),
        (r#""say \"hi\"" 0.1"#, r#"say "hi""#),
        (r#""a &#34;b&#34;""#, r#"a "b""#),
        (r#""Ann     "0.1 0.2"#, "Ann"),
        ("'New York' 0.1", "New York"),
        ("O'Hare 0.1", "O'Hare"),
        (r#""[a]" [1-3]"#, "[a]"),
        ("[1-3]", "1"),
    ] {
        assert_eq!(
            graph(format!("*Vertices 1\n  1\t{written}\n"))
                .unwrap()
                .labels,
            [label]
        );
    }
    assert_refused(graph("*Vertices 1\n1 \"New York\n"), &["line 2", "quote"]);
}

#[test]
fn pajek_relations_and_times_make_one_graph() {
    for (edges, expected) in [
        (
            "*Arcs :1 \"likes\"\n1 2 2\n*Edges:2 \"is kin to\"\n2 3 3\n",
            "a>b c=2 b c>d=3",
        ),
        (
            "*Arcs :0 \"x\"\n*Arcs :1 \"y\"\n*Arcs\n0: 1 2 2 [3]\n1:2 3 3\n",
            "a>b c=2 b c>d=3",
        ),
        ("*Arcs 7 \"likes\"\n1 2\n", "a>b c d"),
        ("*Edges\n1 2 [1-3, 7]\n2 3 4 [2-*]\n", "a>b c=1 b c>d=4"),
        ("*Arcslist :1 \"x\"\n1 2 3 [5]\n", "a>b c a>d"),
        ("*Edges\n\"a\" \"b c\" 2\n", "a>b c=2 d"),
        (
            "*Matrix :1 \"x\"\n0 1\n0\n0 0 0\n0 0 0\n*Matrix :2 \"y\"\n0 0 0\n0 0 1\n0 0 0\n",
            "a>b c b c>d",
        ),
    ] {
        let file = format!("*Vertices 3\n1 \"a\" [1-*]\n2 \"b c\"\n3 d\n{edges}");
        assert_graphs(&[(&file, expected)]);
    }
    assert_refused(
        graph("*Vertices 2\n*Matrix\n0 1\n0\n"),
        &["line 2", "1 of its 2"],
    );
}

#[test]
fn graphml_from_cytoscape_and_yed_has_its_names() {
    let numbered = "<graphml><key id='k' for='node' attr.name='KEY'/><graph>
        <node id='7'><data key='k'>7</data><data key='name'>ann</data></node></graph></graphml>";
    assert_eq!(spelled(graph(numbered.replace("KEY", "SUID"))), "ann");
    assert_eq!(spelled(graph(numbered.replace("KEY", "age"))), "7");

    let label = |text| {
        format!("<data key='d6'><y:Shape><y:NodeLabel>{text}</y:NodeLabel></y:Shape></data>")
    };
    let [team, ann, bo] = ["team", "ann", "bo"].map(label);
    let grouped = |edges| {
        format!(
        "<graphml><graph><node id='n0' yfiles.foldertype='group'>{team}<graph id='n0:'><data key='name'>inner</data>
         <node id='n0::n0'>{ann}</node><node id='n0::n1'>{bo}</node><edge source='n0::n0' target='n0::n1'/></graph></node>
         <node id='n1'><data key='d4'><x:List><y:Label Text='cy'/></x:List></data></node>{edges}</graph></graphml>"
    )
    };
    assert_eq!(spelled(graph(grouped(""))), "ann>bo cy");
    assert_eq!(
        spelled(graph(grouped("<edge source='n1' target='n0'/>"))),
        "ann>bo cy>team"
    );
}

#[test]
fn gml_may_hold_numpy_numbers_and_groups() {
    for weight in [
        "NP.FLOAT64(2.5)",
        "NP.FLOAT32(25E-01)",
        "\"np.float32(2.5)\"",
    ] {
        assert_eq!(
            spelled(graph(GML.replace("2.5", weight))),
            "Köln>New York=2.5 3"
        );
    }
    assert_refused(
        graph(GML.replace("2.5", "NP.FLOAT64(NAN)")),
        &["line 6", "NaN"],
    );
    for (node, label) in [
        ("id 3 isGroup 1", ""),
        ("label \"z\"", " z"),
        ("id 3 label \"np.int64(8)\"", " 8"),
    ] {
        assert_eq!(
            spelled(graph(GML.replace("id 3", node))),
            format!("Köln>New York=2.5{label}")
        );
    }
}
