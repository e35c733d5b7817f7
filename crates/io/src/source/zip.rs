//! The one data file of a zip archive, as a stream.

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::sync::atomic::{AtomicU64, Ordering};

use zip::ZipArchive;
use zip::result::ZipError;

use super::whole::hold;
use super::{Reader, read_ahead};
use crate::error::{Error, Result, quoted};

/// The member's name and contents. An archive's index is at its end, so without a `file` to seek
/// in, all of `stored` is held.
pub(super) fn open(
    mut stored: Reader,
    file: Option<File>,
    stored_bytes: &AtomicU64,
) -> Result<(String, Reader)> {
    if let Some(file) = file {
        stored_bytes.store(file.metadata()?.len(), Ordering::Relaxed);
        return open_member(file);
    }
    open_member(Cursor::new(hold(&mut stored, stored_bytes, "zip archive")?))
}

fn open_member<R: Read + Seek + Send + 'static>(stored: R) -> Result<(String, Reader)> {
    let mut archive = ZipArchive::new(stored).map_err(explain)?;
    let name = choose_member(&archive.file_names().collect::<Vec<_>>())?.to_owned();
    archive.by_name(&name).map_err(explain)?;
    // A member borrows its archive, so both live on the thread that decompresses.
    let member = name.clone();
    let send = move |sink: &_| read_ahead::send(&mut archive.by_name(&member)?, sink);
    Ok((name, read_ahead::spawn(send)?))
}

fn explain(error: ZipError) -> Error {
    let cause = match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => "has a password",
        ZipError::UnsupportedArchive(_) => "uses a rare kind of compression or encryption",
        _ => return Error::damaged("zip", error),
    };
    Error::new(format!("the zip archive {cause}")).remedy("unpack it first")
}

fn choose_member<'a>(names: &[&'a str]) -> Result<&'a str> {
    if names.contains(&"[Content_Types].xml") || names.contains(&"mimetype") {
        return Err(Error::new("it is a binary workbook or document")
            .remedy("save it as .xlsx, CSV or plain text"));
    }
    let base = |name: &str| name.rsplit('/').next().unwrap_or("").to_lowercase();
    let mut files = names.to_vec();
    files.retain(|name| !name.ends_with('/') && !base(name).starts_with('.'));
    if files.len() > 1 {
        let notices = ["readme", "licen", "citing"];
        files.retain(|name| !notices.iter().any(|start| base(name).starts_with(start)));
    }
    match files[..] {
        [] => Err(Error::new("the zip archive is empty of data")),
        [only] => Ok(only),
        [first, second, ..] => {
            let (count, first, second) = (files.len(), quoted(first), quoted(second));
            let cause =
                format!("the zip archive holds {count} files, such as {first} and {second}");
            Err(Error::new(cause).remedy("unpack it and give one of them"))
        }
    }
}
