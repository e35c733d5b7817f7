//! Vectors to and from the form in which a model keeps them.

use ndarray::{Array1, Array2, ArrayView2, s};
use wasserbed_stats::{SparseMatrix, normalize_rows};

use super::Rows;
use super::normalize::mean_row;
use crate::model::{KeptVectors, Metric};
use crate::{Error, Model, Result};

impl Rows {
    /// Dense rows are quantized unless they must be `exact`. If the first rows are a model's `old`
    /// vectors, those decide the form, and keep their values.
    pub fn to_kept(&self, metric: Metric, exact: bool, old: Option<&KeptVectors>) -> KeptVectors {
        let table = match self {
            Self::Dense(table) => table,
            Self::Sparse(matrix) => {
                let rows = (0..self.len()).map(|row| matrix.row(row));
                return KeptVectors::Sparse {
                    dim: self.dim() as u64,
                    columns: rows
                        .clone()
                        .map(|row| row.iter().map(|entry| entry.0))
                        .collect(),
                    values: rows.flatten().map(|entry| entry.1).collect(),
                };
            }
        };
        match old {
            Some(KeptVectors::Quantized { mean, steps, codes }) => {
                quantize(table.view(), mean.clone(), steps.clone(), codes.clone())
            }
            None if !exact => {
                // Under the cosine, subtracting a mean would spoil the direction of short vectors.
                let share = f64::from(metric == Metric::Euclidean);
                let mean = mean_row(table.view()).mapv(|mean| (share * mean) as f32);
                quantize(
                    table.view(),
                    mean.to_vec(),
                    Vec::new(),
                    Array2::zeros((0, self.dim())),
                )
            }
            _ => KeptVectors::Dense(table.clone()),
        }
    }

    /// Whether dense rows mostly lie within a tenth of a radian of one direction, as measurements in
    /// mixed units do. One byte a number would blur the angles between those.
    pub fn are_nearly_parallel(&self) -> bool {
        const SAMPLE: usize = 1000;
        let Self::Dense(table) = self else {
            return false;
        };
        let mut sample = table
            .slice(s![..;self.len().div_ceil(SAMPLE), ..])
            .to_owned();
        normalize_rows(&mut sample);
        mean_row(sample.view()).pow2().sum() > 0.99
    }

    /// These rows of a model's vectors, if it has those at hand.
    pub fn of_items(model: &Model, rows: &[usize]) -> Result<Option<Self>> {
        let kept = model.vectors_at_hand()?;
        Ok(kept.and_then(|kept| Self::from_kept(&kept.select(rows), rows.len())))
    }

    /// The vectors that `model` keeps.
    pub fn of_model(model: &Model) -> Result<Self> {
        Self::from_kept(model.vectors()?, model.len())
            .ok_or_else(|| Error::data("a vector that the model keeps is NaN or infinite"))
    }

    /// `None` unless all `items` vectors are finite.
    pub fn from_kept(kept: &KeptVectors, items: usize) -> Option<Self> {
        let rows = match kept {
            KeptVectors::Dense(table) => Self::Dense(table.clone()),
            KeptVectors::Quantized { mean, steps, codes } => {
                Self::Dense(Array2::from_shape_fn(codes.dim(), |(row, column)| {
                    let offset = f64::from(steps[row]) * f64::from(codes[[row, column]]);
                    (f64::from(mean[column]) + offset) as f32
                }))
            }
            KeptVectors::Sparse {
                dim,
                columns,
                values,
            } => {
                let values = |row| values[columns.span(row)].iter().copied();
                let row = |row| columns.get(row).iter().copied().zip(values(row)).collect();
                Self::Sparse(SparseMatrix::new(
                    (0..items).map(row).collect(),
                    *dim as usize,
                ))
            }
        };
        let is_finite = |row| rows.entries(row).all(|entry| entry.1.is_finite());
        (0..items).all(is_finite).then_some(rows)
    }
}

/// Appends the rows of `table` that have no codes yet: step = max |x − mean| / 127, and
/// code = round((x − mean) / step).
fn quantize(
    table: ArrayView2<f32>,
    mean: Vec<f32>,
    mut steps: Vec<f32>,
    mut codes: Array2<i8>,
) -> KeptVectors {
    let centre = Array1::from_iter(mean.iter().copied().map(f64::from));
    for vector in table.rows().into_iter().skip(steps.len()) {
        let offsets = vector.mapv(f64::from) - &centre;
        let step = offsets.fold(0.0, |most, offset| offset.abs().max(most)) / f64::from(i8::MAX);
        steps.push(step as f32);
        let row = offsets.mapv(|offset| (offset / step).round() as i8);
        codes.push_row(row.view()).expect("the sizes agree");
    }
    KeptVectors::Quantized { mean, steps, codes }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::{Metric, Rows, SparseMatrix};

    #[test]
    fn exact_vectors_come_back_as_they_were() {
        let sparse = SparseMatrix::new(vec![vec![(999, 0.1), (3, -2.0)], vec![]], 1000);
        let dense = array![[9999999.0, 0.1], [0.0, 1e-9]];
        for rows in [Rows::Dense(dense), Rows::Sparse(sparse)] {
            let back = Rows::from_kept(&rows.to_kept(Metric::Euclidean, true, None), 2).unwrap();
            assert!((0..2).all(|row| back.entries(row).eq(rows.entries(row))));
        }
    }

    #[test]
    fn quantized_vectors_far_from_the_origin_come_back() {
        let table = array![
            [1000.0, -3.0],
            [1001.0, -4.0],
            [1000.5, -3.5],
            [1002.0, -2.0]
        ];
        let rows = Rows::Dense(table.clone());
        let first = rows
            .select(&[0, 1, 2])
            .to_kept(Metric::Euclidean, false, None);
        let all = rows.to_kept(Metric::Euclidean, false, Some(&first));
        let Some(Rows::Dense(back)) = Rows::from_kept(&all, 4) else {
            panic!("the vectors are dense and finite");
        };
        assert!((back - table).iter().all(|error| error.abs() < 0.01));
    }
}
