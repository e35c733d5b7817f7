//! What a map of words keeps to tell which sense a sentence uses: a context vector for each word,
//! and the mean context and typical words of each use.

use ndarray::{Array2, ArrayView1};
use serde::{Deserialize, Serialize};

use super::tensors::{Tensor, TensorFile};
use crate::Result;

/// A context is this many words on each side.
pub(crate) const WINDOW: usize = 10;
/// Vectors have length 1, and are stored as round(127 x).
const STEPS: f32 = 127.0;

const WEIGHTS: &str = "context_weights";
const VECTORS: &str = "context_vectors";
const ROWS: &str = "use_rows";
const MEANINGS: &str = "use_meanings";
const SHARES: &str = "use_shares";
const EVIDENCE: &str = "use_evidence";
const CENTRES: &str = "use_centres";
const TYPICAL: &str = "use_words";

/// One cluster of a word's contexts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Use {
    pub row: u32,
    /// The index of the word's place that it lies in. Uses in one place are one meaning.
    pub meaning: u16,
    /// The proportion of the word's occurrences that it has.
    pub share: f32,
    /// From 0 to 1: how far it stands out from the control. 0.5 is the threshold.
    pub evidence: f32,
    /// The direction of its mean context.
    pub centre: Vec<f32>,
    /// The words that are typical of its contexts, the most typical first, with tabs between them.
    pub typical: String,
}

impl Use {
    /// How many of a cloud's `size` points it has in a file of format 1 or 2, which stores no places.
    pub(super) fn points(&self, size: usize) -> usize {
        (self.share * size as f32).round() as usize
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Senses {
    /// Each word's weight in a context.
    weights: Vec<f32>,
    vectors: Array2<i8>,
    /// The fields of [`Use`], sorted by row.
    rows: Vec<u32>,
    meanings: Vec<u16>,
    shares: Vec<f32>,
    evidence: Vec<f32>,
    centres: Array2<i8>,
    /// A line for each use, and where each line ends.
    typical: String,
    line_ends: Vec<usize>,
}

impl Senses {
    /// With no words, for vectors of `dim` numbers.
    pub fn new(dim: usize) -> Self {
        Self {
            weights: Vec::new(),
            vectors: Array2::zeros((0, dim)),
            rows: Vec::new(),
            meanings: Vec::new(),
            shares: Vec::new(),
            evidence: Vec::new(),
            centres: Array2::zeros((0, dim)),
            typical: String::new(),
            line_ends: Vec::new(),
        }
    }

    pub fn dim(&self) -> usize {
        self.vectors.ncols()
    }

    pub fn push_word(&mut self, weight: f32, vector: ArrayView1<f32>) {
        self.weights.push(weight);
        push_quantized(&mut self.vectors, vector);
    }

    /// Its row must not be below that of the last use.
    pub fn push_use(&mut self, used: &Use) {
        self.rows.push(used.row);
        self.meanings.push(used.meaning);
        self.shares.push(used.share);
        self.evidence.push(used.evidence);
        self.typical.push_str(&used.typical);
        self.line_ends.push(self.typical.len());
        self.typical.push('\n');
        push_quantized(&mut self.centres, ArrayView1::from(&used.centre));
    }

    /// For a model of these rows. A word that is `None` has no weight and no uses.
    pub fn select(&self, rows: impl Iterator<Item = Option<usize>>) -> Self {
        let mut selected = Self::new(self.dim());
        for (old, row) in rows.zip(0..) {
            let Some(old) = old else {
                selected.push_word(0.0, ArrayView1::from(&vec![0.0; self.dim()]));
                continue;
            };
            selected.push_word(self.weights[old], self.vectors.row(old).mapv(widen).view());
            (self.uses(old).into_iter()).for_each(|used| selected.push_use(&Use { row, ..used }));
        }
        selected
    }

    /// `[words, dim]`.
    pub fn vectors(&self) -> Array2<f32> {
        self.vectors.mapv(widen)
    }

    /// [`Self::vectors`] of just these rows.
    pub fn vectors_of(&self, rows: &[usize]) -> Array2<f32> {
        self.vectors.select(ndarray::Axis(0), rows).mapv(widen)
    }

    /// Sets `context` to the normalised weighted sum of these words' vectors. `false` if that is 0.
    pub fn context(&self, rows: impl Iterator<Item = usize>, context: &mut [f32]) -> bool {
        let (codes, dim) = (
            self.vectors.as_slice().expect("the layout is standard"),
            self.dim(),
        );
        context.fill(0.0);
        for row in rows {
            let weight = self.weights[row];
            (context.iter_mut().zip(&codes[row * dim..][..dim]))
                .for_each(|(sum, &code)| *sum += weight * f32::from(code));
        }
        normalize(context)
    }

    /// A word's uses, if it has several.
    pub fn uses(&self, row: usize) -> Vec<Use> {
        let read = |at: usize| Use {
            row: self.rows[at],
            meaning: self.meanings[at],
            share: self.shares[at],
            evidence: self.evidence[at],
            centre: self.centres.row(at).iter().copied().map(widen).collect(),
            typical: self.line(at).into(),
        };
        self.span(row).map(read).collect()
    }

    /// The words that are typical of the contexts of one of a word's meanings, taken from its uses in
    /// proportion to their shares. A word with one use has none, and neither has a file of format 1 or 2.
    pub fn typical(&self, row: usize, meaning: u16) -> Vec<&str> {
        let uses = (self.span(row)).filter(|&at| self.meanings[at] == meaning);
        let ranked = uses.flat_map(|at| {
            let turns = (1..).map(move |rank| rank as f32 / self.shares[at]);
            turns.zip(self.line(at).split_terminator('\t'))
        });
        let (mut ranked, mut seen) = (Vec::from_iter(ranked), foldhash::HashSet::default());
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let words = ranked.into_iter().map(|(_, word)| word);
        words.filter(|&word| seen.insert(word)).collect()
    }

    fn span(&self, row: usize) -> std::ops::Range<usize> {
        let start = |row: usize| self.rows.partition_point(|&other| (other as usize) < row);
        start(row)..start(row + 1)
    }

    fn line(&self, at: usize) -> &str {
        let start = at.checked_sub(1).map_or(0, |last| self.line_ends[last] + 1);
        &self.typical[start..self.line_ends[at]]
    }

    pub(super) fn tensors(&self) -> [Tensor<'_>; 8] {
        [
            Tensor::flat(WEIGHTS, &self.weights),
            Tensor::matrix(VECTORS, &self.vectors),
            Tensor::flat(ROWS, &self.rows),
            Tensor::flat(MEANINGS, &self.meanings),
            Tensor::flat(SHARES, &self.shares),
            Tensor::flat(EVIDENCE, &self.evidence),
            Tensor::matrix(CENTRES, &self.centres),
            Tensor::flat(TYPICAL, self.typical.as_bytes()),
        ]
    }

    pub(super) fn read(file: &TensorFile, items: usize) -> Result<Option<Self>> {
        if !file.has(VECTORS) {
            return Ok(None);
        }
        let rows: Vec<u32> = file.values(ROWS)?;
        let typical =
            String::from_utf8(file.values(TYPICAL)?).map_err(|_| file.invalid(TYPICAL))?;
        let senses = Self {
            weights: file.vector(WEIGHTS, items)?,
            vectors: file.matrix(VECTORS, items)?,
            meanings: file.vector(MEANINGS, rows.len())?,
            shares: file.vector(SHARES, rows.len())?,
            evidence: file.vector(EVIDENCE, rows.len())?,
            centres: file.matrix(CENTRES, rows.len())?,
            line_ends: typical.match_indices('\n').map(|(at, _)| at).collect(),
            typical,
            rows,
        };
        let is_whole =
            senses.centres.ncols() == senses.dim() && senses.line_ends.len() == senses.rows.len();
        match is_whole && senses.rows.is_sorted() {
            true => Ok(Some(senses)),
            false => Err(file.invalid(ROWS)),
        }
    }
}

/// Scales a vector to length 1. `false` if it is 0.
pub(crate) fn normalize(vector: &mut [f32]) -> bool {
    let scale = wasserbed_stats::dot(vector, vector).sqrt().recip();
    if scale.is_normal() {
        vector.iter_mut().for_each(|number| *number *= scale);
    }
    scale.is_normal()
}

fn push_quantized(table: &mut Array2<i8>, vector: ArrayView1<f32>) {
    let codes = vector.mapv(|number| (number * STEPS).round() as i8);
    table.push_row(codes.view()).expect("the sizes agree");
}

pub(super) fn widen(code: i8) -> f32 {
    f32::from(code) / STEPS
}
