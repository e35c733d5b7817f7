use crate::Geometry;

/// A rule that moves one row by its gradient. Rows that a step does not touch keep their state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Optimizer {
    /// Adam with decays 0.9 and 0.99. Their biases cancel on a row's first step, and the warm-up
    /// covers the rest, so no count of steps is kept.
    Adam,
    /// AdaGrad with one sum of mean squared gradients a row.
    RowAdagrad,
    /// The same with one sum a point, for clouds whose points have little to do with each other.
    PointAdagrad,
}

/// Keeps the state of an idle coordinate from decaying into slow, subnormal numbers.
const TINY: f32 = 1e-20;

impl Optimizer {
    /// The numbers of state for a row. They start at 0.
    pub(super) fn state_size(self, geometry: &Geometry) -> usize {
        match self {
            Self::Adam => 2 * geometry.numbers(),
            Self::RowAdagrad => 1,
            Self::PointAdagrad => geometry.points,
        }
    }

    #[inline(always)]
    pub(super) fn update(self, rate: f32, gradient: &[f32], state: &mut [f32], row: &mut [f32]) {
        match self {
            Self::Adam => {
                let (means, squares) = state.split_at_mut(row.len());
                for ((number, partial), (mean, square)) in row
                    .iter_mut()
                    .zip(gradient)
                    .zip(means.iter_mut().zip(squares))
                {
                    *mean = 0.9 * *mean + 0.1 * partial + TINY;
                    *square = 0.99 * *square + 0.01 * partial * partial + TINY;
                    *number -= rate * *mean / square.sqrt();
                }
            }
            Self::RowAdagrad => adagrad(rate, gradient, &mut state[0], row),
            // Maps, where a loop that the compiler can see through moves several points at once.
            Self::PointAdagrad if row.len() == 2 * state.len() => {
                let points = gradient.as_chunks().0.iter().zip(row.as_chunks_mut().0);
                for ((&[across, up], [x, y]), sum) in points.zip(state) {
                    *sum += (across * across + up * up) / 2.0 + TINY;
                    let step = rate / sum.sqrt();
                    (*x, *y) = (*x - step * across, *y - step * up);
                }
            }
            Self::PointAdagrad => {
                let dim = row.len() / state.len();
                let points = gradient.chunks_exact(dim).zip(row.chunks_exact_mut(dim));
                for ((gradient, point), sum) in points.zip(state) {
                    adagrad(rate, gradient, sum, point);
                }
            }
        }
    }
}

#[inline(always)]
fn adagrad(rate: f32, gradient: &[f32], sum: &mut f32, numbers: &mut [f32]) {
    *sum += sum_of_squares(gradient) / numbers.len() as f32 + TINY;
    let step = rate / sum.sqrt();
    (numbers.iter_mut().zip(gradient)).for_each(|(number, partial)| *number -= step * partial);
}

/// Eight separate sums vectorise, where one cannot.
#[inline(always)]
fn sum_of_squares(values: &[f32]) -> f32 {
    let (chunks, rest) = values.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for chunk in chunks {
        sums.iter_mut()
            .zip(chunk)
            .for_each(|(sum, value)| *sum += value * value);
    }
    sums.iter().sum::<f32>() + rest.iter().map(|value| value * value).sum::<f32>()
}
