/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why work cannot be done on the GPU.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// An argument that no solver can work with.
    #[error(transparent)]
    Argument(#[from] wasserbed_ot::Error),
    /// An argument that only the CPU can work with.
    #[error("{argument} {problem}")]
    Unsupported {
        /// The argument's name, such as `reg`.
        argument: &'static str,
        /// What the GPU lacks.
        problem: String,
    },
    /// There is no adapter, the work is beyond its limits, or it has failed.
    #[error("{0}")]
    Device(String),
}

impl Error {
    pub(crate) fn unsupported(argument: &'static str, problem: impl Into<String>) -> Self {
        let problem = problem.into();
        Self::Unsupported { argument, problem }
    }
}
