//! The scale of a map's sites.

/// On a map, the usual distance from a site to its fifth nearest. The cost there is 0.99, so sites
/// hardly interact.
pub(crate) const GAP: f32 = 10.0;
