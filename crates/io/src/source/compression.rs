//! Tells compression by a file's first bytes, since its name may be wrong.

use std::io::{self, Read};
use std::mem::{replace, take};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use infer::archive;

use super::members::members;
use super::{Reader, Source, reader, zip};
use crate::error::{Error, Result};

impl Source {
    /// Takes off a layer of compression, and leaves the head empty. Returns false if there is none.
    pub(super) fn decompress(&mut self) -> Result<bool> {
        let (format, mut decoder) = if archive::is_gz(self.head()) {
            let decoder = members(self.take_bytes(), GzDecoder::new, GzDecoder::into_inner);
            ("gzip", decoder)
        } else if is_bzip2(self.head()) {
            let decoder = members(self.take_bytes(), BzDecoder::new, BzDecoder::into_inner);
            ("bzip2", decoder)
        } else if archive::is_zst(self.head()) {
            let mut decoder = zstd::Decoder::new(self.take_bytes())?;
            // `zstd --long=31` writes windows of 2 GiB, and the default limit is 128 MiB.
            decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
            ("zstd", Box::new(decoder) as Reader)
        } else if archive::is_zip(self.head()) {
            ("zip", zip::open(self)?)
        } else {
            return Ok(false);
        };
        self.tail = reader(move |buffer| decoder.read(buffer).map_err(|it| explain(format, it)));
        (self.head, self.file, self.bytes_read) = Default::default();
        self.notes.add(format);
        Ok(true)
    }

    fn take_bytes(&mut self) -> Reader {
        Box::new(take(&mut self.head).chain(replace(&mut self.tail, Box::new(io::empty()))))
    }
}

/// Infer and file-format both take the edge "BZhang,Li" for bzip2.
fn is_bzip2(head: &[u8]) -> bool {
    let [b'B', b'Z', b'h', b'1'..=b'9', block @ ..] = head else {
        return false;
    };
    matches!(block, [0x31, 0x41, 0x59, ..] | [0x17, 0x72, ..])
}

/// Turns a decoder's error into a message for the user.
fn explain(format: &str, error: io::Error) -> io::Error {
    let ours = error.get_ref().is_some_and(|inner| inner.is::<Error>());
    match ours || error.raw_os_error().is_some() {
        true => error,
        false => io::Error::other(Error::damaged(format, error)),
    }
}
