//! Matrices and tables that come from a program, and not from a file.

use wasserbed_io::{Column, Edge, Entries, ReadOptions, Relations};

use crate::support::*;

fn strings(cells: &[&str]) -> Vec<String> {
    cells.iter().map(|&cell| cell.into()).collect()
}

fn dense(values: [f64; 9], entries: Entries) -> Outcome<Relations> {
    Relations::from_dense(strings(&["a", "b", "c"]), &values, entries)
}

fn sparse(cells: &[(u32, u32, f64)], entries: Entries) -> Outcome<Relations> {
    let cells = cells
        .iter()
        .map(|&(from, to, weight)| Edge { from, to, weight });
    Relations::from_sparse(strings(&["a", "b", "c"]), cells.collect(), entries)
}

#[test]
fn dense_distances_give_each_known_pair_once() {
    let (nan, inf) = (f64::NAN, f64::INFINITY);
    for (values, expected) in [
        ([0., 3., 0., 3., 0., 4., 0., 4., 0.], "a>b=3 a>c=0 b>c=4"),
        ([0., 0., 0., 3., 0., 0., 0., 4., 0.], "b>a=3 c>a=0 c>b=4"),
        (
            [nan, 3., inf, 2., 0., 4., nan, 4.000_001, 0.],
            "a>b=3 b>a=2 b>c=4",
        ),
    ] {
        assert_eq!(spelled(dense(values, Entries::Distances)), expected);
    }
    assert_refused(
        dense([1.; 9], Entries::Distances),
        &["\"a\"", "similarities"],
    );
    assert_refused(
        Relations::from_dense(strings(&["a"]), &[], Entries::Distances),
        &["0 numbers"],
    );
}

#[test]
fn a_stored_zero_is_a_distance_but_no_edge() {
    let cells = [(2, 1, 1.0), (1, 0, 0.0), (1, 2, 1.0)];
    assert_eq!(spelled(sparse(&cells, Entries::Distances)), "b>a=0 b>c=1");
    assert_eq!(spelled(sparse(&cells, Entries::Adjacency)), "b>c a");
    assert_refused(sparse(&[(3, 0, 1.0)], Entries::Adjacency), &["outside"]);
}

#[test]
fn only_unequal_halves_make_a_matrix_directed() {
    for (values, expected, directed) in [
        ([1., 1., 0., 1., 0., 1., 0., 1., 0.], "a>a a>b b>c", false),
        ([0., 1., 0., 0., 0., 2., 0., 0., 0.], "a>b=1 b>c=2", false),
        ([0., 1., 0., 1., 0., 0., 0., 1., 0.], "a>b c>b", true),
    ] {
        let graph = dense(values, Entries::Adjacency).unwrap();
        assert_eq!(graph.directed, directed, "{expected}");
        assert_eq!(spelled(Ok(graph)), expected);
    }
}

#[test]
fn columns_are_chosen_as_in_a_file() {
    let table = |lengths| {
        let columns = vec![
            ("length".into(), Column::Floats(lengths)),
            ("to".into(), Column::Text(strings(&[" #a ", "b,\n\"c"]))),
            ("from".into(), Column::Integers(vec![-7, 8])),
        ];
        Relations::from_columns(
            "roads",
            columns,
            &ReadOptions::default(),
            Entries::Adjacency,
        )
    };
    assert_eq!(
        spelled(table(vec![1.234, 1e-7])),
        "-7> #a =1.234 8>b,\n\"c=0.0000001"
    );
    assert_refused(table(vec![1.0, f64::NAN]), &["roads, line 3", "missing"]);
    assert_refused(table(vec![1.0]), &["roads, line 3", "missing"]);
}
