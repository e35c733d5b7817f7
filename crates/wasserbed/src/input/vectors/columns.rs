//! A table's columns: their order, their units and their gaps.

use std::iter::zip;

use ndarray::{Array2, ArrayView2, Axis};
use wasserbed_io::{are_numbered, find_columns, quote};
use wasserbed_stats::SparseMatrix;

use super::normalize::middle_and_spread;
use super::{Rows, VectorTable};
use crate::base::error::option;
use crate::base::memory;
use crate::model::{Metric, Scaling};
use crate::{Error, Result};

/// A column this many spreads from 0 would lose 6 of its 24 bits to that offset.
const FAR: f64 = 64.0;

impl VectorTable {
    /// Whether the columns have names of their own. Those of genes may differ in their digits alone.
    pub(crate) fn has_named_columns(&self) -> bool {
        let are_variables = self.representation.as_deref() == Some("X");
        !are_numbered(&self.columns) || (are_variables && has_letters(&self.columns))
    }

    /// Puts the columns in the order of a model's `names`. Where one side has no names, or only
    /// numbers that the other does not use, they go by position.
    pub(crate) fn align(&mut self, names: &[String]) -> Result<()> {
        let places = find_columns(names, &self.columns);
        let order = Vec::from_iter(places.iter().flatten().copied());
        let is_numbered = match self.representation {
            Some(_) => !has_letters(names) || !has_letters(&self.columns),
            None => are_numbered(names) || are_numbered(&self.columns),
        };
        if self.columns == names || (is_numbered && order.is_empty()) {
            return Ok(());
        }
        let extra = self.columns.len();
        let cause = match places.iter().position(Option::is_none) {
            Some(at) => format!(
                "the model was trained on a column {}, which these vectors lack",
                quote(&names[at])
            ),
            None if extra > names.len() => format!(
                "the model was trained on {} of these {extra} columns",
                names.len()
            ),
            None => {
                let select = |it: ArrayView2<f32>| {
                    it.select(Axis(1), &order).as_standard_layout().into_owned()
                };
                self.remainders = self.remainders.as_ref().map(|it| select(it.view()));
                self.rows = match &self.rows {
                    Rows::Dense(table) => Rows::Dense(select(table.view())),
                    sparse => {
                        let moved = Vec::from_iter(
                            find_columns(&self.columns, names).into_iter().flatten(),
                        );
                        let entry = |(column, x): (u32, f32)| (moved[column as usize] as u32, x);
                        let row = |row| sparse.entries(row).map(entry).collect();
                        Rows::Sparse(SparseMatrix::new(
                            (0..sparse.len()).map(row).collect(),
                            extra,
                        ))
                    }
                };
                return Ok(());
            }
        };
        Err(Error::data(cause)
            .with("name the columns as in training, or give an array to go by position"))
    }

    /// What gives each column a variance of 1 if it is to `standardize`, and keeps the digits of
    /// columns that are far from 0. `None` if the numbers can stay as they are.
    pub(crate) fn scaling(&self, metric: Metric, standardize: bool) -> Result<Option<Scaling>> {
        let table = match &self.rows {
            Rows::Sparse(_) if standardize => {
                return Err(Error::option(
                    "standardize",
                    "would fill sparse rows; scale them first",
                ));
            }
            Rows::Dense(table)
                if standardize || (metric == Metric::Euclidean && self.remainders.is_some()) =>
            {
                table
            }
            _ => return Ok(None),
        };
        let middles = table.columns().into_iter().map(middle_and_spread);
        let is_used = |(middle, spread): (f64, Option<f64>)| {
            standardize || middle.abs() > FAR * spread.unwrap_or(0.0)
        };
        let mut scaling = Scaling {
            centre: middles
                .map(|it| if is_used(it) { it.0 } else { 0.0 })
                .collect(),
            scale: vec![1.0; table.ncols()],
        };
        if !standardize {
            return Ok(scaling
                .centre
                .iter()
                .any(|&it| it != 0.0)
                .then_some(scaling));
        }
        // About the median, the sums of powers lose nothing to cancellation.
        let mut sums = vec![[0.0; 3]; table.ncols()];
        for (at @ (_, column), &value) in table.indexed_iter().filter(|it| !it.1.is_nan()) {
            let x = exact(value, &self.remainders, at) - scaling.centre[column];
            let [count, sum, squares] = sums[column];
            sums[column] = [count + 1.0, sum + x, squares + x * x];
        }
        for (column, [count, sum, squares]) in sums.into_iter().enumerate() {
            let (mean, mean_square) = (sum / count, squares / count);
            let deviation = (mean_square - mean * mean).sqrt();
            if deviation > 1e-6 * mean_square.sqrt() {
                scaling.scale[column] = deviation;
            }
            if metric != Metric::Euclidean {
                scaling.centre[column] += mean;
            }
        }
        Ok(Some(scaling))
    }

    /// The scaled rows, in which a missing value is its column's mean in `known`, or else in these.
    /// Under the correlation each has a mean of 0, so that the cosine compares them.
    pub(crate) fn into_rows(
        self,
        metric: Metric,
        scaling: Option<&Scaling>,
        known: Option<&Rows>,
    ) -> Result<Rows> {
        let is_centred = metric == Metric::Correlation;
        let mut table = match self.rows {
            Rows::Dense(table) => table,
            sparse if scaling.is_none() && !is_centred => return Ok(sparse),
            sparse => {
                let bytes = 4.0 * sparse.len() as f64 * sparse.dim() as f64;
                let remedy = "use the cosine, which keeps them sparse".into();
                memory::require(bytes, "filling in the sparse rows", remedy)?;
                sparse.to_dense()
            }
        };
        if scaling.is_some() || is_centred {
            let mut numbers = Vec::new();
            for (row, mut vector) in table.rows_mut().into_iter().enumerate() {
                numbers.clear();
                numbers.extend(vector.indexed_iter().map(|(column, &value)| {
                    let x = exact(value, &self.remainders, (row, column));
                    scaling.map_or(x, |it| (x - it.centre[column]) / it.scale[column])
                }));
                let mean = if is_centred { mean(&numbers) } else { 0.0 };
                zip(&mut vector, &numbers).for_each(|(value, x)| *value = (x - mean) as f32);
            }
        }
        if table.iter().all(|value| value.is_finite()) {
            return Ok(Rows::Dense(table));
        }
        let mut rows = Rows::Dense(table);
        let means = known.unwrap_or(&rows).means();
        let Rows::Dense(table) = &mut rows else {
            unreachable!()
        };
        for ((_, column), value) in table.indexed_iter_mut() {
            *value = if value.is_nan() {
                means[column]
            } else {
                *value
            };
            if !value.is_finite() {
                let name = self
                    .columns
                    .get(column)
                    .map_or((column + 1).to_string(), |it| quote(it));
                let cause =
                    format!("column {name} has no values, or one that is too large to scale");
                return Err(Error::data(cause).advise("leave it out with {}", [option("columns")]));
            }
        }
        Ok(rows)
    }
}

fn has_letters(names: &[String]) -> bool {
    names.iter().any(|name| name.contains(char::is_alphabetic))
}

/// Without the missing values. It is exact for a constant, which must come out as zeros.
fn mean(numbers: &[f64]) -> f64 {
    let known = numbers.iter().filter(|x| !x.is_nan());
    let running = |mean: f64, (x, count): (&f64, u32)| mean + (x - mean) / f64::from(count);
    known.zip(1..).fold(0.0, running)
}

fn exact(value: f32, remainders: &Option<Array2<f32>>, at: (usize, usize)) -> f64 {
    f64::from(value) + remainders.as_ref().map_or(0.0, |it| f64::from(it[at]))
}
