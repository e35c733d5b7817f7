//! Readers for graphs, tables, corpora and vectors.
