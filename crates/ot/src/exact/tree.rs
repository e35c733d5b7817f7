//! The basis of the network simplex method: a spanning tree of the columns and the rows.
//!
//! The tree is kept as an Euler tour, so that a subtree is a range of positions. A pivot cuts such a
//! range out, rotates it to its new root, and puts it in elsewhere. That is one pass of SIMD
//! additions over the positions and one over the potentials, with no walk of the subtree.
//!
//! Where rows far outnumber columns, most are leaves. A leaf row joins the tour only when a pivot
//! needs it, and its potential follows from its parent's.

use std::mem::replace;

use fearless_simd::i16x16;
use fearless_simd::prelude::*;

const NONE: u32 = u32::MAX;
/// Tables are padded to whole vectors of positions, so that loops have no tail.
const PADDING: usize = 16;
/// The tour's first position. Positions are signed, as SIMD compares those best.
const START: i16 = i16::MIN + 1;

/// A column or a row, with the arc to its parent.
#[derive(Clone, Copy)]
pub struct Node {
    pub parent: u32,
    /// Its place in the tables of the tour, if it is in the tour.
    slot: u32,
    pub cost: f64,
    /// Until the node has a parent, its mass that is not yet placed.
    pub flow: u64,
}

impl Node {
    pub fn new(flow: u64) -> Self {
        Self {
            parent: NONE,
            slot: NONE,
            cost: 0.0,
            flow,
        }
    }

    pub fn has_parent(&self) -> bool {
        self.parent != NONE
    }
}

#[derive(Default)]
pub struct Tree {
    /// The columns, and then the rows.
    pub nodes: Vec<Node>,
    columns: usize,
    /// `v`, by column.
    potentials: Vec<f64>,
    /// The node in each slot. A column's slot is its number.
    members: Vec<u32>,
    /// By slot, the position at which the tour enters the node, and how much later it leaves.
    entry: Vec<i16>,
    span: Vec<u16>,
    /// A pivot's cycle, as the paths up from its row and its column.
    paths: [Vec<u32>; 2],
}

impl Tree {
    pub fn reset(&mut self, columns: usize, nodes: impl Iterator<Item = Node>) {
        assert!(columns <= 1 << 13, "the tour's positions have 16 bits");
        self.columns = columns;
        self.nodes.clear();
        self.nodes.extend(nodes);
        self.members.clear();
        self.potentials.clear();
        (self.potentials).resize(columns.next_multiple_of(PADDING), 0.0);
    }

    /// The most nodes in the tour.
    fn capacity(&self) -> usize {
        3 * self.columns + PADDING
    }

    #[inline(always)]
    pub fn column_potentials(&self) -> &[f64] {
        &self.potentials[..self.columns]
    }

    #[inline(always)]
    pub fn row_potential(&self, row: usize) -> f64 {
        let node = &self.nodes[self.columns + row];
        node.cost - self.potentials[node.parent as usize]
    }

    /// Makes the tour and the potentials anew from the parents, which clears their rounding errors.
    pub fn rebuild(&mut self) {
        let (nodes, columns) = (&mut self.nodes[..], self.columns);
        for member in self.members.drain(..) {
            nodes[member as usize].slot = NONE;
        }
        let every_row = nodes.len() <= 3 * columns;
        for at in 0..if every_row { nodes.len() } else { columns } {
            nodes[at].slot = at as u32;
            self.members.push(at as u32);
        }
        for column in 0..columns {
            let parent = nodes[column].parent;
            if parent != NONE && nodes[parent as usize].slot == NONE {
                nodes[parent as usize].slot = self.members.len() as u32;
                self.members.push(parent);
            }
        }
        let slots = self.members.len().next_multiple_of(PADDING);
        let (entry, span, order) = (&mut self.entry, &mut self.span, &mut self.paths[0]);
        entry.clear();
        entry.resize(slots, 0);
        span.clear();
        span.resize(slots, 1);
        // `entry` first counts each node's children, so that leaves are peeled off in turn.
        let above = |node: u32| nodes.get(nodes[node as usize].parent as usize);
        for parent in self.members.iter().filter_map(|&member| above(member)) {
            entry[parent.slot as usize] += 1;
        }
        order.clear();
        for (first, &member) in self.members.iter().enumerate() {
            let (mut at, mut slot) = (member, first);
            while slot <= first && entry[slot] == 0 {
                order.push(at);
                let Some(parent) = above(at) else { break };
                let (below, up) = (slot, parent.slot as usize);
                // Now its position from its parent's.
                entry[below] = span[up] as i16;
                span[up] += span[below] + 1;
                entry[up] -= 1;
                (at, slot) = (nodes[at as usize].parent, up);
            }
        }
        for &at in order.iter().rev() {
            let node = &nodes[at as usize];
            let start = above(at).map_or(START, |parent| entry[parent.slot as usize]);
            entry[node.slot as usize] = entry[node.slot as usize].wrapping_add(start);
            if (at as usize) < columns {
                let u = |row: &Node| row.cost - self.potentials[row.parent as usize];
                self.potentials[at as usize] = above(at).map_or(0.0, |row| node.cost - u(row));
            }
        }
    }

    /// Adds a leaf row to the tour.
    #[inline(always)]
    fn admit(&mut self, row: usize) {
        if self.members.len() == self.capacity() {
            self.rebuild();
        }
        let (after, slot) = (
            self.entry[self.nodes[row].parent as usize],
            self.members.len(),
        );
        for (entry, span) in self.entry.iter_mut().zip(&mut self.span) {
            *span = span.wrapping_add(2 * u16::from(contains(*entry, *span, after)));
            *entry = entry.wrapping_add(2 * i16::from(*entry > after));
        }
        self.members.push(row as u32);
        self.entry.resize((slot + 1).next_multiple_of(PADDING), 0);
        self.span.resize(self.entry.len(), 0);
        (self.nodes[row].slot, self.entry[slot], self.span[slot]) = (slot as u32, after + 1, 1);
    }

    /// Brings in an arc, in place of one that its cycle empties.
    ///
    /// Of several, that is the last on the way from the cycle's top down to the row and up from the
    /// column. An empty arc then always has its row as the child, so the method cannot cycle
    /// (Cunningham's strongly feasible trees).
    #[inline(always)]
    pub fn pivot<S: Simd>(&mut self, simd: S, row: usize, column: usize, cost: f64) {
        let reduced = cost - self.row_potential(row) - self.potentials[column];
        let row = self.columns + row;
        if self.nodes[row].slot == NONE {
            self.admit(row);
        }
        let (nodes, entry, span) = (&mut self.nodes[..], &mut self.entry[..], &mut self.span[..]);
        let [from_row, from_column] = &mut self.paths;
        let (mut top, goal) = (row, entry[column]);
        from_row.clear();
        while let slot = nodes[top].slot as usize
            && !contains(entry[slot], span[slot], goal)
        {
            from_row.push(top as u32);
            top = nodes[top].parent as usize;
        }
        let mut at = column;
        from_column.clear();
        while at != top {
            from_column.push(at as u32);
            at = nodes[at].parent as usize;
        }

        // On each path, the first arc and every second one lose mass.
        let (mut flow, mut leaving) = (u64::MAX, 0);
        for (side, path) in self.paths.iter().enumerate() {
            for (step, &at) in path.iter().enumerate().step_by(2) {
                let has = nodes[at as usize].flow;
                let is_emptied = has < flow.saturating_add(side as u64);
                leaving = std::hint::select_unpredictable(is_emptied, step + side, leaving);
                flow = flow.min(has);
            }
        }
        let (side, steps) = (leaving & 1, leaving & !1);
        let (top, other) = [(row, column), (column, row)][side];
        let slot = |node: usize| nodes[node].slot as usize;
        let cut = slot(self.paths[side][steps] as usize);
        let (first, length) = (entry[cut], span[cut] + 1);
        let (root, after) = (entry[slot(top)], entry[slot(other)]);

        // The path from the new arc to the leaving one turns round. Each node on it is now entered
        // where its old child was left, and holds all of the range that that child did not.
        let (stem, rest) = self.paths[side].split_at(steps + 1);
        let mut sent = flow.wrapping_neg();
        let (mut arc, mut visit) = ((other as u32, cost, flow), (root, length - 1));
        for &at in stem {
            let node = &mut nodes[at as usize];
            let old = (at, node.cost, node.flow.wrapping_add(sent));
            (node.parent, node.cost, node.flow) = replace(&mut arc, old);
            let (entry, span) = (
                &mut entry[node.slot as usize],
                &mut span[node.slot as usize],
            );
            let left = (
                entry.wrapping_add_unsigned(*span),
                length.wrapping_sub(*span + 2),
            );
            (*entry, *span) = replace(&mut visit, left);
            sent = sent.wrapping_neg();
        }
        let gaining = &self.paths[1 - side][..];
        for (path, mut sent, growth) in [
            (rest, flow, length.wrapping_neg()),
            (gaining, flow.wrapping_neg(), length),
        ] {
            for &at in path {
                let node = &mut nodes[at as usize];
                node.flow = node.flow.wrapping_add(sent);
                span[node.slot as usize] = span[node.slot as usize].wrapping_add(growth);
                sent = sent.wrapping_neg();
            }
        }
        self.move_range(
            simd,
            [first, root, after],
            length,
            [-reduced, reduced][side],
        );
    }

    /// Rotates the `length` positions from `first` so that `root` leads, and puts them behind
    /// `after`. The potentials of their columns rise by `change`.
    #[inline(always)]
    fn move_range<S: Simd>(
        &mut self,
        simd: S,
        [first, root, after]: [i16; 3],
        length: u16,
        change: f64,
    ) {
        let (s, t, w) = (i32::from(first), i32::from(root), i32::from(after));
        let (length, end) = (i32::from(length), s + i32::from(length));
        let (made_room, start) = if w < s {
            (length, w + 1)
        } else {
            (0, w + 1 - length)
        };
        let (from_root, before_root) = (start - t, start + end - t - 2 - s);
        // Each position moves by the sum of the steps that it is beyond.
        let mut potentials = self.potentials.as_chunks_mut::<PADDING>().0.iter_mut();
        for entries in self.entry.as_chunks_mut::<PADDING>().0 {
            let old = i16x16::from_slice(simd, entries);
            let (entered, left) = (beyond(old, s - 1), beyond(old, end - 1));
            let moved = old
                + (beyond(old, w) & length as i16)
                + (entered & (before_root - made_room) as i16)
                + (beyond(old, t - 1) & (from_root - before_root) as i16)
                + (left & (made_room - from_root - length) as i16);
            moved.store_slice(entries);
            if let Some(potentials) = potentials.next() {
                let inside = (entered ^ left).to_array();
                for at in 0..PADDING {
                    potentials[at] += f64::from_bits(change.to_bits() & inside[at] as u64);
                }
            }
        }
    }
}

#[inline(always)]
fn contains(entry: i16, span: u16, position: i16) -> bool {
    position.wrapping_sub(entry) as u16 <= span
}

/// All ones in the lanes that are above `threshold`.
#[inline(always)]
fn beyond<S: Simd>(positions: i16x16<S>, threshold: i32) -> i16x16<S> {
    positions.simd_gt(threshold as i16).to_vector()
}
