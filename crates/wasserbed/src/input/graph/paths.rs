use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::adjacency::Adjacency;
use crate::base::memory::prefetch;

/// A node's neighbours are prefetched this many nodes before their use.
const AHEAD: usize = 8;

/// Shortest paths from one node at a time. A search costs what it reaches, not the graph's size.
pub(crate) struct PathFinder<'a> {
    adjacency: &'a Adjacency,
    reached: Vec<(u32, f64)>,
    /// Whether each node is in `reached`.
    seen: Vec<bool>,
    /// The shortest path so far to each node in `reached` or `frontier`.
    best: Vec<f64>,
    /// `(distance.to_bits(), node)`: the bits of a number that is not negative sort as it does.
    frontier: BinaryHeap<Reverse<(u64, u32)>>,
}

impl<'a> PathFinder<'a> {
    pub fn new(adjacency: &'a Adjacency) -> Self {
        let seen = vec![false; adjacency.node_count()];
        Self {
            adjacency,
            reached: Vec::new(),
            seen,
            best: Vec::new(),
            frontier: BinaryHeap::new(),
        }
    }

    /// The `most` nodes nearest to `source` with their distances, nearest first; the first is `source`.
    pub fn from(&mut self, source: u32, most: usize) -> &[(u32, f64)] {
        if self.adjacency.has_lengths() {
            self.by_length(source, most)
        } else {
            self.by_hops(source, most)
        }
    }

    /// Breadth-first search, which takes every length as 1.
    pub fn by_hops(&mut self, source: u32, most: usize) -> &[(u32, f64)] {
        self.reset();
        self.seen[source as usize] = true;
        self.reached.push((source, 0.0));
        let most = most.min(self.seen.len());
        let mut next = 0;
        while next < self.reached.len() && self.reached.len() < most {
            if let Some(&(later, _)) = self.reached.get(next + 2 * AHEAD) {
                self.adjacency.prefetch_bounds(later);
                prefetch(self.adjacency.neighbors(self.reached[next + AHEAD].0));
            }
            let (node, hops) = self.reached[next];
            let neighbors = self.adjacency.neighbors(node);
            // Whether a neighbour is new cannot be predicted, so the loop has no branch.
            let mut count = self.reached.len();
            self.reached
                .resize(count + neighbors.len(), (0, hops + 1.0));
            for &neighbor in neighbors {
                self.reached[count].0 = neighbor;
                count += usize::from(!std::mem::replace(&mut self.seen[neighbor as usize], true));
            }
            self.reached.truncate(count);
            next += 1;
        }
        &self.reached[..most.min(self.reached.len())]
    }

    /// Dijkstra's algorithm.
    fn by_length(&mut self, source: u32, most: usize) -> &[(u32, f64)] {
        self.reset();
        self.best.resize(self.seen.len(), f64::INFINITY);
        self.best[source as usize] = 0.0;
        self.frontier.push(Reverse((0, source)));
        while self.reached.len() < most
            && let Some(Reverse((bits, node))) = self.frontier.pop()
        {
            if std::mem::replace(&mut self.seen[node as usize], true) {
                continue;
            }
            let distance = f64::from_bits(bits);
            self.reached.push((node, distance));
            for (neighbor, length) in self.adjacency.arcs(node) {
                let best = &mut self.best[neighbor as usize];
                if distance + length < *best {
                    *best = distance + length;
                    self.frontier.push(Reverse((best.to_bits(), neighbor)));
                }
            }
        }
        let waiting = self.frontier.drain().map(|Reverse((_, node))| node);
        for node in waiting.chain(self.reached.iter().map(|&(node, _)| node)) {
            self.best[node as usize] = f64::INFINITY;
        }
        &self.reached
    }

    fn reset(&mut self) {
        for (node, _) in self.reached.drain(..) {
            self.seen[node as usize] = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn whole_and_trimmed_searches_agree_with_floyd_warshall() {
        const NODES: usize = 30;
        for seed in 0..20 {
            let mut random = crate::base::random::stream(seed, "test", [0, 0]);
            let mut truth = [[f64::INFINITY; NODES]; NODES];
            let mut edges = Vec::new();
            for (a, b) in (0..NODES).flat_map(|a| (a..NODES).map(move |b| (a, b))) {
                if a == b {
                    truth[a][a] = 0.0;
                } else if random.random_bool(if a == 0 { 0.5 } else { 0.05 }) {
                    let length = if seed % 2 == 0 {
                        1.0
                    } else {
                        f64::from(random.random_range(0..9))
                    };
                    (truth[a][b], truth[b][a]) = (length, length);
                    edges.push((a as u32, b as u32, length));
                }
            }
            for at in 0..NODES.pow(3) {
                let (via, a, b) = (at / NODES / NODES, at / NODES % NODES, at % NODES);
                truth[a][b] = truth[a][b].min(truth[a][via] + truth[via][b]);
            }
            let whole = Adjacency::new(NODES, &edges);
            for (adjacency, most) in [(&whole.trimmed(5, &mut random), 5), (&whole, NODES)] {
                let mut finder = PathFinder::new(adjacency);
                for (source, row) in (0..).zip(&truth) {
                    let found = finder.from(source, most);
                    assert_eq!(
                        found.len(),
                        row.iter().filter(|d| d.is_finite()).count().min(most)
                    );
                    assert!(
                        found
                            .iter()
                            .all(|&(node, distance)| distance == row[node as usize])
                    );
                }
            }
        }
    }
}
