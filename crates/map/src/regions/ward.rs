//! Ward's agglomerative clustering.

use std::ops::Range;

use wasserbed_stats::squared_distance;

/// A binary tree over `n` leaves. Node `n + i` is the `i`th merge, and the cheapest comes first.
pub(super) struct Dendrogram {
    pub merges: Vec<[usize; 2]>,
    /// The leaves, in an order in which those of each node follow each other.
    pub order: Vec<usize>,
    /// Where each node's leaves are in `order`.
    pub spans: Vec<Range<usize>>,
}

impl Dendrogram {
    /// Joining A and B costs |mean A − mean B|² / (1 / weight A + 1 / weight B). There must be a leaf.
    pub fn new(means: &[Vec<f32>], mut weights: Vec<f32>) -> Self {
        let n = weights.len();
        let mut costs = vec![f32::INFINITY; n * n];
        for (a, b) in (0..n).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let cost =
                squared_distance(&means[a], &means[b]) / (weights[a].recip() + weights[b].recip());
            (costs[a * n + b], costs[b * n + a]) = (cost, cost);
        }
        let mut nodes = Vec::from_iter(0..n);
        let (mut open, mut merges) = (nodes.clone(), Vec::new());
        let nearest_to = |a: usize, open: &[usize], costs: &[f32]| {
            let others = open.iter().copied().filter(|&b| b != a);
            let best = others.min_by(|&b, &c| costs[a * n + b].total_cmp(&costs[a * n + c]));
            best.map_or((a, f32::INFINITY), |b| (b, costs[a * n + b]))
        };
        let mut nearest = Vec::from_iter((0..n).map(|a| nearest_to(a, &open, &costs)));
        for node in n..2 * n - 1 {
            let cheapest = (open.iter()).min_by(|&&a, &&b| nearest[a].1.total_cmp(&nearest[b].1));
            let a = *cheapest.expect("two are open");
            let (b, joined) = nearest[a];
            merges.push([nodes[a], nodes[b]]);
            open.retain(|&at| at != b);
            // Lance and Williams's update.
            let (wa, wb) = (weights[a], weights[b]);
            for &c in open.iter().filter(|&&c| c != a) {
                let wc = weights[c];
                let sum = (wa + wc) * costs[a * n + c] + (wb + wc) * costs[b * n + c] - wc * joined;
                costs[a * n + c] = sum / (wa + wb + wc);
                costs[c * n + a] = costs[a * n + c];
            }
            (weights[a], nodes[a]) = (wa + wb, node);
            // A merge never comes nearer to a third than the nearer of its halves was.
            for &c in &open {
                if c == a || [a, b].contains(&nearest[c].0) {
                    nearest[c] = nearest_to(c, &open, &costs);
                }
            }
        }
        Self::of_merges(merges)
    }

    fn of_merges(merges: Vec<[usize; 2]>) -> Self {
        let n = merges.len() + 1;
        let mut sizes = vec![1; n];
        merges
            .iter()
            .for_each(|&[a, b]| sizes.push(sizes[a] + sizes[b]));
        let mut spans = vec![0..n; sizes.len()];
        for (at, &[a, b]) in merges.iter().enumerate().rev() {
            let Range { start, end } = spans[n + at];
            (spans[a], spans[b]) = (start..start + sizes[a], start + sizes[a]..end);
        }
        let mut order = vec![0; n];
        (0..n).for_each(|leaf| order[spans[leaf].start] = leaf);
        Self {
            merges,
            order,
            spans,
        }
    }

    /// The leaves of each cluster, when the last merges are undone so that there are `count`, at least 2.
    pub fn clusters(&self, count: usize) -> Vec<Vec<usize>> {
        let n = self.order.len();
        let first_undone = 2 * n - count.min(n);
        let halves = self.merges[first_undone - n..].iter().flatten();
        let kept = halves.filter(|&&node| node < first_undone);
        kept.map(|&node| self.order[self.spans[node].clone()].into())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Dendrogram;

    #[test]
    fn the_cheapest_merge_comes_first_and_weights_count() {
        let means = [0.0, 10.0, 1.0, 13.0].map(|x| vec![x]);
        let tree = Dendrogram::new(&means, vec![1.0; 4]);
        assert_eq!(tree.merges, [[0, 2], [1, 3], [4, 5]]);
        assert_eq!(tree.clusters(3), [vec![1], vec![3], vec![0, 2]]);
        let heavy = Dendrogram::new(&means, vec![100.0, 1.0, 100.0, 1.0]);
        assert_eq!(heavy.merges[0], [1, 3]);
    }
}
