use ndarray::{Array2, Axis, array};
use wasserbed_stats::{Alone, BREAK, Cooccurrence};

use crate::support::{counts, dense, text, window};

#[test]
fn counts_match_a_plain_loop_over_sentences() {
    let tokens = text(90, 4000);
    let mut expected = Array2::zeros((90, 70));
    for sentence in tokens.split(|&token| token == BREAK) {
        for (i, &word) in sentence.iter().enumerate() {
            for (j, &context) in sentence.iter().enumerate() {
                if (1..=2).contains(&i.abs_diff(j)) && context < 70 {
                    expected[[word as usize, context as usize]] += (3 - i.abs_diff(j)) as f32;
                }
            }
        }
    }
    assert_eq!(dense(&counts(&tokens, 90, window(false, 70))), expected);
}

#[test]
fn an_ordered_window_keeps_side_and_distance_apart() {
    let found = dense(&counts(&[0, 1, 2], 3, window(true, 1)));
    let expected = array![[0., 0., 0., 0.], [2., 0., 0., 0.], [0., 0., 1., 0.]];
    assert_eq!(found, expected);
}

#[test]
fn runs_add_up() {
    let tokens = text(50, 3000);
    let mut table = Cooccurrence::new(50, window(false, 50), usize::MAX);
    for sentence in tokens.split(|&token| token == BREAK) {
        table.add::<()>(sentence, 0..50, &Alone).unwrap();
    }
    let found = table.into_counts::<()>(0..50, &Alone).unwrap();
    assert_eq!(found, counts(&tokens, 50, window(false, 50)));
}

#[test]
fn the_cap_takes_the_smallest_counts_of_the_longest_rows() {
    let tokens = text(300, 6000);
    let whole = counts(&tokens, 300, window(false, 300));
    let cap = whole.entries() * 3 / 4;
    let mut table = Cooccurrence::new(300, window(false, 300), cap);
    table.add::<()>(&tokens, 0..300, &Alone).unwrap();
    let dropped = table.dropped() as usize;
    let capped = table.into_counts::<()>(0..300, &Alone).unwrap();
    assert!((cap - 300..=cap).contains(&capped.entries()));
    assert_eq!(capped.entries() + dropped, whole.entries());
    assert_eq!(capped.row(299), whole.row(299));
    let (kept, lost): (Vec<&(u32, f32)>, Vec<_>) =
        (whole.row(0).iter()).partition(|entry| capped.row(0).contains(entry));
    assert!(!lost.is_empty());
    assert!(kept.iter().all(|k| lost.iter().all(|l| l.1 <= k.1)));
}

#[test]
fn ppmi_follows_its_formula() {
    let table = counts(&text(40, 2000), 40, window(false, 40));
    let plain = dense(&table);
    let rows = plain.sum_axis(Axis(1));
    let columns = plain.sum_axis(Axis(0)).mapv(|total| total.powf(0.75));
    for ((row, column), found) in dense(&table.into_ppmi(0.75, 1.5)).indexed_iter() {
        let ratio = plain[[row, column]] / rows[row] / (columns[column] / columns.sum());
        assert!((found - (ratio / 1.5).ln().max(0.0)).abs() < 1e-4);
    }
}

#[test]
fn stress_multiplies_a_row_by_a_power_of_its_length() {
    let table = counts(&[0, 1, BREAK, 0, 1], 2, window(false, 2));
    assert_eq!(table.stress_long_rows(0.5).row(0), [(1, 8.0)]);
}
