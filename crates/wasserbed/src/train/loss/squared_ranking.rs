use super::{Loss, Ranking, Scored};

/// [`Ranking`] of `w²`, which on a map is the share of mass that two items do not have in common.
#[derive(Clone, Copy, Debug)]
pub struct SquaredRanking {
    /// How many pairs in a row make a group.
    pub group: usize,
    /// The logits in a unit of squared distance.
    pub steepness: f32,
}

impl Loss for SquaredRanking {
    fn evaluate(&self, pairs: Scored, losses: &mut [f32], derivatives: &mut [f32]) {
        let Self { group, steepness } = *self;
        let distances = &Vec::from_iter(pairs.distances.iter().map(|w| w * w));
        Ranking { group, steepness }.evaluate(Scored { distances, ..pairs }, losses, derivatives);
        (derivatives.iter_mut().zip(pairs.distances))
            .for_each(|(derivative, w)| *derivative *= 2.0 * w);
    }

    super::shader!(
        "squared_ranking.wgsl",
        |loss| loss.group,
        [loss.steepness, 0.0, 0.0, 0.0]
    );
}
