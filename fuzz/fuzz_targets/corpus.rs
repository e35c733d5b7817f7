//! Decompression, decoding, columns of text, and tokenising.
#![no_main]

use wasserbed_fuzz::{accepted, read_both_ways};
use wasserbed_io::{Cut, Passages, Token, is_segmented};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read_both_ways(bytes, &[], |path, options| {
        let mut options = options.clone();
        options.text_column = options.target.take();
        let passages = accepted(Passages::open(path, &options));
        if let Some(passage) = passages.and_then(|mut all| accepted(all.next_passage())?) {
            let words = match is_segmented(&passage.text) {
                Some(true) => Cut::SegmentedWords,
                _ => Cut::Words,
            };
            for cut in [words, Cut::Characters, Cut::Spaces, Cut::Commas] {
                cut.tokenize(&passage.text, true, |token| {
                    assert_ne!(token, Token::Word(""));
                });
            }
        }
        options.text_column = Some("none".into());
        let Some(mut corpus) = accepted(Passages::open(path, &options)) else {
            return;
        };
        // A corpus may expand without limit, so only its start is read.
        for lowercase in [true, false] {
            let Some(Some(passage)) = accepted(corpus.next_passage()) else {
                return;
            };
            assert!(!passage.text.is_empty() && !passage.text.contains('\r'));
            Cut::Words.tokenize(&passage.text, lowercase, |token| {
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
