//! A map of words, on which a word's points are shared among its uses.

use ndarray::{ArrayView2, Axis, concatenate, s};

use super::corpus::Corpus;
use super::uses;
use crate::Result;
use crate::input::vectors::View;
use crate::model::senses::{Senses, Use};
use crate::task::map::{MapParams, Part, Ranked, Start};
use crate::train::{Identity, Plan, Setup, Task};

/// This many frequent words are laid out, and all others are placed among them.
pub(super) const CORE: usize = 12_000;

pub(super) struct Mapped<'a> {
    pub corpus: &'a mut Corpus,
    pub map: MapParams,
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
        let ranked = among_first(core, vectors.view(), 0, setup)?;
        if let Some(init) = &setup.options.init {
            // A word that keeps its cloud keeps the uses that its points stand for.
            let rows = vocabulary
                .labels
                .iter()
                .map(|word| init.labels().find(word));
            let senses = init.senses.as_ref().map(|senses| senses.select(rows));
            return Ok((Start::new(&vocabulary.labels, ranked, map, setup)?, senses));
        }

        let most = if map.spread == 0.0 {
            1
        } else {
            map.geometry.points
        };
        let uses::Found {
            mut senses,
            mut uses,
            vectors: described,
        } = uses::find(vocabulary, vectors.view(), most, setup.run)?;
        for uses in uses.chunk_by_mut(|a, b| a.row == b.row) {
            let shares = Vec::from_iter(uses.iter().map(|used| used.share));
            for (used, points) in uses.iter_mut().zip(apportion(map.geometry.points, &shares)) {
                used.points = points as u16;
            }
        }
        let table = concatenate![Axis(0), vectors.slice(s![..core, ..]), described];
        let of_uses = among_first(core, table.as_standard_layout().view(), core, setup)?;
        let part = |used: &Use| Part {
            item: used.row as usize,
            points: used.points.into(),
        };
        let parts: Vec<_> = uses.iter().map(part).collect();
        let (start, places) = Start::of_parts(ranked, core, &parts, &of_uses, map, setup)?;
        for (used, place) in uses.iter_mut().zip(places) {
            used.meaning = place as u16;
            senses.push_use(used);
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
}

/// For each row of `table` from `first` on, its nearest among the first `core`.
pub(super) fn among_first(
    core: usize,
    table: ArrayView2<f32>,
    first: usize,
    setup: &Setup,
) -> Result<Ranked> {
    let (index, rows) = (
        View::Dense(table).exact_index(core),
        Vec::from_iter(first..table.nrows()),
    );
    Ranked::search(&index, &rows, f32::INFINITY, |row| row, setup.run)
}

/// Whole numbers in proportion to `sizes` that sum to `points`, and are at least 1.
fn apportion(points: usize, sizes: &[f32]) -> Vec<usize> {
    let mut shares = vec![1; sizes.len()];
    for _ in sizes.len()..points {
        // Webster's rule, which favours neither the large nor the small.
        let quotient = |at: &usize| sizes[*at] / (shares[*at] as f32 + 0.5);
        let next = (0..sizes.len())
            .rev()
            .max_by(|a, b| quotient(a).total_cmp(&quotient(b)));
        shares[next.expect("there are sizes")] += 1;
    }
    shares
}
