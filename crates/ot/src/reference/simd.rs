//! The inner loops, in either precision, at the processor's best SIMD level.

// Kernels index several small arrays in step, which iterators would only obscure.
#![allow(clippy::needless_range_loop)]

use std::f64::consts::{LN_2, LOG2_E};

use fearless_simd::SimdFloatElement;
use fearless_simd::prelude::*;

use crate::Real;

/// Runs `$body` with the best instructions that the processor has.
macro_rules! vectorized {
    ($isa:pat => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $isa => $body)
    };
}
pub(super) use vectorized;

/// A number in a kernel or a matrix product.
pub(super) trait Entry: Real + SimdFloatElement<Bits: From<u8>> {
    /// The bits of the mantissa.
    const DIGITS: u32;
    /// The exponent's bits in the number 1.
    const BIAS: f64;
    /// The degree at which the series of `exp` has them all.
    const DEGREE: usize;
    /// The logarithm of the least entry that is kept.
    const LEAST_LOG: f64;
    /// Sums of products start here, so that they never pass through the slow subnormal numbers.
    const SEED: Self;
}

impl Entry for f32 {
    const DIGITS: u32 = 23;
    const BIAS: f64 = 127.0;
    const DEGREE: usize = 6;
    const LEAST_LOG: f64 = -70.0;
    const SEED: f32 = 1e-32;
}

impl Entry for f64 {
    const DIGITS: u32 = 52;
    const BIAS: f64 = 1023.0;
    const DEGREE: usize = 12;
    const LEAST_LOG: f64 = -500.0;
    const SEED: f64 = 1e-280;
}

/// Rounds a row's length up to whole vectors of `T`.
pub(super) fn padded<T: Entry>(len: usize) -> usize {
    fn lanes<T: Entry, S: Simd>(_: S) -> usize {
        T::Native::<S>::LEN
    }
    len.next_multiple_of(vectorized!(isa => lanes::<T, _>(isa)))
}

/// Replaces each number of whole vectors, none above 0, by its exponential.
#[inline(always)]
pub(super) fn exponentiate<T: Entry, S: Simd>(isa: S, values: &mut [T]) {
    const SERIES: [f64; 13] = {
        let (mut series, mut k) = ([1.0; 13], 1);
        while k < 13 {
            series[k] = series[k - 1] / k as f64;
            k += 1;
        }
        series
    };
    // ln 2 in two parts, of which the first times a whole number is exact.
    const HIGH: f64 = 355.0 / 512.0;
    const LOW: f64 = LN_2 - HIGH + 2.319_046_813_846_3e-17;
    let all = |value: f64| T::Native::<S>::splat(isa, T::narrow(value));
    // Adding this leaves the exponent's bits for the nearest power of 2 in the low bits.
    let rounder = all(1.5 * (1_u64 << T::DIGITS) as f64 + T::BIAS);
    for values in values.chunks_exact_mut(T::Native::<S>::LEN) {
        let z = T::Native::<S>::from_slice(isa, values).max(all(T::LEAST_LOG));
        let rounded = z.mul_add(all(LOG2_E), rounder);
        let whole = rounded - rounder;
        let rest = whole.mul_add(all(-LOW), whole.mul_add(all(-HIGH), z));
        // The even and the odd terms apart, which halves the chain.
        let square = rest * rest;
        let (mut even, mut odd) = (all(SERIES[T::DEGREE]), all(SERIES[T::DEGREE - 1]));
        for k in (1..T::DEGREE / 2).rev() {
            even = even.mul_add(square, all(SERIES[2 * k]));
            odd = odd.mul_add(square, all(SERIES[2 * k - 1]));
        }
        let power = T::Native::<S>::from_bits(rounded.to_bits() << T::DIGITS);
        let result = even.mul_add(rest, odd).mul_add(rest, all(1.0)) * power;
        let kept = z.simd_gt(all(T::LEAST_LOG));
        kept.select(result, all(0.0)).store_slice(values);
    }
}

/// For `R` rows of whole vectors, adds `weigh(r, <row r, x>)` times each row to `sums`.
#[inline(always)]
pub(super) fn sweep<const R: usize, T: Entry, S: Simd>(
    isa: S,
    rows: &[T],
    x: &[T],
    sums: &mut [T],
    mut weigh: impl FnMut(usize, f64) -> f64,
) {
    let (lanes, len) = (T::Native::<S>::LEN, x.len());
    let (rows, sums): ([&[T]; R], _) = (
        std::array::from_fn(|r| &rows[r * len..][..len]),
        &mut sums[..len],
    );
    let load = |values: &[T], at: usize| T::Native::<S>::from_slice(isa, &values[at..at + lanes]);
    let mut dots = [T::Native::<S>::splat(isa, T::SEED); R];
    let mut at = 0;
    while at + lanes <= len {
        for r in 0..R {
            dots[r] = load(rows[r], at).mul_add(load(x, at), dots[r]);
        }
        at += lanes;
    }
    let mut weights = dots;
    for r in 0..R {
        weights[r] = T::Native::<S>::splat(isa, T::narrow(weigh(r, dots[r].reduce_sum().into())));
    }
    at = 0;
    while at + lanes <= len {
        let mut sum = load(sums, at);
        for r in 0..R {
            sum = load(rows[r], at).mul_add(weights[r], sum);
        }
        sum.store_slice(&mut sums[at..at + lanes]);
        at += lanes;
    }
}

/// The product of each of `left` with each of `right`. All are whole vectors, of one length.
#[inline(always)]
pub(super) fn dots<const R: usize, const C: usize, T: Entry, S: Simd>(
    isa: S,
    mut left: [&[T]; R],
    mut right: [&[T]; C],
) -> [[f64; C]; R] {
    let (lanes, len) = (T::Native::<S>::LEN, left[0].len());
    // This spares the loop its bounds checks.
    for r in 0..R {
        left[r] = &left[r][..len];
    }
    for c in 0..C {
        right[c] = &right[c][..len];
    }
    let zero = T::Native::<S>::splat(isa, T::default());
    let mut sums = [[zero; C]; R];
    while right[0].len() >= lanes {
        let mut held = [zero; C];
        for c in 0..C {
            held[c] = T::Native::<S>::from_slice(isa, &right[c][..lanes]);
            right[c] = &right[c][lanes..];
        }
        for r in 0..R {
            let factor = T::Native::<S>::from_slice(isa, &left[r][..lanes]);
            left[r] = &left[r][lanes..];
            for c in 0..C {
                sums[r][c] = factor.mul_add(held[c], sums[r][c]);
            }
        }
    }
    let mut totals = [[0.0; C]; R];
    for r in 0..R {
        for c in 0..C {
            totals[r][c] = sums[r][c].reduce_sum().into();
        }
    }
    totals
}

/// Of whole vectors.
#[inline(always)]
pub(super) fn squared_norm<T: Entry, S: Simd>(isa: S, values: &[T]) -> f64 {
    let lanes = T::Native::<S>::LEN;
    let mut sums = [T::Native::<S>::splat(isa, T::default()); 4];
    let runs = values.chunks_exact(4 * lanes);
    for values in runs.remainder().chunks_exact(lanes) {
        let values = T::Native::<S>::from_slice(isa, values);
        sums[0] = values.mul_add(values, sums[0]);
    }
    for run in runs {
        for k in 0..4 {
            let values = T::Native::<S>::from_slice(isa, &run[k * lanes..][..lanes]);
            sums[k] = values.mul_add(values, sums[k]);
        }
    }
    ((sums[0] + sums[1]) + (sums[2] + sums[3]))
        .reduce_sum()
        .into()
}

/// Adds `factor · table[start..]` to `sums`, which is whole vectors, for each `(factor, start)`.
#[inline(always)]
pub(super) fn combine<S: Simd>(isa: S, sums: &mut [f64], table: &[f64], terms: &[(f64, usize)]) {
    #[inline(always)]
    fn part<const N: usize, S: Simd>(
        isa: S,
        sums: &mut [f64],
        table: &[f64],
        terms: &[(f64, usize)],
    ) {
        let lanes = S::f64s::LEN;
        let mut held = [S::f64s::splat(isa, 0.0); N];
        for k in 0..N {
            held[k] = S::f64s::from_slice(isa, &sums[k * lanes..][..lanes]);
        }
        for &(factor, start) in terms {
            let row = &table[start..][..N * lanes];
            for k in 0..N {
                let entries = S::f64s::from_slice(isa, &row[k * lanes..][..lanes]);
                held[k] = entries.mul_add(factor, held[k]);
            }
        }
        for k in 0..N {
            held[k].store_slice(&mut sums[k * lanes..][..lanes]);
        }
    }
    let lanes = S::f64s::LEN;
    // The processor reads ahead in only so many rows at a time.
    for terms in terms.chunks(16) {
        let mut at = 0;
        while at < sums.len() {
            let (sums, table) = (&mut sums[at..], &table[at..]);
            let vectors = (sums.len() / lanes).min(4);
            match vectors {
                4 => part::<4, S>(isa, sums, table, terms),
                3 => part::<3, S>(isa, sums, table, terms),
                2 => part::<2, S>(isa, sums, table, terms),
                _ => part::<1, S>(isa, sums, table, terms),
            }
            at += vectors * lanes;
        }
    }
}

/// Joins `term(left[k], right[k])` for all `k`, in an order that lets the compiler use vectors.
#[inline(always)]
pub(super) fn fold(
    (left, right): (&[f64], &[f64]),
    start: f64,
    term: impl Fn(f64, f64) -> f64,
    join: impl Fn(f64, f64) -> f64,
) -> f64 {
    let (left, left_rest) = left.as_chunks::<8>();
    let (right, right_rest) = right.as_chunks::<8>();
    let mut parts = [start; 8];
    for (left, right) in left.iter().zip(right) {
        for k in 0..8 {
            parts[k] = join(parts[k], term(left[k], right[k]));
        }
    }
    for half in [4, 2, 1] {
        for k in 0..half {
            parts[k] = join(parts[k], parts[k + half]);
        }
    }
    let rest = left_rest.iter().zip(right_rest);
    rest.fold(parts[0], |all, (&left, &right)| {
        join(all, term(left, right))
    })
}

#[inline(always)]
pub(super) fn dot(left: &[f64], right: &[f64]) -> f64 {
    fold((left, right), 0.0, |x, y| x * y, |x, y| x + y)
}

#[inline(always)]
pub(super) fn sum(values: &[f64]) -> f64 {
    fold((values, values), 0.0, |x, _| x, |x, y| x + y)
}

/// The sum of the magnitudes.
#[inline(always)]
pub(super) fn norm(values: &[f64]) -> f64 {
    fold((values, values), 0.0, |x, _| x.abs(), |x, y| x + y)
}

#[inline(always)]
pub(super) fn least(values: &[f64]) -> f64 {
    fold((values, values), f64::INFINITY, |x, _| x, smaller)
}

#[inline(always)]
pub(super) fn most(values: &[f64]) -> f64 {
    fold((values, values), f64::NEG_INFINITY, |x, _| x, larger)
}

/// One instruction, where `f64::min` takes three to pass over a NaN.
#[inline(always)]
pub(super) fn smaller(x: f64, y: f64) -> f64 {
    if x < y { x } else { y }
}

#[inline(always)]
pub(super) fn larger(x: f64, y: f64) -> f64 {
    if x > y { x } else { y }
}

/// Bit `k` says whether number `k` is above 1.
#[inline(always)]
pub(super) fn above_one<S: Simd>(isa: S, values: &[f64; 64]) -> u64 {
    let mut bits = 0;
    for at in (0..64).step_by(S::f64s::LEN) {
        let values = S::f64s::from_slice(isa, &values[at..][..S::f64s::LEN]);
        bits |= values.simd_gt(1.0).to_bitmask() << at;
    }
    bits
}
