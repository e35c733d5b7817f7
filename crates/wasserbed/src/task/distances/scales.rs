/// The length scales of a set of distances, in the input's units.
#[derive(Clone, Copy)]
pub(super) struct Scales {
    /// The median distance from an item to its nearest other.
    pub near: f64,
    /// The geometric mean of the distances above 0.
    pub typical: f64,
    /// Their root mean square: about how far points must move from a random start.
    pub far: f64,
}

impl Scales {
    pub fn of(near: f64, distances: impl Iterator<Item = f64>) -> Self {
        let (mut logs, mut squares, mut count) = (0.0, 0.0, 0.0);
        let ratios = distances.map(|distance| distance / near);
        for ratio in ratios.filter(|&ratio| ratio > 0.0) {
            (logs, squares, count) = (logs + ratio.ln(), squares + ratio * ratio, count + 1.0);
        }
        let typical = near * (logs / f64::max(count, 1.0)).exp();
        let far = (near * (squares / f64::max(count, 1.0)).sqrt()).clamp(typical, 1e4 * typical);
        Self { near, typical, far }
    }
}
