//! Pictures of point clouds.
