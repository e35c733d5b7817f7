//! Scripts that have no spaces between their words.

use std::sync::LazyLock;

use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

/// Lengths are in tenths of a syllable. Words average two syllables, and phrases five or more.
const LONGEST_MEAN_WORD: usize = 35;
/// This many stretches between spaces are evidence enough.
const SAMPLE: usize = 5000;

/// Where the words of `text` end, in order, by ICU's dictionaries.
pub(crate) fn word_ends(text: &str) -> Vec<usize> {
    /// The segmenter's time is quadratic in the length of a run of letters.
    const WINDOW: usize = 1024;
    static SEGMENTER: LazyLock<WordSegmenterBorrowed> =
        LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));
    let (mut ends, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let stop = text.floor_char_boundary(start + WINDOW);
        let found = (SEGMENTER.segment_str(&text[start..stop]).skip(1)).map(|end| start + end);
        // A window may stop inside a word, so the next one starts well before that.
        ends.extend(found.filter(|&end| stop == text.len() || end + WINDOW / 8 < stop));
        start = *ends.last().filter(|&&end| end > start).unwrap_or(&stop);
    }
    ends
}

/// Whether the Chinese, Japanese, Thai, Lao, Khmer or Burmese in `text` is split into words by
/// spaces. `None` if there is too little of those to tell, as in English with a few names.
///
/// ```
/// use wasserbed_io::is_segmented;
///
/// assert_eq!(is_segmented("我 在 北京 学习 音乐"), Some(true));
/// assert_eq!(is_segmented("我在北京学习音乐"), Some(false));
/// assert_eq!(is_segmented("I study music in 北京"), None);
/// ```
pub fn is_segmented(text: &str) -> Option<bool> {
    // Stretches between spaces: all, those in such a script, and those that follow another such.
    let (mut all, mut own, mut in_a_row) = (0, 0, 0);
    let (mut length, mut bytes) = (0, 0);
    for line in text.lines() {
        bytes += line.len();
        if !has_unspaced_script(line) {
            continue;
        }
        let mut previous = 0;
        let stretches = line.split(|letter: char| letter.is_whitespace() || letter == '\u{200B}');
        for stretch in stretches.filter(|stretch| stretch.contains(char::is_alphanumeric)) {
            let tenths = stretch.chars().map(syllable_tenths).sum::<usize>();
            all += 1;
            own += usize::from(tenths > 0);
            in_a_row += usize::from(tenths > 0 && previous > 0);
            length += tenths;
            previous = tenths;
        }
        if own >= SAMPLE {
            break;
        }
    }
    let are_short = length <= LONGEST_MEAN_WORD * own;
    if own == 0 || 4 * own < all {
        None
    } else if are_short && 5 * in_a_row >= own {
        Some(true)
    } else {
        // From about a syllable in twenty bytes.
        (2 * length >= bytes).then_some(false)
    }
}

/// Whether `text` has a letter of a script that is written without spaces between words.
pub fn has_unspaced_script(text: &str) -> bool {
    !text.is_ascii() && text.chars().any(|letter| syllable_tenths(letter) > 0)
}

/// The usual share of a syllable that a letter of such a script is, and 0 for any other. Marks
/// above and below the letters are not counted.
fn syllable_tenths(letter: char) -> usize {
    match letter {
        ..'\u{E01}' => 0,
        // Thai, Lao and Khmer
        '\u{E01}'..='\u{E30}' | '\u{E32}' | '\u{E33}' | '\u{E40}'..='\u{E46}' => 4,
        '\u{E81}'..='\u{EB0}' | '\u{EB2}' | '\u{EB3}' | '\u{EBD}'..='\u{EC6}' => 4,
        '\u{EDC}'..='\u{EDF}' | '\u{1780}'..='\u{17B3}' | '\u{17D7}' => 4,
        // Burmese
        '\u{1000}'..='\u{102A}' | '\u{103F}' => 7,
        // Kana
        '\u{3041}'..='\u{3096}' | '\u{309D}'..='\u{309F}' | '\u{30A1}'..='\u{30FA}' => 5,
        '\u{30FC}'..='\u{30FF}' | '\u{31F0}'..='\u{31FF}' | '\u{FF66}'..='\u{FF9D}' => 5,
        // Chinese characters
        '\u{3005}'..='\u{3007}' | '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' => 10,
        '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFD}' => 10,
        _ => 0,
    }
}
