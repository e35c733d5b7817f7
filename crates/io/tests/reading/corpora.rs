use wasserbed_io::{Cut, Token};

use crate::support::*;

fn tokens(text: &str, lowercase: bool) -> Vec<String> {
    let mut tokens = Vec::new();
    Cut::Words.tokenize(text, lowercase, |token| {
        tokens.push(match token {
            Token::Word(word) => word.into(),
            Token::SentenceEnd => "|".into(),
        });
    });
    tokens
}

#[test]
fn words_and_sentences_follow_unicode() {
    for (text, expected) in [
        ("One two.  Three!\n\nfour", "one two | three | four"),
        (
            "\"Stop.\" (He didn’t.) well-known",
            "stop | he didn't | well known",
        ),
        (
            "Dr. J. Smith, e.g. 3.14 or 1,000 at new_york",
            "dr j smith e.g 3.14 or 1,000 at new_york",
        ),
        ("a . b ? c", "a | b | c"),
        (
            "CAFE\u{301} Straße МОСКВА ΟΔΟΣ co\u{AD}op",
            "café straße москва οδος coop",
        ),
        ("猫が。犬\u{A0}x", "猫 が | 犬 x"),
        ("see x.org/a?b=c --- 🙂", "see x.org a b c"),
    ] {
        assert_eq!(tokens(text, true).join(" "), expected);
    }
    assert_eq!(tokens("Big É", false), ["Big", "É"]);
}

#[test]
fn pieces_of_one_long_line_cut_no_word() {
    for text in [
        "größer than that ".repeat(70_000),
        "ABC漢字".repeat(130_000),
    ] {
        let Corpus {
            pieces,
            invalid_bytes: invalid,
            ..
        } = read(read_corpus, gzip(&text)).unwrap();
        assert!(pieces.len() > 1 && pieces.iter().all(|piece| piece.len() <= 1 << 20));
        let in_pieces: Vec<_> = pieces
            .iter()
            .flat_map(|piece| tokens(piece, false))
            .collect();
        assert!(invalid == 0 && pieces.concat() == text && in_pieces == tokens(&text, false));
    }
}

#[test]
fn a_corpus_cut_far_from_its_start_is_refused() {
    let bytes = gzip(
        (0..100_000)
            .map(|word| format!("w{word} "))
            .collect::<String>(),
    );
    assert_refused(
        read(read_corpus, &bytes[..bytes.len() - 20]),
        &["gzip", "cut short"],
    );
}

#[test]
fn an_empty_corpus_has_no_passage_and_binary_data_is_refused() {
    assert!(read(read_corpus, "").unwrap().pieces.is_empty());
    let bytes = Vec::from_iter((0..=255).cycle().take(5000));
    assert_refused(read(read_corpus, bytes), &["binary"]);
}
