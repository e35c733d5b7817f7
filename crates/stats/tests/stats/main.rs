//! Each statistic against a slow and plain version of itself.

mod cooccurrence;
mod neighbors;
mod support;
mod svd;
