//! Cuts a long text where its vocabulary changes.
//!
//! Within a passage, the chance of a word is (c + α p) / (n + α) if it has come c times in the n words so far,
//! and has the share p of the corpus. The cuts give the likeliest text, less a price for each
//! (Eisenstein and Barzilay, 2008).

use std::ops::Range;

use foldhash::HashMap;

use crate::base::terms::each_word;
use crate::model::Terms;

/// In words. A text of up to `SHORT` is one passage.
const SHORT: usize = 150;
const LONGEST: usize = 320;
const SHORTEST: usize = 40;
/// A longer sentence may be cut between its words.
const LONGEST_SENTENCE_BYTES: usize = 300;
const STOPS: &str = ".!?…।؟۔";
const UNSPACED_STOPS: &str = "。！？";
const CLOSING: &str = "\"')]”’»";
const ALPHA: f32 = 450.0;
/// The price of a cut, in nats: after a paragraph, after a sentence, and within one.
const PRICES: [f32; 3] = [5.0, 9.0, 18.0];

/// A stretch of text that is not cut.
struct Sentence {
    end: usize,
    /// Its words, by their numbers in this text.
    words: Range<usize>,
    price: f32,
}

/// Byte ranges that make up `text`. There is at least one.
pub(super) fn split(text: &str, terms: &Terms) -> Vec<Range<usize>> {
    let (mut numbers, mut shares, mut words) =
        (HashMap::<String, usize>::default(), Vec::new(), Vec::new());
    let rarest = terms.shares.last().copied().unwrap_or(1.0);
    let mut count = 0;
    each_word(text, |_| count += 1);
    if count <= SHORT {
        return std::iter::once(0..text.len()).collect();
    }
    let mut sentences = Vec::<Sentence>::new();
    for end in ends(text) {
        let (start, first) = (sentences.last().map_or(0, |last| last.end), words.len());
        each_word(&text[start..end], |word| {
            words.push(numbers.get(word).copied().unwrap_or_else(|| {
                shares.push(
                    terms
                        .words
                        .find(word)
                        .map_or(rarest, |row| terms.shares[row]),
                );
                numbers.insert(word.into(), shares.len() - 1);
                shares.len() - 1
            }));
        });
        let (words, price) = (first..words.len(), price(&text[start..end]));
        match sentences.last_mut() {
            // What has no word stays with its neighbour, so that a passage spans few of these.
            Some(last) if words.is_empty() || last.words.is_empty() => {
                (last.end, last.words.end, last.price) = (end, words.end, price);
            }
            _ => sentences.push(Sentence { end, words, price }),
        }
    }

    // For each number of first sentences, their least cost, and where their last passage starts.
    let mut best = vec![(f64::INFINITY, 0); sentences.len() + 1];
    best[0].0 = 0.0;
    let mut counts = vec![0.0_f32; shares.len()];
    for first in 0..sentences.len() {
        let (start, mut cost, mut seen) = (sentences[first].words.start, best[first].0, 0);
        for (last, sentence) in sentences.iter().enumerate().skip(first) {
            if sentence.words.end - start > LONGEST && last > first {
                break;
            }
            for &word in &words[sentence.words.clone()] {
                cost -=
                    f64::from(((counts[word] / shares[word] + ALPHA) / (seen as f32 + ALPHA)).ln());
                (counts[word], seen) = (counts[word] + 1.0, seen + 1);
            }
            // A passage that is too short is dear, and not ruled out, so that there is always a way.
            let total = cost + f64::from(sentence.price) + SHORTEST.saturating_sub(seen) as f64;
            if total < best[last + 1].0 {
                best[last + 1] = (total, first);
            }
        }
        words[start..start + seen]
            .iter()
            .for_each(|&word| counts[word] = 0.0);
    }
    let offset = |count: usize| count.checked_sub(1).map_or(0, |last| sentences[last].end);
    let ends = std::iter::successors(Some(sentences.len()), |&end| {
        Some(best[end].1).filter(|&it| it > 0)
    });
    let mut passages = Vec::from_iter(ends.map(|end| offset(best[end].1)..offset(end)));
    passages.reverse();
    passages
}

/// Where a cut may be, and the end: after the space that follows a stop or holds a line end, and anywhere in
/// a stretch that has neither.
fn ends(text: &str) -> Vec<usize> {
    let (mut ends, mut after_stop, mut after_space, mut is_due) = (Vec::new(), false, false, false);
    for (at, letter) in text.char_indices() {
        let length = at - ends.last().unwrap_or(&0);
        if letter.is_whitespace() {
            is_due |= after_stop || letter == '\n';
        } else {
            let most = LONGEST_SENTENCE_BYTES * if after_space { 1 } else { 2 };
            ends.extend((is_due || length > most).then_some(at));
            is_due = UNSPACED_STOPS.contains(letter);
            after_stop = STOPS.contains(letter) || (after_stop && CLOSING.contains(letter));
        }
        after_space = letter.is_whitespace();
    }
    ends.push(text.len());
    ends
}

/// Of a cut after `sentence`. A line may end anywhere, if the text is wrapped.
fn price(sentence: &str) -> f32 {
    let (written, space) = sentence.split_at(sentence.trim_end().len());
    match space.matches('\n').count() {
        2.. => PRICES[0],
        _ if written.ends_with(char::is_alphanumeric) || written.ends_with(',') => PRICES[2],
        _ => PRICES[1],
    }
}
