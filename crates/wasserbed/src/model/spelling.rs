//! Words that are spelt alike.

use foldhash::HashMap;

/// The lengths of the character n-grams.
const NGRAM_LENGTHS: std::ops::RangeInclusive<usize> = 4..=6;
/// An n-gram in more words than this is an ending, which says little of meaning.
const MOST_WORDS: usize = 200;
/// Longer tokens are codes or addresses.
const LONGEST_WORD: usize = 64;

/// The rows of the words that have each n-gram.
#[derive(Debug)]
pub(crate) struct Spellings(HashMap<Box<str>, Vec<u32>>);

impl Spellings {
    pub fn new<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut index: HashMap<Box<str>, Vec<u32>> = HashMap::default();
        for (row, word) in (0..).zip(words) {
            for ngram in ngrams(&marked(word)) {
                match index.get_mut(ngram) {
                    Some(rows) => rows.push(row),
                    None => drop(index.insert(ngram.into(), vec![row])),
                }
            }
        }
        index.retain(|_, rows| rows.len() <= MOST_WORDS);
        Self(index)
    }

    /// The words that share n-grams with this one, those that share most first. An n-gram counts
    /// for less the more words have it.
    pub fn similar_words(&self, word: &str) -> Vec<(usize, f32)> {
        let mut overlaps: HashMap<usize, f32> = HashMap::default();
        let word = marked(word);
        for rows in ngrams(&word)
            .into_iter()
            .filter_map(|ngram| self.0.get(ngram))
        {
            for &other in rows {
                *overlaps.entry(other as usize).or_default() += 1.0 / rows.len() as f32;
            }
        }
        let mut similar_words: Vec<_> = overlaps.into_iter().collect();
        similar_words.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        similar_words
    }
}

/// The Dice coefficient of two words' sets of n-grams.
pub(crate) fn dice(a: &str, b: &str) -> f32 {
    let (a, b) = (marked(a), marked(b));
    let (a, b) = (ngrams(&a), ngrams(&b));
    let shared = a.iter().filter(|ngram| b.contains(ngram)).count();
    2.0 * shared as f32 / (a.len() + b.len()).max(1) as f32
}

/// Spaces mark the n-grams that begin or end a word.
fn marked(word: &str) -> String {
    format!(" {} ", word.to_lowercase())
}

/// The distinct n-grams of a word. Digits give none: 1066 is not like 10660.
fn ngrams(word: &str) -> Vec<&str> {
    let starts = word.char_indices().map(|(start, _)| start);
    let bounds: Vec<_> = starts.take(LONGEST_WORD).chain([word.len()]).collect();
    let spans = NGRAM_LENGTHS.flat_map(|length| bounds.windows(length + 1));
    let mut ngrams: Vec<_> = spans
        .map(|span| &word[span[0]..span[span.len() - 1]])
        .collect();
    ngrams.retain(|ngram| !ngram.contains(char::is_numeric));
    ngrams.sort_unstable();
    ngrams.dedup();
    ngrams
}
