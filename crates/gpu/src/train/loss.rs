/// A loss, as WGSL.
///
/// The source defines `fn loss(pair: u32) -> vec2f`: the pair's share of the loss, and the
/// derivative of the whole loss by the pair's distance. The step multiplies both by the pair's
/// weight. The source may use:
///
/// | | |
/// |---|---|
/// | `pair_distance(pair: u32) -> f32` | any pair's distance, times the learned scale |
/// | `pair_target(pair: u32) -> f32` | any pair's target |
/// | `GROUP` | how many pairs in a row make a group |
/// | `job.pairs` | the pairs in the step; its last group may be short |
/// | `job.smoothing` | the step's [`smoothing`](crate::Step::smoothing) |
/// | `parameter(i: u32) -> f32` | one of the four parameters |
/// | `FLAT` | 30: beyond this logit a probability counts as 0 |
/// | `HUGE` | a stand-in for infinity |
///
/// [`Trainer::open`](crate::Trainer::open) refuses a source that does not compile.
///
/// ```
/// let squared_error = wasserbed_gpu::LossShader::new(
///     "fn loss(pair: u32) -> vec2f {
///         let error = pair_distance(pair) - pair_target(pair);
///         return parameter(0u) * vec2f(error * error, 2.0 * error);
///     }",
///     1,
///     [0.5, 0.0, 0.0, 0.0],
/// );
/// ```
#[derive(Clone, Copy, Debug)]
pub struct LossShader {
    /// The WGSL.
    pub source: &'static str,
    /// `GROUP`, at least 1.
    pub group: usize,
    /// What `parameter` gives. Changing them compiles nothing.
    pub parameters: [f32; 4],
}

impl LossShader {
    /// A loss over groups of `group` pairs.
    pub const fn new(source: &'static str, group: usize, parameters: [f32; 4]) -> Self {
        Self {
            source,
            group,
            parameters,
        }
    }
}
