//! Linear and rank correlation, with their p-values.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// How closely two lists of numbers rise and fall together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correlation {
    /// From -1 to 1.
    pub statistic: f64,
    /// The chance that unrelated lists correlate as strongly, either way, under Student's t.
    pub p_value: f64,
}

impl Correlation {
    /// The linear correlation. It is `None` unless the lists are equally long and finite, and each
    /// has two different values.
    pub fn pearson(a: &[f64], b: &[f64]) -> Option<Self> {
        if !are_comparable(a, b) {
            return None;
        }
        let value = comoment(a, b) / (comoment(a, a).sqrt() * comoment(b, b).sqrt());
        let statistic = value.is_finite().then(|| value.clamp(-1.0, 1.0))?;
        let freedom = (a.len() - 2) as f64;
        let t = statistic.abs() * (freedom / (1.0 - statistic * statistic)).sqrt();
        // Two points, which leave no freedom, always lie on a line.
        let p_value = StudentsT::new(0.0, 1.0, freedom).map_or(1.0, |chance| 2.0 * chance.sf(t));
        Some(Self { statistic, p_value })
    }

    /// [`Self::pearson`] of the ranks. Equal values share their mean rank.
    pub fn spearman(a: &[f64], b: &[f64]) -> Option<Self> {
        are_comparable(a, b).then(|| Self::pearson(&ranks(a), &ranks(b)))?
    }
}

fn are_comparable(a: &[f64], b: &[f64]) -> bool {
    let varies = |values: &[f64]| values.iter().any(|value| *value != values[0]);
    a.len() == b.len() && varies(a) && varies(b) && a.iter().chain(b).all(|x| x.is_finite())
}

/// Twice each value's rank, up to a constant.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let rank = |value: &f64| {
        sorted.partition_point(|other| other < value)
            + sorted.partition_point(|other| other <= value)
    };
    values.iter().map(|value| rank(value) as f64).collect()
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn comoment(a: &[f64], b: &[f64]) -> f64 {
    let (mean_a, mean_b) = (mean(a), mean(b));
    let products = a.iter().zip(b).map(|(a, b)| (a - mean_a) * (b - mean_b));
    products.sum()
}
