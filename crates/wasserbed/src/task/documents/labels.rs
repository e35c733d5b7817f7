//! The labels of documents, and the warnings about those that add nothing to a map.

use foldhash::HashSet;
use wasserbed_io::Documents;

use crate::task::vectors::{distinct_from, numbered};
use crate::{Error, Model, Observer, Result, warn_about};

/// Leaves the `documents` that `base` lacks, under labels that it lacks.
pub(super) fn keep_new(
    documents: &mut Documents,
    base: &Model,
    observer: &mut dyn Observer,
) -> Result<()> {
    if documents.is_numbered || documents.labels.is_empty() {
        documents.labels = numbered(base, documents.labels.len());
        return Ok(());
    }
    let is_old =
        |(label, text): (&String, &String)| base.document(label).is_ok_and(|old| old.text == text);
    let has = |label: &String| base.labels().find(label).is_some();
    let is_old = Vec::from_iter(
        documents
            .labels
            .iter()
            .zip(&documents.texts)
            .map(|it| has(it.0) && is_old(it)),
    );
    let old = Vec::from_iter(
        documents
            .labels
            .iter()
            .zip(&is_old)
            .filter(|it| *it.1)
            .map(|it| it.0),
    );
    warn_about(
        observer,
        "documents that are already in the model, and keep their clouds",
        &old,
    );
    for column in [
        &mut documents.labels,
        &mut documents.titles,
        &mut documents.texts,
    ] {
        let mut is_old = is_old.iter();
        column.retain(|_| is_old.next() == Some(&false));
    }
    if documents.labels.is_empty() {
        return Err(Error::data(
            "the model already has every document of the input, so there is nothing to add",
        ));
    }
    let renamed = distinct_from(base, &mut documents.labels);
    warn_about(
        observer,
        "new documents with the label of a different old one, added under another",
        &renamed,
    );
    Ok(())
}

/// Warns of the last items of `model`, which are `added` many, that are empty, unplaced, or copies.
pub(super) fn warn(model: &Model, added: usize, observer: &mut dyn Observer) {
    let (mut seen, mut kinds) = (HashSet::default(), [const { Vec::new() }; 3]);
    for (row, label) in model.labels().iter().enumerate() {
        let Some(document) = model.document_at(row) else {
            continue;
        };
        let (text, is_placed) = (document.text.trim(), model.is_placed(row));
        let kind = match seen.insert(text) {
            _ if text.is_empty() => Some(0),
            _ if !is_placed => Some(1),
            is_first => (!is_first).then_some(2),
        };
        if let Some(kind) = kind.filter(|_| row + added >= model.len()) {
            kinds[kind].push(label);
        }
    }
    let whats = [
        "empty texts, which are kept, and are unplaced unless they have a title",
        "texts that share no word with the others, which are kept but unplaced",
        "texts that are copies of an earlier one, which are kept",
    ];
    (whats.into_iter().zip(kinds)).for_each(|(what, labels)| warn_about(observer, what, &labels));
}
