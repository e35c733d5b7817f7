use ndarray::{Array2, array, s};
use wasserbed_stats::{NeighborIndex, dot, normalize_rows, squared_distance};

use crate::support::{random_matrix, unwatched, with_threads};

#[test]
fn exact_search_matches_sorting() {
    let vectors = random_matrix(700, 21, 3);
    let row = |row: u32| vectors.row(row as usize).to_slice().unwrap();
    let index = NeighborIndex::exact(vectors.view());
    let found = index.search(vectors.slice(s![..20, ..]), 8, &mut unwatched);
    for (query, found) in (0..).zip(found.unwrap()) {
        let distance = |other: u32| squared_distance(row(query), row(other));
        let mut rows: Vec<u32> = (0..700).collect();
        rows.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        assert_eq!(found.iter().map(|n| n.row).collect::<Vec<_>>(), rows[..8]);
        assert!((found[7].squared_distance - distance(rows[7])).abs() < 1e-4);
    }
}

#[test]
fn the_inverted_file_finds_nearly_all_at_any_thread_count() {
    let vectors = random_matrix(9000, 12, 4);
    let queries = vectors.slice(s![..;30, ..]);
    let search = |index: NeighborIndex| index.search(queries, 10, &mut unwatched).unwrap();
    let approximate = || search(NeighborIndex::new(vectors.view(), &mut unwatched).unwrap());
    let found = with_threads(1, approximate);
    assert_eq!(found, with_threads(3, approximate));
    let truth = search(NeighborIndex::exact(vectors.view()));
    let hits = found
        .iter()
        .zip(&truth)
        .flat_map(|(found, truth)| (found.iter()).filter(|a| truth.iter().any(|b| a.row == b.row)));
    assert!(hits.count() >= 2950);
}

#[test]
fn copies_of_one_vector_still_have_neighbours() {
    let vectors = Array2::ones((9000, 2));
    let index = NeighborIndex::new(vectors.view(), &mut unwatched).unwrap();
    let found = index.search(vectors.slice(s![..1, ..]), 5, &mut unwatched);
    assert_eq!(found.unwrap()[0].len(), 5);
}

#[test]
fn rows_reach_length_one_whatever_their_size() {
    let mut vectors = array![[3e30, 4e30], [0.0, 0.0], [3e-30, 4e-30]];
    normalize_rows(&mut vectors);
    let row = |row: usize| vectors.row(row).to_slice().unwrap();
    assert!((dot(row(0), row(2)) - 1.0).abs() < 1e-6);
    assert_eq!(row(1), [0.0, 0.0]);
}

#[test]
fn cells_of_cells_find_neighbours_and_order_every_row_once() {
    let vectors = random_matrix(300_000, 3, 5);
    let index = NeighborIndex::new(vectors.view(), &mut unwatched).unwrap();
    let queries = vectors.slice(s![..;3000, ..]);
    let search = |index: &NeighborIndex| index.search(queries, 20, &mut unwatched).unwrap();
    let (found, truth) = (
        search(&index),
        search(&NeighborIndex::exact(vectors.view())),
    );
    assert!(found.iter().zip(&truth).filter(|(a, b)| a == b).count() >= 98);
    let mut order = index.order();
    order.sort_unstable();
    assert!(order.into_iter().eq(0..300_000));
}
