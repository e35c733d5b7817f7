use crate::{Batch, Error, Indexed, Real, Request, Shape};

/// The results of [`transport`]. What was not requested is `None`.
#[derive(Clone, Debug, Default)]
pub struct Transport<T> {
    /// `W`, or the divergence, `[pairs]`.
    pub distance: Vec<T>,
    /// Whether each pair met the tolerance, `[pairs]`.
    pub converged: Vec<bool>,
    /// The gradient with respect to `x`, `[pairs, left, dim]`.
    pub grad_x: Option<Vec<T>>,
    /// The gradient with respect to `y`, `[pairs, right, dim]`.
    pub grad_y: Option<Vec<T>>,
    /// The plans, each of mass 1, `[pairs, left, right]`.
    pub plan: Option<Vec<T>>,
}

impl<T: Real> Transport<T> {
    /// Room for what `request` asks of `pairs` pairs: zeros, each marked as converged.
    pub fn zeros(pairs: usize, shape: Shape, request: &Request) -> Self {
        let (x_len, y_len) = shape.numbers();
        let zeros = |len: usize| vec![T::default(); pairs * len];
        Self {
            distance: zeros(1),
            converged: vec![true; pairs],
            grad_x: request.gradient.map(|_| zeros(x_len)),
            grad_y: request.gradient.map(|_| zeros(y_len)),
            plan: request.plan.then(|| zeros(shape.left * shape.right)),
        }
    }
}

impl<T: Real> Batch<'_, T> {
    /// Checks all that [`transport`] does before it solves, and returns the number of pairs.
    pub fn count_pairs(&self, request: &Request) -> Result<usize, Error> {
        refuse_mass_gradient(request)?;
        Indexed::from(*self).count_pairs(request)
    }
}

fn refuse_mass_gradient(request: &Request) -> Result<(), Error> {
    let problem = "has no place in these results; use Indexed::from(batch).solve(request)";
    match request.mass_gradient {
        true => Err(Error::new("mass_gradient", problem)),
        false => Ok(()),
    }
}

/// Solves every pair of a batch.
///
/// Threads last for the call alone, and the results do not depend on their number.
pub fn transport<T: Real>(batch: Batch<T>, request: &Request) -> Result<Transport<T>, Error> {
    refuse_mass_gradient(request)?;
    let solved = Indexed::from(batch).solve(request)?;
    let [grad_x, grad_y, _, _] = solved.gradients;
    Ok(Transport {
        distance: solved.distance,
        converged: solved.converged,
        grad_x: request.gradient.map(|_| grad_x),
        grad_y: request.gradient.map(|_| grad_y),
        plan: request.plan.then_some(solved.plan),
    })
}
