//! Candidates for a query's nearest items, from an index of vectors.
//!
//! A cloud becomes a vector by where it sends the points of one reference cloud, which is linear
//! optimal transport (Wang et al. 2013). The nearest vectors are a shortlist for the solver.

use ndarray::ArrayView2;
use rand::seq::index::sample;
use rayon::prelude::*;
use wasserbed_ot::{Accuracy, Batch, Request, Shape, transport};
use wasserbed_stats::{Neighbor, NeighborIndex};

use crate::base::random;
use crate::{Model, Result, Run};

/// A list for n neighbours starts with `LENGTH.0 + LENGTH.1 × n` items.
const LENGTH: (usize, usize) = (192, 4);
/// A query starts by visiting this many times the index's default number of cells.
const DEPTH: usize = 2;
/// The reference is the barycentre of this many clouds, after this many fixed-point iterations.
const REFERENCE_SAMPLE: usize = 256;
const REFERENCE_ROUNDS: usize = 4;
/// The `reg` of a plan from the reference, as a share of its mean squared spread.
const REG: f64 = 0.1;
const CLOUDS_AT_ONCE: usize = 256;

#[derive(Debug)]
pub(super) struct Shortlists {
    reference: Vec<f32>,
    dim: usize,
    vectors: NeighborIndex,
    /// The factor on a list's length.
    effort: usize,
}

impl Shortlists {
    pub fn new(model: &Model, run: &Run) -> Result<Self> {
        let (dim, numbers) = (model.geometry().dim, model.geometry().numbers());
        let random = &mut random::stream(0, "reference", [0, 0]);
        let clouds = model.clouds(&sample(random, model.len(), REFERENCE_SAMPLE).into_vec());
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
            run.check()?;
            linearize(&reference, clouds, numbers, dim)
        });
        let vectors = blocks.collect::<Result<Vec<_>>>()?.concat();
        let table = ArrayView2::from_shape((model.len(), numbers), &vectors).expect("one a cloud");
        let mut vectors = NeighborIndex::new(table, &mut |done| run.progress("indexing", done))?;
        vectors.deepen(DEPTH);
        Ok(Self {
            reference,
            dim,
            vectors,
            effort: 1,
        })
    }

    /// Multiplies the length of a list, and the cells that are visited for it.
    pub fn grow(&mut self, factor: usize) {
        self.effort *= factor;
        self.vectors.deepen(factor);
    }

    pub fn length(&self, n: usize) -> usize {
        (LENGTH.1.saturating_mul(n).saturating_add(LENGTH.0)).saturating_mul(self.effort)
    }

    /// For each cloud, the rows that probably include its `n` nearest.
    pub fn candidates(&self, clouds: &[&[f32]], n: usize) -> Result<Vec<Vec<u32>>> {
        let (reference, dim, mut vectors) = (&self.reference, self.dim, Vec::new());
        for alike in clouds.chunk_by(|a, b| a.len() == b.len()) {
            vectors.extend(linearize(reference, &alike.concat(), alike[0].len(), dim)?);
        }
        let shape = (clouds.len(), reference.len());
        let table = ArrayView2::from_shape(shape, &vectors).expect("one a cloud");
        let lists = self.vectors.search_here(table, self.length(n));
        let rows = |list: Vec<Neighbor>| list.iter().map(|near| near.row).collect();
        Ok(lists.into_iter().map(rows).collect())
    }
}

/// For each of `clouds`, of `size` numbers each, the mean of where each point of `reference` goes.
fn linearize(reference: &[f32], clouds: &[f32], size: usize, dim: usize) -> Result<Vec<f32>> {
    let (left, right) = (reference.len() / dim, size / dim);
    if (left, right) == (1, 1) {
        return Ok(clouds.into());
    }
    let offset = |at: usize| f64::from(reference[at]) - f64::from(reference[at % dim]);
    let squares = (0..reference.len()).map(|at| offset(at).powi(2));
    let spread = squares.sum::<f64>() / (2 * left) as f64;
    let mut request = Request {
        plan: true,
        threads: Some(1),
        ..Request::default()
    };
    (request.settings.p, request.settings.reg) = (2.0, REG * spread);
    request.settings.accuracy = Accuracy::Training;
    let batch = Batch::new(Shape { left, right, dim }, reference, clouds);
    let plans = transport(batch, &request)?.plan.unwrap_or_default();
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
