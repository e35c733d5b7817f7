//! Orders a node's neighbours by how alike their walks are to its own, with its circles in turns.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{Nearest, Ranked};

/// A node is related to those with at least this share of its highest cosine.
const RELATED: f32 = 0.7;
/// A neighbour is in a circle if its cosine with the first member is this share of that with the node.
const MEMBER: f32 = 0.75;
const MOST_CIRCLES: usize = 4;

/// Where the walks from one node go: a vector of length 1, as `(node, root of its share of visits)`.
pub(super) type Reach = Vec<(u32, f32)>;

struct Roots(HashMap<u32, f32>);

impl Roots {
    fn of(reach: &Reach) -> Self {
        Self(reach.iter().copied().collect())
    }

    fn cosine(&self, reach: &Reach) -> f32 {
        let products = (reach.iter()).filter_map(|(node, root)| Some(root * self.0.get(node)?));
        products.sum()
    }
}

/// The nodes in the reach of `source` that have one of `reaches`.
pub(super) fn most_alike(source: u32, own: &Reach, reaches: &[Reach]) -> Nearest {
    let roots = Roots::of(own);
    let others = own.iter().filter(|other| other.0 != source);
    let mut others: Vec<_> = others
        .filter_map(|&(node, _)| Some((node, roots.cosine(reaches.get(node as usize)?))))
        .collect();
    keep_likeliest(&mut others, Ranked::MOST, source);
    let related = others.partition_point(|other| other.1 >= RELATED * others[0].1);
    let mut nodes = in_turns(&others[..related], &roots, reaches);
    nodes.extend(others[related..].iter().map(|other| other.0));
    let squares = others.iter().map(|other| -other.1.clamp(1e-9, 1.0).ln());
    Nearest::new(nodes.into_iter().zip(squares)).with_related(related)
}

/// By cosine alone, all of one circle would come before any of another that is almost as near. Here
/// each gets turns in proportion to the visits that it has.
fn in_turns(related: &[(u32, f32)], roots: &Roots, reaches: &[Reach]) -> Vec<u32> {
    let mut circles: Vec<(Roots, Vec<u32>)> = Vec::new();
    for &(node, cosine) in related {
        let reach = &reaches[node as usize];
        let likenesses = circles
            .iter()
            .map(|circle| circle.0.cosine(reach))
            .enumerate();
        match likenesses.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((at, likeness))
                if likeness >= MEMBER * cosine || circles.len() == MOST_CIRCLES =>
            {
                circles[at].1.push(node);
            }
            _ => circles.push((Roots::of(reach), vec![node])),
        }
    }
    let mut turns = Vec::new();
    for (_, members) in circles {
        let visits: f32 = members.iter().map(|node| roots.0[node].powi(2)).sum();
        turns.extend(
            (members.into_iter().zip(1..)).map(|(node, turn)| (node, turn as f32 / visits)),
        );
    }
    turns.sort_by(|a, b| a.1.total_cmp(&b.1));
    turns.into_iter().map(|turn| turn.0).collect()
}

/// In one order, whatever order a hash table gave. Ties, to rounding, are shuffled for each `source`:
/// in the order of their labels, a node between two equal circles would see only the first.
pub(super) fn keep_likeliest(nodes: &mut Vec<(u32, f32)>, most: usize, source: u32) {
    const GOLDEN: u32 = 0x9e37_79b9;
    let key = |&(node, chance): &(u32, f32)| {
        (
            Reverse(chance.to_bits() >> 8),
            node.wrapping_add(source).wrapping_mul(GOLDEN),
        )
    };
    if nodes.len() > most {
        nodes.select_nth_unstable_by_key(most, key);
        nodes.truncate(most);
    }
    nodes.sort_unstable_by_key(key);
}
