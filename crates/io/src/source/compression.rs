//! Tells compression by a file's first bytes, since its name may be wrong.

use std::fs::File;
use std::io::{self, Read};
use std::sync::atomic::AtomicU64;

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use infer::archive;

use super::members::Members;
use super::{Reader, zip};
use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy)]
pub(super) enum Compression {
    Gzip,
    Bzip2,
    Zstd,
    Zip,
}

impl Compression {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            _ if archive::is_gz(head) => Some(Self::Gzip),
            _ if archive::is_zst(head) => Some(Self::Zstd),
            _ if archive::is_zip(head) => Some(Self::Zip),
            // Infer and file-format both take the edge "BZhang,Li" for bzip2.
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, 0x59, ..]
            | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72, ..] => Some(Self::Bzip2),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Bzip2 => "bzip2",
            Self::Zstd => "zstd",
            Self::Zip => "zip",
        }
    }

    /// Decompresses `stored`. An archive is read from `file` if there is one, and sets `name`.
    pub fn decoder(
        self,
        stored: Reader,
        file: Option<File>,
        name: &mut String,
        stored_bytes: &AtomicU64,
    ) -> Result<Reader> {
        let inner: Reader = match self {
            Self::Gzip => Box::new(Members::new(stored, GzDecoder::new, GzDecoder::into_inner)),
            Self::Bzip2 => Box::new(Members::new(stored, BzDecoder::new, BzDecoder::into_inner)),
            Self::Zstd => {
                let mut decoder = zstd::Decoder::new(stored)?;
                // `zstd --long=31` writes windows of 2 GiB, and the default limit is 128 MiB.
                decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
                Box::new(decoder)
            }
            Self::Zip => {
                let (member, reader) = zip::open(stored, file, stored_bytes)?;
                *name = member.to_lowercase();
                reader
            }
        };
        let format = self.name();
        Ok(Box::new(Explained { inner, format }))
    }
}

/// Turns a decoder's errors into messages for the user.
struct Explained {
    inner: Reader,
    format: &'static str,
}

impl Read for Explained {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).map_err(|error| {
            let ours = error.get_ref().is_some_and(|inner| inner.is::<Error>());
            if ours || error.raw_os_error().is_some() {
                error
            } else {
                io::Error::other(Error::damaged(self.format, error))
            }
        })
    }
}
