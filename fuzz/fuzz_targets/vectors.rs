//! word2vec text and binary, GloVe, `.npy`, Matrix Market and tables of any kind.
#![no_main]

use wasserbed_fuzz::{accepted, check_labels, read_both_ways};
use wasserbed_io::{Format, Values, read_vectors};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let formats = [
        Format::Table,
        Format::Word2Vec,
        Format::Word2VecBinary,
        Format::Npy,
        Format::MatrixMarket,
        Format::JsonLines,
    ];
    read_both_ways(bytes, &formats, |path, options| {
        if let Some(vectors) = accepted(read_vectors(path, options)) {
            check_labels(&vectors.labels);
            assert!(vectors.dim > 0);
            let (rows, dim) = (vectors.labels.len(), vectors.dim);
            match vectors.values {
                Values::Dense(values) => {
                    assert_eq!(values.len(), rows * dim);
                    assert!(values.iter().all(|value| value.is_finite()));
                }
                Values::Sparse(entries) => {
                    for (row, column, value) in entries {
                        assert!(
                            (row as usize) < rows && (column as usize) < dim && value.is_finite()
                        );
                    }
                }
            }
        }
    });
});
