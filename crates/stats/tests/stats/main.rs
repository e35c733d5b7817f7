//! Each statistic against a slow and plain version of itself.

mod cooccurrence;
mod neighbors;
mod share;
mod support;
mod svd;
