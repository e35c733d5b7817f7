//! Comments, and rows that start as comments do.

use wasserbed_io::{read_labels, read_vectors};

use crate::support::*;

#[test]
fn a_marked_row_under_a_header_is_a_row() {
    assert_graphs(&[
        ("source,target\n#a,x\n%b,y\n", "#a>x %b>y"),
        ("source target\nx y\n#a x\n", "x>y #a>x"),
        ("tag;user;n\n#a;x;1\n#b c;y;2\n", "#a>x=1 #b c>y=2"),
        ("from\tto\n#\tx\n##ing\ty\n#1\tz\n", "#>x ##ing>y #1>z"),
        ("from, to\n#a, x y\n", "#a>x y"),
        ("from,to\n#a, x \n", "#a>x"),
        ("Tags\n\nfrom,to\nx,y\ny,z\n#a,x\n", "x>y y>z #a>x"),
    ]);
    let matrix = read(read_pairs, ",a,#b\na,0,3\n#b,3,0\n");
    assert_eq!(spelled(matrix), "a>#b=3");
    let classes = read(read_labels, "item,class\n#a,1\nb,2\n").unwrap();
    assert_eq!(classes.rows[0], ("#a".into(), "1".into()));
    let exported = "item\tpoint0_0\tpoint0_1\n#\t1\t2\n%\t3\t4\n#a\t5\t6\n";
    assert_eq!(
        read(read_vectors, exported).unwrap().labels,
        ["#", "%", "#a"]
    );
}

#[test]
fn marked_rows_are_kept_in_order_past_the_sample() {
    let row = |number| format!("{}w{number},x\n", if number % 3 > 0 { "#" } else { "" });
    let rows: String = (0..5000).map(row).collect();
    let graph = graph(format!("from,to\n{rows}# the end\n")).unwrap();
    assert!(graph.edges.len() == 5000 && graph.edges.is_sorted_by_key(|edge| edge.from));
    assert_eq!(graph.labels[4999..], ["w4998", "#w4999"]);
    let said = "1 comment line, 3333 rows starting with # or %, from line 3";
    assert!(graph.description.contains(said), "{}", graph.description);
}

#[test]
fn comments_among_the_rows_stay_comments() {
    for comment in [
        "# a note",
        "#note",
        "#-----",
        "#",
        "% b,c,1",
        "#checked,,",
        "#see a, b, 3",
        "#from,to,weight",
        "#a,b,unknown",
    ] {
        let text = format!("from,to,weight\n{comment}\na,b,1\n{comment}\nb,c,2\n{comment}");
        assert_graphs(&[(&text, "a>b=1 b>c=2")]);
    }
    assert_graphs(&[
        ("from,to\n1,2\n#2,3\n", "1>2"),
        ("from to\na b\n# end\n", "a>b"),
        ("a,b\n#b,c\nc,d\n", "a>b c>d"),
    ]);
}

#[test]
fn a_comment_that_may_be_a_row_is_named() {
    for (text, line) in [
        ("from,to\na,b\n# b,c\n", 3),
        ("from,to\n1,2\n#2,3\n", 3),
        ("a b\n#b c\n", 2),
        ("#a,b\nb,c\n", 1),
    ] {
        let said = format!("line {line} was skipped as a comment");
        assert_warnings(&graph(text).unwrap().warnings, &[&said]);
    }
}

#[test]
fn a_row_that_is_switched_off_is_counted_and_named() {
    let graph = graph("user,tag\nann,x\n# bo,y\n").unwrap();
    assert!(graph.description.contains("1 comment line"), "{graph:?}");
    assert_warnings(&graph.warnings, &["line 3"]);
}
