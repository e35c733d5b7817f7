//! Text to tokens and sentence ends.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;

use crate::normal_form;
use crate::segmentation::{has_unspaced_script, word_ends};
use crate::table::{Dialect, Row};

/// What [`Cut::tokenize`] finds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token<'a> {
    /// A word or a number.
    Word(&'a str),
    /// The end of a sentence or of a line. Never two in a row.
    SentenceEnd,
}

/// How text is cut into tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// The words of Unicode's annex 29, in normal form C and with straight apostrophes: `don't`,
    /// `3.14` and `new_york` are one word each, and `well-known` is two. Chinese, Japanese, Thai, Lao,
    /// Khmer and Burmese are cut by ICU's dictionaries.
    Words,
    /// The same, but for text that [`is_segmented`](crate::is_segmented): its words stay whole.
    SegmentedWords,
    /// The same, but those scripts fall into characters, as they did for models of formats 1 and 2.
    Characters,
    /// A line is a sentence, and a token is all that is between spaces.
    Spaces,
    /// A line is a sentence, and a token is a cell as in CSV.
    Commas,
}

impl Cut {
    /// Calls `emit` on each token and sentence end of `text`, in order. The end of `text` is not the
    /// end of a sentence, so a corpus can be tokenised piece by piece.
    ///
    /// ```
    /// use wasserbed_io::{Cut, Token};
    ///
    /// let mut basket = Vec::new();
    /// Cut::Commas.tokenize("Whole milk, \"nuts, salted\",,", true, |token| {
    ///     if let Token::Word(word) = token {
    ///         basket.push(word.to_owned());
    ///     }
    /// });
    /// assert_eq!(basket, ["whole milk", "nuts, salted"]);
    /// ```
    pub fn tokenize(self, text: &str, lowercase: bool, emit: impl FnMut(Token)) {
        let mut tokens = Tokens {
            emit,
            lowercase,
            cut: self,
            lowered: String::new(),
            after_end: false,
        };
        if !matches!(self, Self::Spaces | Self::Commas) {
            return tokens.words(text);
        }
        let mut row = Row::default();
        for (index, line) in text.split(['\n', '\r']).enumerate() {
            if index > 0 {
                tokens.end_sentence();
            }
            // Joined files keep their byte-order marks.
            let line = line.trim_start_matches('\u{FEFF}');
            if self == Self::Spaces {
                line.split_whitespace()
                    .for_each(|token| tokens.whole(token));
            } else {
                Dialect::COMMAS.split(line, &mut row);
                row.filled().for_each(|token| tokens.whole(token));
            }
        }
    }
}

struct Tokens<F> {
    emit: F,
    lowercase: bool,
    cut: Cut,
    lowered: String,
    after_end: bool,
}

impl<F: FnMut(Token)> Tokens<F> {
    fn words(&mut self, text: &str) {
        let bytes = text.as_bytes();
        let mut start = 0;
        while start < bytes.len() {
            let plain = start + run(&bytes[start..], u8::is_ascii_lowercase);
            let end = plain + run(&bytes[plain..], |byte| !byte.is_ascii_whitespace());
            if end > plain {
                self.chunk(&text[start..end]);
            } else if end > start {
                self.finished_word(&text[start..end]);
            }
            if matches!(bytes.get(end), Some(b'\n' | b'\r')) {
                self.end_sentence();
            }
            start = end + 1;
        }
    }

    /// A token that is kept as it is, apart from case and normal form.
    fn whole(&mut self, token: &str) {
        match self.lowercase && !token.is_ascii() {
            true => self.finished_word(&normal_form(&token.to_lowercase())),
            false => self.with_ascii_case(&normal_form(token)),
        }
    }

    /// Handles a run of text without ASCII spaces.
    fn chunk(&mut self, chunk: &str) {
        // Most of prose is a plain word and at most one mark, which needs no Unicode tables.
        let (word, rest) = chunk.split_at(run(chunk.as_bytes(), u8::is_ascii_alphanumeric));
        if !word.is_empty() && matches!(rest, "" | "," | ";" | ":" | ")" | ".") {
            self.word(word);
            if rest == "." && !is_abbreviation(word) {
                self.end_sentence();
            }
            return;
        }
        let mut previous = "";
        let mut open_stop = false;
        let is_word = |part: &str| part.chars().any(char::is_alphanumeric);
        // Annex 29 parts every character of those scripts. They are joined again up to a word's end.
        let joins = self.cut != Cut::Characters && has_unspaced_script(chunk);
        let (normal, mut ends) = (joins.then(|| normal_form(chunk)), Vec::new());
        let chunk = normal.as_deref().unwrap_or(chunk);
        if joins && self.cut == Cut::Words {
            ends = word_ends(chunk);
        }
        let mut parts = chunk.split_word_bound_indices();
        while let Some((start, mut part)) = parts.next() {
            if is_word(part) {
                while joins
                    && let Some((at, next)) = parts.clone().next()
                    && is_word(next)
                    && ends.binary_search(&at).is_err()
                    && !next.starts_with(char::is_whitespace)
                {
                    part = &chunk[start..at + next.len()];
                    parts.next();
                }
                // A stop with a word straight after it is inside a URL or a file name.
                open_stop = false;
                self.word(part.trim_start());
            } else if part == "." {
                open_stop |= !is_abbreviation(previous);
            } else if part.starts_with(['!', '?', '…']) {
                open_stop = true;
            } else if part.starts_with([
                '。', '！', '？', '।', '؟', '۔', '\u{85}', '\u{2028}', '\u{2029}',
            ]) || (open_stop && part.starts_with(char::is_whitespace))
            {
                self.end_sentence();
            }
            previous = part;
        }
        if open_stop {
            self.end_sentence();
        }
    }

    fn word(&mut self, word: &str) {
        match word.is_ascii() {
            true => self.with_ascii_case(word),
            false => self.finished_word(&normalize(word, self.lowercase)),
        }
    }

    fn with_ascii_case(&mut self, word: &str) {
        if !self.lowercase {
            return self.finished_word(word);
        }
        word.clone_into(&mut self.lowered);
        self.lowered.make_ascii_lowercase();
        self.after_end = false;
        (self.emit)(Token::Word(&self.lowered));
    }

    fn finished_word(&mut self, word: &str) {
        self.after_end = false;
        (self.emit)(Token::Word(word));
    }

    fn end_sentence(&mut self) {
        if !std::mem::replace(&mut self.after_end, true) {
            (self.emit)(Token::SentenceEnd);
        }
    }
}

/// How many of the first `bytes` pass `test`.
fn run(bytes: &[u8], test: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().take_while(|byte| test(byte)).count()
}

/// One spelling for words that look the same.
fn normalize(word: &str, lowercase: bool) -> Cow<'_, str> {
    const INVISIBLE: [char; 5] = ['\u{AD}', '\u{200E}', '\u{200F}', '\u{2060}', '\u{FEFF}'];
    let mut word = Cow::from(word);
    if word.contains(INVISIBLE) || word.contains('’') {
        word = word.replace(INVISIBLE, "").replace('’', "'").into();
    }
    if lowercase {
        word = word.to_lowercase().into();
    }
    if let Cow::Owned(normal) = normal_form(&word) {
        word = normal.into();
    }
    word
}

/// Whether a full stop after `word` leaves the sentence open, as in "J. Smith" and "e.g. this".
fn is_abbreviation(word: &str) -> bool {
    match word.as_bytes() {
        [initial] => initial.is_ascii_uppercase(),
        [.., b'.', last] => last.is_ascii_alphabetic(),
        _ => ["Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Mt", "vs", "cf"].contains(&word),
    }
}
