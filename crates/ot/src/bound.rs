//! The bound on a ground distance, which makes all far points equally far.

/// `r / sqrt(1 + r²)`: nearly `r` for near points, and never above 1. The bound of a metric is a
/// metric.
///
/// ```
/// assert_eq!(wasserbed_ot::bound(0.75), 0.6);
/// assert_eq!(wasserbed_ot::bound(f64::INFINITY), 1.0);
/// ```
pub fn bound(r: f64) -> f64 {
    // Beyond this the result rounds to 1, and further on the square overflows.
    if r > 1e9 {
        1.0
    } else {
        r / (1.0 + r * r).sqrt()
    }
}

/// The derivative of [`bound`].
pub(crate) fn bound_derivative(r: f64) -> f64 {
    let square = 1.0 + r * r;
    1.0 / (square * square.sqrt())
}
