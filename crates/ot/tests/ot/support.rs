/// The norm of the difference, over the norm of `expected`.
pub fn relative_error<T: Copy + Into<f64>>(found: &[T], expected: &[f64]) -> f64 {
    assert_eq!(found.len(), expected.len());
    let gap: f64 = found
        .iter()
        .zip(expected)
        .map(|(&found, expected)| (found.into() - expected).powi(2))
        .sum();
    (gap / expected
        .iter()
        .map(|value| value * value)
        .sum::<f64>()
        .max(1e-300))
    .sqrt()
}
