use ndarray::Array2;
use wasserbed_stats::{Alone, Svd};

use crate::support::{counts, dense, random_matrix, text, unwatched, window, with_threads};

fn largest_gap(a: &Array2<f32>, b: &Array2<f32>) -> f32 {
    (a - b).fold(0.0, |most, gap| gap.abs().max(most))
}

#[test]
fn a_matrix_of_low_rank_keeps_its_inner_products() {
    let matrix = random_matrix(200, 5, 1).dot(&random_matrix(5, 80, 2));
    let svd = Svd::of_dense(matrix.view(), 20, &mut unwatched).unwrap();
    assert_eq!(svd.values.len(), 5);
    assert!(largest_gap(&svd.left.t().dot(&svd.left), &Array2::eye(5)) < 1e-4);
    let vectors = svd.into_vectors(1.0);
    assert!(largest_gap(&vectors.dot(&vectors.t()), &matrix.dot(&matrix.t())) < 1e-3);
}

#[test]
fn sparse_and_dense_agree_across_tiles_at_any_thread_count() {
    let matrix = counts(&text(2200, 30_000), 2200, window(false, 2100));
    let plain = Svd::of_dense(dense(&matrix).view(), 40, &mut unwatched).unwrap();
    let sparse = || Svd::of_sparse(matrix.clone(), 40, &Alone, &mut unwatched).unwrap();
    let svd = with_threads(1, sparse);
    assert_eq!(svd, with_threads(3, sparse));
    assert_eq!(svd.values.len(), plain.values.len());
    for (found, expected) in svd.values.iter().zip(&plain.values) {
        assert!((found / expected - 1.0).abs() < 1e-2, "{found} {expected}");
    }
}

#[test]
fn an_empty_matrix_has_rank_zero() {
    let empty = counts(&[], 3, window(false, 3));
    let svd = Svd::of_sparse(empty, 2, &Alone, &mut unwatched).unwrap();
    assert_eq!(svd.left.dim(), (3, 0));
}

#[test]
fn the_watcher_can_stop_it() {
    let stopped = Svd::of_dense(random_matrix(9, 9, 0).view(), 2, &mut |_| Err("stop"));
    assert_eq!(stopped, Err("stop"));
}
