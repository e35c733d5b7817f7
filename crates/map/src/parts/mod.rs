//! Tests, in the source space, of whether an item is a mixture. Each has a control, so that noise and
//! smooth surfaces pass none.

mod circles;
mod vectors;

pub use circles::{Circle, circles};
pub use vectors::{Vectors, divide};

/// A smaller part is not told from its item's own scatter.
const LEAST_SHARE: f32 = 0.15;

/// From a test's statistic over its threshold, which is 1 or more: 0.5 there, and rising to 1.
fn evidence(margin: f32) -> f32 {
    1.0 - 1.0 / (1.0 + margin * margin)
}
