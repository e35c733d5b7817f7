//! Converged entropic transport between small point clouds.
