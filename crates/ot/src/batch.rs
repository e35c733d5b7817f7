use std::ops::Range;

use crate::{Ground, Real, Request, Shape};

/// How many times slower one pair at a time is than the lanes, roughly.
const PRECISE_COST: usize = 8;
/// The most work a pair in the lanes, in coordinates of cost entries. Beyond it they gain little,
/// and a lone pair would pay too much for the idle ones.
const MOST_LANE_WORK: usize = 40 * 48 * 48;

/// Pair `t` is cloud `left[t]` of table `x` against cloud `right[t]` of table `y`.
#[derive(Clone, Copy, Debug)]
pub struct Pairs<'a> {
    /// The left table, `[clouds, shape.left, shape.dim]`.
    pub x: &'a [f32],
    /// The right table, `[clouds, shape.right, shape.dim]`; it may be the same as `x`.
    pub y: &'a [f32],
    /// Each pair's cloud in `x`.
    pub left: &'a [u32],
    /// Each pair's cloud in `y`.
    pub right: &'a [u32],
}

/// Pairs of clouds. Each slice holds one entry a pair, or a single entry that every pair shares.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a, T> {
    /// The sizes of one pair.
    pub shape: Shape,
    /// The left clouds, `[pairs, left, dim]`.
    pub x: &'a [T],
    /// The right clouds, `[pairs, right, dim]`.
    pub y: &'a [T],
    /// The masses of the left points, `[pairs, left]`, each row summing to 1; equal if absent.
    pub a: Option<&'a [T]>,
    /// The masses of the right points, `[pairs, right]`.
    pub b: Option<&'a [T]>,
}

impl<'a, T> Batch<'a, T> {
    /// Clouds whose points have equal masses.
    pub fn new(shape: Shape, x: &'a [T], y: &'a [T]) -> Self {
        Self {
            shape,
            x,
            y,
            a: None,
            b: None,
        }
    }

    /// Whether either side has masses.
    pub fn is_weighted(&self) -> bool {
        self.a.is_some() || self.b.is_some()
    }

    /// Some of the pairs. Panics if they are not all in the batch.
    pub fn part(&self, pairs: Range<usize>) -> Self {
        let rows = |all: &'a [T], len: usize| match all.len() == len {
            true => all,
            false => &all[pairs.start * len..pairs.end * len],
        };
        let Shape { left, right, dim } = self.shape;
        Self {
            shape: self.shape,
            x: rows(self.x, left * dim),
            y: rows(self.y, right * dim),
            a: self.a.map(|a| rows(a, left)),
            b: self.b.map(|b| rows(b, right)),
        }
    }
}

impl<T: Real> Batch<'_, T> {
    /// How many pairs, at least 1, take about as long as `entries` cost entries on the `f32` path.
    pub fn pairs_worth(&self, entries: usize, request: &Request) -> usize {
        let Shape { left, right, dim } = self.shape;
        let each = left.saturating_mul(right).saturating_mul(dim.div_ceil(4));
        let slowness = if self.is_fast(request) {
            1
        } else {
            PRECISE_COST
        };
        (entries / slowness / each.saturating_add(8)).max(1)
    }

    pub(crate) fn is_fast(&self, request: &Request) -> bool {
        self.shape.suits_lanes::<T>(self.is_weighted(), request)
    }
}

impl Shape {
    /// Whether pairs go side by side in the `f32` lanes. Their number has no say, so that it cannot
    /// change a result.
    pub(crate) fn suits_lanes<T>(self, is_weighted: bool, request: &Request) -> bool {
        let (Self { left, right, dim }, settings) = (self, &request.settings);
        let (is_exact, is_fixed) = (settings.reg == 0.0, settings.iterations.is_some());
        // Newton's steps factorise a matrix of `right` × `right`.
        let (height, steps) = match is_exact || left == 1 {
            true => (left, 0),
            false => (left.max(right), 24),
        };
        let work = (height.saturating_mul(right)).saturating_mul(2 * dim + steps);
        // The lanes gain far more on these than on a plain distance.
        let is_laborious = request.gradient.is_some() || is_fixed || settings.bounded;
        let most = MOST_LANE_WORK * if is_laborious && !is_exact { 8 } else { 1 };
        // The divergence is a small difference of large costs. Fixed steps and exact transport need
        // massless points dropped, and the latter more digits than a general power has in `f32`.
        let needs_digits = request.debias
            || is_weighted && (is_exact || is_fixed)
            || is_exact && ![1.0, 2.0].contains(&settings.p) && (left != right || left <= 2);
        size_of::<T>() == size_of::<f32>()
            && (work <= most || settings.ground == Ground::Hyperbolic)
            && !needs_digits
    }
}
