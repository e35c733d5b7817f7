//! word2vec's binary format: a line with the shape, then each word, a space and its `f32` values.

use std::io::{BufRead, BufReader, Read};

use super::Vectors;
use super::builder::Builder;
use super::word_lines::declared_shape;
use crate::error::{Error, Result};
use crate::notes::count;
use crate::source::{Source, read_block};
use crate::{ReadOptions, limits, settings};

/// Whether a line with a shape is followed by bytes that are not a vector in text.
pub(super) fn is_evident(head: &[u8]) -> bool {
    let mut lines = head.split(|&byte| byte == b'\n');
    let first = lines.next().and_then(|line| str::from_utf8(line).ok());
    let Some((_, dim)) = first.and_then(declared_shape) else {
        return false;
    };
    let is_filled = |line: &&[u8]| !line.trim_ascii().is_empty();
    let second = lines.find(is_filled).unwrap_or_default();
    let cells = second.split(u8::is_ascii_whitespace).skip(1);
    let numbers =
        cells.filter(|cell| str::from_utf8(cell).is_ok_and(|cell| cell.parse::<f32>().is_ok()));
    // The head may end inside a character.
    let is_invalid = str::from_utf8(head).is_err_and(|error| error.error_len().is_some());
    (head.contains(&0) || is_invalid) && numbers.count() < dim.min(2)
}

pub(super) fn read(source: Source, options: &ReadOptions) -> Result<Vectors> {
    let mut notes = source.notes.clone();
    let mut source = BufReader::new(source);
    let mut bytes = Vec::new();
    source.by_ref().take(100).read_until(b'\n', &mut bytes)?;
    let Some((declared, dim)) = str::from_utf8(&bytes).ok().and_then(declared_shape) else {
        let cause = "a word2vec file starts with the number of vectors and their size";
        return Err(Error::at(1, cause).advise("see {}", &[settings::FORMAT]));
    };

    let mut vectors = Builder::new(dim)?;
    let (mut word, mut vector, mut mended) = (Vec::new(), Vec::new(), 0);
    while vectors.rows() < declared {
        word.clear();
        bytes.clear();
        let mut limited = source.by_ref().take(limits::LINE_BYTES as u64);
        limited.read_until(b' ', &mut word)?;
        if !read_block(&mut source, 4 * dim, &mut bytes)? || word.pop() != Some(b' ') {
            let number = vectors.rows() + 1;
            let cause = format!("it is cut short or damaged at vector {number} of {declared}");
            return Err(Error::new(cause).remedy("copy or download the file again"));
        }
        // The original program ends each vector with a line feed, and gensim does not.
        let word = word.strip_prefix(b"\n").unwrap_or(&word);
        mended += u64::from(str::from_utf8(word).is_err());
        vector.clear();
        vector.extend(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes));
        vectors.push(Some(&String::from_utf8_lossy(word)), &vector, 0)?;
    }
    bytes.clear();
    source.take(100).read_to_end(&mut bytes)?;
    if !bytes.trim_ascii().is_empty() {
        let declared = count(declared, "vector");
        let cause = format!("more data follows the {declared} that the first line declares");
        return Err(Error::new(cause).remedy("correct that line, or copy the file again"));
    }
    let fate = "not valid UTF-8, and U+FFFD took the place of the fault";
    notes.warn_of(mended, "label", fate);
    vectors.keep_first_of_each_word(&mut notes);
    vectors.finish("word2vec binary", notes, options)
}
