//! Exact and converged entropic transport between small point clouds.
//!
//! For clouds `x` and `y`, `C[i][j] = d(x[i], y[j])^p` under a [`Ground`] metric `d`. The plan `P`
//! minimises `<C, P> + reg * sum(P log P)` with the clouds' weights as marginals, and the distance
//! is `W = <C, P>^(1/p)`. By default `reg` is 0, and `W` is the Wasserstein distance. With
//! [`Settings::bounded`], `d` goes through [`bound`] before the power.
//!
//! - [`transport`] checks its input and solves a batch, in `f32` or `f64`.
//! - [`Indexed`] does so for pairs that share clouds, and sums their gradients by row.
//! - [`pairwise()`] gives all pairs of clouds of any sizes. [`transport_ragged`] takes a list of such
//!   pairs, and [`transport_costs`] one of cost matrices.
//! - [`Solver`] serves inner loops: it reads clouds from tables and reuses its memory.
//! - [`mod@reference`] is the `f64` solver that defines every result.
//!
//! ```
//! use wasserbed_ot::{Batch, Request, Shape, transport};
//!
//! let shape = Shape { left: 2, right: 1, dim: 2 };
//! let batch = Batch::new(shape, &[0.0_f32, 0.0, 6.0, 8.0], &[3.0, 4.0]);
//! let result = transport(batch, &Request::default())?;
//! assert!((result.distance[0] - 5.0).abs() < 1e-4 && result.converged[0]);
//! # Ok::<(), wasserbed_ot::Error>(())
//! ```

#[cfg(doctest)]
#[doc = include_str!("../../../docs/solver.md")]
mod manual {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/pairwise.md")]
mod pairwise_manual {}

mod batch;
mod bound;
mod check;
mod error;
mod exact;
mod fast;
mod ground;
mod indexed;
mod job;
mod names;
mod pairwise;
pub mod parallel;
mod ragged;
mod real;
pub mod reference;
mod settings;
mod solver;
mod stop;
mod transport;

pub use batch::{Batch, Pairs};
pub use bound::bound;
pub use error::Error;
pub use fast::simd_level;
pub use ground::Ground;
pub use indexed::{Indexed, Solved, Summed, sum_rows};
pub use pairwise::pairwise;
pub use ragged::{Cloud, CostMatrix, transport_costs, transport_ragged};
pub use real::Real;
pub use settings::{Accuracy, Gradient, Request, Settings, Shape};
pub use solver::{Solver, Tally};
pub use stop::stoppable;
pub use transport::{Transport, transport};
