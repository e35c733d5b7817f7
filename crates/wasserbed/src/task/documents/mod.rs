//! A map of documents. Each is the set of its passages, and a passage is a vector.

mod labels;
mod passages;
mod weights;

use std::borrow::Cow;
use std::sync::Arc;

use ndarray::Array2;
use rayon::prelude::*;
use wasserbed_io::{Documents, distinct_labels};

use super::vectors::sets::{self, Collection};
use super::vectors::{placed_clouds, unused_label};
use crate::base::error::option;
use crate::base::terms::Bags;
use crate::model::{
    Corpus, DocumentsSettings, Labels, Lists, TaskSettings, Terms, VectorsSettings, titled,
};
use crate::train::with_setup;
use crate::{Encoder, Error, Model, Observer, Result, Run, TrainOptions, Trained, VectorTable};

const DOCUMENTS_AT_ONCE: usize = 1 << 11;

/// The options of [`train_documents`].
#[derive(Clone, Debug, Default)]
pub struct DocumentsOptions {
    /// What gives a passage its vector. If `None`, term weights and their SVD do.
    pub encoder: Option<Arc<dyn Encoder>>,
}

/// Maps documents. A long one is cut into passages where its vocabulary changes, and has a place in each
/// region that those are in. The model's source keeps the texts.
pub fn train_documents(
    documents: Documents,
    task: &DocumentsOptions,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    fit(None, documents, task.encoder.clone(), options, observer)
}

/// Adds the documents that `model` lacks, numbered on from its length if they have no labels, and leaves
/// its own clouds as they are.
pub fn add_documents(
    model: &Model,
    mut documents: Documents,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    model.require_task(&["documents"])?;
    model.corpus()?;
    labels::keep_new(&mut documents, model, observer)?;
    fit(Some(model), documents, model.encoder()?, options, observer)
}

/// The cloud that each document would get if it were added, `[documents, points, 2]`, and its
/// [novelty](Model::novelty). Neither depends on the other documents.
pub fn place_documents(
    model: &Model,
    mut documents: Documents,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<(Vec<f32>, Vec<f32>)> {
    documents.set_labels(
        (0..documents.texts.len())
            .map(unused_label(model, "row"))
            .collect(),
    );
    Ok(placed_clouds(
        model,
        &add_documents(model, documents, options, observer)?.model,
    ))
}

fn fit(
    base: Option<&Model>,
    mut documents: Documents,
    encoder: Option<Arc<dyn Encoder>>,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    let count = documents.texts.len();
    if [documents.labels.len(), documents.titles.len()] != [count; 2] || count == 0 {
        return Err(Error::data(
            "there must be documents, each with one label and one title",
        ));
    }
    let old = base.map(Model::corpus).transpose()?;
    let (passages, terms, vectors) =
        with_setup(base, &options.without_checkpoint(), observer, |setup| {
            sets::mapping(setup)?;
            Passages::weighed(&documents, old, encoder.is_none(), setup.run)
        })?;
    if base.is_none() && passages.texts.len() < 2 {
        return Err(Error::data(
            "it takes two documents, or one long one, to make a map",
        ));
    }
    let vectors = match &encoder {
        Some(encoder) => encoder.vectors(&passages.titled(&documents), false, observer)?,
        None if old.is_none() && vectors.ncols() == 0 => {
            let cause = "no two texts have a word in common, other than stop words";
            return Err(Error::data(cause).advise(
                "check that these are the texts, or use an {}",
                [option("encoder")],
            ));
        }
        None => vectors,
    };
    if base.is_none() {
        let by = encoder.as_ref().map_or("term weights", |_| "the encoder");
        observer.note(format!(
            "documents to map: {count}; their passages, compared by {by}: {}",
            passages.texts.len()
        ));
    }

    let titles = old.iter().flat_map(|old| old.titles.iter());
    let titles = Labels::new(titles.chain(documents.titles.iter().map(String::as_str)));
    let texts = Labels::new(
        old.iter()
            .flat_map(|old| old.passages.iter())
            .chain(passages.texts.iter().copied()),
    );
    let columns = [
        &documents.text_column,
        &documents.title_column,
        &documents.label_column,
    ];
    let columns = Vec::from_iter(
        columns
            .into_iter()
            .filter(|_| !columns[0].is_empty())
            .cloned(),
    );
    let sets = Collection {
        table: VectorTable::dense(
            passages.labels(&documents),
            vectors.into_raw_vec_and_offset().0,
        )?,
        rows: (0..passages.texts.len() as u64).collect(),
        input_rows: passages.texts.len() as u64,
        weights: passages
            .texts
            .iter()
            .map(|text| text.len().max(1) as f32)
            .collect(),
        of_sets: passages.of_documents,
        labels: std::mem::take(&mut documents.labels),
        vectors: VectorsSettings {
            own_labels: true,
            ..VectorsSettings::default()
        },
        task: TaskSettings::Documents(DocumentsSettings {
            encoder: encoder.as_ref().map(|encoder| encoder.name().into()),
            columns,
            own_labels: !documents.is_numbered,
            label_column: std::mem::take(&mut documents.label_column),
        }),
        corpus: Some(Corpus::new(titles, texts, terms).into()),
    };
    drop(documents);
    let mut trained = with_setup(base, options, observer, |setup| sets::fit(sets, setup))?;
    labels::warn(&trained.model, count, observer);
    trained.model.encoder = encoder;
    Ok(trained)
}

struct Passages<'a> {
    texts: Vec<&'a str>,
    of_documents: Lists,
}

impl<'a> Passages<'a> {
    /// The passages of `documents`, the terms of the `old` corpus or else of these and, if they are
    /// `by_terms`, the passages' vectors.
    fn weighed(
        documents: &'a Documents,
        old: Option<&Corpus>,
        by_terms: bool,
        run: &Run,
    ) -> Result<(Self, Arc<Terms>, Array2<f32>)> {
        let mut terms = match old {
            Some(old) => old.terms.clone(),
            None => weights::count(&Bags::new(&documents.texts)).into(),
        };
        let (mut texts, mut spans) = (Vec::new(), Vec::new());
        for block in documents.texts.chunks(DOCUMENTS_AT_ONCE) {
            run.progress(
                "finding passages",
                spans.len() as f64 / documents.texts.len() as f64,
            )?;
            let cuts: Vec<_> = block
                .par_iter()
                .map(|text| passages::split(text, &terms))
                .collect();
            for (text, own) in block.iter().zip(cuts) {
                spans.push(texts.len() as u32..(texts.len() + own.len()) as u32);
                texts.extend(own.into_iter().map(|range| &text[range]));
            }
        }
        let of_documents = spans.into_iter().collect();
        let passages = Self {
            texts,
            of_documents,
        };
        if !by_terms {
            return Ok((passages, terms, Array2::zeros((0, 0))));
        }
        let titled = passages.titled(documents);
        let bags = Bags::new(&titled);
        if let Some(terms) = Arc::get_mut(&mut terms) {
            *terms = weights::count(&bags);
        }
        let frequencies = weights::frequencies(&bags, &terms);
        drop(bags);
        if let Some(terms) = Arc::get_mut(&mut terms) {
            let is_content = crate::base::terms::content_words(terms.words.iter(), &titled);
            weights::fit(terms, &frequencies, &is_content, run)?;
        }
        let vectors = weights::vectors(&frequencies, &terms);
        Ok((passages, terms, vectors))
    }

    fn titled(&self, documents: &Documents) -> Vec<Cow<'a, str>> {
        titled(
            &self.of_documents,
            |row| &documents.titles[row],
            |row| self.texts[row],
        )
    }

    /// A document's label, followed by "#1" and so on if it has several passages.
    fn labels(&self, documents: &Documents) -> Vec<String> {
        let label = |(document, passage): (u32, u32)| {
            let (label, all) = (
                &documents.labels[document as usize],
                self.of_documents.get(document as usize),
            );
            match all {
                [_] => label.clone(),
                _ => format!("{label}#{}", passage - all[0] + 1),
            }
        };
        let mut labels = Vec::from_iter(self.of_documents.pairs().map(label));
        distinct_labels(&mut labels);
        labels
    }
}
