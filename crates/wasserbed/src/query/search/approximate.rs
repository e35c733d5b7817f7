//! An index for models that are no maps, where a lower bound has to visit every item.
//!
//! A cloud becomes a vector by where it sends the points of one reference cloud, which is linear
//! optimal transport (Wang et al. 2013). The nearest vectors are a short list for the solver.

use std::sync::Arc;

use ndarray::ArrayView2;
use rayon::prelude::*;
use wasserbed_ot::{Batch, Request, Shape};
use wasserbed_stats::NeighborIndex;

use super::query::Probe;
use super::{Searcher, each};
use crate::Remedy;
use crate::base::error::option;
use crate::base::run::Run;
use crate::base::{memory, random};
use crate::{Model, Observer, Result};

/// Up to this many items, a short list is hardly shorter than the model.
const FEW_ITEMS: usize = 2048;
/// The first list has this many items, and this many more for each neighbour that is wanted.
const LISTED: (usize, usize) = (192, 4);
/// A query visits this many times the cells that suit a map's start.
const DEPTH: usize = 2;
/// The list and the depth grow by this factor until a sample of items reaches the recall.
const GROWTH: usize = 3;
const RECALL: f64 = 0.95;
const SAMPLED: usize = 32;
const REFERENCE_SAMPLE: usize = 256;
const REFERENCE_ROUNDS: usize = 4;
/// The blur of the plan to the reference, as a share of its mean squared spread.
const BLUR: f64 = 0.1;
const CLOUDS_AT_ONCE: usize = 256;

/// Makes the searches of one model several times faster, and lets them miss a few neighbours. The
/// distances that they give are still exact. A clone shares it.
#[derive(Clone, Debug)]
pub struct Index {
    pub(super) model: Model,
    /// `None` where exact search is as fast.
    pub(super) lists: Option<Arc<Lists>>,
}

#[derive(Debug)]
pub(super) struct Lists {
    reference: Vec<f32>,
    vectors: NeighborIndex,
    /// The factor on a list's length.
    effort: usize,
}

impl Index {
    /// Making an index takes about as long as this many exact searches.
    pub const WORTH_QUERIES: usize = 100;
}

impl Model {
    /// An index for [`Searcher::approximate`]. A map or a small model needs none, and its searches
    /// stay exact.
    pub fn approximate_index(
        &self,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Index> {
        let mut index = Index {
            model: self.clone(),
            lists: None,
        };
        if self.len() > FEW_ITEMS && !self.searcher().is_sublinear() {
            let bytes = 2.5 * size_of_val(self.points()) as f64;
            memory::require(
                bytes,
                "the index",
                Remedy::new("leave out {}", [option("approximate")]),
            )?;
            index.lists = Run::start(threads, observer, |run| Lists::new(self, run))?.map(Arc::new);
        }
        Ok(index)
    }
}

impl Lists {
    fn new(model: &Model, run: &Run) -> Result<Option<Self>> {
        let (dim, numbers) = (model.geometry().dim, model.geometry().numbers());
        let sample = |count: usize, stream| {
            let random = &mut random::stream(0, stream, [0, 0]);
            rand::seq::index::sample(random, model.len(), count).into_vec()
        };
        let clouds = model.clouds(&sample(REFERENCE_SAMPLE, "reference"));
        let mut reference = clouds[..numbers].to_vec();
        for _ in 0..REFERENCE_ROUNDS {
            let vectors = linearize(&reference, &clouds, numbers, dim)?;
            for (at, number) in reference.iter_mut().enumerate() {
                let shares = vectors[at..].iter().step_by(numbers);
                *number = shares.map(|x| x / REFERENCE_SAMPLE as f32).sum();
            }
        }
        let blocks = model.points().par_chunks(CLOUDS_AT_ONCE * numbers);
        let blocks = blocks.map(|clouds| {
            run.check()
                .and_then(|()| linearize(&reference, clouds, numbers, dim))
        });
        let vectors = blocks.collect::<Result<Vec<_>>>()?.concat();
        let table = ArrayView2::from_shape((model.len(), numbers), &vectors).expect("one a cloud");
        let mut vectors = NeighborIndex::new(table, &mut |done| run.progress("indexing", done))?;
        vectors.deepen(DEPTH);
        let mut lists = Self {
            reference,
            vectors,
            effort: 1,
        };

        let probes = sample(SAMPLED, "recall").into_iter();
        let probes = Vec::from_iter(probes.map(|row| Probe::Row(row as u32)));
        let (searcher, n) = (model.searcher(), Model::NEIGHBORS);
        let exact = |&probe: &Probe| searcher.nearest(probe, n);
        let truths = each(run, "trying the index", &probes, model.len(), exact)?;
        while 4 * lists.length(n) < model.len() {
            let answers = lists.answer(&searcher, &probes, n)?;
            // An item that ties with the last true neighbour is as right as that one.
            let right = (answers.iter().zip(&truths)).flat_map(|(found, truth)| {
                found
                    .iter()
                    .filter(|near| near.distance <= truth[n - 1].distance)
            });
            let recall = right.count() as f64 / (n * SAMPLED) as f64;
            if recall >= RECALL {
                run.note(format!(
                    "the index finds {:.0}% of the {n} nearest, for {SAMPLED} items at random",
                    100.0 * recall
                ));
                return Ok(Some(lists));
            }
            lists.effort *= GROWTH;
            lists.vectors.deepen(GROWTH);
        }
        run.note("an index would miss too many of this model's neighbours, so search is exact");
        Ok(None)
    }

    pub fn length(&self, n: usize) -> usize {
        (LISTED.1.saturating_mul(n).saturating_add(LISTED.0)).saturating_mul(self.effort)
    }

    /// The `n` nearest on each probe's short list.
    pub fn answer<'m>(
        &self,
        searcher: &Searcher<'m>,
        probes: &[Probe],
        n: usize,
    ) -> Result<Vec<Vec<super::Neighbor<'m>>>> {
        let model = searcher.model;
        let clouds = Vec::from_iter(probes.iter().map(|probe| probe.cloud(model)));
        let mut vectors = Vec::new();
        for alike in clouds.chunk_by(|a, b| a.len() == b.len()) {
            let (size, dim) = (alike[0].len(), model.geometry().dim);
            vectors.extend(linearize(&self.reference, &alike.concat(), size, dim)?);
        }
        let shape = (probes.len(), self.reference.len());
        let table = ArrayView2::from_shape(shape, &vectors).expect("one a cloud");
        let lists = self.vectors.search_here(table, self.length(n));
        let answer = |(&probe, list): (&Probe, Vec<wasserbed_stats::Neighbor>)| {
            searcher.nearest_listed(probe, n, list.iter().map(|near| near.row).collect())
        };
        probes.iter().zip(lists).map(answer).collect()
    }
}

/// For each of `clouds`, of `size` numbers each, the mean of where each point of `reference` goes.
fn linearize(reference: &[f32], clouds: &[f32], size: usize, dim: usize) -> Result<Vec<f32>> {
    let (left, right) = (reference.len() / dim, size / dim);
    if (left, right) == (1, 1) {
        return Ok(clouds.into());
    }
    let offset = |at: usize| f64::from(reference[at]) - f64::from(reference[at % dim]);
    let spread = (0..reference.len())
        .map(|at| offset(at).powi(2))
        .sum::<f64>()
        / (2 * left) as f64;
    let mut request = Request {
        plan: true,
        threads: Some(1),
        ..Request::default()
    };
    (request.settings.p, request.settings.reg) = (2.0, BLUR * spread);
    request.settings.accuracy = wasserbed_ot::Accuracy::Training;
    let batch = Batch::new(Shape { left, right, dim }, reference, clouds);
    let plans = wasserbed_ot::transport(batch, &request)?
        .plan
        .unwrap_or_default();
    let mut vectors = vec![0.0; clouds.len() / size * reference.len()];
    let rows = vectors.chunks_exact_mut(dim).zip(plans.chunks_exact(right));
    for (at, (mean, masses)) in rows.enumerate() {
        let points = clouds[at / left * size..][..size].chunks_exact(dim);
        for (point, mass) in points.zip(masses) {
            (mean.iter_mut().zip(point)).for_each(|(mean, x)| *mean += left as f32 * mass * x);
        }
    }
    Ok(vectors)
}
