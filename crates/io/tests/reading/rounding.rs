//! Distances that arithmetic left just below zero.

use wasserbed_io::{Edge, Entries, Relations};

use crate::support::*;

/// Three items with the distances `low`, `large` and `large`, in each form that holds distances.
fn forms(low: f64, large: f64) -> Vec<Outcome<Relations>> {
    let values = [low, low, large, low, 0.0, large, large, large, 0.0];
    let labels = || ["0", "1", "2"].map(String::from).to_vec();
    let array = npy(
        "<f8",
        false,
        "(3, 3)",
        values.into_iter().flat_map(f64::to_le_bytes),
    );
    vec![
        read(
            read_pairs,
            format!(",0,1,2\n0,{low},{low},{large}\n1,{low},0,{large}\n2,{large},{large},0\n"),
        ),
        read(
            read_pairs,
            format!("id1,id2,distance\n0,1,{low}\n0,2,{large}\n1,2,{large}\n"),
        ),
        read(
            read_pairs,
            format!(
                "0 1 {{'weight': {low}}}\n0 2 {{'weight': {large}}}\n1 2 {{'weight': {large}}}\n"
            ),
        ),
        read(read_pairs, array),
        Relations::from_dense(labels(), &values, Entries::Distances),
    ]
}

#[test]
fn what_is_tiny_beside_the_largest_is_zero() {
    for (low, large) in [
        (-1.2e-7, 0.8),
        (-1.2e-7, 0.01),
        (-2e-3, 5000.0),
        (-1e-25, 1e-9),
    ] {
        for outcome in forms(low, large) {
            assert_warnings(&outcome.as_ref().unwrap().warnings, &["set to 0"]);
            assert_eq!(spelled(outcome), format!("0>1=0 0>2={large} 1>2={large}"));
        }
    }
    let edges = [-1e-9, 2.0, -0.5].map(|weight| Edge {
        from: 0,
        to: 1,
        weight,
    });
    let rows = Relations {
        edges: edges.into(),
        ..Relations::default()
    }
    .without_rounding();
    assert!(
        rows.edges
            .iter()
            .map(|edge| edge.weight)
            .eq([0.0, 2.0, -0.5])
    );
}

#[test]
fn what_is_truly_negative_is_refused() {
    for (low, large) in [(-0.001, 0.8), (-1.2e-7, 1e-6), (-1.0, 1e9)] {
        let mut outcomes = forms(low, large);
        // In memory, the values are left for the library to refuse.
        assert_eq!(outcomes.pop().unwrap().unwrap().edges[0].weight, low);
        for outcome in outcomes {
            assert_refused(outcome, &["negative"]);
        }
    }
    assert_refused(
        read(read_pairs, "a b -1e-9\nb c -0.1\nc d -0.5\nd e 3\n"),
        &["line 2", "-0.1"],
    );
}
