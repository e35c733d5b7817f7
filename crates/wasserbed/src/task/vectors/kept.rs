//! The vectors that a model keeps, so that new ones can be compared with them later.
//!
//! The bytes are little-endian: the vectors' mean as `f32`, and then for each vector an `f32` step
//! and an `i8` for each number. A number is `mean + step × code`.

use wasserbed_stats::ndarray::{Array2, ArrayView1, ArrayView2};

use super::{Metric, mean_row};

const FLOAT: usize = size_of::<f32>();

/// The bytes of `earlier`, which hold the first `frozen` rows and stay as they are, and of the rest.
pub(super) fn encode(
    vectors: ArrayView2<f32>,
    metric: Metric,
    earlier: Option<&[u8]>,
    frozen: usize,
) -> Vec<u8> {
    let mut bytes = earlier.map_or_else(
        || {
            // Under the cosine a mean would spoil the direction of short vectors.
            let share = f64::from(metric == Metric::Euclidean);
            mean_row(vectors)
                .iter()
                .flat_map(|mean| ((share * mean) as f32).to_le_bytes())
                .collect()
        },
        Vec::from,
    );
    let mean = floats(&bytes[..FLOAT * vectors.ncols()]);
    for vector in vectors.rows().into_iter().skip(frozen) {
        encode_row(vector, &mean, &mut bytes);
    }
    bytes
}

fn encode_row(vector: ArrayView1<f32>, mean: &[f64], bytes: &mut Vec<u8>) {
    let offsets = || {
        vector
            .iter()
            .zip(mean)
            .map(|(&x, mean)| f64::from(x) - mean)
    };
    let step = offsets().fold(0.0, |most, offset| offset.abs().max(most)) / f64::from(i8::MAX);
    bytes.extend((step as f32).to_le_bytes());
    bytes.extend(offsets().map(|offset| (offset / step).round() as i8 as u8));
}

/// `None` unless the bytes are those of `items` finite vectors.
pub(super) fn decode(bytes: &[u8], items: usize) -> Option<Array2<f32>> {
    let dim = bytes.len().checked_sub(FLOAT * items)? / (FLOAT + items);
    let (mean, rows) = bytes.split_at(FLOAT * dim);
    if rows.len() != items * (FLOAT + dim) {
        return None;
    }
    let mean = floats(mean);
    let mut values = Vec::with_capacity(items * dim);
    for (step, codes) in rows
        .chunks_exact(FLOAT + dim)
        .map(|row| row.split_at(FLOAT))
    {
        let step = floats(step)[0];
        values.extend(
            codes
                .iter()
                .zip(&mean)
                .map(|(&code, mean)| (mean + step * f64::from(code as i8)) as f32),
        );
    }
    Array2::from_shape_vec((items, dim), values)
        .ok()
        .filter(|table| table.iter().all(|x| x.is_finite()))
}

fn floats(bytes: &[u8]) -> Vec<f64> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&float| f32::from_le_bytes(float).into())
        .collect()
}

#[cfg(test)]
mod tests {
    use wasserbed_stats::ndarray::{array, s};

    use super::{Metric, decode, encode};

    #[test]
    fn vectors_far_from_the_origin_come_back_and_damaged_bytes_do_not() {
        let vectors = array![
            [1000.0, -3.0],
            [1001.0, -4.0],
            [1000.5, -3.5],
            [1002.0, -2.0]
        ];
        let first = encode(vectors.slice(s![..3, ..]), Metric::Euclidean, None, 0);
        let bytes = encode(vectors.view(), Metric::Euclidean, Some(&first), 3);
        assert!(
            (decode(&bytes, 4).unwrap() - vectors)
                .iter()
                .all(|error| error.abs() < 0.01)
        );
        assert!(
            (0..first.len())
                .all(|length| decode(&bytes[..length], 4).is_none_or(|table| table.ncols() < 2))
        );
    }
}
