//! Every member of a gzip or bzip2 file, and the padding that tapes and transfers put after one.
//!
//! The libraries' own readers of several members take that padding for a damaged header.

use std::io::{self, BufRead, BufReader, Read};

use super::Reader;

type Stored = BufReader<Reader>;

pub(super) struct Members<D> {
    /// `None` after the last member.
    member: Option<D>,
    open: fn(Stored) -> D,
    close: fn(D) -> Stored,
}

impl<D> Members<D> {
    /// `open` starts the decoder of one member, and `close` gives back what follows it.
    pub fn new(stored: Reader, open: fn(Stored) -> D, close: fn(D) -> Stored) -> Self {
        let member = Some(open(BufReader::with_capacity(32 << 10, stored)));
        Self {
            member,
            open,
            close,
        }
    }
}

impl<D: Read> Read for Members<D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            if let Some(mut stored) = self.member.take().map(self.close)
                && skip_padding(&mut stored)?
            {
                self.member = Some((self.open)(stored));
            }
        }
        Ok(0)
    }
}

/// Returns whether anything follows it.
fn skip_padding(stored: &mut Stored) -> io::Result<bool> {
    loop {
        let bytes = stored.fill_buf()?;
        let is_padding = |byte: &&u8| b"\0\r\n\x1A".contains(byte);
        let padding = bytes.iter().take_while(is_padding).count();
        if padding == 0 {
            return Ok(!bytes.is_empty());
        }
        stored.consume(padding);
    }
}
