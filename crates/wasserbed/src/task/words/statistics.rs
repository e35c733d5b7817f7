//! A vector for each word, from the corpus alone. The cosine of two is the similarity that their
//! clouds are fitted to.

use ndarray::{Array2, Axis, concatenate};
use wasserbed_io::{Remedy, Setting};
use wasserbed_stats::{Cooccurrence, Share, SparseMatrix, Svd, Window, normalize_rows};

use super::spelling;
use super::vocabulary::{Subsampling, Vocabulary};
use crate::base::random;
use crate::base::run::Run;
use crate::model::WordsOptions;
use crate::{Diagnostic, Result};

/// The settings of one PPMI matrix and its SVD.
pub(super) struct Ppmi {
    name: &'static str,
    /// Whether side and distance count. The weights then are equal, and otherwise fall linearly.
    ordered: bool,
    most_contexts: usize,
    sample: f64,
    smoothing: f64,
    shift: f64,
    row_weight_power: f32,
    most_rank: usize,
    value_power: f32,
    weight: f32,
}

/// A wide window gives topical similarity.
pub(super) const TOPIC: Ppmi = Ppmi {
    name: "topics",
    ordered: false,
    most_contexts: usize::MAX,
    sample: 2e-5,
    smoothing: 0.9,
    shift: 1.0,
    row_weight_power: 0.25,
    most_rank: 160,
    value_power: 0.15,
    weight: 1.0,
};
pub(super) const TOPIC_WINDOW: usize = 10;

/// A narrow, ordered window gives syntactic similarity, which helps verbs most.
const USAGE: Ppmi = Ppmi {
    name: "usage",
    ordered: true,
    most_contexts: 10_000,
    sample: 1e-4,
    smoothing: 1.0,
    shift: 2.0,
    row_weight_power: 0.5,
    most_rank: 96,
    value_power: 0.5,
    weight: 0.6,
};
const USAGE_WINDOW: usize = 2;

/// A run of words that is counted at once adds at most about this many entries over the cap.
const ENTRIES_A_RUN: usize = 30_000_000;

/// Vectors of length 1 whose mean is near 0, `[words, at most 256]`.
pub(super) fn word_vectors(
    vocabulary: &mut Vocabulary,
    options: &WordsOptions,
    run: &Run,
) -> Result<Array2<f32>> {
    let window = options.window.unwrap_or(TOPIC_WINDOW);
    let topic = TOPIC.vectors(window, vocabulary, options, run)?;
    let usage = USAGE.vectors(window.min(USAGE_WINDOW), vocabulary, options, run)?;
    // The added column keeps the table from being empty when no context tells words apart.
    let zeros = Array2::zeros((topic.nrows(), usize::from(topic.ncols() == 0)));
    let joined = concatenate![Axis(1), topic, usage, zeros];
    let mut vectors = joined.as_standard_layout().into_owned();
    normalize_rows(&mut vectors);
    if options.spelling {
        vectors = spelling::blend(&vocabulary.labels, &vocabulary.counts, &vectors, 0, run)?;
    }
    vectors -= &vectors
        .mean_axis(Axis(0))
        .expect("a vocabulary is not empty");
    normalize_rows(&mut vectors);
    Ok(vectors)
}

/// About how many counts [`word_vectors`] holds.
pub(super) fn counts(vocabulary: &Vocabulary, options: &WordsOptions) -> f64 {
    /// The share of the pairs in a corpus that are the first of their kind.
    const DISTINCT: f64 = 0.5;
    let words = vocabulary.labels.len() as f64;
    let kept =
        Subsampling::new(&vocabulary.counts, options.sample, TOPIC.sample).kept(&vocabulary.counts);
    let pairs = DISTINCT * kept * 2.0 * options.window.unwrap_or(TOPIC_WINDOW) as f64;
    pairs
        .min(words * words)
        .min(options.max_cooccurrences as f64)
}

impl Ppmi {
    fn vectors(
        &self,
        window: usize,
        vocabulary: &mut Vocabulary,
        options: &WordsOptions,
        run: &Run,
    ) -> Result<Array2<f32>> {
        let counts = self.count(window, vocabulary, options, run)?;
        let matrix = counts
            .into_ppmi(self.smoothing, self.shift)
            .stress_long_rows(self.row_weight_power);
        // Near its full rank, a small table would leave every word unlike every other.
        let rank = self.most_rank.min(vocabulary.labels.len().isqrt() + 1);
        let stage = format!("finding {}", self.name);
        let svd = Svd::of_sparse(matrix, rank, &run.team, &mut |done| {
            run.progress(&stage, done)
        })?;
        let mut vectors = svd.into_vectors(self.value_power);
        normalize_rows(&mut vectors);
        Ok(vectors * self.weight)
    }

    pub fn count(
        &self,
        window: usize,
        vocabulary: &mut Vocabulary,
        options: &WordsOptions,
        run: &Run,
    ) -> Result<SparseMatrix> {
        let (words, cap) = (vocabulary.labels.len(), options.max_cooccurrences);
        let weights = (0..window)
            .map(|gap| {
                if self.ordered {
                    1.0
                } else {
                    (window - gap) as f32
                }
            })
            .collect();
        let contexts = words.min(self.most_contexts);
        let mut table = Cooccurrence::new(
            words,
            Window {
                weights,
                ordered: self.ordered,
                contexts,
            },
            cap,
        );
        let subsampling = Subsampling::new(&vocabulary.counts, options.sample, self.sample);
        let mut random = random::stream(0, self.name, [0, 0]);
        let run_length = (ENTRIES_A_RUN.min(cap) / (2 * window)).clamp(1 << 12, 1 << 22);
        let own = run
            .team
            .own_by_size(&subsampling.each_kept(&vocabulary.counts));
        let (stage, mut waiting) = (format!("counting {}", self.name), Vec::new());
        vocabulary.corpus.scan(|mut rows, done| {
            subsampling.thin(&mut rows, &mut random);
            waiting.extend(rows);
            while waiting.len() >= run_length {
                run.check()?;
                table.add(
                    waiting.drain(..run_length).as_slice(),
                    own.clone(),
                    &run.team,
                )?;
            }
            run.progress(&stage, done)
        })?;
        table.add(&waiting, own.clone(), &run.team)?;
        if table.dropped() > 0 {
            let dropped = table.dropped();
            let name = self.name;
            run.report(
                Diagnostic::warning(format!(
                    "dropped the {dropped} smallest counts for {name}, to keep within {cap}"
                ))
                .with(Remedy::new(
                    "raise {} to keep more",
                    [Setting::named("max_cooccurrences")],
                )),
            );
        }
        table.into_counts(own, &run.team)
    }
}
