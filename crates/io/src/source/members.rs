//! Every member of a gzip or bzip2 file, and the padding that tapes and transfers put after one.
//!
//! The libraries' own readers of several members take that padding for a damaged header.

use std::io::{self, BufRead, BufReader, Read};

use super::{Reader, reader};

type Stored = BufReader<Reader>;

/// `open` starts the decoder of one member, and `close` gives back what follows it.
pub(super) fn members<D>(stored: Reader, open: fn(Stored) -> D, close: fn(D) -> Stored) -> Reader
where
    D: Read + Send + 'static,
{
    let mut member = Some(open(BufReader::with_capacity(32 << 10, stored)));
    reader(move |buffer| {
        while let Some(decoder) = &mut member {
            let length = decoder.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            if let Some(mut stored) = member.take().map(close) {
                member = skip_padding(&mut stored)?.then(|| open(stored));
            }
        }
        Ok(0)
    })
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
