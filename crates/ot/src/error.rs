/// An argument that transport cannot work with.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{argument} {problem}")]
pub struct Error {
    /// The argument's name, such as `reg` or `x`.
    pub argument: &'static str,
    /// The rule that it breaks, and its value.
    pub problem: String,
}

impl Error {
    pub(crate) fn new(argument: &'static str, problem: impl Into<String>) -> Self {
        Self {
            argument,
            problem: problem.into(),
        }
    }

    pub(crate) fn overflow(pair: usize) -> Self {
        let problem = format!(
            "and y are too far apart: the cost of pair {pair} overflows; scale the points down or lower p"
        );
        Self::new("x", problem)
    }
}
