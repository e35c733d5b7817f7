//! Work that is shared out gives the bits of one process. Threads stand in for the processes.

use std::ops::Range;
use std::sync::{Barrier, Mutex};

use wasserbed_stats::{Alone, Cooccurrence, Share, Svd};

use crate::support::{text, unwatched, window};

const RANKS: usize = 3;

struct Rank<'a>(usize, &'a Barrier, &'a Mutex<[Vec<f32>; RANKS]>);

impl Share<()> for Rank<'_> {
    fn is_alone(&self) -> bool {
        false
    }

    fn own(&self, count: usize) -> Range<usize> {
        count * self.0 / RANKS..count * (self.0 + 1) / RANKS
    }

    fn join(&self, own: Vec<f32>) -> Result<Vec<f32>, ()> {
        let Self(rank, barrier, parts) = *self;
        parts.lock().unwrap()[rank] = own;
        barrier.wait();
        let all = parts.lock().unwrap().concat();
        barrier.wait();
        Ok(all)
    }
}

#[test]
fn counts_and_their_svd_do_not_depend_on_the_ranks() {
    let work = |ranks: &dyn Share<()>| {
        let (mut table, own) = (Cooccurrence::new(60, window(false, 50), 900), ranks.own(60));
        table.add(&text(60, 2000), own.clone(), ranks).unwrap();
        assert!(table.dropped() > 0);
        let counts = table.into_counts(own, ranks).unwrap();
        let svd = Svd::of_sparse(counts.clone(), 4, ranks, &mut unwatched).unwrap();
        (counts, svd)
    };
    let (expected, barrier, parts) = (work(&Alone), Barrier::new(RANKS), Mutex::default());
    std::thread::scope(|scope| {
        for rank in 0..RANKS {
            let (rank, expected) = (Rank(rank, &barrier, &parts), &expected);
            scope.spawn(move || assert_eq!(&work(&rank), expected));
        }
    });
}
