//! The sum of what shards have changed, as integers that are packed three to a word. A sum of such
//! words is the word of the sums, so long as each stays in its range.

use multiversion::multiversion;
use rayon::prelude::*;

use crate::train::backend::{State, StepConfig};

const BITS: u32 = 21;
/// In a round, one shard moves a number by at most this many times the run's highest rate.
const FARTHEST: f32 = 16.0;
/// And it adds at most this many times what AdaGrad's sum was, or was taken to be.
const MOST_GROWTH: f32 = 64.0;
const LEAST_SUM: f32 = 1e-2;
const ROWS_A_TASK: usize = 1024;

pub(super) struct Changes {
    /// For each row: the sum over the shards of the square of its cloud's change, then the change of
    /// the cloud and of the optimiser's state.
    pub sums: Vec<i64>,
    layout: Layout,
}

#[derive(Clone, Copy)]
struct Layout {
    numbers: usize,
    moments: usize,
    /// The largest integer from one shard, and the move that 1 stands for.
    most: f32,
    unit: f32,
}

impl Layout {
    fn words(self) -> usize {
        1 + (self.numbers + self.moments).div_ceil(3)
    }

    fn unit_of_sum(self, sum: f32) -> f32 {
        sum.max(LEAST_SUM) * (MOST_GROWTH / self.most)
    }
}

type Row<'a> = (&'a mut [i64], (&'a mut [f32], &'a mut [f32]));

impl Changes {
    pub fn new(config: &StepConfig, state: &State, shards: usize) -> Self {
        let most = (((1 << (BITS - 1)) - 1) / shards) as f32;
        let layout = Layout {
            numbers: config.geometry.numbers(),
            moments: config.optimizer.state_size(&config.geometry),
            most,
            unit: (FARTHEST / most * config.schedule.rate).max(f32::MIN_POSITIVE),
        };
        let sums = vec![0; state.points.len() / layout.numbers * layout.words()];
        Self { sums, layout }
    }

    fn rows<'a>(
        &'a mut self,
        state: &'a mut State,
    ) -> impl IndexedParallelIterator<Item = Row<'a>> {
        let clouds = state.points.par_chunks_exact_mut(self.layout.numbers);
        let rows = clouds.zip(state.moments.par_chunks_exact_mut(self.layout.moments));
        let sums = self.sums.par_chunks_exact_mut(self.layout.words());
        sums.zip(rows).with_min_len(ROWS_A_TASK)
    }

    /// Adds how `state` differs from `before`, and undoes that. `false` if a change is not finite.
    pub fn take_back(&mut self, state: &mut State, before: &State) -> bool {
        let layout = self.layout;
        let earlier = (before.points.par_chunks_exact(layout.numbers))
            .zip(before.moments.par_chunks_exact(layout.moments));
        let sound = self.rows(state).zip(earlier).map_init(
            || vec![0; 3 * (layout.words() - 1)],
            |wholes, (row, before)| take_back(layout, row, before, wholes),
        );
        sound.reduce(|| true, |a, b| a && b)
    }

    /// A row moves by s × min(1, Σ |sᵢ|² / |s|²), where s = Σ sᵢ: equal changes are averaged, and
    /// orthogonal ones added.
    pub fn apply(&mut self, state: &mut State) {
        let layout = self.layout;
        let apply = |wholes: &mut Vec<f32>, (sums, (cloud, moments)): Row| {
            for (three, &word) in wholes.as_chunks_mut().0.iter_mut().zip(&sums[1..]) {
                *three = unpack(word).map(|whole| whole as f32);
            }
            let (moves, growths) = wholes.split_at(layout.numbers);
            let square = wasserbed_stats::dot(moves, moves);
            let unit = layout.unit * (sums[0] as f32 / square.max(1.0)).min(1.0);
            (cloud.iter_mut().zip(moves)).for_each(|(number, moved)| *number += unit * moved);
            (moments.iter_mut().zip(growths))
                .for_each(|(sum, grown)| *sum += layout.unit_of_sum(*sum) * grown);
        };
        (self.rows(state)).for_each_init(|| vec![0.0; 3 * (layout.words() - 1)], apply);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn take_back(layout: Layout, row: Row, before: (&[f32], &[f32]), wholes: &mut [i32]) -> bool {
    let ((sums, (cloud, moments)), (old_cloud, old_moments)) = (row, before);
    let bits = bytemuck::cast_slice::<f32, u32>;
    if bits(moments) == bits(old_moments) && bits(cloud) == bits(old_cloud) {
        return true;
    }
    let (moves, growths) = wholes.split_at_mut(layout.numbers);
    let (mut is_finite, inverse) = (true, layout.unit.recip());
    for ((whole, now), &then) in moves.iter_mut().zip(cloud).zip(old_cloud) {
        let change = std::mem::replace(now, then) - then;
        is_finite &= change.is_finite();
        *whole = nearest(change * inverse, layout.most);
    }
    for ((whole, now), &then) in growths.iter_mut().zip(moments).zip(old_moments) {
        let growth = (std::mem::replace(now, then) - then) / layout.unit_of_sum(then);
        // Rounded up, since a sum of 0 would give the faintest gradient a full step in every round.
        *whole = nearest(growth.ceil(), layout.most);
    }
    sums[0] += moves
        .iter()
        .map(|&moved| i64::from(moved).pow(2))
        .sum::<i64>();
    for (sum, three) in sums[1..].iter_mut().zip(wholes.as_chunks().0) {
        *sum = sum.wrapping_add(pack(*three));
    }
    is_finite
}

/// The nearest integer of at most this size. Unlike `as`, this is vectorised.
#[inline(always)]
fn nearest(number: f32, most: f32) -> i32 {
    const ROUNDER: f32 = 12_582_912.0;
    (number.max(-most).min(most) + ROUNDER).to_bits() as i32 - ROUNDER.to_bits() as i32
}

#[inline(always)]
fn pack([a, b, c]: [i32; 3]) -> i64 {
    i64::from(a) + (i64::from(b) << BITS) + (i64::from(c) << (2 * BITS))
}

fn unpack(mut word: i64) -> [i64; 3] {
    [(); 3].map(|()| {
        let lowest = word << (64 - BITS) >> (64 - BITS);
        word = (word - lowest) >> BITS;
        lowest
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_of_words_holds_the_sums_up_to_the_edge_of_their_range() {
        let most = ((1 << (BITS - 1)) - 1) / 16;
        for three in [[most, -most, most], [-most, most, -most], [-1, 0, 1]] {
            let wholes = three.map(|whole| nearest(whole as f32 + 0.3, most as f32));
            assert_eq!(
                unpack(16 * pack(wholes)),
                three.map(|whole| 16 * i64::from(whole))
            );
        }
        assert_eq!(nearest(1e30, most as f32), most);
    }
}
