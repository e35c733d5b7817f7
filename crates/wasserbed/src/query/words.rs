//! Finding the words of a text in a model, and reporting those that it lacks.

use wasserbed_io::{Cut, Token, normal_form, quote};

use crate::model::Tokens;
use crate::{Error, Model, Observer};

/// Warns "`what`: COUNT, such as" the first few `labels`, unless there are none.
pub fn warn_about(observer: &mut dyn Observer, what: &str, labels: &[impl AsRef<str>]) {
    let examples = Vec::from_iter(labels.iter().take(5).map(|label| quote(label.as_ref())));
    if !examples.is_empty() {
        let (count, examples) = (labels.len(), examples.join(", "));
        observer.warn(format!("{what}: {count}, such as {examples}"));
    }
}

/// The row of a word as written, or else in lower case.
pub(crate) fn find_word(model: &Model, word: &str) -> Option<usize> {
    let row = model.labels().find(word);
    row.or_else(|| model.labels().find(&word.to_lowercase()))
}

/// Each word of a text: its label and row, or else its lower case and `None`.
pub(super) fn tokenize(model: &Model, text: &str) -> Vec<(String, Option<usize>)> {
    // A token that the model lacks is split further by the next tokenizer.
    let mut words = vec![(text.to_owned(), find_word(model, text.trim()))];
    for cut in tokenizers(model) {
        for (part, row) in std::mem::take(&mut words) {
            if row.is_some() {
                words.push((part, row));
                continue;
            }
            cut.tokenize(&part, false, |token| {
                if let Token::Word(word) = token {
                    words.push((word.into(), find_word(model, word)));
                }
            });
        }
    }
    for (word, row) in &mut words {
        *word = row.map_or_else(
            || normal_form(&word.to_lowercase()).into(),
            |row| model.labels()[row].into(),
        );
    }
    words
}

/// The tokenizer of the model's corpus or, if none is recorded, each possible one, the coarsest first.
fn tokenizers(model: &Model) -> Vec<Cut> {
    let settings = model.training().words();
    let every = [
        Cut::Spaces,
        Cut::SegmentedWords,
        Cut::Words,
        Cut::Characters,
    ];
    match settings.map(|words| (words.tokens, words.segmented)) {
        Some((None, _)) => every.into(),
        Some((Some(Tokens::Words), None)) | None => every[1..].into(),
        Some((Some(Tokens::Words), Some(true))) => vec![Cut::SegmentedWords, Cut::Words],
        Some((Some(Tokens::Words), Some(false))) => vec![Cut::Characters],
        Some((Some(tokens), _)) => vec![tokens.cut(false)],
    }
}

/// The error for a text without a usable word. `role` is "text" or "context".
pub(super) fn no_known_word(model: &Model, role: &str, text: &str) -> Error {
    let start = quote(&String::from_iter(text.chars().take(80)));
    let remedy = match tokenizers(model)[..] {
        [Cut::Commas] => "use words that it was trained on, with commas between them",
        _ => "use words that it was trained on",
    };
    Error::data(format!("the model knows no word of the {role} {start}")).with(remedy)
}
