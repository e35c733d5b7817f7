/// How large a set of distances is, in the input's units.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    /// The usual distance from an item to its nearest other.
    pub near: f64,
    /// The geometric mean of the distances above 0.
    pub typical: f64,
    /// How far items must travel from a random start: the root mean square of the distances.
    pub far: f64,
}

impl Sizes {
    pub fn of(near: f64, distances: impl IntoIterator<Item = f64>) -> Self {
        let (mut logs, mut squares, mut count) = (0.0, 0.0, 0.0);
        for ratio in distances
            .into_iter()
            .map(|distance| distance / near)
            .filter(|&ratio| ratio > 0.0)
        {
            (logs, squares, count) = (logs + ratio.ln(), squares + ratio * ratio, count + 1.0);
        }
        let typical = near * (logs / f64::max(count, 1.0)).exp();
        let far = (near * (squares / f64::max(count, 1.0)).sqrt()).clamp(typical, 1e4 * typical);
        Self { near, typical, far }
    }
}
