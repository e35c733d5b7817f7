//! Whether a vector is a blend of two neighbourhoods. This finds fine meanings, such as a word's.
//!
//! Each of the vector's nearest stands for the mean of its own neighbourhood, without the vector. r₁ is
//! the least squared error of a multiple of one such mean, and r₂ that of a blend of two. The gain is
//! 1 − r₂ / r₁. Where the data has few dimensions every vector gains, so the control is the median gain
//! of the vector's own neighbourhood. And since the fringe of one neighbourhood is no blend, the vector
//! must lie well outside the scatter of each, on the line between the two.

use std::borrow::Cow;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;

use super::{Blend, DEVIATIONS, STAGE, Vectors};
use crate::parts::evidence;
use crate::{Context, Item, Neighbors};

/// The least gain beyond the control's.
const EXCESS_GAIN: f32 = 0.18;
/// Among many pairs of means, some uneven blend always fits.
const LEAST_SHARE: f32 = 0.25;
const ROWS_AT_ONCE: usize = 1 << 13;
const NEAREST: usize = Neighbors::NEAREST;

/// The best blend for one row.
#[derive(Clone, Copy, Default)]
struct Fit {
    gain: f32,
    /// Ranks among the row's neighbours.
    ranks: [f32; 2],
    weights: [f32; 2],
}

/// `(row, blend)` for those of `items`, the last rows, that pass.
pub(super) fn blends<E>(
    items: &[Item],
    vectors: Vectors,
    context: &Context<E>,
) -> Result<Vec<(usize, Blend)>, E> {
    let (all, dim) = vectors.table.dim();
    let rows = Vec::from_iter(all - items.len()..all);
    let given = (items.iter()).map(|item| Some(Cow::Borrowed(&item.neighbors)));
    let mut test = Test {
        table: vectors.table.view(),
        lists: std::iter::repeat_n(None, all - items.len())
            .chain(given)
            .collect(),
        slots: vec![None; all],
        sums: Array2::zeros((0, dim)),
        fits: vec![None; all],
    };
    test.fit(&rows, vectors, context)?;
    let may_pass = |&row: &usize| {
        test.fits[row].is_some_and(|fit| fit.gain > EXCESS_GAIN && test.is_between(row, fit))
    };
    let rows: Vec<_> = rows.into_par_iter().filter(may_pass).collect();
    let controls = test.neighbors_of(&rows, NEAREST, |row| test.fits[row].is_none());
    test.fit(&controls, vectors, context)?;
    let blend = |&row: &usize| Some((row, test.blend(row)?));
    Ok(rows.par_iter().filter_map(blend).collect())
}

/// What has been worked out for each row. New items need it for few of the known ones.
struct Test<'a> {
    table: ArrayView2<'a, f32>,
    lists: Vec<Option<Cow<'a, Neighbors>>>,
    /// The sum of a row and its neighbourhood is `sums[slots[row]]`.
    slots: Vec<Option<u32>>,
    sums: Array2<f32>,
    fits: Vec<Option<Fit>>,
}

impl Test<'_> {
    fn list(&self, row: usize) -> &Neighbors {
        self.lists[row].as_ref().expect("it was searched for")
    }

    /// The first `count` neighbours of `rows` that pass `filter`, each once.
    fn neighbors_of(
        &self,
        rows: &[usize],
        count: usize,
        filter: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let mut is_met = vec![false; self.lists.len()];
        let near = rows.iter().flat_map(|&row| self.list(row).first(count));
        near.for_each(|&row| is_met[row as usize] = true);
        (0..is_met.len())
            .filter(|&row| is_met[row] && filter(row))
            .collect()
    }

    fn search<E>(
        &mut self,
        rows: &[usize],
        vectors: Vectors,
        context: &Context<E>,
    ) -> Result<(), E> {
        let mut rows = rows.to_vec();
        rows.retain(|&row| self.lists[row].is_none());
        for rows in rows.chunks(ROWS_AT_ONCE) {
            let (queries, own) = (self.table.select(Axis(0), rows), |at| rows[at] as u32);
            let lists = vectors.search(queries.view(), own, Neighbors::NEAR, context)?;
            (rows.iter().zip(lists))
                .for_each(|(&row, list)| self.lists[row] = Some(Cow::Owned(list)));
        }
        Ok(())
    }

    fn fit<E>(&mut self, rows: &[usize], vectors: Vectors, context: &Context<E>) -> Result<(), E> {
        self.search(rows, vectors, context)?;
        let summed = self.neighbors_of(rows, Neighbors::NEAR, |row| self.slots[row].is_none());
        self.search(&summed, vectors, context)?;
        for row in summed {
            let mut sum = self.table.row(row).to_owned();
            (self.list(row).first(NEAREST).iter())
                .for_each(|&near| sum += &self.table.row(near as usize));
            self.slots[row] = Some(self.sums.nrows() as u32);
            self.sums.push_row(sum.view()).expect("the sizes agree");
        }
        for (at, block) in rows.chunks(ROWS_AT_ONCE).enumerate() {
            (context.progress)(STAGE, (at * ROWS_AT_ONCE) as f64 / rows.len() as f64)?;
            let own = block[context.ranks.own(block.len())].par_iter();
            let numbers = own.flat_map_iter(|&row| {
                let Fit {
                    gain,
                    ranks: [a, b],
                    weights: [u, v],
                } = best_blend(
                    self.table.row(row),
                    &self.means(row, self.list(row).first(Neighbors::NEAR)),
                );
                [gain, a, b, u, v]
            });
            let numbers = context.ranks.join(numbers.collect())?;
            for (&row, &[gain, a, b, u, v]) in block.iter().zip(numbers.as_chunks().0) {
                self.fits[row] = Some(Fit {
                    gain,
                    ranks: [a, b],
                    weights: [u, v],
                });
            }
        }
        Ok(())
    }

    /// A row's best blend, if its gain stands out from the control's.
    fn blend(&self, row: usize) -> Option<Blend> {
        let gain = |&near: &u32| self.fits[near as usize].map_or(0.0, |fit| fit.gain);
        let mut control = Vec::from_iter(self.list(row).first(NEAREST).iter().map(gain));
        control.sort_by(f32::total_cmp);
        let fit = self.fits[row]?;
        let margin = (fit.gain - control.get(control.len() / 2)?) / EXCESS_GAIN;
        (margin > 1.0).then(|| Blend {
            means: self.blended(row, fit).1,
            weights: fit.weights,
            evidence: evidence(margin),
        })
    }

    /// The two neighbours whose neighbourhoods a row is fitted by, and their means.
    fn blended(&self, row: usize, fit: Fit) -> ([u32; 2], [Array1<f32>; 2]) {
        let near = fit.ranks.map(|rank| self.list(row).items[rank as usize]);
        let means = self.means(row, &near);
        (near, [0, 1].map(|at| means.row(at).to_owned()))
    }

    fn is_between(&self, row: usize, fit: Fit) -> bool {
        let (near, means) = self.blended(row, fit);
        [(0, 1), (1, 0)].into_iter().all(|(own, other)| {
            let line = &means[other] - &means[own];
            let origin = means[own].dot(&line);
            let position = |row: u32| self.table.row(row as usize).dot(&line) - origin;
            let members = self
                .list(near[own] as usize)
                .first(NEAREST)
                .iter()
                .chain([&near[own]]);
            let others = members.filter(|&&member| member as usize != row);
            let squares = Array1::from_iter(others.map(|&member| position(member).powi(2)));
            position(row as u32) > DEVIATIONS * (squares.sum() / (squares.len() - 1) as f32).sqrt()
        })
    }

    /// The mean of each of the `near` ones' neighbourhoods, without `row`.
    fn means(&self, row: usize, near: &[u32]) -> Array2<f32> {
        let mut means = Array2::zeros((near.len(), self.table.ncols()));
        for (&near, mut mean) in near.iter().zip(means.rows_mut()) {
            let slot = self.slots[near as usize].expect("it was summed");
            mean.assign(&self.sums.row(slot as usize));
            let members = self.list(near as usize).first(NEAREST);
            let has_row = members.contains(&(row as u32));
            if has_row {
                mean -= &self.table.row(row);
            }
            mean *= 1.0 / (members.len() + usize::from(!has_row)) as f32;
        }
        means
    }
}

/// By least squares, over all pairs of `means`.
fn best_blend(vector: ArrayView1<f32>, means: &Array2<f32>) -> Fit {
    /// Means at a smaller squared sine are one direction, to rounding.
    const PARALLEL: f32 = 1e-3;
    let (gram, products) = (means.dot(&means.t()), means.dot(&vector).to_vec());
    let squares = gram.diag().to_vec();
    let single =
        (products.iter().zip(&squares)).map(|(product, square)| product.max(0.0).powi(2) / square);
    let single = single.fold(0.0, f32::max);
    let (mut best, mut fit) = (single, Fit::default());
    for (a, row) in gram.rows().into_iter().enumerate() {
        for (b, &cross) in row.iter().enumerate().take(a) {
            let determinant = squares[a] * squares[b] - cross * cross;
            let u = products[a] * squares[b] - products[b] * cross;
            let v = products[b] * squares[a] - products[a] * cross;
            let explained = u * products[a] + v * products[b];
            if (explained > best * determinant)
                & (u.min(v) > LEAST_SHARE * (u + v).abs())
                & (determinant > PARALLEL * squares[a] * squares[b])
            {
                best = explained / determinant;
                (fit.ranks, fit.weights) =
                    ([a as f32, b as f32], [u / determinant, v / determinant]);
            }
        }
    }
    let error = vector.dot(&vector) - single;
    if error > 0.0 {
        fit.gain = ((best - single) / error).min(1.0);
    }
    fit
}
