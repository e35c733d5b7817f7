//! One warning for each thing that a reader drops, merges or changes, and none for a clean file.

use wasserbed_io::{Sides, read_vectors};

use crate::support::*;

#[test]
fn a_clean_file_has_no_warning() {
    for text in [
        "Köln Bonn\n\nBonn Łódź\n",
        "# Directed graph: roads\n# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n",
        ",source,target,weight\n0,a,b,1.5\n1,b,c,2\n",
        "userId,movieId,rating,timestamp\n1,1,4,964982703\n1,3,4,964981247\n",
        "Source,Target,Type,Id,Weight\na,b,Directed,0,1\nb,c,Directed,1,2\n",
        ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n",
        "a b {'weight': 2}\nb c {'weight': 3}\n",
        "% sym unweighted\n% 2 3 3\n1 2\n2 3\n",
        "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 3\n",
    ] {
        assert_warnings(&graph(text).unwrap().warnings, &[]);
    }
    for text in ["2 2\nthé 1 2\nb 3 4\n", ",word,x,y\n0,a,1.5,2\n1,b,3,4.5\n"] {
        assert_warnings(&read(read_vectors, text).unwrap().warnings, &[]);
    }
    for text in [
        "Un café.\n",
        "# notes\nid,text\n1,one two three\n2,\n3,four five six\n",
    ] {
        assert_warnings(&read(read_corpus, text).unwrap().warnings, &[]);
    }
}

#[test]
fn each_change_to_a_graph_is_a_warning_of_its_own() {
    for (text, mentions) in [
        (
            "Our roads\n\nfrom,to,length\na,b,1\nfrom,to,length\nb,c,2\nTotal,,3\n",
            &[
                "1 title row was skipped; say how many lines to skip with <skip_rows>",
                "1 total row was",
                "1 repeated header was",
            ][..],
        ),
        (
            "from,to,length,lanes\na,b,1,2\n",
            &["column \"lanes\" was not used; say where the weights are with <weight_column>"],
        ),
        (
            "a b {'weight': 2, 'lanes': 3}\nb c {}\n",
            &["\"lanes\" was not used", "1 edge was given the weight 1"],
        ),
        ("1,2.0\n2,3.0\n3,4.0\n", &["taken as whole numbers"]),
        (
            ",a,b,c\na,1,1,0\nb,1,1,1\nc,0,1,0\n",
            &["2 self-loops were dropped"],
        ),
        (
            "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 3\n2 1 0\n",
            &["1 stored zero was skipped"],
        ),
        (
            "% sym posweighted\n1 2 3\n2 3 0\n",
            &["1 row was skipped for a weight of 0"],
        ),
        (
            "*Vertices 2\n1 a\n2 a\n*Arcs :1 \"likes\"\n1 2\n",
            &["all relations", "named by their ids"],
        ),
    ] {
        let graph = graph(text).unwrap();
        assert_warnings(&graph.warnings, mentions);
        assert!(!graph.description.contains("skipped"), "{graph:?}");
    }
}

#[test]
fn the_remedy_ends_the_warning() {
    let roads = "from,to,length,lanes\na,b,1,2\n";
    let chosen = read_with(read_graph, roads, |o| o.weight = Some("length".into())).unwrap();
    assert_warnings(&chosen.warnings, &[]);
    assert!(chosen.description.contains("\"lanes\" was not used"));
    let titled = read_with(read_graph, "Our roads\n\na,b\n", |o| o.skip_rows = Some(2));
    assert_warnings(&titled.unwrap().warnings, &[]);
    let apart = read_with(read_graph, "wine_id,cellar_id\n1,2\n2,3\n", |o| {
        o.sides = Sides::Two
    });
    assert_warnings(&apart.unwrap().warnings, &[]);
}

#[test]
fn vectors_and_corpora_name_what_they_leave_out() {
    let vectors = read(read_vectors, "word,kind,x,y\na,noun,1,2\nb,noun,3,4\n").unwrap();
    assert_warnings(&vectors.warnings, &["column \"kind\" was not used"]);
    let titled = read(
        read_corpus,
        "Our reviews\nid,text\n1,one two three\n2,four five six\n",
    );
    assert_warnings(&titled.unwrap().warnings, &["1 title row"]);
}
