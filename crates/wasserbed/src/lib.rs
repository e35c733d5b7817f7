//! Embeddings in which each item is a small cloud of points.
