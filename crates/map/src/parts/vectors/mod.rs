//! The parts of vectors, by two tests that find different things.

mod groups;
mod neighborhoods;

use ndarray::{Array1, Array2, ArrayView2};
use rayon::prelude::*;
use wasserbed_stats::NeighborIndex;

use crate::{Context, Item, Neighbors, Part};

/// The source of a map of vectors.
#[derive(Clone, Copy)]
pub struct Vectors<'a> {
    /// Centred, in standard layout, and compared by Euclidean distance.
    pub table: ArrayView2<'a, f32>,
    /// The number of first rows that are on the map, and can be neighbours.
    pub known: usize,
    /// Of those rows.
    pub index: &'a NeighborIndex,
}

impl Vectors<'_> {
    /// The neighbours of each query, without the row that is its `own`.
    fn search<E>(
        &self,
        queries: ArrayView2<f32>,
        own: impl Fn(usize) -> u32,
        count: usize,
        context: &Context<E>,
    ) -> Result<Vec<Neighbors>, E> {
        let found = self
            .index
            .search(queries, count + 1, &mut |_| (context.progress)(STAGE, 1.0))?;
        let lists = found.iter().enumerate().map(|(at, found)| {
            let others = found.iter().filter(|near| near.row != own(at)).take(count);
            Neighbors::new(others.map(|near| (near.row, near.squared_distance)))
        });
        Ok(lists.collect())
    }
}

/// A blend is this many deviations from a mean, on the line to the other.
const DEVIATIONS: f32 = 3.5;
const STAGE: &str = "testing for parts";

/// A vector as `weights[0] · means[0] + weights[1] · means[1]`, and a residual.
struct Blend {
    means: [Array1<f32>; 2],
    weights: [f32; 2],
    evidence: f32,
}

/// Gives two parts to each of `items`, the last rows of the table, that is a blend of two
/// neighbourhoods or of two groups. A part is its mean plus half of the blend's residual.
pub fn divide<E>(items: &mut [Item], vectors: Vectors, context: &Context<E>) -> Result<(), E> {
    let rows = vectors.table.nrows() - items.len()..vectors.table.nrows();
    let mut blends = neighborhoods::blends(items, vectors, context)?;
    blends.extend(groups::blends(items, vectors, context)?);
    blends.par_sort_by(|a, b| a.0.cmp(&b.0).then(b.1.evidence.total_cmp(&a.1.evidence)));
    blends.dedup_by_key(|blend| blend.0);
    let mut queries = Array2::zeros((0, vectors.table.ncols()));
    for (row, Blend { means, weights, .. }) in &blends {
        let residual = &vectors.table.row(*row) - &means[0] * weights[0] - &means[1] * weights[1];
        for mean in means {
            queries
                .push_row((mean + &residual / 2.0).view())
                .expect("the sizes agree");
        }
    }
    let own = |at: usize| blends[at / 2].0 as u32;
    let mut lists = vectors
        .search(queries.view(), own, Neighbors::MOST, context)?
        .into_iter();
    for (row, blend) in blends {
        let (weights, evidence) = (blend.weights, blend.evidence);
        let part = |(weight, neighbors): (&f32, _)| Part {
            share: weight / (weights[0] + weights[1]),
            evidence,
            neighbors,
        };
        let mut parts = Vec::from_iter(weights.iter().zip(&mut lists).map(part));
        parts.sort_by(|a, b| b.share.total_cmp(&a.share));
        if parts.iter().all(|part| !part.neighbors.items.is_empty()) {
            items[row - rows.start].parts = parts;
        }
    }
    Ok(())
}
