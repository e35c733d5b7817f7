//! The wasserbed command.
