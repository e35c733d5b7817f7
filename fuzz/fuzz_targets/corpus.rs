//! Decompression, decoding and tokenising.
#![no_main]

use wasserbed_fuzz::{accepted, read_both_ways};
use wasserbed_io::{Corpus, Token, tokenize};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read_both_ways(bytes, &[], |path, options| {
        let Some(mut corpus) = accepted(Corpus::open(path, options)) else {
            return;
        };
        // A corpus may expand without limit, so only its start is read.
        for lowercase in [true, false] {
            let Some(Some(piece)) = accepted(corpus.next_piece()) else {
                return;
            };
            assert!(!piece.is_empty() && !piece.contains('\r'));
            tokenize(&piece, lowercase, |token| {
                if let Token::Word(word) = token {
                    assert!(
                        !word.is_empty() && !word.contains([' ', '\t', '\n']),
                        "{word:?}"
                    );
                }
            });
        }
    });
});
