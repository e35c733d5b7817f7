//! The linear assignment problem, by shortest augmenting paths (Jonker and Volgenant 1987).
//!
//! Each column has a potential `v`, and a matched row has its least `C[i][j] - v[j]` at its own
//! column. Dijkstra's search leads from an unmatched row to a free column, with SIMD lanes along a
//! row. No potential moves by more than the optimal cost, so dear entries round nothing away.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lanes::{Lanes, vectorized};

/// A column's state, whose bits are joined to those of its path's length. Of equally near columns
/// a free one then comes first, and a scanned one never comes again.
const FREE: f32 = f32::from_bits(0);
const MATCHED: f32 = f32::from_bits(1);
const SCANNED: f32 = f32::from_bits(u32::MAX);
/// Columns are tested this many at a time, which spares branches that cannot be predicted.
const WORD: usize = u64::BITS as usize;

/// The solver's memory.
pub struct Assignment {
    /// Each column's row.
    rows: Vec<u32>,
    unmatched: Vec<u32>,
    /// The columns that a search has scanned, in order.
    scanned: Vec<usize>,
    /// The arrays of [`Columns`].
    numbers: Vec<f32>,
}

/// One problem. Each array of `f32` has a number for each column, in whole vectors.
struct Columns<'a, V> {
    zero: V,
    cost: &'a [f32],
    rows: &'a mut [u32],
    scanned: &'a mut [usize],
    /// The cost at the column's row.
    paid: &'a mut [f32],
    potentials: &'a mut [f32],
    /// Spare lanes count as scanned.
    states: &'a mut [f32],
    /// Of a search: the states, the length of the shortest path, and how many columns had been
    /// scanned when that was found. The last of those is the one before it on the path.
    marks: &'a mut [f32],
    lengths: &'a mut [f32],
    found_after: &'a mut [f32],
}

impl Assignment {
    pub fn new<V: Lanes>(size: usize) -> Self {
        Self {
            rows: vec![0; size],
            unmatched: vec![0; size],
            scanned: vec![0; size],
            numbers: vec![0.0; 6 * size.next_multiple_of(V::LEN)],
        }
    }

    /// Each column's row in the cheapest matching. The square `cost` is from 0 to 1e30, has a 0 in
    /// every row, and is followed by a vector's worth of other numbers.
    pub fn solve<V: Lanes>(&mut self, isa: V::Isa, cost: &[f32]) -> &[u32] {
        match self.rows.len().div_ceil(V::LEN) {
            1 => self.solve_sized::<V, 1>(isa, cost),
            2 => self.solve_sized::<V, 2>(isa, cost),
            4 => self.solve_sized::<V, 4>(isa, cost),
            _ => self.solve_sized::<V, 0>(isa, cost),
        }
        &self.rows
    }

    /// `W` is the number of vectors in a row, or 0 if it is known only at run time.
    fn solve_sized<V: Lanes, const W: usize>(&mut self, isa: V::Isa, cost: &[f32]) {
        vectorized!(isa, {
            let size = self.rows.len();
            let width = V::LEN * if W == 0 { size.div_ceil(V::LEN) } else { W };
            let mut rest = &mut self.numbers[..6 * width];
            let mut array = || rest.split_off_mut(..width).expect("there are six");
            let mut columns = Columns {
                zero: V::splat(isa, 0.0),
                cost,
                rows: &mut self.rows,
                scanned: &mut self.scanned,
                paid: array(),
                potentials: array(),
                states: array(),
                marks: array(),
                lengths: array(),
                found_after: array(),
            };
            let count = columns.match_zeros(&mut self.unmatched);
            for &row in &self.unmatched[..count] {
                let free = columns.search(row);
                columns.augment(row, free);
            }
        })
    }
}

impl<'a, V: Lanes> Columns<'a, V> {
    /// The vectors of the word that starts at column `first`.
    #[inline(always)]
    fn word(&self, first: usize) -> Range<usize> {
        first / V::LEN..self.states.len().min(first + WORD) / V::LEN
    }

    #[inline(always)]
    fn load(&self, numbers: &[f32], vector: usize) -> V {
        V::from_slice(self.zero.token(), &numbers[vector * V::LEN..][..V::LEN])
    }

    #[inline(always)]
    fn row(&self, row: u32) -> &'a [f32] {
        &self.cost[row as usize * self.rows.len()..][..self.states.len()]
    }

    /// Gives each row a free column that costs nothing. Lists and counts the rows that get none.
    #[inline(always)]
    fn match_zeros(&mut self, unmatched: &mut [u32]) -> usize {
        let mut count = self.rows.len();
        self.paid.fill(0.0);
        self.potentials.fill(0.0);
        self.states.fill(MATCHED);
        self.states[count..].fill(SCANNED);
        (unmatched.iter_mut().zip(0..)).for_each(|(place, row)| *place = row);
        for word in 0..self.states.len().div_ceil(WORD) {
            let first = word * WORD;
            let mut free = u64::MAX >> (first + WORD).saturating_sub(self.rows.len());
            for place in 0..std::mem::take(&mut count) {
                let (row, mut hits) = (unmatched[place], 0);
                for at in self.word(first) {
                    let zeros = self.load(self.row(row), at).simd_eq(0.0);
                    hits |= zeros.to_bitmask() << (at * V::LEN - first);
                }
                hits &= free;
                if hits == 0 {
                    (unmatched[count], count) = (row, count + 1);
                } else {
                    self.rows[first + hits.trailing_zeros() as usize] = row;
                    free ^= hits & hits.wrapping_neg();
                }
            }
            while free != 0 {
                self.states[first + free.trailing_zeros() as usize] = FREE;
                free &= free - 1;
            }
        }
        count
    }

    /// The nearest free column from `row`, with the potentials moved so that its path costs nothing.
    #[inline(always)]
    fn search(&mut self, mut row: u32) -> usize {
        let (zero, vectors) = (self.zero, self.states.len() / V::LEN);
        self.marks.copy_from_slice(self.states);
        self.lengths.fill(f32::INFINITY);
        self.found_after.fill(0.0);
        let (mut level, mut offset, mut count) = (zero, zero, 0);
        // Loading a vector just after one of its lanes was stored stalls, which a short row feels.
        let (is_short, mut last) = (vectors <= 2, zero.all(-1.0));
        loop {
            let (costs, mut least) = (self.row(row), zero.all(SCANNED).to_bits());
            for at in 0..vectors {
                let reduced = self.load(costs, at) - self.load(self.potentials, at);
                // Rounding must not shorten the path to a scanned column.
                let (new, old) = ((reduced + offset).max(level), self.load(self.lengths, at));
                // A plain choice would compile to a masked store, which is slow on some processors.
                let now = new.simd_lt(old).select(zero.all(count as f32), zero);
                let found_after = now.larger(self.load(self.found_after, at));
                store(found_after, self.found_after, at);
                store(new.smaller(old), self.lengths, at);
                if is_short {
                    let columns = V::from_fn(zero.token(), |lane| (at * V::LEN + lane) as f32);
                    let mark = columns.simd_eq(last).select(zero.all(SCANNED), zero);
                    let marks = mark.to_bits() | self.load(self.marks, at).to_bits();
                    store(V::from_bits(marks), self.marks, at);
                }
                least = least.min(self.keys(at));
            }
            let column = self.find(V::Bits::splat(zero.token(), least.reduce_min()));
            level = zero.all(self.lengths[column]);
            if self.states[column].to_bits() == FREE.to_bits() {
                for at in 0..vectors {
                    let shift = (self.load(self.lengths, at) - level).min(0.0);
                    store(self.load(self.potentials, at) + shift, self.potentials, at);
                }
                return column;
            }
            if !is_short {
                self.marks[column] = SCANNED;
            }
            (self.scanned[count], last) = (column, zero.all(column as u32 as f32));
            offset = level - (self.paid[column] - self.potentials[column]);
            (row, count) = (self.rows[column], count + 1);
        }
    }

    #[inline(always)]
    fn keys(&self, vector: usize) -> V::Bits {
        self.load(self.lengths, vector).to_bits() | self.load(self.marks, vector).to_bits()
    }

    /// The first column that has this key.
    #[inline(always)]
    fn find(&self, key: V::Bits) -> usize {
        for word in 0..self.states.len().div_ceil(WORD) {
            let (first, mut hits) = (word * WORD, 0);
            for at in self.word(first) {
                hits |= self.keys(at).simd_eq(key).to_bitmask() << (at * V::LEN - first);
            }
            if hits != 0 {
                return first + hits.trailing_zeros() as usize;
            }
        }
        unreachable!("the least key is some column's")
    }

    /// Moves each row on the path from `first` to the `free` column one column on.
    #[inline(always)]
    fn augment(&mut self, first: u32, free: usize) {
        self.states[free] = MATCHED;
        let mut next = Some(free);
        while let Some(column) = next {
            let before = (self.found_after[column] as usize).checked_sub(1);
            next = before.map(|place| self.scanned[place]);
            let row = next.map_or(first, |before| self.rows[before]);
            (self.rows[column], self.paid[column]) = (row, self.row(row)[column]);
        }
    }
}

#[inline(always)]
fn store<V: Lanes>(values: V, numbers: &mut [f32], vector: usize) {
    values.store_slice(&mut numbers[vector * V::LEN..][..V::LEN]);
}
