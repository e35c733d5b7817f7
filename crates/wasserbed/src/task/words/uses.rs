//! The ways in which a word is used: the clusters of its contexts that have words of their own.

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;
use wasserbed_stats::{Share, normalize_rows};

use super::contexts::{self, AT_ONCE, Context, ContextVectors, MOST_A_WORD};
use super::vocabulary::Vocabulary;
use super::{clusters, collocates};
use crate::Result;
use crate::base::random;
use crate::base::run::Run;
use crate::model::senses::{Senses, Use};

/// Rarer words have one use, and so do all after this many.
const LEAST_COUNT: u64 = 30;
const MOST_WORDS: usize = 50_000;
/// A cluster is a use if it has this share of the contexts and this many typical words, which this
/// share of its own contexts hold. A list of names has typical words, but few contexts with them.
const LEAST_SHARE: f32 = 0.04;
const LEAST_TYPICAL: usize = 2;
const LEAST_SUPPORT: f32 = 1.0 / 3.0;
/// A word is divided if its uses have this share of its contexts, and two have a cosine below this.
const LEAST_COVERED: f32 = 0.5;
const UNRELATED: f32 = 0.15;
/// A use keeps this many typical words.
const KEPT_TYPICAL: usize = 12;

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

/// For each use, normalise(normalise(centre × to_words) + share × word vector). The first term
/// gives the topic, and the second the kind of word.
fn describe(uses: &[Use], to_words: &Array2<f32>, vectors: ArrayView2<f32>) -> Array2<f32> {
    let centres = Array2::from_shape_fn((uses.len(), to_words.nrows()), |(at, axis)| {
        uses[at].centre[axis]
    });
    let mut described = centres.dot(to_words);
    normalize_rows(&mut described);
    for (used, mut vector) in uses.iter().zip(described.rows_mut()) {
        vector.scaled_add(used.share, &vectors.row(used.row as usize));
    }
    normalize_rows(&mut described);
    described
}

fn of_all(
    vocabulary: &mut Vocabulary,
    senses: &Senses,
    most: usize,
    run: &Run,
) -> Result<Vec<Use>> {
    let words = (vocabulary
        .counts
        .partition_point(|&count| count >= LEAST_COUNT))
    .min(MOST_WORDS);
    let total = vocabulary.counts.iter().sum::<u64>() as f32;
    let frequencies = Vec::from_iter(vocabulary.counts.iter().map(|&it| it as f32 / total));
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
        let samples = contexts::sample(vocabulary, word..first + own.end, run)?;
        let finder = Finder {
            labels: &vocabulary.labels,
            frequencies: &frequencies,
            senses,
            most,
        };
        for block in samples.chunks(256) {
            run.progress("telling uses apart", word as f64 / words as f64)?;
            let of_word = |(at, contexts): (usize, &Vec<Context>)| finder.uses(word + at, contexts);
            found.par_extend(block.par_iter().enumerate().flat_map_iter(of_word));
            word += block.len();
        }
        uses.extend(run.team.collect(found)?);
        first = batch.end;
    }
    Ok(uses)
}

struct Finder<'a> {
    labels: &'a [String],
    frequencies: &'a [f32],
    senses: &'a Senses,
    most: usize,
}

impl Finder<'_> {
    /// One word's uses, the commonest first, or none if it has only one.
    fn uses(&self, row: usize, contexts: &[Context]) -> Vec<Use> {
        let dim = self.senses.dim();
        let mut numbers = vec![0.0; contexts.len() * dim];
        let known = (numbers.chunks_mut(dim).zip(contexts)).filter_map(|(vector, context)| {
            let rows = context.rows().map(|row| row as usize);
            (self.senses.context(rows, vector)).then_some((&*vector, context))
        });
        let (vectors, contexts): (Vec<_>, Vec<_>) = known.unzip();
        let share = |count: usize| count as f32 / vectors.len() as f32;

        let clusters = clusters::find(&vectors, &mut random::stream(0, "uses", [row as u64, 0]));
        if clusters.len() < 2 {
            return Vec::new();
        }
        let collocates = collocates::of(&clusters, &contexts, self.frequencies);
        let passed = clusters
            .into_iter()
            .zip(collocates)
            .filter(|(it, typical)| {
                share(it.members.len()) >= LEAST_SHARE
                    && typical.rows.len() >= LEAST_TYPICAL
                    && typical.support >= LEAST_SUPPORT
            });
        let (clusters, collocates): (Vec<_>, Vec<_>) = passed.take(self.most).unzip();
        if share(clusters.iter().map(|it| it.members.len()).sum()) < LEAST_COVERED
            || clusters::cosines(&clusters).all(|(cosine, ..)| cosine >= UNRELATED)
        {
            return Vec::new();
        }

        // Every context counts towards a share, or a use with vaguer contexts would get too little.
        let (centres, mut counts) = (clusters::centres(&clusters), vec![0; clusters.len()]);
        let nearest = (vectors.iter()).filter_map(|vector| clusters::nearest(&centres, vector));
        nearest.for_each(|(at, _)| counts[at] += 1);
        let used = |(at, centre): (usize, Vec<f32>)| Use {
            row: row as u32,
            meaning: 0,
            share: share(counts[at]),
            // The power takes LEAST_SUPPORT to 0.5.
            evidence: collocates[at].support.powf(0.5_f32.log(LEAST_SUPPORT)),
            centre,
            typical: self.spell(&collocates[at].rows),
        };
        let mut uses = Vec::from_iter(centres.into_iter().enumerate().map(used));
        uses.sort_by(|a, b| b.share.total_cmp(&a.share));
        uses
    }

    fn spell(&self, rows: &[u32]) -> String {
        let words = rows.iter().map(|&row| &*self.labels[row as usize]);
        let storable = words.filter(|word| !word.contains(['\t', '\n']));
        Vec::from_iter(storable.take(KEPT_TYPICAL)).join("\t")
    }
}
