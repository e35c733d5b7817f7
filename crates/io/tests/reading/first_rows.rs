//! A header is no edge, and an edge no header.

use crate::support::*;

const ROWS: &str = "Ann,Bob\nBob,Cy\n";

#[test]
fn usual_names_are_a_header() {
    for header in [
        "Employee,Manager",
        "drug,disease",
        "winner,loser",
        "col0,col1",
    ] {
        assert_graphs(&[(&format!("{header}\nAnn,Bob\nCy,Bob\n"), "Ann>Bob Cy>Bob")]);
    }
}

#[test]
fn other_words_that_are_in_no_other_row_are_asked_about() {
    for first in [
        "Predator,Prey",
        "Vorgesetzte,Mitarbeiter",
        "上司,部下",
        "Di Fox,Ed Lee",
    ] {
        for separator in [",", "\t", ";"] {
            let text = format!("{first}\n{ROWS}").replace(',', separator);
            assert_refused(graph(&text), &["line 1", "<header=true>", "<header=false>"]);
            for (header, edges) in [(true, 2), (false, 3)] {
                let graph = read_with(read_graph, &text, |o| o.header = Some(header));
                assert_eq!(graph.unwrap().edges.len(), edges);
            }
        }
    }
    assert_refused(
        graph("Eats,Eaten,Where\nfox,hen,farm\n"),
        &["<header=true>"],
    );
}

#[test]
fn the_other_rows_may_show_that_the_first_is_an_edge() {
    assert_graphs(&[
        ("fox hen\nowl vole\n", "fox>hen owl>vole"),
        ("fox,hen\nowl,hen\n", "fox>hen owl>hen"),
        ("fox,hen\nhen,fox\n", "fox>hen hen>fox"),
        ("fox,hen,2\nowl,vole,3\n", "fox>hen=2 owl>vole=3"),
        ("fox,hen\n", "fox>hen"),
        ("TP53,MDM2\nEGFR,GRB2\n", "TP53>MDM2 EGFR>GRB2"),
    ]);
    let far = format!("fox,hen\n{}hen,Cy\n", ROWS.repeat(2000));
    assert_eq!(graph(far).unwrap().edges.len(), 4002);
}

#[test]
fn a_bad_number_is_blamed_on_its_own_row() {
    for (text, line) in [
        ("Eats,Eaten,kg\nfox,hen,2\nowl,vole,oops\n", "line 3"),
        (
            "Eats,Eaten,km\nfox,hen,oops\nowl,vole,1\nowl,hen,x\n",
            "line 2",
        ),
        (
            "from,to,count\nfox,hen,1\nowl,vole,oops\nowl,hen,x\n",
            "line 3",
        ),
        ("a,b,km\na,b,1\nb,c,oops\n", "line 3"),
        ("a,b,oops\nb,c,1\nc,d,2\n", "line 1"),
    ] {
        assert_refused(graph(text), &[line, "\"oops\""]);
    }
}
