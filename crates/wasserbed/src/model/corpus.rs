//! The texts of a map of documents, and what gives new texts their passages and their vectors.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use ndarray::Array2;

use super::tensors::{Tensor, TensorFile};
use super::{Labels, Lists, Model, Sets};
use crate::{Error, Result};

const TITLES: [&str; 2] = ["title_bytes", "title_offsets"];
const PASSAGES: [&str; 2] = ["passage_bytes", "passage_offsets"];
const WORDS: [&str; 2] = ["term_bytes", "term_offsets"];
const SHARES: &str = "term_shares";
const VECTORS: &str = "term_vectors";

/// The commonest words of the documents that a map was trained on.
#[derive(Debug)]
pub(crate) struct Terms {
    pub words: Labels,
    /// Each one's share of all the tokens.
    pub shares: Vec<f32>,
    /// `[words, dim]`. A text's vector is Σ (1 + ln count) × these. With an encoder, `dim` is 0.
    pub vectors: Array2<f32>,
}

/// For each word, `(passage, weight)` for those that have it.
pub(crate) type Postings = HashMap<String, Vec<(u32, f32)>>;

#[derive(Debug)]
pub(crate) struct Corpus {
    /// One for each document, or `""`.
    pub titles: Labels,
    /// One for each member. A document's follow each other, and make up its whole text.
    pub passages: Labels,
    pub terms: Arc<Terms>,
    /// Made at the first search.
    pub postings: OnceLock<Postings>,
}

impl Corpus {
    pub fn new(titles: Labels, passages: Labels, terms: Arc<Terms>) -> Self {
        let postings = OnceLock::new();
        Self {
            titles,
            passages,
            terms,
            postings,
        }
    }

    /// See [`titled`].
    pub fn titled(&self, sets: &Sets) -> Vec<Cow<'_, str>> {
        titled(
            &sets.of_sets,
            |row| &self.titles[row],
            |row| &self.passages[row],
        )
    }

    pub(super) fn select(&self, documents: &[usize], passages: &[usize]) -> Self {
        let select = |all: &Labels, rows: &[usize]| Labels::new(rows.iter().map(|&row| &all[row]));
        Self::new(
            select(&self.titles, documents),
            select(&self.passages, passages),
            self.terms.clone(),
        )
    }

    pub(super) fn tensors(&self) -> Vec<Tensor<'_>> {
        let terms = &self.terms;
        let lists = [
            (&self.titles, TITLES),
            (&self.passages, PASSAGES),
            (&terms.words, WORDS),
        ];
        let mut tensors = Vec::from_iter(lists.into_iter().flat_map(|it| it.0.tensors(it.1)));
        tensors.push(Tensor::flat(SHARES, &terms.shares));
        tensors.push(Tensor::matrix(VECTORS, &terms.vectors));
        tensors
    }

    pub(super) fn read(file: &TensorFile, sets: &Sets) -> Result<Option<Self>> {
        if !file.has(PASSAGES[0]) {
            return Ok(None);
        }
        let (documents, passages) = (sets.of_sets.len(), sets.members.len());
        if !sets.of_sets.pairs().map(|it| it.1).eq(0..passages as u32) {
            return Err(file.invalid(PASSAGES[0]));
        }
        let shares: Vec<f32> = file.values(SHARES)?;
        let terms = Terms {
            words: Labels::read(file, WORDS, shares.len())?,
            vectors: file.matrix(VECTORS, shares.len())?,
            shares,
        };
        Ok(Some(Self::new(
            Labels::read(file, TITLES, documents)?,
            Labels::read(file, PASSAGES, passages)?,
            terms.into(),
        )))
    }
}

/// Each passage of each document, the first after its title.
pub(crate) fn titled<'a, 't>(
    of_documents: &Lists,
    title: impl Fn(usize) -> &'t str,
    passage: impl Fn(usize) -> &'a str,
) -> Vec<Cow<'a, str>> {
    let text = |(document, row): (u32, u32)| {
        let (title, text) = (title(document as usize), passage(row as usize));
        match of_documents.get(document as usize)[0] == row && !title.is_empty() {
            true => format!("{title}\n{text}").into(),
            false => text.into(),
        }
    };
    of_documents.pairs().map(text).collect()
}

/// One item of a map of documents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Document<'a> {
    /// Empty if it has none.
    pub title: &'a str,
    /// All of it.
    pub text: &'a str,
}

impl Model {
    /// The title and the text of an item, which are kept in the source file.
    pub fn document(&self, item: &str) -> Result<Document<'_>> {
        let row = self.index(item)?;
        self.corpus()?;
        self.document_at(row).ok_or_else(not_documents)
    }

    /// `None` unless the model has its documents at hand.
    pub(crate) fn document_at(&self, row: usize) -> Option<Document<'_>> {
        let (corpus, sets) = (self.corpus_at_hand().ok()??, self.sets_at_hand().ok()??);
        let passages = sets.of_sets.get(row);
        Some(Document {
            title: &corpus.titles[row],
            text: (corpus.passages)
                .joined(*passages.first()? as usize, *passages.last()? as usize)?,
        })
    }

    /// What a document is shown as: its title or, unless its label is the name of a file, the start of its text.
    pub(crate) fn heading(&self, row: usize) -> Option<&str> {
        const LONGEST: usize = 120;
        let Document { title, text } = self.document_at(row)?;
        let settings = self.training.documents()?;
        let is_file = settings.own_labels && settings.label_column.is_empty();
        let line = text.trim().lines().next().filter(|_| !is_file);
        let start = line.map(|line| match line.char_indices().nth(LONGEST) {
            Some((end, _)) => &line[..line[..end].rfind(' ').unwrap_or(end)],
            None => line,
        });
        Some(title).filter(|title| !title.is_empty()).or(start)
    }

    pub(crate) fn corpus(&self) -> Result<&Corpus> {
        (self.source()?.corpus.as_deref()).ok_or_else(not_documents)
    }

    /// [`Self::corpus`], or `None` if the model has none or lacks its source file.
    pub(crate) fn corpus_at_hand(&self) -> Result<Option<&Corpus>> {
        if !self.has_members() {
            return Ok(None);
        }
        Ok((self.source_or_record()?.ok()).and_then(|data| data.corpus.as_deref()))
    }
}

fn not_documents() -> Error {
    Error::data("the model was not trained on documents, so it has no texts")
}
