//! Each node as a source and as a target.

use wasserbed_io::{Entries, Sides, read_relations};

use crate::support::*;

fn roles(text: &str, entries: Entries) -> String {
    let graph = read_with(
        |path, options| read_relations(path, options, entries),
        text,
        |options| options.sides = Sides::Roles,
    );
    assert!(graph.as_ref().unwrap().has_roles(), "{text}");
    spelled(graph)
        .replace("source:", "s")
        .replace("target:", "t")
}

#[test]
fn an_edge_leads_as_it_is_listed_unless_its_format_says_both_ways() {
    let market = "%%MatrixMarket matrix coordinate pattern";
    for (text, expected) in [
        ("a b\nb a\nb c\nc c\n", "sa>tb sb>ta sb>tc sc>sc"),
        ("a: b c\nb: c\nc:\n", "sa>tb sa>tc sb>tc ta sc"),
        (
            ",a,b,c\na,0,1,1\nb,0,0,1\nc,0,0,0\n",
            "sa>tb sa>tc sb>tc ta sc",
        ),
        (
            ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,0,0\n",
            "sa>tb sb>ta sb>tc sc",
        ),
        (&format!("{market} general\n2 2 1\n2 1\n"), "s2>t1 s1 t2"),
        (&format!("{market} symmetric\n2 2 1\n2 1\n"), "s2>t1 s1>t2"),
        ("% sym unweighted\n1 2\n", "s1>t2 s2>t1"),
        (
            "source,target\nsource:a,target:b\ntarget:c,target:c\n",
            "sa>tb tc>tc ta sb sc",
        ),
    ] {
        assert_eq!(roles(text, Entries::Adjacency), expected, "{text}");
    }
}

#[test]
fn a_triangle_of_distances_holds_both_ways_and_a_square_each_its_own() {
    assert_eq!(
        roles(",a,b\na,0,2\nb,,0\n", Entries::Distances),
        "sa>tb=2 sb>ta=2"
    );
    assert_eq!(
        roles(",a,b\na,0,2\nb,3,0\n", Entries::Distances),
        "sa>tb=2 sb>ta=3"
    );
}

#[test]
fn the_undirected_edges_of_a_mixed_graph_lead_both_ways() {
    let xml = |format: &str, default: &str, [first, second]: [&str; 2]| {
        format!(
            "<{format}><graph {default}><edge source='a' target='b' {first}/>\
             <edge source='b' target='c' {second}/></graph></{format}>"
        )
    };
    for text in [
        &xml(
            "graphml",
            "edgedefault='directed'",
            ["", "directed='false'"],
        ),
        &xml(
            "graphml",
            "edgedefault='undirected'",
            ["directed='true'", ""],
        ),
        &xml("gexf", "defaultedgetype='directed'", ["", "type='mutual'"]),
        &xml("gexf", "", ["type='directed'", ""]),
        "*Vertices 3\n1 a\n2 b\n3 c\n*Arcs\n1 2\n*Edges\n2 3\n",
        "Source,Target,Type\na,b,Directed\nb,c,Undirected\n",
    ] {
        assert_eq!(
            roles(text, Entries::Adjacency),
            "sa>tb sb>tc sc>tb ta",
            "{text}"
        );
        assert_eq!(spelled(graph(text)), "a>b b>c");
    }
}
