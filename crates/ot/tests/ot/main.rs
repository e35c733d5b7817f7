//! The solver against known values, its own definition and the laws of transport.

mod oracle;
mod support;
