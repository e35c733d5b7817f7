/// The options that every score shares.
#[derive(Clone, Copy, Debug, Default)]
pub struct EvalOptions {
    /// Seeds the sample, where a score takes one.
    pub seed: u64,
    /// The number of threads; all cores if `None`.
    pub threads: Option<usize>,
}
