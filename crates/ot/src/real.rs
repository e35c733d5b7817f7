//! The two precisions.

/// `f32`, which is solved to 1e-3 of the distance, or `f64`, which is solved to 1e-6.
pub trait Real: bytemuck::Pod + Default + Into<f64> + Send + Sync {
    #[doc(hidden)]
    fn narrow(value: f64) -> Self;

    /// Whether `value` is finite in this type.
    #[doc(hidden)]
    fn holds(value: f64) -> bool {
        Self::narrow(value).into().is_finite()
    }
}

impl Real for f32 {
    fn narrow(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    fn narrow(value: f64) -> Self {
        value
    }
}

pub(crate) fn narrowed<T: Real>(values: &[f64]) -> Vec<T> {
    values.iter().map(|&value| T::narrow(value)).collect()
}
