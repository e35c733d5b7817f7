//! word2vec's binary format: a line with the shape, then each word, a space and its `f32` values.

use std::io::{BufRead, BufReader, Read};

use super::Vectors;
use super::builder::Builder;
use super::word_lines::declared_shape;
use crate::error::{Error, Result};
use crate::notes::count;
use crate::source::Source;
use crate::{limits, settings};

/// Whether a line with a shape is followed by bytes that are not a vector in text.
pub(super) fn is_evident(head: &[u8]) -> bool {
    let mut lines = head.split(|&byte| byte == b'\n');
    let first = lines.next().and_then(|line| str::from_utf8(line).ok());
    let Some((_, dim)) = first.and_then(declared_shape) else {
        return false;
    };
    let second = lines
        .find(|line| !line.trim_ascii().is_empty())
        .unwrap_or_default();
    let cells = second.split(u8::is_ascii_whitespace).skip(1);
    let numbers =
        cells.filter(|cell| str::from_utf8(cell).is_ok_and(|cell| cell.parse::<f32>().is_ok()));
    let is_text = !head.contains(&0)
        && str::from_utf8(head)
            .err()
            .is_none_or(|error| error.error_len().is_none());
    !is_text && numbers.count() < dim.min(2)
}

pub(super) fn read(source: Source) -> Result<Vectors> {
    let mut notes = source.notes.clone();
    let mut source = BufReader::new(source);
    let mut bytes = Vec::new();
    source.by_ref().take(100).read_until(b'\n', &mut bytes)?;
    let (declared, dim) = str::from_utf8(&bytes)
        .ok()
        .and_then(declared_shape)
        .ok_or_else(|| {
            Error::at(
                1,
                "a word2vec file starts with the number of vectors and their size",
            )
            .advise("see {}", &[settings::FORMAT])
        })?;

    let mut vectors = Builder::new(dim)?;
    let (mut word, mut vector, mut mended) = (Vec::new(), Vec::new(), 0);
    while vectors.rows() < declared {
        word.clear();
        bytes.clear();
        source
            .by_ref()
            .take(limits::LINE_BYTES as u64)
            .read_until(b' ', &mut word)?;
        source
            .by_ref()
            .take(4 * dim as u64)
            .read_to_end(&mut bytes)?;
        if word.pop() != Some(b' ') || bytes.len() < 4 * dim {
            let cause = format!(
                "it is cut short or damaged at vector {} of {declared}",
                vectors.rows() + 1
            );
            return Err(Error::new(cause).remedy("copy or download the file again"));
        }
        // The original program ends each vector with a line feed, and gensim does not.
        let word = word.strip_prefix(b"\n").unwrap_or(&word);
        mended += u64::from(str::from_utf8(word).is_err());
        vector.clear();
        vector.extend(
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&value| f32::from_le_bytes(value)),
        );
        vectors.push(Some(&String::from_utf8_lossy(word)), &vector, None)?;
    }
    bytes.clear();
    source.take(100).read_to_end(&mut bytes)?;
    if !bytes.trim_ascii().is_empty() {
        let cause = format!(
            "more data follows the {} that the first line declares",
            count(declared, "vector")
        );
        return Err(Error::new(cause).remedy("correct that line, or copy the file again"));
    }
    let fate = "not valid UTF-8, and U+FFFD took the place of the fault";
    notes.warn_of(mended, "label", fate);
    vectors.finish("word2vec binary", notes)
}
