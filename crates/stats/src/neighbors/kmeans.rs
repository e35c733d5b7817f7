//! Groups of near vectors, by a few rounds of k-means on a sample.

use ndarray::{Array2, ArrayView2, Axis};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{NeighborIndex, QUERY_BLOCK};
use crate::{Watch, squared_distance};

const ROUNDS: usize = 5;
const SAMPLED_A_GROUP: usize = 32;
/// A group of more than this many times the mean size, as of equal vectors, is cut up.
const CROWDED: usize = 8;
/// To find its centre, a vector visits this many cells of centres.
const VISITS: usize = 8;

/// Groups of about `size` rows, none of them empty, and their centres.
pub(super) fn divide<E>(
    vectors: ArrayView2<f32>,
    size: usize,
    watch: Watch<E>,
) -> Result<(Array2<f32>, Vec<Vec<u32>>), E> {
    let count = vectors.nrows().div_ceil(size);
    let sample = evenly_spaced(vectors, count * SAMPLED_A_GROUP);
    let (centres, most) = (
        evenly_spaced(sample.view(), count),
        CROWDED * SAMPLED_A_GROUP,
    );
    let centres = refine(sample.view(), centres, most, &mut |done| watch(0.5 * done))?;
    let watch = &mut |done| watch(0.5 + 0.5 * done);
    let groups = assign(vectors, centres.view(), CROWDED * size, watch)?;
    Ok((means(vectors, &groups), groups))
}

/// Up to `count` centres of vectors in standard layout, from the seeds of k-means++ (Arthur and
/// Vassilvitskii, 2007).
pub fn k_means<E>(
    vectors: ArrayView2<f32>,
    count: usize,
    seed: u64,
    watch: Watch<E>,
) -> Result<Array2<f32>, E> {
    let row = |row: usize| {
        vectors
            .index_axis_move(Axis(0), row)
            .to_slice()
            .expect("the layout is standard")
    };
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (mut seeds, mut gaps) = (
        vec![random.random_range(0..vectors.nrows() as u64) as usize],
        vec![f32::MAX; vectors.nrows()],
    );
    for latest in 0..count - 1 {
        (gaps.iter_mut().enumerate())
            .for_each(|(at, gap)| *gap = gap.min(squared_distance(row(at), row(seeds[latest]))));
        let mut left = random.random::<f64>() * gaps.iter().map(|&gap| f64::from(gap)).sum::<f64>();
        let drawn = gaps.iter().position(|&gap| {
            left -= f64::from(gap);
            left < 0.0
        });
        seeds.push(drawn.unwrap_or(0));
    }
    let mut centres = vectors.select(Axis(0), &seeds);
    for _ in 0..2 {
        centres = refine(vectors, centres, usize::MAX, watch)?;
    }
    Ok(centres)
}

/// Rounds of Lloyd's algorithm, in which a group of more than `most` is cut up.
fn refine<E>(
    vectors: ArrayView2<f32>,
    mut centres: Array2<f32>,
    most: usize,
    watch: Watch<E>,
) -> Result<Array2<f32>, E> {
    for round in 0..ROUNDS {
        let watch = &mut |_| watch(round as f64 / ROUNDS as f64);
        centres = means(vectors, &assign(vectors, centres.view(), most, watch)?);
    }
    Ok(centres)
}

/// The rows that are nearest to each centre that has any, in groups of at most `most`.
fn assign<E>(
    vectors: ArrayView2<f32>,
    centres: ArrayView2<f32>,
    most: usize,
    watch: Watch<E>,
) -> Result<Vec<Vec<u32>>, E> {
    let mut index = NeighborIndex::of_centres(centres, &mut |_| watch(0.0))?;
    index.visits = VISITS;
    let mut groups = vec![Vec::new(); centres.nrows()];
    let (at_once, mut rows) = (64 * QUERY_BLOCK, 0..);
    for block in vectors.axis_chunks_iter(Axis(0), at_once) {
        let done = f64::from(rows.start) / vectors.nrows() as f64;
        let found = index.search(block, 1, &mut |_| watch(done))?;
        for (nearest, row) in found.iter().zip(&mut rows) {
            groups[nearest.first().map_or(0, |centre| centre.row as usize)].push(row);
        }
    }
    let cut = |rows: &Vec<u32>| {
        let pieces = rows.len().div_ceil(most).max(1);
        Vec::from_iter(
            rows.chunks(rows.len().div_ceil(pieces).max(1))
                .map(Vec::from),
        )
    };
    Ok(groups.iter().flat_map(cut).collect())
}

fn means(vectors: ArrayView2<f32>, groups: &[Vec<u32>]) -> Array2<f32> {
    let mean = |rows: &Vec<u32>| {
        let mut sums = ndarray::Array1::<f64>::zeros(vectors.ncols());
        for &row in rows {
            sums.zip_mut_with(&vectors.row(row as usize), |sum, &x| *sum += f64::from(x));
        }
        sums.mapv(|sum| (sum / rows.len() as f64) as f32)
    };
    let numbers = groups.par_iter().flat_map_iter(mean).collect();
    Array2::from_shape_vec((groups.len(), vectors.ncols()), numbers).expect("each row is whole")
}

fn evenly_spaced(vectors: ArrayView2<f32>, count: usize) -> Array2<f32> {
    let (total, count) = (vectors.nrows(), count.min(vectors.nrows()));
    Array2::from_shape_fn((count, vectors.ncols()), |(at, axis)| {
        vectors[[at * total / count, axis]]
    })
}
