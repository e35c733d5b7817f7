use wasserbed_stats::{Affinities, Alone};

#[test]
fn a_weight_is_the_sum_of_its_listings_either_way_round() {
    let listed = [(2, 0, 1.0), (0, 1, 0.5), (0, 2, 2.0)];
    let rows = [
        vec![(2, 1.0), (1, 0.5), (2, 2.0)],
        vec![(0, 0.5)],
        vec![(0, 3.0)],
        vec![],
    ];
    let from_rows = Affinities::from_rows::<()>(4, &Alone, |item| rows[item].clone());
    for found in [Affinities::new(4, listed.into_iter()), from_rows.unwrap()] {
        assert_eq!(found.of(0), [(1, 0.5), (2, 3.0)]);
        assert!((1..4).all(|item| found.of(item) == rows[item]));
    }
}
