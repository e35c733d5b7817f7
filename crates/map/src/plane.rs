//! Points in the plane.

/// Two coordinates.
pub type Point = [f32; 2];

/// `|a − b|²`.
#[inline]
pub fn squared_distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)
}

/// The mean over the axes of the range that holds all but the outer hundredths.
pub fn width(points: &[Point]) -> f32 {
    let ranges = [0, 1].map(|axis| middle_range(points, axis));
    ranges.iter().map(|[low, high]| (high - low) / 2.0).sum()
}

/// The 1st and 99th percentiles of one coordinate.
pub fn middle_range(points: &[Point], axis: usize) -> [f32; 2] {
    let mut values: Vec<_> = points.iter().map(|point| point[axis]).collect();
    let (cut, last) = (values.len() / 100, values.len() - 1);
    [cut, last - cut].map(|at| *values.select_nth_unstable_by(at, f32::total_cmp).1)
}
