//! Exact transport by the network simplex method.
//!
//! A basis is a spanning tree of the rows and columns, with potentials such that
//! `u[i] + v[j] = C[i][j]` on its arcs. A pivot brings in an arc whose reduced cost
//! `C[i][j] - u[i] - v[j]` is negative, and sends mass around the cycle that it closes.
//! Masses are integers, so that ties are exact. The larger cloud gives the rows.

mod tree;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4};

use crate::stop;
use tree::{Node, Tree};

/// The units in a mass of 1.
const UNITS: f64 = (1_u64 << 62) as f64;
/// Mass below this share of the total is the rounding error of the weights.
const DUST: f64 = 1e-14;

/// An exact solver and its memory.
#[derive(Default)]
pub(crate) struct Exact {
    tree: Tree,
    rows: usize,
    columns: usize,
    /// The row at which the search for an arc goes on.
    cursor: usize,
    stride: usize,
    /// The search takes the best arc of this many rows, which hold about √(entries).
    block: usize,
    /// By column, what the start subtracts from its costs; minus infinity once it is full.
    prices: Vec<f64>,
    /// The rows in the order of the start, each in the low bits of its key.
    order: Vec<u64>,
    is_transposed: bool,
}

impl Exact {
    /// The entries `(row, column, mass)` of the cheapest plan that are not 0, for a finite `cost` of
    /// `[a.len(), b.len()]` that is not negative, and weights that each sum to 1.
    pub fn solve(
        &mut self,
        cost: &[f64],
        a: &[f64],
        b: &[f64],
    ) -> impl Iterator<Item = (usize, usize, f64)> {
        let is_wide = a.len() < b.len();
        self.is_transposed = is_wide;
        let mut transposed = Vec::new();
        if is_wide {
            transposed = vec![0.0; cost.len()];
            for (band, rows) in cost.chunks(8 * b.len()).enumerate() {
                for (j, column) in transposed.chunks_exact_mut(a.len()).enumerate() {
                    for (entry, row) in column[8 * band..].iter_mut().zip(rows.chunks(b.len())) {
                        *entry = row[j];
                    }
                }
            }
        }
        let (cost, a, b) = if is_wide {
            (&transposed[..], b, a)
        } else {
            (cost, a, b)
        };
        dispatch!(Level::new(), simd => self.solve_tall(simd, cost, a, b));
        (self.plan()).map(move |(i, j, mass)| if is_wide { (j, i, mass) } else { (i, j, mass) })
    }

    /// `u` and `v` of the last plan: its cost's gradients by `a` and `b`, up to a constant. Where the
    /// cost has a corner, as with equal masses on both sides, they are one of its subgradients.
    pub fn potentials(&self) -> [Vec<f64>; 2] {
        let u = (0..self.rows).map(|row| self.tree.row_potential(row));
        let (u, v) = (u.collect(), self.tree.column_potentials().to_vec());
        if self.is_transposed { [v, u] } else { [u, v] }
    }

    #[inline(always)]
    fn solve_tall<S: Simd>(&mut self, simd: S, cost: &[f64], a: &[f64], b: &[f64]) {
        self.set_masses(a, b);
        self.start_greedily(simd, cost, a);
        // An arc that costs more than the rest of any cycle is in no optimal plan, so costs may be
        // capped there. Otherwise far points would round the near ones' costs out of the potentials.
        let longest_cycle = 2.0 * b.len() as f64;
        let mut cap = f64::INFINITY;
        loop {
            let used = self.plan().map(|(i, j, _)| cost[i * b.len() + j]);
            let needed = longest_cycle * used.fold(0.0, f64::max);
            if needed >= cap / 64.0 {
                return;
            }
            cap = needed;
            self.optimize(simd, cost, cap);
        }
    }

    fn plan(&self) -> impl Iterator<Item = (usize, usize, f64)> + use<'_> {
        self.tree.nodes.iter().enumerate().filter_map(|(at, node)| {
            let (mass, parent) = (node.flow as i64 as f64 / UNITS, node.parent as usize);
            (mass > DUST).then(|| (at.max(parent) - self.columns, at.min(parent), mass))
        })
    }

    fn set_masses(&mut self, a: &[f64], b: &[f64]) {
        (self.rows, self.columns) = (a.len(), b.len());
        (self.cursor, self.stride) = (0, stride(a.len()));
        self.block = (3 * a.len() / b.len()).isqrt();
        let node = |&mass: &f64| Node::new(((mass * UNITS) as i64).max(1) as u64);
        self.tree.reset(b.len(), b.iter().chain(a).map(node));
        let (columns, rows) = self.tree.nodes.split_at_mut(b.len());
        let total = |nodes: &[Node]| nodes.iter().map(|node| node.flow).sum::<u64>();
        let (supply, demand) = (total(rows), total(columns));
        let heaviest = columns.iter_mut().max_by_key(|column| column.flow);
        let heaviest = heaviest.expect("a cloud has a point");
        heaviest.flow = heaviest.flow + supply - demand;
    }

    /// Each row fills the open columns where it is furthest below the column's mean cost, and the
    /// rows that save most go first. Whichever end of an arc is used up becomes the other's child,
    /// so the last column is the root.
    #[inline(always)]
    fn start_greedily<S: Simd>(&mut self, simd: S, cost: &[f64], a: &[f64]) {
        let width = self.columns;
        self.prices.clear();
        self.prices.resize(width, 0.0);
        for (costs, mass) in cost.chunks_exact(width).zip(a) {
            for (price, cost) in self.prices.iter_mut().zip(costs) {
                *price += mass * cost;
            }
        }
        self.order.clear();
        for (row, costs) in cost.chunks_exact(width).enumerate() {
            // Numbers without a sign sort as their bits do.
            let saving = least(simd, costs, &self.prices).min(0.0).abs();
            self.order.push(saving.to_bits() >> 32 << 32 | row as u64);
        }
        self.order.sort_unstable();
        let mut open = width;
        for row in self.order.iter().rev().map(|&key| key as u32 as usize) {
            let (costs, row) = (&cost[row * width..][..width], width + row);
            let nodes = &mut self.tree.nodes;
            while !nodes[row].has_parent() {
                let least = least(simd, costs, &self.prices);
                let column = place_of(simd, costs, &self.prices, least);
                let is_full = nodes[column].flow <= nodes[row].flow && open > 1;
                let (child, parent) = if is_full {
                    (column, row)
                } else {
                    (row, column)
                };
                nodes[parent].flow -= nodes[child].flow;
                (nodes[child].parent, nodes[child].cost) = (parent as u32, costs[column]);
                if is_full {
                    (self.prices[column], open) = (f64::NEG_INFINITY, open - 1);
                }
            }
        }
    }

    #[inline(always)]
    fn next_row(&mut self) -> usize {
        self.cursor += self.stride;
        self.cursor = self.cursor.min(self.cursor.wrapping_sub(self.rows));
        self.cursor
    }

    /// Pivots until the plan is optimal for the costs as capped.
    #[inline(always)]
    fn optimize<S: Simd>(&mut self, simd: S, cost: &[f64], cap: f64) {
        let nodes = &mut self.tree.nodes;
        (nodes.iter_mut()).for_each(|node| node.cost = node.cost.min(cap));
        let count = nodes.len();
        loop {
            self.tree.rebuild();
            // A potential is a sum along a path, rounded at each node and then at each pivot.
            let sizes = self.tree.nodes.iter().map(|node| node.cost);
            let sizes = sizes.chain(self.tree.column_potentials().iter().map(|v| v.abs()));
            let largest = sizes.fold(0.0, f64::max);
            let tolerance = (2.0 * f64::EPSILON * count as f64 * largest).max(f64::MIN_POSITIVE);
            for pivots in 1..=4 * count {
                let Some((row, column)) = self.entering_arc(simd, cost, tolerance) else {
                    return;
                };
                let cost = cost[row * self.columns + column].min(cap);
                self.tree.pivot(simd, row, column, cost);
                if pivots % 256 == 0 && stop::requested() {
                    return;
                }
            }
        }
    }

    /// The arc of least reduced cost in the next block of rows that has one below `-tolerance`.
    #[inline(always)]
    fn entering_arc<S: Simd>(
        &mut self,
        simd: S,
        cost: &[f64],
        tolerance: f64,
    ) -> Option<(usize, usize)> {
        let width = self.columns;
        let (mut best, mut lowest) = ((0, 0.0), -tolerance);
        for _ in 0..self.rows.div_ceil(self.block) {
            for _ in 0..self.block {
                let row = self.next_row();
                let least = least(
                    simd,
                    &cost[row * width..][..width],
                    self.tree.column_potentials(),
                );
                let reduced = least - self.tree.row_potential(row);
                best = std::hint::select_unpredictable(reduced < lowest, (row, least), best);
                lowest = if reduced < lowest { reduced } else { lowest };
            }
            if lowest < -tolerance {
                let (costs, v) = (
                    &cost[best.0 * width..][..width],
                    self.tree.column_potentials(),
                );
                return Some((best.0, place_of(simd, costs, v, best.1)));
            }
        }
        None
    }
}

/// A step that reaches every row, and far ones in turn: a block of adjacent points has poor arcs.
fn stride(rows: usize) -> usize {
    let is_coprime = |&step: &usize| {
        let (mut divisor, mut rest) = (rows, step);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        divisor == 1
    };
    (rows * 5 / 13..rows).find(is_coprime).unwrap_or(1)
}

/// Four of `costs[j] - v[j]`.
#[inline(always)]
fn gaps<S: Simd>(simd: S, costs: &[f64], v: &[f64], at: usize) -> f64x4<S> {
    f64x4::from_slice(simd, &costs[at..at + 4]) - f64x4::from_slice(simd, &v[at..at + 4])
}

/// The least of `costs[j] - v[j]`.
#[inline(always)]
fn least<S: Simd>(simd: S, costs: &[f64], v: &[f64]) -> f64 {
    let v = &v[..costs.len()];
    let Some(last) = costs.len().checked_sub(8) else {
        let gaps = costs.iter().zip(v).map(|(cost, v)| cost - v);
        return gaps.fold(
            f64::INFINITY,
            |least, gap| if gap < least { gap } else { least },
        );
    };
    // The last eight overlap the others, which leaves no tail.
    let mut least = [gaps(simd, costs, v, last), gaps(simd, costs, v, last + 4)];
    for (costs, v) in costs.as_chunks::<8>().0.iter().zip(v.as_chunks::<8>().0) {
        least[0] = least[0].min(gaps(simd, costs, v, 0));
        least[1] = least[1].min(gaps(simd, costs, v, 4));
    }
    least[0].min(least[1]).reduce_min()
}

/// A `j` at which `costs[j] - v[j]` is `gap`.
#[inline(always)]
fn place_of<S: Simd>(simd: S, costs: &[f64], v: &[f64], gap: f64) -> usize {
    let v = &v[..costs.len()];
    let Some(last) = costs.len().checked_sub(4) else {
        let place = costs.iter().zip(v).position(|(cost, v)| cost - v == gap);
        return place.unwrap_or(0);
    };
    let tail = gaps(simd, costs, v, last).simd_eq(gap).to_bitmask();
    // Sixty-four at a time, since a branch for each vector would be mispredicted.
    for (block, (costs, v)) in costs.chunks(64).zip(v.chunks(64)).enumerate() {
        let mut found = 0;
        for (costs, v) in costs
            .as_chunks::<4>()
            .0
            .iter()
            .zip(v.as_chunks::<4>().0)
            .rev()
        {
            found = found << 4 | gaps(simd, costs, v, 0).simd_eq(gap).to_bitmask();
        }
        if found != 0 {
            return 64 * block + found.trailing_zeros() as usize;
        }
    }
    last + tail.trailing_zeros() as usize
}
