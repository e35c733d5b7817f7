//! Exact transport by the network simplex method.
//!
//! A basis is a spanning tree of the rows and columns, with potentials such that
//! `u[i] + v[j] = C[i][j]` on its arcs. A pivot brings in an arc whose reduced cost
//! `C[i][j] - u[i] - v[j]` is negative, and sends mass around the cycle that it closes.
//!
//! Masses are integers, and each row has a perturbation of 1 that the heaviest column takes up. No
//! arc of a basis is then empty, so every pivot lowers the cost, and the method cannot cycle.
//!
//! The larger cloud gives the rows, so that many rows are leaves. A leaf row is in no list of
//! children, and a pivot passes it by: its depth and potential follow from its parent's when needed.

/// The units in a mass of 1.
const UNITS: f64 = (1_u64 << 62) as f64;
/// The bits below a unit, which hold the perturbation.
const SPARE_BITS: u32 = 32;
/// Mass below this share of the total is the rounding error of the weights.
const DUST: f64 = 1e-14;
/// The search for an arc takes the best of √(entries) at a time, and of no fewer than this.
const LEAST_BLOCK: usize = 32;
const NONE: usize = usize::MAX;

/// A row or a column in the tree, with the arc to its parent.
#[derive(Clone, Copy)]
struct Node {
    parent: usize,
    depth: usize,
    first_child: usize,
    previous_sibling: usize,
    next_sibling: usize,
    cost: f64,
    /// Until the node has a parent, its mass that is not yet placed.
    flow: u128,
}

impl Node {
    fn new(mass: f64) -> Self {
        Self {
            parent: NONE,
            depth: 0,
            first_child: NONE,
            previous_sibling: NONE,
            next_sibling: NONE,
            cost: 0.0,
            flow: u128::from(((mass * UNITS) as u64).max(1)) << SPARE_BITS,
        }
    }

    /// The mass on the arc to the parent, unless that is dust or this is the root.
    fn mass(&self) -> Option<f64> {
        Some((self.flow >> SPARE_BITS) as u64 as f64 / UNITS).filter(|&mass| mass > DUST)
    }
}

/// An exact solver and its memory.
#[derive(Default)]
pub(crate) struct Exact {
    rows: usize,
    /// The rows, and then the columns.
    nodes: Vec<Node>,
    potentials: Vec<f64>,
    /// The row at which the search for an arc goes on.
    cursor: usize,
    stride: usize,
    stack: Vec<usize>,
    transposed: Vec<f64>,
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
        if is_wide {
            let mut transposed = std::mem::take(&mut self.transposed);
            transposed.clear();
            transposed.extend((0..b.len()).flat_map(|j| cost[j..].iter().step_by(b.len())));
            self.solve_tall(&transposed, b, a);
            self.transposed = transposed;
        } else {
            self.solve_tall(cost, a, b);
        }
        (self.plan()).map(move |(i, j, mass)| if is_wide { (j, i, mass) } else { (i, j, mass) })
    }

    fn solve_tall(&mut self, cost: &[f64], a: &[f64], b: &[f64]) {
        self.set_masses(a, b);
        let root = self.start_greedily(cost);
        // An arc that costs more than the rest of any cycle is in no optimal plan, so costs may be
        // capped there. Otherwise far points would round the near ones' costs out of the potentials.
        let longest_cycle = 2.0 * b.len() as f64;
        let mut cap = cost.iter().copied().fold(0.0, f64::max);
        let mut is_solved = false;
        loop {
            let used = self.plan().map(|(i, j, _)| cost[i * b.len() + j]);
            let needed = longest_cycle * used.fold(0.0, f64::max);
            if needed == 0.0 || is_solved && needed >= cap / 2.0 {
                return;
            }
            (cap, is_solved) = (cap.min(needed), true);
            self.optimize(cost, root, cap);
        }
    }

    fn plan(&self) -> impl Iterator<Item = (usize, usize, f64)> + use<'_> {
        self.nodes.iter().enumerate().filter_map(|(at, node)| {
            let mass = node.mass()?;
            Some((at.min(node.parent), at.max(node.parent) - self.rows, mass))
        })
    }

    fn set_masses(&mut self, a: &[f64], b: &[f64]) {
        (self.rows, self.cursor, self.stride) = (a.len(), 0, stride(a.len()));
        self.nodes.clear();
        (self.nodes).extend(a.iter().chain(b).map(|&mass| Node::new(mass)));
        self.potentials.clear();
        self.potentials.resize(self.nodes.len(), 0.0);
        let (rows, columns) = self.nodes.split_at_mut(a.len());
        rows.iter_mut().for_each(|row| row.flow += 1);
        let total = |nodes: &[Node]| nodes.iter().map(|node| node.flow).sum::<u128>();
        let (supply, demand) = (total(rows), total(columns));
        let heaviest = columns.iter_mut().max_by_key(|column| column.flow);
        let heaviest = heaviest.expect("a cloud has a point");
        heaviest.flow = heaviest.flow + supply - demand;
    }

    /// Each row in turn fills its cheapest open columns. Whichever end of an arc is used up becomes
    /// the other's child, so the last column is the root, which this returns.
    fn start_greedily(&mut self, cost: &[f64]) -> usize {
        let (rows, width) = (self.rows, self.nodes.len() - self.rows);
        self.stack.clear();
        self.stack.extend(0..width);
        for (row, costs) in cost.chunks_exact(width).enumerate() {
            while self.nodes[row].parent == NONE {
                let open = self.stack.iter().map(|&column| costs[column]);
                let (place, cost) = least(open);
                let column = rows + self.stack[place];
                let (child, parent) = match self.nodes[row].flow <= self.nodes[column].flow {
                    true => (row, column),
                    false => (rows + self.stack.swap_remove(place), row),
                };
                self.nodes[parent].flow -= self.nodes[child].flow;
                self.nodes[child].cost = cost;
                self.attach(child, parent);
            }
        }
        rows + self.stack[0]
    }

    /// Pivots until the plan is optimal for the costs as capped.
    fn optimize(&mut self, cost: &[f64], root: usize, cap: f64) {
        (self.nodes.iter_mut()).for_each(|node| node.cost = node.cost.min(cap));
        self.update_below(root);
        // A potential is a sum along a path, and is rounded at each node.
        let tolerance = f64::EPSILON * self.nodes.len() as f64 * cap;
        let width = self.nodes.len() - self.rows;
        while let Some((row, column)) = self.entering_arc(cost, tolerance.max(f64::MIN_POSITIVE)) {
            self.pivot(row, self.rows + column, cost[row * width + column].min(cap));
        }
    }

    /// The arc of least reduced cost in the next block that has one below `-tolerance`.
    fn entering_arc(&mut self, cost: &[f64], tolerance: f64) -> Option<(usize, usize)> {
        let v = &self.potentials[self.rows..];
        let block = cost.len().isqrt().max(LEAST_BLOCK);
        let (mut best, mut lowest, mut seen) = (None, -tolerance, 0);
        while seen < if best.is_some() { block } else { cost.len() } {
            let row = self.cursor;
            let u = self.nodes[row].cost - self.potentials[self.nodes[row].parent];
            let (column, reduced) = least(cost[row * v.len()..].iter().zip(v).map(|(c, v)| c - v));
            if reduced - u < lowest {
                (best, lowest) = (Some((row, column)), reduced - u);
            }
            seen += v.len();
            self.cursor += self.stride;
            if self.cursor >= self.rows {
                self.cursor -= self.rows;
            }
        }
        best
    }

    /// Brings in the arc between two nodes, in place of the first that its cycle empties.
    fn pivot(&mut self, row: usize, column: usize, cost: f64) {
        self.update(row);
        // On the way up from the row, the arcs above rows lose mass; from the column, the others.
        let rows = self.rows;
        let loses = |node: usize, side: usize| (node < rows) == (side == 0);
        let (mut ends, mut leaving, mut flow) = ([row, column], (NONE, 0), u128::MAX);
        while ends[0] != ends[1] {
            let side = usize::from(self.nodes[ends[1]].depth > self.nodes[ends[0]].depth);
            let node = &self.nodes[ends[side]];
            if loses(ends[side], side) && node.flow < flow {
                (leaving, flow) = ((ends[side], side), node.flow);
            }
            ends[side] = node.parent;
        }
        for (side, mut at) in [row, column].into_iter().enumerate() {
            while at != ends[0] {
                let node = &mut self.nodes[at];
                match loses(at, side) {
                    true => node.flow -= flow,
                    false => node.flow += flow,
                }
                at = node.parent;
            }
        }
        // The path from the new arc to the leaving one turns round.
        let (top, other) = [(row, column), (column, row)][leaving.1];
        let (mut at, mut parent, mut arc) = (top, other, (cost, flow));
        while parent != leaving.0 {
            let old = self.nodes[at];
            self.detach(at);
            (self.nodes[at].cost, self.nodes[at].flow) = arc;
            self.attach(at, parent);
            (parent, at, arc) = (at, old.parent, (old.cost, old.flow));
        }
        self.update(top);
        self.update_below(top);
    }

    fn is_leaf_row(&self, at: usize) -> bool {
        at < self.rows && self.nodes[at].first_child == NONE
    }

    fn attach(&mut self, child: usize, parent: usize) {
        self.nodes[child].parent = parent;
        if self.is_leaf_row(parent) && self.nodes[parent].parent != NONE {
            self.link(parent);
        }
        if !self.is_leaf_row(child) {
            self.link(child);
        }
    }

    fn detach(&mut self, child: usize) {
        if !self.is_leaf_row(child) {
            self.unlink(child);
        }
        if self.is_leaf_row(self.nodes[child].parent) {
            self.unlink(self.nodes[child].parent);
        }
    }

    fn link(&mut self, child: usize) {
        let parent = self.nodes[child].parent;
        let next = std::mem::replace(&mut self.nodes[parent].first_child, child);
        let node = &mut self.nodes[child];
        (node.previous_sibling, node.next_sibling) = (NONE, next);
        if next != NONE {
            self.nodes[next].previous_sibling = child;
        }
    }

    fn unlink(&mut self, child: usize) {
        let node = self.nodes[child];
        match node.previous_sibling {
            NONE => self.nodes[node.parent].first_child = node.next_sibling,
            previous => self.nodes[previous].next_sibling = node.next_sibling,
        }
        if node.next_sibling != NONE {
            self.nodes[node.next_sibling].previous_sibling = node.previous_sibling;
        }
    }

    /// Sets a node's depth and potential from its parent's, so that no rounding builds up.
    fn update(&mut self, at: usize) {
        let Node { parent, cost, .. } = self.nodes[at];
        self.nodes[at].depth = self.nodes[parent].depth + 1;
        self.potentials[at] = cost - self.potentials[parent];
    }

    fn update_below(&mut self, top: usize) {
        self.stack.clear();
        self.stack.push(top);
        while let Some(parent) = self.stack.pop() {
            let mut child = self.nodes[parent].first_child;
            while child != NONE {
                self.update(child);
                if self.nodes[child].first_child != NONE {
                    self.stack.push(child);
                }
                child = self.nodes[child].next_sibling;
            }
        }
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

/// The place and the value of the first least number.
fn least(numbers: impl Iterator<Item = f64>) -> (usize, f64) {
    let (mut place, mut least) = (0, f64::INFINITY);
    for (at, number) in numbers.enumerate() {
        place = std::hint::select_unpredictable(number < least, at, place);
        least = if number < least { number } else { least };
    }
    (place, least)
}
