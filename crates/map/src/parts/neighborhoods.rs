//! Whether a vector is a blend of two neighbourhoods. This finds fine meanings, such as a word's.
//!
//! Each of the vector's nearest stands for the mean of its own neighbourhood, without the vector. r₁ is
//! the least squared error of a multiple of one such mean, and r₂ that of a blend of two. The gain is
//! 1 − r₂ / r₁. Where the data has few dimensions every vector gains, so the control is the median gain
//! of the vector's own neighbourhood.

use std::borrow::Cow;

use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;

use super::vectors::{STAGE, Vectors};
use super::{Blend, evidence};
use crate::{Context, Item, Neighbors};

/// The least gain beyond the control's.
const EXCESS_GAIN: f32 = 0.18;
/// r₁ must be this share of the vector's isolation, or the vector is in one neighbourhood already.
const LEAST_ERROR: f32 = 0.5;
/// Among many pairs of means, some uneven blend always fits.
const LEAST_SHARE: f32 = 0.25;
const ROWS_AT_ONCE: usize = 1 << 13;
const NEAREST: usize = Neighbors::NEAREST;

/// The best blend for one row.
#[derive(Clone, Copy, Default)]
struct Fit {
    gain: f32,
    /// r₁ over the row's isolation.
    error: f32,
    /// Ranks among the row's neighbours.
    ranks: [f32; 2],
    weights: [f32; 2],
}

/// What has been worked out for each row. New items need it for few of the known ones.
struct Test<'a, 'c, E> {
    vectors: Vectors<'a>,
    context: &'a Context<'c, E>,
    lists: Vec<Option<Cow<'a, Neighbors>>>,
    /// The sum of a row and its neighbourhood is `sums[slots[row]]`.
    slots: Vec<Option<u32>>,
    sums: Array2<f32>,
    fits: Vec<Option<Fit>>,
}

/// `(row, blend)` for those of `items`, the last rows, that pass.
pub(super) fn blends<E>(
    items: &[Item],
    vectors: Vectors,
    context: &Context<E>,
) -> Result<Vec<(usize, Blend)>, E> {
    let (all, dim) = vectors.table.dim();
    let mut lists = vec![None; all - items.len()];
    lists.extend(
        items
            .iter()
            .map(|item| Some(Cow::Borrowed(&item.neighbors))),
    );
    let vectors = Vectors {
        table: vectors.table.view(),
        ..vectors
    };
    let mut test = Test {
        vectors,
        context,
        lists,
        slots: vec![None; all],
        sums: Array2::zeros((0, dim)),
        fits: vec![None; all],
    };
    let mut rows = Vec::from_iter(all - items.len()..all);
    test.fit(&rows)?;
    rows.retain(|&row| {
        test.fits[row].is_some_and(|fit| fit.gain > EXCESS_GAIN && fit.error > LEAST_ERROR)
    });
    test.fit(&test.neighbors_of(&rows, NEAREST, |row| test.fits[row].is_none()))?;
    let blend = |&row: &usize| {
        let gain = |row: usize| test.fits[row].map_or(0.0, |fit| fit.gain);
        let mut control = Vec::from_iter(
            test.list(row)
                .first(NEAREST)
                .iter()
                .map(|&near| gain(near as usize)),
        );
        control.sort_by(f32::total_cmp);
        let margin = (gain(row) - control.get(control.len() / 2)?) / EXCESS_GAIN;
        let Fit { ranks, weights, .. } = test.fits[row].filter(|_| margin > 1.0)?;
        let means = test.means(row);
        let means: [Array1<f32>; 2] = ranks.map(|rank| means.row(rank as usize).to_owned());
        Some((
            row,
            Blend {
                means,
                weights,
                evidence: evidence(margin),
            },
        ))
    };
    Ok(rows.iter().filter_map(blend).collect())
}

impl<E> Test<'_, '_, E> {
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

    fn search(&mut self, rows: &[usize]) -> Result<(), E> {
        let rows = Vec::from_iter(
            rows.iter()
                .copied()
                .filter(|&row| self.lists[row].is_none()),
        );
        for rows in rows.chunks(ROWS_AT_ONCE) {
            let queries = self.vectors.table.select(Axis(0), rows);
            let lists = self.vectors.search(
                queries.view(),
                |at| rows[at] as u32,
                Neighbors::NEAR,
                self.context,
            )?;
            (rows.iter().zip(lists))
                .for_each(|(&row, list)| self.lists[row] = Some(Cow::Owned(list)));
        }
        Ok(())
    }

    fn fit(&mut self, rows: &[usize]) -> Result<(), E> {
        self.search(rows)?;
        let summed = self.neighbors_of(rows, Neighbors::NEAR, |row| self.slots[row].is_none());
        self.search(&summed)?;
        let table = self.vectors.table;
        for row in summed {
            let mut sum = table.row(row).to_owned();
            (self.list(row).first(NEAREST).iter())
                .for_each(|&near| sum += &table.row(near as usize));
            self.slots[row] = Some(self.sums.nrows() as u32);
            self.sums.push_row(sum.view()).expect("the sizes agree");
        }
        for (at, block) in rows.chunks(ROWS_AT_ONCE).enumerate() {
            (self.context.progress)(STAGE, (at * ROWS_AT_ONCE) as f64 / rows.len() as f64)?;
            let own = block[self.context.ranks.own(block.len())].par_iter();
            let (lists, slots, sums) = (&self.lists, &self.slots, &self.sums);
            let numbers = own.flat_map_iter(|&row| {
                let list = lists[row].as_ref().expect("it was searched for");
                let Fit {
                    gain,
                    error,
                    ranks,
                    weights,
                } = best_blend(
                    table.row(row),
                    &means(row, table, lists, slots, sums),
                    list.isolation(),
                );
                [gain, error, ranks[0], ranks[1], weights[0], weights[1]]
            });
            let numbers = self.context.ranks.join(numbers.collect())?;
            for (&row, &[gain, error, a, b, u, v]) in block.iter().zip(numbers.as_chunks().0) {
                self.fits[row] = Some(Fit {
                    gain,
                    error,
                    ranks: [a, b],
                    weights: [u, v],
                });
            }
        }
        Ok(())
    }

    fn means(&self, row: usize) -> Array2<f32> {
        means(
            row,
            self.vectors.table,
            &self.lists,
            &self.slots,
            &self.sums,
        )
    }
}

/// The mean of each near one's neighbourhood, without `row`.
fn means(
    row: usize,
    table: ndarray::ArrayView2<f32>,
    lists: &[Option<Cow<Neighbors>>],
    slots: &[Option<u32>],
    sums: &Array2<f32>,
) -> Array2<f32> {
    let list = |row: usize| lists[row].as_ref().expect("it was searched for");
    let near = list(row).first(Neighbors::NEAR);
    let mut means = Array2::zeros((near.len(), table.ncols()));
    for (&near, mut mean) in near.iter().zip(means.rows_mut()) {
        mean.assign(&sums.row(slots[near as usize].expect("it was summed") as usize));
        let members = list(near as usize).first(NEAREST);
        let has_row = members.contains(&(row as u32));
        if has_row {
            mean -= &table.row(row);
        }
        mean *= 1.0 / (members.len() + usize::from(!has_row)) as f32;
    }
    means
}

/// By least squares, over all pairs of `means`.
fn best_blend(vector: ndarray::ArrayView1<f32>, means: &Array2<f32>, isolation: f32) -> Fit {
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
        (fit.gain, fit.error) = (((best - single) / error).min(1.0), error / isolation);
    }
    fit
}
