//! Batches on a device whose buffers or submissions are made small.

use super::*;
use crate::testing::{gpu, numbers, problem};

const SHAPE: Shape = Shape {
    left: 2,
    right: 2,
    dim: 3,
};
const LEN: usize = 6;
const SMALL_BUFFER: u64 = 4096;

fn request(threads: usize) -> Request {
    Request {
        threads: Some(threads),
        ..problem(2, 3).request
    }
}

fn parts(solved: Result<Solved>) -> (usize, Vec<f32>, [Option<Vec<f32>>; 3]) {
    let solved = solved.unwrap();
    let found = solved.transport;
    let arrays = [found.grad_x, found.grad_y, found.plan];
    (solved.finished_on_cpu, found.distance, arrays)
}

#[test]
#[ignore = "needs a GPU adapter"]
fn chunks_and_threads_change_no_byte() {
    // One chunk that threads share, against several that one thread copies.
    let (pairs, large, small) = (140_001, gpu(), gpu().with_largest_buffer(1 << 20));
    let (mut x, y) = (numbers(1, pairs * LEN), numbers(2, pairs * LEN));
    x[100_000 * LEN] = 1e25;
    for y in [&y, &y[..LEN]] {
        let batch = Batch::new(SHAPE, &x, y);
        let whole = parts(large.transport(batch, &request(4)));
        assert_eq!(whole.0, 1);
        assert!(whole == parts(small.transport(batch, &request(1))));
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_submission_for_each_workgroup_changes_no_byte() {
    let (shape, table) = (problem(5, 2).shape, numbers(0, 150 * 10));
    let batch = Batch::new(shape, &table, &table[..10]);
    let solve = |gpu: Gpu| parts(gpu.transport(batch, &request(1)));
    assert_eq!(solve(gpu()), solve(gpu().with_most_work(1)));
}

#[test]
#[ignore = "needs a GPU adapter"]
fn masses_follow_their_pairs_into_chunks() {
    let (large, small) = (gpu(), gpu().with_largest_buffer(SMALL_BUFFER));
    let (x, y) = (numbers(1, 200 * LEN), numbers(2, 200 * LEN));
    let shares = numbers(3, 200).into_iter();
    let a: Vec<_> = shares
        .flat_map(|z| [0.5 + 0.4 * z, 0.5 - 0.4 * z])
        .collect();
    let batch = Batch {
        a: Some(&a),
        ..Batch::new(SHAPE, &x, &y)
    };
    let solve = |gpu: &Gpu| parts(gpu.transport(batch, &request(1)));
    assert_eq!(solve(&large), solve(&small));
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_table_beyond_one_buffer_gives_the_same_distances() {
    let (large, small) = (gpu(), gpu().with_largest_buffer(SMALL_BUFFER));
    let (table, other) = (numbers(1, 997 * LEN), numbers(2, 50 * LEN));
    assert!(size_of_val(&*table) as u64 > 5 * SMALL_BUFFER);
    for y in [&table, &other] {
        let rows = |stride: u32, table: &[f32]| -> Vec<u32> {
            let count = (table.len() / LEN) as u32;
            (0..2000).map(|pair| pair * stride % count).collect()
        };
        let pairs = Pairs {
            x: &table,
            y,
            left: &rows(7, &table),
            right: &rows(13, y),
        };
        let solve = |gpu: &Gpu| parts(gpu.distances(pairs, SHAPE, &request(1)));
        assert_eq!(solve(&large), solve(&small));
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_batch_is_refused_with_the_error_of_the_cpu() {
    let gpu = gpu().with_largest_buffer(SMALL_BUFFER);
    let good = numbers(1, 200 * LEN);
    let with = |bad: f32| [&good[..199 * LEN + 1], &[bad], &good[..LEN - 2]].concat();
    let (nan, infinite) = (with(f32::NAN), with(f32::NEG_INFINITY));
    let cases: [(&[f32], &[f32]); 6] = [
        (&nan, &good),
        (&good, &infinite),
        (&good, &nan[199 * LEN..]),
        (&nan[199 * LEN..], &good),
        (&good, &good[1..]),
        (&good, &good[LEN..]),
    ];
    for (x, y) in cases {
        let batch = Batch::new(SHAPE, x, y);
        let expected = wasserbed_ot::transport(batch, &request(1)).unwrap_err();
        let found = gpu.transport(batch, &request(1)).unwrap_err();
        assert_eq!(found, expected.into());
    }
}
