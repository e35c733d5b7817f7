//! Whether a node's neighbours fall into separate circles, as in ego-splitting (Epasto, Lattanzi and
//! Paes Leme, 2017).
//!
//! Two neighbours are as alike as the nodes that they have in common, apart from the node itself.
//! They are clustered by average linkage. The control for what two circles have in common is what the
//! members of each have among themselves.

use foldhash::HashMap;

use super::{LEAST_SHARE, evidence};

/// A node with more neighbours is judged by an even sample of them. Each has a bit of a `u64`.
const MOST_NEIGHBORS: usize = 64;
const LEAST_MEMBERS: usize = 3;
/// The mean number of nodes that two members have in common, themselves included if they are linked.
/// In a sparse graph, chance gives a few neighbours less than this.
const LEAST_COMMON: f32 = 2.0;
/// Members must have this many times as much in common as those of different circles.
const CONTRAST: f32 = 7.0;

/// Some of a node's neighbours.
#[derive(Clone, Debug)]
pub struct Circle {
    /// `(node, share of the circle's weight)`, the largest first.
    pub members: Vec<(u32, f32)>,
    /// Their proportion of the weight in all circles.
    pub share: f32,
    /// See [`Part::evidence`](crate::Part::evidence).
    pub evidence: f32,
}

/// None, or at least two, the largest first. `linked` gives any node's `(neighbour, weight)`.
pub fn circles<'a>(node: u32, linked: impl Fn(u32) -> &'a [(u32, f32)]) -> Vec<Circle> {
    let all = linked(node);
    if all.len() < 2 * LEAST_MEMBERS {
        return Vec::new();
    }
    let count = all.len().min(MOST_NEIGHBORS);
    let neighbors = Vec::from_iter((0..count).map(|at| all[at * all.len() / count]));
    let total: f32 = neighbors.iter().map(|neighbor| neighbor.1).sum();
    // The sums over all pairs of members of two clusters, or of different members of one.
    let mut common = in_common(node, &neighbors, linked);
    let mut clusters = Vec::from_iter(
        neighbors
            .iter()
            .enumerate()
            .map(|(at, &neighbor)| (at, vec![neighbor])),
    );
    let mut found = Vec::new();
    while clusters.len() > 1 {
        let mean = |(a, first): &(usize, Vec<_>), (b, second): &(usize, Vec<_>)| {
            common[*a][*b] / (first.len() * (second.len() - usize::from(a == b))) as f32
        };
        let weight = |members: &[(u32, f32)]| members.iter().map(|member| member.1).sum::<f32>();
        let large = Vec::from_iter(clusters.iter().filter(|cluster| {
            cluster.1.len() >= LEAST_MEMBERS && weight(&cluster.1) >= LEAST_SHARE * total
        }));
        let margin = |(a, b): (usize, usize)| {
            let within = mean(large[a], large[a]).min(mean(large[b], large[b]));
            (within / LEAST_COMMON).min(within / (CONTRAST * mean(large[a], large[b])))
        };
        if let Some(margin) = pairs(large.len())
            .map(margin)
            .reduce(f32::min)
            .filter(|&margin| margin >= 1.0)
        {
            let whole: f32 = large.iter().map(|cluster| weight(&cluster.1)).sum();
            let circle = |(_, members): &&(usize, Vec<(u32, f32)>)| {
                let own = weight(members);
                let mut members = Vec::from_iter(members.iter().map(|it| (it.0, it.1 / own)));
                members.sort_by(|a, b| b.1.total_cmp(&a.1));
                Circle {
                    members,
                    share: own / whole,
                    evidence: evidence(margin),
                }
            };
            found = large.iter().map(circle).collect();
        }
        let likeness = pairs(clusters.len()).map(|(a, b)| (mean(&clusters[a], &clusters[b]), a, b));
        let Some((_, a, b)) = likeness
            .max_by(|x, y| x.0.total_cmp(&y.0))
            .filter(|best| best.0 > 0.0)
        else {
            break;
        };
        let ((from, members), into) = (clusters.remove(b), clusters[a].0);
        clusters[a].1.extend(members);
        (0..count).for_each(|other| common[into][other] += common[from][other]);
        common.iter_mut().for_each(|row| row[into] += row[from]);
    }
    found.sort_by(|a, b| b.share.total_cmp(&a.share));
    found
}

/// `(a, b)` with a < b < `count`.
fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|b| (0..b).map(move |a| (a, b)))
}

/// For each two of `neighbors`, the nodes other than `node` that both are, or are linked to.
fn in_common<'a>(
    node: u32,
    neighbors: &[(u32, f32)],
    linked: impl Fn(u32) -> &'a [(u32, f32)],
) -> Vec<Vec<f32>> {
    let mut masks = HashMap::<u32, u64>::default();
    for (bit, &(neighbor, _)) in neighbors.iter().enumerate() {
        let theirs = linked(neighbor)
            .iter()
            .take(crate::Neighbors::MOST)
            .map(|other| other.0);
        (theirs.chain([neighbor])).for_each(|other| *masks.entry(other).or_default() |= 1 << bit);
    }
    masks.remove(&node);
    let bits = |mask: u64| {
        let rests = std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)));
        rests
            .take_while(|&rest| rest != 0)
            .map(|rest| rest.trailing_zeros() as usize)
    };
    let mut common = vec![vec![0.0; neighbors.len()]; neighbors.len()];
    for &mask in masks.values() {
        bits(mask).for_each(|a| bits(mask & !(1 << a)).for_each(|b| common[a][b] += 1.0));
    }
    common
}
