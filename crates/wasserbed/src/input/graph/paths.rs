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
    /// Whether each node is in `reached`, or is the twin of its first.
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
    /// Its twin is never among them.
    pub fn from(&mut self, source: u32, most: usize) -> &[(u32, f64)] {
        let twin = (self.reached.first()).and_then(|first| self.adjacency.twin(first.0));
        for node in self.reached.iter().map(|it| it.0).chain(twin) {
            self.seen[node as usize] = false;
        }
        self.search(source, most)
    }

    /// [`Self::from`], less the nodes that an earlier call has found. No shortest path to the others
    /// leads through one of those, so any number of calls cost one search of the graph.
    pub fn beyond(&mut self, source: u32) -> &[(u32, f64)] {
        self.search(source, usize::MAX)
    }

    fn search(&mut self, source: u32, most: usize) -> &[(u32, f64)] {
        self.reached.clear();
        if let Some(twin) = self.adjacency.twin(source) {
            self.seen[twin as usize] = true;
        }
        match self.adjacency.has_lengths() {
            true => self.by_length(source, most),
            false => self.by_hops(source, most),
        }
    }

    /// The node whose arcs lead on from the one at place `at` of `reached`.
    fn onward(&self, at: usize) -> Option<u32> {
        let node = self.reached[at].0;
        if at == 0 {
            Some(node)
        } else {
            self.adjacency.onward(node)
        }
    }

    /// Breadth-first search.
    fn by_hops(&mut self, source: u32, most: usize) -> &[(u32, f64)] {
        self.seen[source as usize] = true;
        self.reached.push((source, 0.0));
        let most = most.min(self.seen.len());
        let mut next = 0;
        while next < self.reached.len() && self.reached.len() < most {
            if next + 2 * AHEAD < self.reached.len()
                && let Some(later) = self.onward(next + 2 * AHEAD)
                && let Some(sooner) = self.onward(next + AHEAD)
            {
                self.adjacency.prefetch_bounds(later);
                prefetch(self.adjacency.neighbors(sooner));
            }
            let hops = self.reached[next].1;
            let neighbors =
                (self.onward(next)).map_or(&[][..], |node| self.adjacency.neighbors(node));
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
            let Some(onward) = self.onward(self.reached.len() - 1) else {
                continue;
            };
            for (neighbor, length) in self.adjacency.arcs(onward) {
                let best = &mut self.best[neighbor as usize];
                if distance + length < *best && !self.seen[neighbor as usize] {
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
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    const NODES: usize = 30;

    /// A random graph and its true distances. Node i of a directed one is i and `NODES` + i.
    fn solved(seed: u64, is_directed: bool) -> (Adjacency, Vec<Vec<f64>>) {
        let mut random = crate::base::random::stream(seed, "test", [0, 0]);
        let (mut paths, mut edges) = ([[f64::INFINITY; NODES]; NODES], Vec::new());
        let targets = usize::from(is_directed) * NODES;
        for (a, b) in (0..NODES * NODES).map(|at| (at / NODES, at % NODES)) {
            let is_pair = a < b || (is_directed && a > b);
            if is_pair && random.random_bool(if a == 0 { 0.5 } else { 0.05 }) {
                let length = match seed % 2 {
                    0 => 1.0,
                    _ => f64::from(random.random_range(0..9)),
                };
                paths[a][b] = length;
                paths[b][a] = if is_directed { paths[b][a] } else { length };
                edges.push((a as u32, (targets + b) as u32, length));
            }
        }
        for at in 0..NODES.pow(3) {
            let (via, a, b) = (at / NODES / NODES, at / NODES % NODES, at % NODES);
            paths[a][b] = paths[a][b].min(paths[a][via] + paths[via][b]);
        }
        let mut truth = vec![vec![f64::INFINITY; targets + NODES]; targets + NODES];
        for (a, b) in (0..NODES * NODES).map(|at| (at / NODES, at % NODES)) {
            if a != b {
                (truth[a][targets + b], truth[targets + b][a]) = (paths[a][b], paths[a][b]);
            }
        }
        (0..truth.len()).for_each(|node| truth[node][node] = 0.0);
        let mut adjacency = Adjacency::new(truth.len(), &edges);
        let kinds = crate::Kinds {
            names: ["source", "target"].map(Into::into),
            directed: is_directed,
        };
        let labels = Vec::from_iter(
            (0..2 * NODES).map(|at| kinds.label(at / NODES, &(at % NODES).to_string())),
        );
        adjacency.set_roles(Some(&kinds), labels.iter().map(String::as_str));
        (adjacency, truth)
    }

    #[test]
    fn whole_and_trimmed_searches_agree_with_floyd_warshall() {
        for seed in 0..40 {
            let (whole, truth) = solved(seed, seed >= 20);
            let trimmed = whole.trimmed(5, &mut crate::base::random::stream(seed, "test", [1, 0]));
            for (adjacency, most) in [(&trimmed, 5), (&whole, NODES)] {
                let mut finder = PathFinder::new(adjacency);
                for (source, row) in (0..).zip(&truth) {
                    let (found, finite) = (
                        finder.from(source, most),
                        row.iter().filter(|d| d.is_finite()),
                    );
                    assert_eq!(found.len(), finite.count().min(most));
                    assert!(found.iter().all(|&(node, d)| d == row[node as usize]));
                }
            }
        }
    }

    #[test]
    fn searches_that_share_a_graph_find_each_node_once_at_its_true_distance() {
        for seed in 0..20 {
            let (adjacency, truth) = solved(seed, true);
            let (mut finder, mut is_found) = (PathFinder::new(&adjacency), [false; 2 * NODES]);
            for source in (0..NODES).rev() {
                is_found[NODES + source] = true;
                for &(node, distance) in &finder.beyond(source as u32)[1..] {
                    assert!(!std::mem::replace(&mut is_found[node as usize], true));
                    assert_eq!(distance, truth[source][node as usize]);
                }
                let mut targets = NODES..2 * NODES;
                assert!(targets.all(|to| is_found[to] || truth[source][to].is_infinite()));
            }
        }
    }
}
