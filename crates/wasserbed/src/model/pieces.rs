//! The solver's work in pieces, between which it can be stopped.

use std::ops::Range;

use wasserbed_ot::{Pairs, Solver, Tally};

use super::{Geometry, Model};
use crate::Result;
use crate::base::stop;

/// About the entries of cost matrices in a piece: some tens of milliseconds of work.
const ENTRIES: usize = 1 << 19;
const WIDEST_SIMD: usize = 16;

impl Geometry {
    /// Gives `work` each piece of `pairs`, and the piece's place among them.
    pub(crate) fn in_pieces(
        &self,
        solver: &mut Solver,
        pairs: Pairs,
        mut work: impl FnMut(&mut Solver, Pairs, Range<usize>),
    ) -> Result<()> {
        let count = pairs.left.len();
        let size = match solver.is_vectorized() {
            true => ENTRIES
                .div_ceil(self.points.pow(2))
                .next_multiple_of(WIDEST_SIMD),
            false => 1,
        };
        for start in (0..count).step_by(size) {
            stop::check()?;
            let at = start..count.min(start + size);
            let (left, right) = (&pairs.left[at.clone()], &pairs.right[at.clone()]);
            work(
                solver,
                Pairs {
                    left,
                    right,
                    ..pairs
                },
                at,
            );
        }
        Ok(())
    }
}

impl Model {
    /// [`Solver::distances`], which can be stopped.
    pub(crate) fn solve_pairs(
        &self,
        solver: &mut Solver,
        pairs: Pairs,
        distances: &mut [f32],
    ) -> Result<Tally> {
        let mut tally = Tally::default();
        self.geometry()
            .in_pieces(solver, pairs, |solver, piece, at| {
                tally += solver.distances(piece, &mut distances[at]);
            })?;
        Ok(tally)
    }
}
