//! A sample of the contexts that each word is used in.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use wasserbed_stats::{BREAK, Svd, normalize_rows};

use super::vocabulary::Vocabulary;
use crate::Result;
use crate::base::run::Run;
use crate::model::senses::{Senses, WINDOW};

/// A context is described by this many leading numbers of its words' vectors.
const DIM: usize = 96;
/// A word with this share of the corpus counts half as much in a context as a rare one.
const HALF_WEIGHT: f32 = 3e-4;
/// Whitening divides by √(σ² + LEAST_VARIANCE / dim), so that it does not amplify noise.
const LEAST_VARIANCE: f32 = 0.05;
pub(super) const MOST_A_WORD: u64 = 800;
/// At 84 bytes each. The corpus is read once for each such batch.
pub(super) const AT_ONCE: usize = 2_000_000;
/// The corpus is cut into passages of this many words. What one passage repeats counts once.
const PASSAGE: usize = 250;

/// The words around one occurrence.
pub(super) struct Context {
    /// Filled up with [`BREAK`].
    rows: [u32; 2 * WINDOW],
    pub passage: u32,
}

impl Context {
    pub fn rows(&self) -> impl Iterator<Item = u32> {
        self.rows.into_iter().take_while(|&row| row != BREAK)
    }
}

/// How words count in a context.
pub(super) struct ContextVectors {
    /// With no uses yet.
    pub senses: Senses,
    /// Takes the direction of a context to that of the words' own vectors.
    pub to_words: Array2<f32>,
}

/// The vectors are centred and whitened, or the corpus's commonest topics would make all contexts
/// look alike.
pub(super) fn table(vectors: ArrayView2<f32>, counts: &[u64], run: &Run) -> Result<ContextVectors> {
    let total = counts.iter().sum::<u64>() as f32;
    let shares = Array1::from_iter(counts.iter().map(|&count| count as f32 / total));
    let weights = shares.mapv(|share| HALF_WEIGHT / (HALF_WEIGHT + share));
    let parts = &shares * &weights / shares.dot(&weights);
    let centre = |mut table: Array2<f32>| {
        normalize_rows(&mut table);
        table -= &parts.dot(&table);
        normalize_rows(&mut table);
        table
    };
    let parts_down = parts.view().insert_axis(Axis(1));
    let dim = DIM.min(vectors.ncols());
    let topics = centre(vectors.slice(s![.., ..dim]).to_owned()) * parts_down.mapv(f32::sqrt);
    let svd = Svd::of_dense(topics.view(), dim, &mut |_| run.check())?;
    // The rows had length 1, so the variances sum to 1.
    let damping =
        (svd.values).mapv(|value| value / (value * value + LEAST_VARIANCE / dim as f32).sqrt());
    let white = centre(svd.left * damping);
    let mut senses = Senses::new(white.ncols());
    (weights.iter().zip(white.rows()))
        .for_each(|(&weight, vector)| senses.push_word(weight, vector));
    Ok(ContextVectors {
        senses,
        to_words: (&white * &parts_down).t().dot(&vectors),
    })
}

/// For each of `words`, up to [`MOST_A_WORD`] contexts at equal steps through its occurrences.
pub(super) fn sample(
    vocabulary: &mut Vocabulary,
    words: std::ops::Range<usize>,
    run: &Run,
) -> Result<Vec<Vec<Context>>> {
    let counts = &vocabulary.counts[words.clone()];
    let room = |&count: &u64| Vec::with_capacity(count.min(MOST_A_WORD) as usize);
    let (mut samples, mut seen): (Vec<Vec<_>>, _) =
        (counts.iter().map(room).collect(), vec![0; counts.len()]);
    let mut before = 0;
    vocabulary.corpus.scan(|rows, done| {
        for sentence in rows.split(|&row| row == BREAK) {
            for (at, &row) in sentence
                .iter()
                .enumerate()
                .filter(|word| words.contains(&(*word.1 as usize)))
            {
                let word = row as usize - words.start;
                seen[word] += 1;
                if seen[word] * MOST_A_WORD >= (samples[word].len() as u64 + 1) * counts[word] {
                    let around =
                        &sentence[at.saturating_sub(WINDOW)..sentence.len().min(at + WINDOW + 1)];
                    let mut others = around.iter().copied().filter(|&other| other != row);
                    samples[word].push(Context {
                        rows: std::array::from_fn(|_| others.next().unwrap_or(BREAK)),
                        passage: ((before + at) / PASSAGE) as u32,
                    });
                }
            }
            before += sentence.len();
        }
        run.progress("sampling contexts", done)
    })?;
    Ok(samples)
}
