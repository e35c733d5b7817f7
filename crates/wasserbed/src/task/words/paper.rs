//! The paper's recipe: the contrastive loss on words that do and do not share a sentence.

use rand::Rng;
use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;
use wasserbed_stats::BREAK;

use super::corpus::Corpus;
use super::spool::Spool;
use super::vocabulary::{Subsampling, Vocabulary};
use crate::base::random::{self, Random};
use crate::train::loss::Contrastive;
use crate::train::{Batch, Batching, Draw, Identity, Plan, Sampler, Setup, Task, Work};
use crate::{Geometry, Model, Result};

const WINDOW: usize = 2;
const REG: f64 = 0.05;
const EPOCHS: usize = 3;
const MARGIN: f32 = 1.0;
const SAMPLE: f64 = 1e-5;
/// Negative words are drawn by their counts to this power.
const NEGATIVE_POWER: f64 = 0.75;
const RATE: f32 = 0.02;
const START_SPREAD: f32 = 0.1;
const STEP_PAIRS: usize = 1 << 14;
/// The words that are in memory at once.
const BLOCK: u64 = 1 << 24;
/// In text without sentence ends, a sentence reaches this far on each side of a word.
const SENTENCE_REACH: usize = 50;
/// Draws of a word or a place before a sample is given up.
const TRIES: usize = 32;

pub(super) struct Paper<'a> {
    corpus: &'a mut Corpus,
    geometry: Geometry,
}

impl<'a> Paper<'a> {
    pub fn new(corpus: &'a mut Corpus, setup: &Setup) -> Result<Self> {
        let geometry = corpus.geometry(REG, setup)?;
        Ok(Self { corpus, geometry })
    }
}

impl Task for Paper<'_> {
    type Prepared = ();

    fn identity(&self) -> Identity {
        self.corpus.identity(None)
    }

    fn prepare(&mut self, _: &Setup) -> Result<()> {
        Ok(())
    }

    fn plan<'a>(&'a mut self, (): &'a (), setup: &Setup) -> Result<Plan<'a>> {
        let (geometry, options, words) = (self.geometry, setup.options, &self.corpus.options);
        let Vocabulary {
            labels,
            counts,
            corpus,
            ..
        } = &mut self.corpus.vocabulary;
        setup.check_memory(
            labels.len(),
            &geometry,
            4.0 * corpus.len().min(BLOCK) as f64,
        )?;
        let mut points = random::normal(
            &mut random::stream(options.seed, "start", [0, 0]),
            labels.len() * geometry.numbers(),
            START_SPREAD,
        );
        setup.copy_known_clouds(labels, &mut points)?;

        let window = words.window.unwrap_or(WINDOW);
        let subsampling = Subsampling::new(counts, words.sample, SAMPLE);
        let positives = (subsampling.kept(counts) * 2.0 * window as f64) as u64;
        let step_pairs = STEP_PAIRS.min(positives as usize / 16);
        let batching = Batching::new(
            options.epochs.unwrap_or(EPOCHS),
            2 * positives,
            step_pairs,
            2,
            geometry.numbers(),
        );
        let (pairs, preparing) = (batching.position(batching.steps(), 0) as f64, 0.0);
        setup.forecast(&geometry, Work { pairs, preparing })?;
        let negatives = WeightedAliasIndex::new(
            counts
                .iter()
                .map(|&count| (count as f64).powf(NEGATIVE_POWER))
                .collect(),
        );
        let sampler = Sentences {
            corpus,
            subsampling,
            negatives: negatives.expect("counts are above 0"),
            window,
            seed: options.seed,
            epoch_pairs: batching.position(batching.epoch_steps, 0),
            loaded: None,
            words: Vec::new(),
        };
        let start = Model::new(labels, points, geometry)?.with_counts(counts.clone());
        let loss = Contrastive { margin: MARGIN };
        let mut plan = Plan::new(start, sampler, loss, batching, RATE);
        plan.usual_epochs = Some(EPOCHS);
        Ok(plan)
    }
}

/// Positive and negative pairs in turn, from one block of the corpus at a time.
struct Sentences<'a> {
    corpus: &'a mut Spool,
    subsampling: Subsampling,
    negatives: WeightedAliasIndex<f64>,
    window: usize,
    seed: u64,
    epoch_pairs: u64,
    /// The epoch and the block that `words` is from.
    loaded: Option<[u64; 2]>,
    words: Vec<u32>,
}

impl Sampler for Sentences<'_> {
    fn prepare(&mut self, position: u64) -> Result<()> {
        let length = self.corpus.len();
        let blocks = length.div_ceil(BLOCK);
        let block = (u128::from(position % self.epoch_pairs) * u128::from(blocks)
            / u128::from(self.epoch_pairs)) as u64;
        let wanted = [position / self.epoch_pairs, block];
        if self.loaded != Some(wanted) {
            let size = length.div_ceil(blocks);
            self.words = self.corpus.read(block * size..(block + 1) * size)?;
            self.subsampling.thin(
                &mut self.words,
                &mut random::stream(self.seed, "subsampling", wanted),
            );
            // A word alone in its sentence has no pair to give.
            let sentences = self.words.split_inclusive(|&word| word == BREAK);
            self.words = sentences
                .filter(|sentence| sentence.len() > 2)
                .flatten()
                .copied()
                .chain([BREAK])
                .collect();
            self.loaded = Some(wanted);
        }
        Ok(())
    }

    fn sample(
        &self,
        Draw {
            pairs, mut random, ..
        }: Draw,
        batch: &mut Batch,
    ) {
        for _ in 0..pairs / 2 {
            let positive = (0..TRIES).find_map(|_| self.positive(&mut random));
            let word = positive.map_or(0, |(at, _)| self.words[at]);
            let negative = positive.and_then(|(at, _)| self.negative(at, &mut random));
            for (other, target) in [(positive.map(|(_, context)| context), 1.0), (negative, 0.0)] {
                batch.push(word, other.unwrap_or(word), target);
                batch.weights.push(f32::from(other.is_some()));
            }
        }
    }
}

impl Sentences<'_> {
    /// A random place, and another word within the window of it, if the two are in one sentence.
    fn positive(&self, random: &mut Random) -> Option<(usize, u32)> {
        let first = random.random_range(0..self.words.len());
        let last = first + random.random_range(1..=self.window);
        let span = self
            .words
            .get(first..=last)
            .filter(|span| !span.contains(&BREAK))?;
        let (at, context) = if random.random() {
            (first, span[span.len() - 1])
        } else {
            (last, span[0])
        };
        (self.words[at] != context).then_some((at, context))
    }

    /// A word that is not in the sentence around a place.
    fn negative(&self, at: usize, random: &mut Random) -> Option<u32> {
        let reach = SENTENCE_REACH.max(self.window);
        let length = |side: &mut dyn Iterator<Item = &u32>| {
            side.take(reach).take_while(|&&word| word != BREAK).count()
        };
        let (before, after) = (
            length(&mut self.words[..at].iter().rev()),
            length(&mut self.words[at + 1..].iter()),
        );
        let sentence = &self.words[at - before..=at + after];
        (0..TRIES)
            .map(|_| self.negatives.sample(random) as u32)
            .find(|word| !sentence.contains(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positives_are_in_the_window_and_negatives_outside_the_sentence() {
        let mut corpus = Spool::new().unwrap();
        for word in [0, 1, 2, 3, BREAK, 4, 5, 6, 7, BREAK, 8, BREAK] {
            corpus.push(word).unwrap();
        }
        let mut sampler = Sentences {
            corpus: &mut corpus,
            subsampling: Subsampling::new(&[1; 9], Some(0.0), SAMPLE),
            negatives: WeightedAliasIndex::new(vec![1.0; 9]).unwrap(),
            window: 2,
            seed: 0,
            epoch_pairs: 1000,
            loaded: None,
            words: Vec::new(),
        };
        sampler.prepare(0).unwrap();
        let (mut batch, random) = (Batch::default(), random::stream(0, "test", [0, 0]));
        sampler.sample(
            Draw {
                part: 0,
                pairs: 1000,
                position: 0,
                random,
            },
            &mut batch,
        );
        assert_eq!(batch.weights, [1.0; 1000]);
        let mut positives = std::collections::BTreeSet::new();
        for at in (0..1000).step_by(2) {
            let (word, context, negative) = (batch.left[at], batch.right[at], batch.right[at + 1]);
            assert_eq!(
                (batch.left[at + 1], &batch.targets[at..at + 2]),
                (word, &[1.0, 0.0][..])
            );
            assert!(word / 4 == context / 4 && (1..=2).contains(&word.abs_diff(context)));
            assert_ne!(word / 4, negative / 4);
            positives.insert((word, context));
        }
        assert_eq!(positives.len(), 20);
    }
}
