//! How much every point of a layout is pushed by all the others, by a Barnes-Hut sum in which the
//! points of a leaf share one walk of the tree, and fill SIMD registers.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use rayon::prelude::*;

use wasserbed_stats::Share;

use crate::Point;

const LEAF: usize = 16;
/// A node counts as one heavy point once its radius is below this share of its distance.
const OPENING: f32 = 0.45;

/// A k-d tree over points that move a little between uses.
pub(super) struct Tree {
    /// The points' numbers, leaf by leaf.
    order: Vec<u32>,
    /// Each node is followed by its two halves.
    nodes: Vec<Node>,
    /// The nodes that are leaves.
    leaves: Vec<u32>,
    sorted: Vec<Point>,
}

#[derive(Clone, Copy)]
struct Node {
    start: u32,
    end: u32,
    /// The first node that is not below this one.
    next: u32,
    centre: Point,
    low: Point,
    high: Point,
    squared_radius: f32,
}

/// For the points of one leaf, with `q = 1 / (1 + r²)`: the sums over all points of `q²` times the
/// offset on each axis, and then of `q` for the whole leaf.
type Sums = [f32; 2 * LEAF + 1];

impl Tree {
    pub fn new(points: &[Point]) -> Self {
        let mut nodes = Vec::new();
        add_nodes(0, points.len(), &mut nodes);
        let leaves = (0..nodes.len() as u32).filter(|&at| nodes[at as usize].is_leaf());
        let mut tree = Self {
            order: (0..points.len() as u32).collect(),
            leaves: leaves.collect(),
            nodes,
            sorted: points.into(),
        };
        tree.renew(points);
        tree
    }

    /// Sorts the points into leaves again.
    pub fn renew(&mut self, points: &[Point]) {
        let number = |&number: &u32| (points[number as usize], number);
        let mut numbered: Vec<_> = self.order.par_iter().map(number).collect();
        sort(&mut numbered);
        (self.order.iter_mut().zip(numbered)).for_each(|(number, sorted)| *number = sorted.1);
    }

    /// Writes each point's `Σ q² (x - y)`, and gives the sum of `q` over all ordered pairs.
    pub fn push<E>(
        &mut self,
        points: &[Point],
        ranks: &dyn Share<E>,
        pushes: &mut [Point],
    ) -> Result<f64, E> {
        self.refit(points);
        let (level, own) = (Level::new(), &self.leaves[ranks.own(self.leaves.len())]);
        let sums = (own.par_iter())
            .map(|&leaf| dispatch!(level, simd => self.sums(simd, &self.nodes[leaf as usize])));
        let sums = ranks.join(sums.collect::<Vec<_>>().into_flattened())?;
        let (sums, mut total): (&[Sums], _) = (sums.as_chunks().0, 0.0);
        for (numbers, sums) in self.order.chunks(LEAF).zip(sums) {
            for (lane, &number) in numbers.iter().enumerate() {
                pushes[number as usize] = [sums[lane], sums[LEAF + lane]];
            }
            total += f64::from(sums[2 * LEAF]);
        }
        Ok(total)
    }

    #[inline(always)]
    fn sums<S: Simd>(&self, simd: S, leaf: &Node) -> Sums {
        let members = &self.sorted[leaf.start as usize..leaf.end as usize];
        let mut own = [f32x16::splat(simd, 0.0); 2];
        for (lane, point) in members.iter().enumerate() {
            (own[0][lane], own[1][lane]) = (point[0], point[1]);
        }
        let (mut sums, mut at) = ([f32x16::splat(simd, 0.0); 3], 0);
        while let Some(node) = self.nodes.get(at) {
            let gap = |axis: usize| {
                let centre = node.centre[axis];
                larger(
                    larger(leaf.low[axis] - centre, centre - leaf.high[axis]),
                    0.0,
                )
            };
            let holds_leaf = (node.start..node.end).contains(&leaf.start);
            // The kernel varies over a length of at least 1.
            let squared_length = 1.0 + gap(0).powi(2) + gap(1).powi(2);
            if !holds_leaf && node.squared_radius < OPENING * OPENING * squared_length {
                add(&mut sums, own, node.centre, node.mass());
            } else if node.is_leaf() {
                for &point in &self.sorted[node.start as usize..node.end as usize] {
                    add(&mut sums, own, point, 1.0);
                }
            } else {
                at += 1;
                continue;
            }
            at = node.next as usize;
        }
        let mut all = [0.0; _];
        sums[0].store_slice(&mut all[..LEAF]);
        sums[1].store_slice(&mut all[LEAF..2 * LEAF]);
        // A point has counted itself.
        let others = sums[2] - f32x16::splat(simd, 1.0).approximate_recip();
        all[2 * LEAF] = others.as_slice()[..members.len()].iter().sum();
        all
    }

    fn refit(&mut self, points: &[Point]) {
        for (sorted, &number) in self.sorted.iter_mut().zip(&self.order) {
            *sorted = points[number as usize];
        }
        for at in (0..self.nodes.len()).rev() {
            let mut node = self.nodes[at];
            if node.is_leaf() {
                let members = self.sorted[node.start as usize..node.end as usize].iter();
                node.enclose(members.map(|&point| (1.0, point, point, point)));
            } else {
                let first = self.nodes[at + 1];
                let halves = [first, self.nodes[first.next as usize]].into_iter();
                node.enclose(halves.map(|half| (half.mass(), half.centre, half.low, half.high)));
            }
            self.nodes[at] = node;
        }
    }
}

impl Node {
    #[inline]
    fn is_leaf(&self) -> bool {
        (self.end - self.start) as usize <= LEAF
    }

    #[inline]
    fn mass(&self) -> f32 {
        (self.end - self.start) as f32
    }

    /// Of parts that are a mass, a centre, and a box's two corners.
    fn enclose(&mut self, parts: impl Iterator<Item = (f32, Point, Point, Point)>) {
        (self.centre, self.low, self.high) = ([0.0; 2], [f32::MAX; 2], [f32::MIN; 2]);
        let whole = self.mass();
        for (mass, centre, low, high) in parts {
            for axis in 0..2 {
                self.centre[axis] += mass / whole * centre[axis];
                self.low[axis] = -larger(-self.low[axis], -low[axis]);
                self.high[axis] = larger(self.high[axis], high[axis]);
            }
        }
        let half = |axis: usize| (self.high[axis] - self.low[axis]) / 2.0;
        self.squared_radius = half(0).powi(2) + half(1).powi(2);
    }
}

/// Every leaf but the last is full.
fn first_half(points: usize) -> usize {
    (points / 2).next_multiple_of(LEAF)
}

fn sort(points: &mut [(Point, u32)]) {
    if points.len() <= LEAF {
        return;
    }
    // A sample tells the longer side well enough.
    let extent = |axis: usize| {
        let sample = points.iter().step_by(points.len().div_ceil(4 * LEAF));
        let values = sample.map(|(point, _)| point[axis]);
        values.clone().fold(f32::MIN, larger) + values.map(|x| -x).fold(f32::MIN, larger)
    };
    let (axis, half) = (usize::from(extent(1) > extent(0)), first_half(points.len()));
    points.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (first, second) = points.split_at_mut(half);
    if half > 64 * LEAF {
        rayon::join(|| sort(first), || sort(second));
    } else {
        [first, second].into_iter().for_each(sort);
    }
}

fn add_nodes(start: usize, end: usize, nodes: &mut Vec<Node>) {
    let at = nodes.len();
    nodes.push(Node {
        start: start as u32,
        end: end as u32,
        next: 0,
        centre: [0.0; 2],
        low: [0.0; 2],
        high: [0.0; 2],
        squared_radius: 0.0,
    });
    if !nodes[at].is_leaf() {
        let middle = start + first_half(end - start);
        add_nodes(start, middle, nodes);
        add_nodes(middle, end, nodes);
    }
    nodes[at].next = nodes.len() as u32;
}

/// Unlike `f32::max`, this is one instruction.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn add<S: Simd>(sums: &mut [f32x16<S>; 3], own: [f32x16<S>; 2], from: Point, mass: f32) {
    let (x, y) = (own[0] - from[0], own[1] - from[1]);
    let kernel = x.mul_add(x, y.mul_add(y, 1.0)).approximate_recip();
    let weighed = kernel * mass;
    let squared = weighed * kernel;
    *sums = [
        squared.mul_add(x, sums[0]),
        squared.mul_add(y, sums[1]),
        sums[2] + weighed,
    ];
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_tree_gives_nearly_the_full_sums() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        for (count, width) in [(2, 3.0), (17, 0.01), (700, 60.0)] {
            let mut draw = || [(); 2].map(|()| width * random.random::<f32>());
            let points: Vec<_> = (0..count).map(|_| draw()).collect();
            let mut pushes = vec![[0.0; 2]; count];
            let total =
                Tree::new(&points).push::<()>(&points, &wasserbed_stats::Alone, &mut pushes);
            let total = total.unwrap();
            let (mut true_total, mut error, mut size) = (-(count as f32), 0.0, 0.0);
            for (point, push) in points.iter().zip(pushes) {
                let mut truth = [0.0; 2];
                for other in &points {
                    let (x, y) = (point[0] - other[0], point[1] - other[1]);
                    let kernel = 1.0 / (1.0 + x * x + y * y);
                    true_total += kernel;
                    truth = [
                        truth[0] + kernel * kernel * x,
                        truth[1] + kernel * kernel * y,
                    ];
                }
                error += (push[0] - truth[0]).hypot(push[1] - truth[1]);
                size += truth[0].hypot(truth[1]);
            }
            assert!((total as f32 / true_total - 1.0).abs() < 0.04, "{total}");
            assert!(error < 0.03 * size, "{error} of {size}");
        }
    }
}
