//! What is minimised. Each loss is one file here, and one shader if it is to run on a GPU.

mod contrastive;
mod distortion;
mod logistic;
mod near_and_far;
mod ranking;
mod squared_ranking;

pub use contrastive::Contrastive;
pub use distortion::Distortion;
pub use logistic::Logistic;
pub(crate) use near_and_far::NearAndFar;
pub use ranking::Ranking;
pub use squared_ranking::SquaredRanking;
#[cfg(feature = "gpu")]
pub use wasserbed_gpu::LossShader;

/// Turns distances `w` and targets `r` into derivatives. It knows nothing of clouds.
pub trait Loss: std::fmt::Debug + Send + Sync {
    /// Writes each pair's share of the loss, and the loss's derivative by its distance.
    fn evaluate(&self, pairs: Scored, losses: &mut [f32], derivatives: &mut [f32]);

    /// The same loss for a GPU. Without one, training there is an error.
    #[cfg(feature = "gpu")]
    fn shader(&self) -> Option<LossShader> {
        None
    }
}

/// The pairs of one [`Batch`](super::Batch), once they are solved.
#[derive(Clone, Copy, Debug)]
pub struct Scored<'a> {
    /// Each pair's `w`.
    pub distances: &'a [f32],
    /// Each pair's `r`.
    pub targets: &'a [f32],
    /// [`Schedule::smoothing`](super::Schedule::smoothing) at this step.
    pub smoothing: f32,
}

impl Scored<'_> {
    /// `(w, r)` of each pair.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (f32, f32)> {
        (self.distances.iter().copied()).zip(self.targets.iter().copied())
    }
}

/// Implements [`Loss::shader`] by the WGSL `file` beside the loss, whose `parameter(i)` are `parameters`.
macro_rules! shader {
    ($file:literal, |$loss:ident| $group:expr, $parameters:expr) => {
        #[cfg(feature = "gpu")]
        fn shader(&self) -> Option<super::LossShader> {
            let $loss = self;
            Some(super::LossShader::new(
                include_str!($file),
                $group,
                $parameters,
            ))
        }
    };
}
use shader;

/// Beyond this logit a chance is as good as 0, and would soon be a slow, subnormal number.
const FLAT: f32 = 30.0;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn derivatives_match_finite_differences() {
        let repeated = |four: [f32; 4]| -> [f32; 16] { std::array::from_fn(|at| four[at % 4]) };
        let [distances, targets] = [[0.3, 0.9, 1.4, 0.7], [0.75, 0.25, 0.0, 1.0]].map(repeated);
        let (margin, steepness, group) = (1.0, 3.0, 2);
        for loss in [
            &Distortion { zero: 0.5 } as &dyn Loss,
            &NearAndFar::new(1.5, 9.0),
            &Contrastive { margin },
            &Logistic { margin, steepness },
            &Ranking { group, steepness },
            &SquaredRanking { group, steepness },
        ] {
            let at = |pair: usize, shift: f32| {
                let (mut distances, mut losses, mut derivatives) =
                    (distances, [0.0; 16], [0.0; 16]);
                distances[pair] += shift;
                let pairs = Scored {
                    distances: &distances,
                    targets: &targets,
                    smoothing: 0.0,
                };
                loss.evaluate(pairs, &mut losses, &mut derivatives);
                (losses.iter().sum::<f32>(), derivatives[pair])
            };
            for pair in 12..16 {
                let difference = (at(pair, 0.01).0 - at(pair, -0.01).0) / 0.02;
                assert!(
                    (difference - at(pair, 0.0).1).abs() < 2e-3,
                    "{loss:?}, pair {pair}"
                );
            }
        }
    }
}
