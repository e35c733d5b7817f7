//! Trimmed spherical k-means of one word's contexts: a context that is like no centre joins none.

use rand::Rng;
use rand::seq::IndexedRandom;
use wasserbed_stats::dot;

use crate::base::random::Random;
use crate::model::senses::normalize;

/// The contexts are first cut into this many clusters, of at least this mean size and this size.
const FIRST_CLUSTERS: usize = 8;
const MEAN_SIZE: usize = 6;
const LEAST_SIZE: usize = 3;
const FIRST_ROUNDS: usize = 8;
/// Then those with this cosine are merged.
const MERGED_AT: f32 = 0.6;
const LAST_ROUNDS: usize = 2;
/// A member's cosine with its centre is at least this many times 1 / √dim, the standard deviation of
/// a random direction's.
const LEAST_Z: f32 = 3.0;

pub(super) struct Cluster {
    /// Indices of vectors; at least [`LEAST_SIZE`].
    pub members: Vec<usize>,
    sum: Vec<f32>,
}

impl Cluster {
    pub fn centre(&self) -> Vec<f32> {
        let mut centre = self.sum.clone();
        normalize(&mut centre);
        centre
    }

    /// The cosine of the two means, corrected for sample size: noise lowers it for small clusters.
    fn cosine(&self, other: &Self) -> f32 {
        let within = |cluster: &Self| {
            let size = cluster.members.len() as f32;
            ((dot(&cluster.sum, &cluster.sum) - size) / (size * (size - 1.0))).max(1e-3)
        };
        dot(&self.sum, &other.sum)
            / (self.members.len() * other.members.len()) as f32
            / (within(self) * within(other)).sqrt()
    }

    fn add(&mut self, sum: &[f32], members: &[usize]) {
        (self.sum.iter_mut().zip(sum)).for_each(|(own, number)| *own += number);
        self.members.extend(members);
    }
}

/// Clusters of vectors of length 1, the largest first.
pub(super) fn find(vectors: &[&[f32]], random: &mut Random) -> Vec<Cluster> {
    let count = FIRST_CLUSTERS.min(vectors.len() / MEAN_SIZE);
    if count < 2 {
        return Vec::new();
    }
    // One context is too noisy a centre to leave others out by.
    let mut clusters = assign(vectors, &seeds(vectors, count, random), f32::MIN);
    let least = LEAST_Z / (vectors[0].len() as f32).sqrt();
    let refine = |clusters: Vec<Cluster>, _| assign(vectors, &centres(&clusters), least);
    clusters = (0..FIRST_ROUNDS).fold(clusters, refine);
    while let Some((_, a, b)) =
        (cosines(&clusters).filter(|pair| pair.0 >= MERGED_AT)).max_by(|a, b| a.0.total_cmp(&b.0))
    {
        let merged = clusters.remove(b);
        clusters[a].add(&merged.sum, &merged.members);
    }
    clusters = (0..LAST_ROUNDS).fold(clusters, refine);
    clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.members.len()));
    clusters
}

/// `(cosine, a, b)` for each pair of clusters with a < b.
pub(super) fn cosines(clusters: &[Cluster]) -> impl Iterator<Item = (f32, usize, usize)> {
    let pairs = (0..clusters.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    pairs.map(|(a, b)| (clusters[a].cosine(&clusters[b]), a, b))
}

pub(super) fn centres(clusters: &[Cluster]) -> Vec<Vec<f32>> {
    clusters.iter().map(Cluster::centre).collect()
}

/// The index of the centre with the highest cosine, and that cosine.
pub(super) fn nearest(centres: &[Vec<f32>], vector: &[f32]) -> Option<(usize, f32)> {
    let cosines = centres.iter().map(|centre| dot(centre, vector));
    cosines.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
}

/// Vectors that are far from each other, as in k-means++.
fn seeds(vectors: &[&[f32]], count: usize, random: &mut Random) -> Vec<Vec<f32>> {
    let (mut gaps, mut seeds) = (vec![2.0_f32; vectors.len()], Vec::new());
    let mut next = *vectors.choose(random).expect("there are vectors");
    while seeds.len() < count {
        seeds.push(next.into());
        (gaps.iter_mut().zip(vectors))
            .for_each(|(gap, vector)| *gap = gap.min(1.0 - dot(vector, next)));
        let mut left = random.random::<f32>() * gaps.iter().sum::<f32>();
        let drawn = gaps.iter().position(|gap| {
            left -= gap;
            left < 0.0
        });
        next = vectors[drawn.unwrap_or(0)];
    }
    seeds
}

/// Each vector joins its nearest centre, if their cosine is at least `least`.
fn assign(vectors: &[&[f32]], centres: &[Vec<f32>], least: f32) -> Vec<Cluster> {
    let empty = |centre: &Vec<f32>| Cluster {
        members: Vec::new(),
        sum: vec![0.0; centre.len()],
    };
    let mut clusters = Vec::from_iter(centres.iter().map(empty));
    for (at, vector) in vectors.iter().enumerate() {
        if let Some((best, _)) = nearest(centres, vector).filter(|best| best.1 >= least) {
            clusters[best].add(vector, &[at]);
        }
    }
    clusters.retain(|cluster| cluster.members.len() >= LEAST_SIZE);
    clusters
}
