//! Passes over a row-major matrix of lanes.
//!
//! `N` is the side of a square matrix, or 0 if the size is known only at run time. `B` is how many
//! sums are kept in registers.

use super::lanes::{Lanes, SEED};

/// Rows and columns.
#[derive(Clone, Copy)]
pub struct Size(pub usize, pub usize);

impl Size {
    /// The same size, as constants where `N` gives them.
    #[inline(always)]
    pub fn known<const N: usize>(self) -> (usize, usize) {
        if N == 0 { (self.0, self.1) } else { (N, N) }
    }

    /// The block of at most 8 that covers the shorter side with the least overlap.
    pub fn block(self) -> usize {
        let side = self.0.min(self.1);
        side.div_ceil(side.div_ceil(8))
    }
}

/// Calls `$function::<N>`, compiled for the size if it is a usual one.
macro_rules! by_size {
    ($size:expr, $($function:ident).+ ($($argument:expr),*)) => {
        match $size {
            Size(4, 4) => $($function).+::<4>($($argument),*),
            Size(5, 5) => $($function).+::<5>($($argument),*),
            Size(8, 8) => $($function).+::<8>($($argument),*),
            Size(16, 16) => $($function).+::<16>($($argument),*),
            _ => $($function).+::<0>($($argument),*),
        }
    };
}

/// Calls `$function::<N, B>`.
macro_rules! by_block {
    ($size:expr, $($function:ident).+ ($($argument:expr),*)) => {
        match $size {
            Size(4, 4) => $($function).+::<4, 4>($($argument),*),
            Size(5, 5) => $($function).+::<5, 5>($($argument),*),
            Size(8, 8) => $($function).+::<8, 8>($($argument),*),
            Size(16, 16) => $($function).+::<16, 8>($($argument),*),
            size => match size.block() {
                8 => $($function).+::<0, 8>($($argument),*),
                7 => $($function).+::<0, 7>($($argument),*),
                6 => $($function).+::<0, 6>($($argument),*),
                5 => $($function).+::<0, 5>($($argument),*),
                3 | 4 => $($function).+::<0, 3>($($argument),*),
                _ => $($function).+::<0, 2>($($argument),*),
            },
        }
    };
}

pub(super) use {by_block, by_size};

/// The starts of blocks of `B` that cover `0..len`. The last may overlap the one before.
#[inline(always)]
pub fn blocks<const B: usize>(len: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(B)).map(move |block| (block * B).min(len - B))
}

/// `B` entries from `first` on.
#[inline(always)]
pub fn window<V, const B: usize>(values: &[V], first: usize) -> &[V; B] {
    values[first..].first_chunk().expect("a block fits its row")
}

/// Entries `first..first + B` of `matrix · right`.
#[inline(always)]
pub fn row_sums<V: Lanes, const B: usize>(matrix: &[V], right: &[V], first: usize) -> [V; B] {
    let width = right.len();
    let mut rows = [right; B];
    for (at, row) in rows.iter_mut().enumerate() {
        *row = &matrix[(first + at) * width..][..width];
    }
    let mut sums = [right[0].all(SEED); B];
    for (j, &factor) in right.iter().enumerate() {
        for (sum, row) in sums.iter_mut().zip(&rows) {
            *sum = row[j].mul_add(factor, *sum);
        }
    }
    sums
}

/// Entries `first..first + B` of `leftᵀ · matrix`.
#[inline(always)]
pub fn column_sums<V: Lanes, const B: usize>(
    left: &[V],
    matrix: &[V],
    width: usize,
    first: usize,
) -> [V; B] {
    let mut sums = [left[0].all(SEED); B];
    for (&factor, row) in left.iter().zip(matrix.chunks_exact(width)) {
        for (sum, entry) in sums.iter_mut().zip(window::<V, B>(row, first)) {
            *sum = entry.mul_add(factor, *sum);
        }
    }
    sums
}

/// One half of a Sinkhorn step: `u = a / Kv`.
#[inline(always)]
pub fn scale_rows<V: Lanes, const B: usize>(kernel: &[V], a: &[V], v: &[V], u: &mut [V]) {
    for first in blocks::<B>(u.len()) {
        let sums = row_sums::<V, B>(kernel, v, first);
        let (a, u) = (window::<V, B>(a, first), &mut u[first..][..B]);
        for at in 0..B {
            u[at] = a[at] / sums[at];
        }
    }
}

/// The other half: `v = b / Kᵀu`.
#[inline(always)]
pub fn scale_columns<V: Lanes, const B: usize>(kernel: &[V], b: &[V], u: &[V], v: &mut [V]) {
    for first in blocks::<B>(v.len()) {
        let sums = column_sums::<V, B>(u, kernel, v.len(), first);
        let (b, v) = (window::<V, B>(b, first), &mut v[first..][..B]);
        for at in 0..B {
            v[at] = b[at] / sums[at];
        }
    }
}
