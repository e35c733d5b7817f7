//! Plain text of any size, in pieces that cut no word.

use unicode_segmentation::UnicodeSegmentation;

use super::PASSAGE_BYTES;
use crate::error::Result;
use crate::limits;
use crate::source::Text;

/// The next piece, which is empty at the end. With `whole_lines`, it cuts no line either.
pub(super) fn next_piece(text: &mut Text, whole_lines: bool) -> Result<&str> {
    let mut wanted = PASSAGE_BYTES;
    while wanted <= limits::LINE_BYTES {
        let ahead = text.ahead(wanted)?;
        let start = &ahead[..ahead.floor_char_boundary(wanted)];
        let length = match whole_lines {
            _ if ahead.len() < wanted => Some(ahead.len()),
            true => start.rfind('\n').map(|end| end + 1),
            false => piece_length(start),
        };
        match length {
            Some(length) => return Ok(text.take(length)),
            None => wanted *= 2,
        }
    }
    Err(limits::too_long(if whole_lines { "line" } else { "word" }))
}

/// Where to cut: after a line if one ends late enough, or else between words.
fn piece_length(text: &str) -> Option<usize> {
    let line_end = text.rfind('\n').filter(|&end| end > text.len() / 2);
    let gap = line_end.or_else(|| text.bytes().rposition(|byte| byte.is_ascii_whitespace()));
    if let Some(gap) = gap {
        return Some(gap + 1);
    }
    // Chinese and Japanese have no spaces. The last two boundaries may depend on what follows.
    let (start, _) = text.split_word_bound_indices().nth_back(2)?;
    (start > 0).then_some(start)
}
