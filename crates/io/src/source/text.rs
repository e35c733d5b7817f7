//! A file as lines of text, whatever its encoding and line ends.

use memchr::{memchr, memchr_iter, memrchr};

use super::decode::{Damage, Decoder, SAMPLE_BYTES, binary_data};
use super::{Source, read_block};
use crate::error::{Error, Result};
use crate::limits;
use crate::notes::Notes;
use crate::{ReadOptions, settings};

const BLOCK_BYTES: usize = 256 << 10;

/// Decoded text in which every line ends in `\n`, read as it is needed.
pub(crate) struct Text {
    source: Source,
    decoder: Decoder,
    /// The line of the first invalid byte.
    invalid_line: Option<u64>,
    buffer: String,
    /// Where the unread part of `buffer` starts.
    position: usize,
    lines_read: u64,
    after_carriage_return: bool,
    ended: bool,
}

impl Text {
    pub fn new(source: Source, options: &ReadOptions, damage: Damage) -> Result<Self> {
        if let Some(format) = source.table_format() {
            let cause = format!("it is a binary table in the format {format}, not text");
            return Err(Error::new(cause).remedy("save it as CSV or plain text"));
        }
        let decoder = Decoder::new(source.head(), options.encoding.as_deref(), damage)?;
        let mut text = Self {
            source,
            decoder,
            invalid_line: None,
            buffer: String::new(),
            position: 0,
            lines_read: 0,
            after_carriage_return: false,
            ended: false,
        };
        for _ in 0..options.skip_rows.unwrap_or(0) {
            if text.next_line()?.is_none() {
                return Err(Error::new("the file is empty after the skipped rows")
                    .advise("lower {}", &[settings::SKIP_ROWS]));
            }
        }
        Ok(text)
    }

    /// Decodes another block. Returns false at the end of the file.
    fn fill(&mut self) -> Result<bool> {
        if self.ended {
            return Ok(false);
        }
        self.buffer.drain(..std::mem::take(&mut self.position));
        let mut block = Vec::new();
        self.ended = !read_block(&mut self.source, BLOCK_BYTES, &mut block)?;
        if !self.ended && self.decoder.guesses_from(&block) {
            self.ended = !read_block(&mut self.source, SAMPLE_BYTES, &mut block)?;
        }
        let mut decoded = String::with_capacity(block.len());
        let mut outcome = self.decoder.decode(&block, self.ended, &mut decoded);
        if let (Damage::Refuse, Some(zero)) = (self.decoder.damage, memchr(0, decoded.as_bytes())) {
            decoded.truncate(zero);
            outcome = Err(binary_data());
        }
        self.append(&decoded);
        let line_at = |end: usize| self.lines_read + newlines(&self.buffer[..end]) + 1;
        outcome.map_err(|error| error.on_line(line_at(self.buffer.len())))?;
        if self.invalid_line.is_none() && self.decoder.invalid_bytes > 0 {
            self.invalid_line = self.buffer.find(char::REPLACEMENT_CHARACTER).map(line_at);
        }
        Ok(true)
    }

    /// Adds `decoded` to the buffer with its line ends as `\n`. Python's `csv` on Windows writes
    /// `\r\r\n`, which counts as one.
    fn append(&mut self, decoded: &str) {
        for (index, part) in decoded.split('\r').enumerate() {
            if index > 0 {
                let repeated = std::mem::replace(&mut self.after_carriage_return, true);
                if !(repeated && part.starts_with('\n')) {
                    self.buffer.push('\n');
                }
            }
            if !part.is_empty() {
                let continued = std::mem::take(&mut self.after_carriage_return);
                let after_line_feed = part.strip_prefix('\n').filter(|_| continued);
                self.buffer.push_str(after_line_feed.unwrap_or(part));
            }
        }
    }

    /// The unread text: at least `bytes` of it, unless the file ends first.
    pub fn ahead(&mut self, bytes: usize) -> Result<&str> {
        while self.buffer.len() - self.position < bytes && self.fill()? {}
        Ok(&self.buffer[self.position..])
    }

    /// The next whole lines, left unread: enough to guess a layout from.
    pub fn sample(&mut self) -> Result<&str> {
        let mut bytes = 1 << 20;
        while newlines(self.ahead(bytes)?) < 4 && !self.ended && bytes < limits::LINE_BYTES {
            bytes *= 4;
        }
        let unread = &self.buffer[self.position..];
        Ok(match memrchr(b'\n', unread.as_bytes()) {
            Some(end) if !self.ended => &unread[..end],
            _ => unread,
        })
    }

    /// Reads the first `bytes` of what [`Self::ahead`] showed.
    pub fn take(&mut self, bytes: usize) -> &str {
        let taken = &self.buffer[self.position..][..bytes];
        self.position += bytes;
        self.lines_read += newlines(taken);
        taken
    }

    /// The next line's number and text.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>> {
        let mut searched = 0;
        let length = loop {
            let unread = &self.buffer.as_bytes()[self.position..];
            if let Some(offset) = memchr(b'\n', &unread[searched..]) {
                break searched + offset;
            }
            searched = unread.len();
            if searched > limits::LINE_BYTES || !self.fill()? {
                if searched == 0 {
                    return Ok(None);
                }
                break searched;
            }
        };
        self.lines_read += 1;
        if length > limits::LINE_BYTES {
            return Err(limits::too_long("line").on_line(self.lines_read));
        }
        let line = &self.buffer[self.position..][..length];
        self.position = self.buffer.len().min(self.position + length + 1);
        // DOS ends a file with Ctrl-Z.
        Ok(Some((self.lines_read, line.trim_end_matches('\u{1A}'))))
    }

    /// All the unread text, and the number of its first line.
    pub fn rest(&mut self) -> Result<(u64, &str)> {
        if self.ahead(limits::WHOLE_BYTES)?.len() >= limits::WHOLE_BYTES {
            let most = limits::WHOLE_BYTES >> 30;
            let cause = format!("this format is held in memory, up to a limit of {most} GiB");
            return Err(Error::new(cause).remedy("save the graph as an edge list"));
        }
        Ok((self.lines_read + 1, &self.buffer[self.position..]))
    }

    pub fn lines_read(&self) -> u64 {
        self.lines_read
    }

    pub fn extension(&self) -> &str {
        self.source.extension()
    }

    /// Compression and encoding, as far as the file has been read.
    pub fn notes(&self) -> Notes {
        let mut notes = self.source.notes.clone();
        self.decoder.add_notes(self.invalid_line, &mut notes);
        notes
    }
}

pub(crate) fn newlines(text: impl AsRef<[u8]>) -> u64 {
    memchr_iter(b'\n', text.as_ref()).count() as u64
}
