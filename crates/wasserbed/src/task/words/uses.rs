//! The ways in which a word is used: groups of its contexts, and how many of its points each gets.

use ndarray::{Array2, ArrayView2};
use rand::Rng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use wasserbed_stats::{BREAK, Share, dot, normalize_rows};

use super::contexts::{self, AT_ONCE, Context, ContextVectors, MOST_A_WORD};
use super::vocabulary::Vocabulary;
use crate::Result;
use crate::base::random::{self, Random};
use crate::base::run::Run;
use crate::model::senses::{Senses, Use, normalize};

/// Rarer words have one use, and so do all after this many.
const LEAST_COUNT: u64 = 30;
const MOST_WORDS: usize = 50_000;
const MOST_USES: usize = 5;
/// The contexts are first cut into this many groups, of at least this mean size, and those are merged.
const FIRST_GROUPS: usize = 8;
const A_FIRST_GROUP: usize = 6;
const FIRST_ROUNDS: usize = 8;
const LAST_ROUNDS: usize = 2;
/// A cluster with less than this share of the contexts, or fewer than three, is dropped as noise.
const LEAST_SHARE: f32 = 0.04;
/// Clusters with this cosine are merged.
const SAME_USE: f32 = 0.5;
/// If every merge has at least this cosine, the word has one use.
const SAME_MEANING: f32 = 0.3;
/// A use is described by its contexts, and by its word's vector at this weight plus its share.
const WORD_WEIGHT: f32 = 0.4;

/// The uses of every word that has several.
pub(super) struct Found {
    /// The words' context vectors. The caller adds each use, once it knows the use's place.
    pub senses: Senses,
    /// In the order of the words, and then the commonest first.
    pub uses: Vec<Use>,
    /// Each use's unit vector, in the space of the words' vectors.
    pub vectors: Array2<f32>,
}

/// `vectors` are the words' own. No word gets more than `most` uses.
pub(super) fn find(
    vocabulary: &mut Vocabulary,
    vectors: ArrayView2<f32>,
    most: usize,
    run: &Run,
) -> Result<Found> {
    let ContextVectors { senses, to_words } = contexts::table(vectors, &vocabulary.counts, run)?;
    let uses = match most < 2 || senses.dim() == 0 {
        true => Vec::new(),
        false => of_all(vocabulary, &senses, most, run)?,
    };
    Ok(Found {
        vectors: describe(&uses, &to_words, vectors),
        senses,
        uses,
    })
}

/// For each use, normalise(normalise(centre × to_words) + (WORD_WEIGHT + share) × word vector). The
/// first term gives the topic, and the second the kind of word.
fn describe(uses: &[Use], to_words: &Array2<f32>, vectors: ArrayView2<f32>) -> Array2<f32> {
    let centres = Array2::from_shape_fn((uses.len(), to_words.nrows()), |(at, axis)| {
        uses[at].centre[axis]
    });
    let mut described = centres.dot(to_words);
    normalize_rows(&mut described);
    for (used, mut vector) in uses.iter().zip(described.rows_mut()) {
        vector.scaled_add(WORD_WEIGHT + used.share, &vectors.row(used.row as usize));
    }
    normalize_rows(&mut described);
    described
}

fn of_all(
    vocabulary: &mut Vocabulary,
    senses: &Senses,
    points: usize,
    run: &Run,
) -> Result<Vec<Use>> {
    let words = (vocabulary
        .counts
        .partition_point(|&count| count >= LEAST_COUNT))
    .min(MOST_WORDS);
    let (mut uses, mut first) = (Vec::new(), 0);
    while first < words {
        let mut held = 0;
        let fitting = vocabulary.counts[first..words]
            .iter()
            .take_while(|&&count| {
                held += count.min(MOST_A_WORD) as usize;
                held <= AT_ONCE
            });
        let batch = first..first + fitting.count();
        let sizes = vocabulary.counts[batch.clone()]
            .iter()
            .map(|&count| count.min(MOST_A_WORD) as usize);
        let own = run.team.own_by_size(&Vec::from_iter(sizes));
        let (mut word, mut found) = (first + own.start, Vec::new());
        for block in contexts::sample(vocabulary, word..first + own.end, run)?.chunks(256) {
            run.progress("telling uses apart", word as f64 / words as f64)?;
            let of_word = |(at, contexts): (usize, &Vec<Context>)| {
                of_word(word + at, contexts, senses, points)
            };
            found.par_extend(block.par_iter().enumerate().flat_map_iter(of_word));
            word += block.len();
        }
        uses.extend(run.team.collect(found)?);
        first = batch.end;
    }
    Ok(uses)
}

fn of_word(row: usize, contexts: &[Context], senses: &Senses, points: usize) -> Vec<Use> {
    let mut numbers = vec![0.0; contexts.len() * senses.dim()];
    let described =
        numbers
            .chunks_mut(senses.dim())
            .zip(contexts)
            .filter_map(|(vector, context)| {
                let rows = context.iter().take_while(|&&row| row != BREAK);
                senses
                    .context(rows.map(|&row| row as usize), vector)
                    .then_some(&*vector)
            });
    let vectors: Vec<_> = described.collect();
    let random = &mut random::stream(0, "uses", [row as u64, 0]);
    let mut groups = divide(&vectors, MOST_USES.min(points), random);
    if groups.len() < 2 {
        return Vec::new();
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.size));
    let total: usize = groups.iter().map(|group| group.size).sum();
    let used = |group: &Cluster| Use {
        row: row as u32,
        meaning: 0,
        points: 0,
        share: group.size as f32 / total as f32,
        evidence: 0.5,
        centre: group.centre(),
        typical: String::new(),
    };
    groups.iter().map(used).collect()
}

/// Some contexts.
#[derive(Clone)]
struct Cluster {
    sum: Vec<f32>,
    size: usize,
}

impl Cluster {
    fn centre(&self) -> Vec<f32> {
        let mut centre = self.sum.clone();
        normalize(&mut centre);
        centre
    }

    fn add(&mut self, sum: &[f32], size: usize) {
        (self.sum.iter_mut().zip(sum)).for_each(|(own, number)| *own += number);
        self.size += size;
    }

    /// The cosine of the two means, corrected for sample size: noise lowers it for small clusters.
    fn cosine(&self, other: &Self) -> f32 {
        let within = |group: &Self| {
            let size = group.size as f32;
            ((dot(&group.sum, &group.sum) - size) / (size * (size - 1.0))).max(1e-3)
        };
        dot(&self.sum, &other.sum)
            / (self.size * other.size) as f32
            / (within(self) * within(other)).sqrt()
    }
}

/// At most `most` groups of vectors of length 1, or none if they are all alike.
fn divide(vectors: &[&[f32]], most: usize, random: &mut Random) -> Vec<Cluster> {
    let count = FIRST_GROUPS.min(vectors.len() / A_FIRST_GROUP);
    if count < 2 {
        return Vec::new();
    }
    let mut groups = refine(vectors, seeds(vectors, count, random), FIRST_ROUNDS);
    groups.retain(|group| group.size as f32 >= (LEAST_SHARE * vectors.len() as f32).max(3.0));
    let (mut uses, mut lowest) = (None, f32::MAX);
    loop {
        let pairs = (0..groups.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let scored = pairs.map(|(a, b)| (groups[a].cosine(&groups[b]), a, b));
        let Some((cosine, a, b)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            break;
        };
        if groups.len() <= most && cosine < SAME_USE {
            uses.get_or_insert_with(|| groups.clone());
        }
        lowest = lowest.min(cosine);
        let merged = groups.remove(b);
        groups[a].add(&merged.sum, merged.size);
    }
    (uses.filter(|_| lowest < SAME_MEANING))
        .map_or_else(Vec::new, |uses| refine(vectors, uses, LAST_ROUNDS))
}

/// Single vectors that are far from each other, as in k-means++.
fn seeds(vectors: &[&[f32]], count: usize, random: &mut Random) -> Vec<Cluster> {
    let (mut gaps, mut seeds) = (vec![2.0_f32; vectors.len()], Vec::new());
    let mut next = *vectors.choose(random).expect("there are vectors");
    while seeds.len() < count {
        seeds.push(Cluster {
            sum: next.into(),
            size: 1,
        });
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

/// Rounds of k-means by the cosine.
fn refine(vectors: &[&[f32]], mut groups: Vec<Cluster>, rounds: usize) -> Vec<Cluster> {
    for _ in 0..rounds {
        let centres: Vec<_> = groups.iter().map(Cluster::centre).collect();
        groups.fill(Cluster {
            sum: vec![0.0; vectors[0].len()],
            size: 0,
        });
        for vector in vectors {
            let cosines = centres.iter().map(|centre| dot(centre, vector)).enumerate();
            let nearest = cosines.max_by(|a, b| a.1.total_cmp(&b.1));
            groups[nearest.expect("there is a group").0].add(vector, 1);
        }
        groups.retain(|group| group.size > 0);
    }
    groups
}
