use super::{Distortion, FLAT, Loss, Scored};

/// For a large graph, whose pairs come in groups of [`Self::GROUP`]. The first are far,
/// and have the [`Distortion`] loss. The last [`Self::NEAR`] are near one node, and are put in order:
/// theirs is the cross-entropy between `softmax(-steepness r / unit)` and the same of `w`, where
/// `unit` is their least `r`.
///
/// Any good fit of the far pairs stretches the near ones. A loss on their order alone does not ask
/// them to shrink, and so does little harm to the far pairs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NearAndFar {
    /// What a target of 0 divides by, and the least `unit`.
    zero: f32,
    /// The weight w of the ranking term. The first near pair's distortion has the weight 2 − w.
    order: f32,
}

impl NearAndFar {
    pub const GROUP: usize = 16;
    pub const NEAR: usize = 3;
    const STEEPNESS: f32 = 4.0;
    /// Up to this many hops across, the order has its full weight.
    const SMALL_WORLD: f32 = 7.0;

    /// For a graph whose typical distance is `hops` times the near ones. In a wide graph the far
    /// pairs have weak derivatives, which the ranking term would dominate.
    pub fn new(zero: f32, hops: f32) -> Self {
        let order = (Self::SMALL_WORLD / hops).min(1.0);
        Self { zero, order }
    }
}

impl Loss for NearAndFar {
    fn evaluate(&self, pairs: Scored, losses: &mut [f32], derivatives: &mut [f32]) {
        let Self { zero, order } = *self;
        Distortion { zero }.evaluate(pairs, losses, derivatives);
        for end in (Self::GROUP..=losses.len()).step_by(Self::GROUP) {
            let at = end - Self::NEAR..end;
            let (distances, targets) = (&pairs.distances[at.clone()], &pairs.targets[at.clone()]);
            let steepness = Self::STEEPNESS / least(targets).max(zero);
            let (found, wanted) = (softmax(steepness, distances), softmax(steepness, targets));
            for (place, pair) in at.enumerate() {
                let own = if place == 0 { 2.0 - order } else { 0.0 };
                losses[pair] = own * losses[pair] - order * wanted[place] * found[place].ln();
                derivatives[pair] =
                    own * derivatives[pair] + order * steepness * (wanted[place] - found[place]);
            }
        }
    }

    super::shader!(
        "near_and_far.wgsl",
        |loss| Self::GROUP,
        [loss.zero, Self::STEEPNESS, loss.order, 2.0 - loss.order]
    );
}

fn least(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::INFINITY, f32::min)
}

fn softmax(steepness: f32, distances: &[f32]) -> [f32; NearAndFar::NEAR] {
    let (nearest, mut odds) = (least(distances), [0.0; NearAndFar::NEAR]);
    for (odds, w) in odds.iter_mut().zip(distances) {
        *odds = (steepness * (nearest - w)).max(-FLAT).exp();
    }
    let total: f32 = odds.iter().sum();
    odds.map(|odds| odds / total)
}
