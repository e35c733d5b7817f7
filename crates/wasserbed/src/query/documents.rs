//! Finds documents by a query in plain text.

use std::sync::Arc;

use ndarray::ArrayView1;
use rayon::prelude::*;
use serde::Serialize;

use crate::base::terms::{Bags, each_word};
use crate::input::vectors::Rows;
use crate::model::{Corpus, KeptVectors, Postings, Sets};
use crate::{Encoder, Error, Model, Observer, Result, Run};

/// BM25's k₁ and b (Robertson and Zaragoza, 2009).
const SATURATION: f32 = 1.2;
const BY_LENGTH: f32 = 0.75;
/// A cosine that allows for the rounding of stored vectors, and for another device.
const SAME_ENCODER: f32 = 0.99;

/// A document that a query found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Hit<'a> {
    /// Its label.
    pub item: &'a str,
    /// That of its best passage: the cosine under the model's encoder, or else BM25.
    pub score: f32,
    /// Empty if it has none.
    pub title: &'a str,
    /// That passage.
    pub passage: &'a str,
    #[serde(skip)]
    pub(crate) row: usize,
}

impl Model {
    /// The same map of documents, which encodes queries and new documents with `encoder`. That must give
    /// one of the model's passages the vector that it has.
    pub fn with_encoder(&self, encoder: Arc<dyn Encoder>) -> Result<Self> {
        if self.encoder_name().is_none() {
            let problem = "is for a model of documents that was trained with one";
            return Err(Error::option("encoder", problem).with("leave it out"));
        }
        let (corpus, sets) = (self.corpus()?, self.sets()?);
        if let Some(row) = (0..sets.members.len()).find(|&row| sets.members.is_placed(row)) {
            let vector = encoder.vectors(&corpus.titled(sets)[row..=row], false, &mut ())?;
            if cosines(&sets.members.vectors()?.select(&[row]), 1, vector.row(0))?[0] < SAME_ENCODER
            {
                return Err(other_encoder());
            }
        }
        let mut model = self.clone();
        model.encoder = Some(encoder);
        Ok(model)
    }

    /// The `n` documents that best match a query, the best first. They are compared by their texts, and
    /// not on the map. Without an encoder, only those with a word of the query are found.
    pub fn search(
        &self,
        query: &str,
        n: usize,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Hit<'_>>> {
        let (corpus, sets) = (self.corpus()?, self.sets()?);
        if n == 0 {
            return Err(Error::option("n", "must be at least 1, not 0"));
        }
        let scores = match self.encoder()? {
            _ if query.trim().is_empty() => return Err(Error::data("the query is empty")),
            Some(encoder) => {
                let vector = encoder.vectors(&[query], true, observer)?;
                cosines(sets.members.vectors()?, sets.members.len(), vector.row(0))?
            }
            None => bm25(corpus, sets, query, observer)?,
        };
        let best = |row: usize| {
            let own = sets.of_sets.get(row).iter().map(|&it| it as usize);
            let passage = own.rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b]))?;
            (scores[passage] > 0.0).then(|| Hit {
                item: &self.labels()[row],
                score: scores[passage],
                title: &corpus.titles[row],
                passage: corpus.passages[passage].trim(),
                row,
            })
        };
        let mut hits = Vec::from_iter((0..self.len()).filter_map(best));
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        hits.truncate(n);
        Ok(hits)
    }
}

fn other_encoder() -> Error {
    Error::option("encoder", "is not the one that the model was trained with")
}

/// With each of `count` vectors.
fn cosines(vectors: &KeptVectors, count: usize, query: ArrayView1<f32>) -> Result<Vec<f32>> {
    let vectors = Rows::from_kept(vectors, count).filter(|it| it.dim() == query.len());
    let Some(Rows::Dense(table)) = vectors else {
        return Err(other_encoder());
    };
    let cosine = |row: ArrayView1<f32>| {
        row.dot(&query)
            / (row.dot(&row) * query.dot(&query))
                .sqrt()
                .max(f32::MIN_POSITIVE)
    };
    Ok(table.rows().into_iter().map(cosine).collect())
}

/// Of each passage. A title counts as a part of its document's first.
fn bm25(
    corpus: &Corpus,
    sets: &Sets,
    query: &str,
    observer: &mut dyn Observer,
) -> Result<Vec<f32>> {
    if corpus.postings.get().is_none() {
        let found = Run::start(None, observer, |_| Ok(postings(corpus, sets)))?;
        corpus.postings.get_or_init(|| found);
    }
    let (mut scores, postings) = (vec![0.0; corpus.passages.len()], corpus.postings.wait());
    each_word(query, |word| {
        (postings.get(word).into_iter().flatten())
            .for_each(|&(at, weight)| scores[at as usize] += weight);
    });
    Ok(scores)
}

/// A word that k of n passages have weighs ln(1 + (n − k + ½) / (k + ½)) × c (k₁ + 1) / (c + k₁ (1 − b + b l)), for its
/// count c in a passage that is l times the mean length.
fn postings(corpus: &Corpus, sets: &Sets) -> Postings {
    let Bags {
        words, of_texts, ..
    } = Bags::new(&corpus.titled(sets));
    let lengths = Vec::from_iter(
        of_texts
            .iter()
            .map(|bag| bag.iter().map(|it| it.1).sum::<u32>() as f32),
    );
    let (n, mut lists) = (lengths.len() as f32, vec![Vec::new(); words.len()]);
    let mean = (lengths.iter().copied().map(f64::from).sum::<f64>() / f64::from(n)) as f32;
    for ((bag, length), at) in of_texts.iter().zip(lengths).zip(0..) {
        let norm = SATURATION * (1.0 - BY_LENGTH + BY_LENGTH * length / mean);
        for &(word, count) in bag {
            lists[word as usize].push((
                at,
                count as f32 * (SATURATION + 1.0) / (count as f32 + norm),
            ));
        }
    }
    lists.par_iter_mut().for_each(|list| {
        let rarity = ((n - list.len() as f32 + 0.5) / (list.len() as f32 + 0.5)).ln_1p();
        list.iter_mut().for_each(|entry| entry.1 *= rarity);
    });
    words.into_iter().zip(lists).collect()
}
