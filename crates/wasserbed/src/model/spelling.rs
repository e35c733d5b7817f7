//! Words that are spelt alike.

use foldhash::HashMap;

/// The lengths of the runs of letters that words can share.
const FRAGMENT_LENGTHS: std::ops::RangeInclusive<usize> = 4..=6;
/// A fragment in more words than this is an ending, which says little of meaning.
const MOST_SHARERS: usize = 200;
/// Longer tokens are codes or addresses.
const LONGEST_WORD: usize = 64;

/// The rows of the words that have each run of letters.
#[derive(Debug)]
pub(crate) struct Spellings(HashMap<Box<str>, Vec<u32>>);

impl Spellings {
    pub fn new<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut sharers: HashMap<Box<str>, Vec<u32>> = HashMap::default();
        for (row, word) in (0..).zip(words) {
            for fragment in fragments(&marked(word)) {
                match sharers.get_mut(fragment) {
                    Some(rows) => rows.push(row),
                    None => drop(sharers.insert(fragment.into(), vec![row])),
                }
            }
        }
        sharers.retain(|_, rows| rows.len() <= MOST_SHARERS);
        Self(sharers)
    }

    /// The words that share fragments with this one, those that share most first. A fragment counts
    /// for less the more words have it.
    pub fn relatives(&self, word: &str) -> Vec<(usize, f32)> {
        let mut overlaps: HashMap<usize, f32> = HashMap::default();
        let word = marked(word);
        for rows in fragments(&word)
            .into_iter()
            .filter_map(|fragment| self.0.get(fragment))
        {
            for &other in rows {
                *overlaps.entry(other as usize).or_default() += 1.0 / rows.len() as f32;
            }
        }
        let mut relatives: Vec<_> = overlaps.into_iter().collect();
        relatives.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        relatives
    }
}

/// The share of two words' fragments that both have.
pub(crate) fn likeness(a: &str, b: &str) -> f32 {
    let (a, b) = (marked(a), marked(b));
    let (a, b) = (fragments(&a), fragments(&b));
    let shared = a.iter().filter(|fragment| b.contains(fragment)).count();
    2.0 * shared as f32 / (a.len() + b.len()).max(1) as f32
}

/// Spaces let a fragment say that it begins or ends a word.
fn marked(word: &str) -> String {
    format!(" {} ", word.to_lowercase())
}

/// The distinct fragments of a word. Digits give none: 1066 is not like 10660.
fn fragments(word: &str) -> Vec<&str> {
    let starts = word.char_indices().map(|(start, _)| start);
    let bounds: Vec<_> = starts.take(LONGEST_WORD).chain([word.len()]).collect();
    let spans = FRAGMENT_LENGTHS.flat_map(|length| bounds.windows(length + 1));
    let mut fragments: Vec<_> = spans
        .map(|span| &word[span[0]..span[span.len() - 1]])
        .collect();
    fragments.retain(|fragment| !fragment.contains(char::is_numeric));
    fragments.sort_unstable();
    fragments.dedup();
    fragments
}
