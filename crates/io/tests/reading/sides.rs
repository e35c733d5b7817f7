//! Two kinds of item.

use wasserbed_io::{Column, Entries, Format, ReadOptions, Relations, Sides, read_relations};

use crate::support::*;

fn with(
    sides: Sides,
    entries: Entries,
    format: Option<Format>,
    bytes: impl AsRef<[u8]>,
) -> Outcome<Relations> {
    read_with(
        |path, options| read_relations(path, options, entries),
        bytes,
        |options| (options.format, options.sides) = (format, sides),
    )
}

fn two(bytes: impl AsRef<[u8]>) -> Outcome<Relations> {
    with(Sides::Two, Entries::Adjacency, None, bytes)
}

#[track_caller]
fn assert_two(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let outcome = two(text);
        let is_told = |graph: &Relations| graph.description.contains("sides kept apart");
        assert!(outcome.as_ref().is_ok_and(is_told), "{text:?}: {outcome:?}");
        assert_eq!(spelled(outcome), *expected, "{text:?}");
    }
}

#[test]
fn labels_get_the_name_of_their_column() {
    assert_two(&[
        ("x,y\n1,1\n2,1\n", "x:1>y:1 x:2>y:1"),
        ("1 1\n2 1\n", "left:1>right:1 left:2>right:1"),
        ("id,id\n1,1\n2,1\n", "left:1>right:1 left:2>right:1"),
        (
            "u:token,i:token\n1,1\n2,1\n",
            "u_token:1>i_token:1 u_token:2>i_token:1",
        ),
        (
            "customer,product\nann,tea\nbo,tea\n",
            "customer:ann>product:tea customer:bo>product:tea",
        ),
        (
            "1: 1 2\n2: 1\n3:\n",
            "left:1>right:1 left:1>right:2 left:2>right:1 left:3",
        ),
        (
            ",userId,movieId,rating\n0,1,1,4\n1,2,1,0\n",
            "userId:1>movieId:1=4 userId:2>movieId:1=0",
        ),
        (
            "1 1 5 881250949\n2 1 3 881250950\n",
            "left:1>right:1=5 left:2>right:1=3",
        ),
    ]);
}

#[test]
fn sides_that_have_prefixes_get_no_more() {
    assert_two(&[
        ("source,target\nu:1,m:1\nu:2,m:1\n", "u:1>m:1 u:2>m:1"),
        ("% bip unweighted\n1 1\n", "left:1>right:1"),
        ("u:1 u:2\n", "left:u:1>right:u:2"),
        ("http://a https://b\n", "left:http://a>right:https://b"),
    ]);
    let once = graph("a b\nb c\n").unwrap().keep_sides_apart(["s", "t"]);
    assert_eq!(once.labels, ["s:a", "t:b", "s:b", "t:c"]);
    assert_eq!(
        spelled(Ok(once.keep_sides_apart(["x", "y"]))),
        "s:a>t:b s:b>t:c"
    );
}

#[test]
fn a_header_of_two_kinds_keeps_colliding_ids_apart() {
    let nodes = |header: &str| {
        graph(format!("{header}\n1,1\n1,2\n2,1\n"))
            .unwrap()
            .labels
            .len()
    };
    for header in [
        "userId,movieId",
        "user_id,item_id",
        "customer,product",
        "User ID,Movie ID",
        "author,paper",
        "drug,protein",
        "userid,itemid",
        "userID,artistID",
        "id_movie,id_user",
        "order_id,product_id",
        "user_id:token,item_id:token",
        "users,books",
        "CustomerID,StockCode",
    ] {
        assert_eq!(nodes(header), 4, "{header}");
    }
    for header in [
        "source,target",
        "from,to",
        "id1,id2",
        "node_a,node_b",
        "user,friend",
        "user_id,follower_id",
        "parent,child",
        "citing,cited",
        "origin,destination",
        "sender,receiver",
        "employee,manager",
        "winner,loser",
        "hyponym,hypernym",
        "protein1,protein2",
        "paper_id,cited_paper_id",
        "x,y",
        "column_0,column_1",
    ] {
        assert_eq!(nodes(header), 2, "{header}");
    }
    assert_graphs(&[("userId,movieId\n1,7\n2,7\n", "1>7 2>7")]);
    let one = |text| spelled(with(Sides::One, Entries::Adjacency, None, text));
    assert_eq!(one("userId,movieId\n1,2\n2,3\n"), "1>2 2>3");
    assert_eq!(one("% bip unweighted\n1 2\n"), "1>2");
}

#[test]
fn columns_in_memory_have_sides_as_a_file_does() {
    let read = |names: [&str; 2], sides| {
        let columns = names.map(|name| (name.to_owned(), Column::Integers(vec![1])));
        spelled(Relations::from_columns(
            "frame",
            columns.into(),
            &ReadOptions {
                sides,
                ..ReadOptions::default()
            },
            Entries::Adjacency,
        ))
    };
    assert_eq!(read(["user", "film"], Sides::Guess), "user:1>film:1");
    assert_eq!(read(["user", "film"], Sides::One), "1>1");
    assert_eq!(read(["x", "y"], Sides::Two), "x:1>y:1");
}

#[test]
fn a_matrix_has_rows_on_the_left_and_columns_on_the_right() {
    let films = "left:ann>right:Up=5 left:bo>right:Jaws=3 left:bo>right:Heat=4";
    assert_two(&[
        (",Up,Jaws,Heat\nann,5,,\nbo,,3,4\n", films),
        ("user,Up,Jaws,Heat\nann,5,0,0\nbo,0,3,4\n", films),
        ("Up Jaws Heat\nann 5 NA NA\nbo NA 3 4\n", films),
        (
            "userId,1,2,3\n1,4.0,,\n2,,,2.5\n",
            "left:1>right:1=4 left:2>right:3=2.5 right:2",
        ),
        (
            "1 0 0 1\n0 1 1 0\n",
            "left:0>right:0 left:0>right:3 left:1>right:1 left:1>right:2",
        ),
        (
            ",a,b\na,1,0\nb,1,1\n",
            "left:a>right:a left:b>right:a left:b>right:b",
        ),
        (
            "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n",
            "left:1>right:1 left:2>right:1 left:1>right:2",
        ),
        (
            "%%MatrixMarket matrix array real general\n1 2\n0\n3\n",
            "left:1>right:2=3 right:1",
        ),
    ]);
    let distances = with(
        Sides::Two,
        Entries::Distances,
        Some(Format::Matrix),
        "0 2\n",
    );
    assert_eq!(spelled(distances), "left:0>right:0=0 left:0>right:1=2");
    let values = [2.0, f64::NAN, 0.0].into_iter().flat_map(f64::to_le_bytes);
    let array = npy("<f8", false, "(1, 3)", values);
    assert_eq!(spelled(two(&array)), "left:0>right:0=2 right:1 right:2");
    assert_refused(graph(&array), &["1 × 3", "<bipartite"]);
    assert_refused(two(",Up,Up\nann,5,\nbo,,3\n"), &["two columns", "Up"]);
}

#[test]
fn declared_nodes_take_their_side_from_the_file_or_from_their_edges() {
    let gml = |sides: [&str; 3], edges: &str| {
        let node = |(id, side)| format!("node [ id {id} label \"n{id}\" {side} ]");
        let nodes: String = sides.into_iter().enumerate().map(node).collect();
        format!("graph [ {nodes} {edges} ]")
    };
    let path = "edge [ source 0 target 1 ] edge [ source 1 target 2 ]";
    assert_two(&[
        (
            &gml(["bipartite 0", "bipartite 1", "bipartite 0"], path),
            "left:n0>right:n1 left:n2>right:n1",
        ),
        (
            &gml([""; 3], "edge [ source 2 target 1 ]"),
            "left:n2>right:n1 left:n0",
        ),
        (
            "*Vertices 3 1\n1 a\n2 a\n3 b\n*Edges\n2 1\n",
            "left:a>right:a right:b",
        ),
        (
            "<graphml><key id='d0' for='node' attr.name='bipartite'/><graph>\
             <node id='a'><data key='d0'>1</data></node><node id='b'><data key='d0'>0</data></node>\
             <edge source='a' target='b'/></graph></graphml>",
            "left:b>right:a",
        ),
    ]);
    assert_refused(
        two(gml([""; 3], path)),
        &["\"n1\" is on both sides", "<bipartite"],
    );
    assert_refused(
        two(gml(["bipartite 0"; 3], path)),
        &["\"n0\" and \"n1\"", "same side"],
    );
}

#[test]
fn the_two_kinds_need_not_be_the_first_columns() {
    assert_graphs(&[
        (
            "timestamp,userId,movieId,rating\n9,1,1,4\n8,2,1,3\n",
            "userId:1>movieId:1=4 userId:2>movieId:1=3",
        ),
        (
            "id,user_id,book_id\n1,5,5\n2,6,5\n",
            "user_id:5>book_id:5 user_id:6>book_id:5",
        ),
        ("id,author,genre\n1,7,drama\n2,8,drama\n", "1>7 2>8"),
    ]);
}

#[test]
fn ids_that_collide_under_unknown_names_are_asked_about() {
    let asked = ["line 1", "<bipartite=true>", "<bipartite=false>"];
    for header in ["taster,wine", "user,wine", "customer_id,employee_id", "u,i"] {
        let text = format!("{header}\n1,1\n1,2\n2,1\n");
        assert_refused(graph(&text), &asked);
        assert_eq!(two(&text).unwrap().labels.len(), 4);
        let one = with(Sides::One, Entries::Adjacency, None, &text);
        assert_eq!(one.unwrap().labels.len(), 2);
    }
    assert_refused(graph("taster_id,wine_id\nx1,x1\n"), &asked);
    let columns = ["taster", "wine"].map(|name| (name.into(), Column::Integers(vec![1, 2])));
    let frame = Relations::from_columns(
        "frame",
        columns.into(),
        &ReadOptions::default(),
        Entries::Adjacency,
    );
    assert_refused(frame, &asked);
    assert_graphs(&[
        ("taster,wine\n1,7\n2,7\n", "1>7 2>7"),
        (
            "eats,eaten,kg\nfox,hen,1\nhen,worm,2\n",
            "fox>hen=1 hen>worm=2",
        ),
    ]);
}
