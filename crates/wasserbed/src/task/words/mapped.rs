//! A map of words, on which a word's points are shared among its uses.

use ndarray::{ArrayView2, Axis, concatenate, s};
use wasserbed_map::Part;

use super::corpus::Corpus;
use super::uses;
use crate::input::vectors::View;
use crate::model::senses::Senses;
use crate::task::map::{Mapping, Source, Start, novelty, search};
use crate::train::{Identity, Plan, Setup, Task};
use crate::{Result, Trained};

/// This many frequent words are laid out, and all others are placed among them.
const CORE: usize = 12_000;

pub(super) struct Mapped<'a> {
    pub corpus: &'a mut Corpus,
    pub map: Mapping,
}

impl Task for Mapped<'_> {
    type Prepared = (Start, Option<Senses>);

    fn identity(&self) -> Identity {
        self.corpus.identity(Some(self.map.spread))
    }

    fn prepare(&mut self, setup: &Setup) -> Result<Self::Prepared> {
        let (map, items) = (self.map, self.corpus.vocabulary.labels.len());
        setup
            .run
            .note(format!("mapping {items} words, each {}", map.geometry));
        let preparing = self.corpus.check_cost(&map.geometry, setup)?;
        let bytes = 3.0 * 1024.0 * items as f64;
        map.check_cost(items, bytes, preparing / items as f64, setup)?;
        let vectors = self.corpus.word_vectors(setup)?;
        let (vocabulary, core) = (&mut self.corpus.vocabulary, CORE.min(items));
        let mut source = among_frequent(vectors.view(), items, setup)?;
        if let Some(init) = &setup.options.init {
            // A word that keeps its cloud keeps the uses that its points stand for.
            let rows = vocabulary
                .labels
                .iter()
                .map(|word| init.labels().find(word));
            let senses = init.senses.as_ref().map(|senses| senses.select(rows));
            return Ok((Start::new(&vocabulary.labels, source, map, setup)?, senses));
        }

        let run = setup.run;
        let uses::Found {
            mut senses,
            uses,
            vectors: of_uses,
        } = uses::find(vocabulary, vectors.view(), map.params.points, run)?;
        let frequent = vectors.slice(s![..core, ..]);
        let table = concatenate![Axis(0), frequent, of_uses];
        let table = table.as_standard_layout();
        let index = View::Dense(table.view()).exact_index(core);
        for (used, found) in uses.iter().zip(search::items(
            &index,
            core..table.nrows(),
            f32::INFINITY,
            run,
        )?) {
            let (share, evidence, neighbors) =
                (used.share, used.evidence, found.neighbors.without(used.row));
            source.items[used.row as usize].parts.push(Part {
                share,
                evidence,
                neighbors,
            });
        }
        source.components = Some(search::components(frequent, run)?);
        let start = Start::new(&vocabulary.labels, source, map, setup)?;
        for (mut used, &meaning) in uses.into_iter().zip(&start.meanings) {
            used.meaning = meaning;
            senses.push_use(&used);
        }
        Ok((start, Some(senses)))
    }

    fn plan<'a>(
        &'a mut self,
        (start, senses): &'a Self::Prepared,
        setup: &Setup,
    ) -> Result<Plan<'a>> {
        let vocabulary = &self.corpus.vocabulary;
        let mut plan = start.plan(&vocabulary.labels, self.map, setup)?;
        plan.start = plan.start.with_counts(vocabulary.counts.clone());
        plan.start.senses = senses.clone().map(Into::into);
        Ok(plan)
    }

    fn finish(
        self,
        (start, _): Self::Prepared,
        trained: &mut Trained,
        setup: &Setup,
    ) -> Result<()> {
        start.finish(&mut trained.model, None, setup)
    }
}

/// Each word that the base lacks, with its nearest among the most frequent of the first `known`.
pub(super) fn among_frequent(
    vectors: ArrayView2<f32>,
    known: usize,
    setup: &Setup,
) -> Result<Source> {
    let (words, core) = (vectors.nrows(), CORE.min(known));
    let index = View::Dense(vectors).exact_index(core);
    let items = search::items(&index, setup.frozen()..words, f32::INFINITY, setup.run)?;
    Ok(Source {
        rows: (0..words as u32).collect(),
        novelty: novelty(&items, &index, core, setup)?,
        items,
        core,
        ..Source::default()
    })
}
