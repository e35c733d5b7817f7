//! The one data file of a zip archive, as a stream.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicU64, Ordering};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use super::{Compression, Reader};
use crate::error::{Error, Result, quoted};
use crate::limits;

/// The member's name and contents. An archive's index is at its end, so without a `file` to seek
/// in, all of `stored` is held.
pub(super) fn open(
    stored: Reader,
    file: Option<File>,
    stored_bytes: &AtomicU64,
) -> Result<(String, Reader)> {
    if let Some(file) = file {
        stored_bytes.store(file.metadata()?.len(), Ordering::Relaxed);
        return open_member(file);
    }
    let mut stored = stored;
    let mut whole = Vec::new();
    while stored.by_ref().take(1 << 20).read_to_end(&mut whole)? > 0 {
        let expanded = stored_bytes
            .load(Ordering::Relaxed)
            .saturating_mul(limits::EXPANSION_RATIO);
        let most = expanded.clamp(limits::FREE_EXPANSION_BYTES, limits::WHOLE_BYTES as u64);
        if whole.len() as u64 > most {
            return Err(
                Error::new("this zip archive is too large to hold in memory")
                    .remedy("give it as a plain .zip file"),
            );
        }
    }
    open_member(Cursor::new(whole))
}

fn open_member<R: Read + Seek + Send + 'static>(stored: R) -> Result<(String, Reader)> {
    let damaged = |error| Compression::Zip.damaged(error);
    let mut archive = ZipArchive::new(stored).map_err(damaged)?;
    let name = choose_member(&archive.file_names().collect::<Vec<_>>())?.to_owned();
    let index = archive.index_for_name(&name).unwrap_or(0);
    let member = archive.by_index_raw(index).map_err(damaged)?;
    let (start, length, checksum) = (
        member.data_start(),
        member.compressed_size(),
        member.crc32(),
    );
    let method = member.compression();
    if member.encrypted() {
        return Err(Error::new("the zip archive has a password").remedy("unpack it first"));
    }
    drop(member);

    let mut stored = archive.into_inner();
    stored.seek(SeekFrom::Start(start))?;
    let stored = stored.take(length);
    let contents: Reader = match method {
        CompressionMethod::STORE => Box::new(stored),
        CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(stored)),
        CompressionMethod::BZIP2 => Box::new(bzip2::read::BzDecoder::new(stored)),
        _ => {
            return Err(
                Error::new("the zip archive uses a rare kind of compression")
                    .remedy("unpack it first"),
            );
        }
    };
    Ok((
        name,
        Box::new(Checked {
            contents: CrcReader::new(contents),
            checksum,
        }),
    ))
}

fn choose_member<'a>(names: &[&'a str]) -> Result<&'a str> {
    if names
        .iter()
        .any(|name| ["[Content_Types].xml", "mimetype"].contains(name))
    {
        return Err(Error::new("it is a binary workbook or document")
            .remedy("save it as CSV or plain text"));
    }
    let base = |name: &str| name.rsplit('/').next().unwrap_or("").to_lowercase();
    let mut files = names.to_vec();
    files.retain(|name| !name.ends_with('/') && !base(name).starts_with('.'));
    if files.len() > 1 {
        files.retain(|name| {
            !["readme", "licen", "citing"]
                .iter()
                .any(|start| base(name).starts_with(start))
        });
    }
    match files[..] {
        [] => Err(Error::new("the zip archive is empty of data")),
        [only] => Ok(only),
        [first, second, ..] => {
            let cause = format!(
                "the zip archive holds {} files, such as {} and {}",
                files.len(),
                quoted(first),
                quoted(second)
            );
            Err(Error::new(cause).remedy("unpack it and give one of them"))
        }
    }
}

struct Checked {
    contents: CrcReader<Reader>,
    checksum: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.contents.read(buffer)?;
        if length == 0 && !buffer.is_empty() && self.contents.crc().sum() != self.checksum {
            return Err(io::Error::other("wrong checksum"));
        }
        Ok(length)
    }
}
