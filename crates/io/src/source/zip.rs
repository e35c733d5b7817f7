//! The one data file of a zip archive, as a stream.

use std::io::{Cursor, Read, Seek};

use zip::ZipArchive;
use zip::result::ZipError;

use super::{Reader, Source, read_ahead};
use crate::error::{Error, Result, quoted};

/// The member's contents; `source` gets its name. An archive's index is at its end, so without a
/// file to seek in, all of it is held.
pub(super) fn open(source: &mut Source) -> Result<Reader> {
    match source.take_file()? {
        Some(file) => open_member(file, &mut source.name),
        None => open_member(Cursor::new(source.hold("zip archive")?), &mut source.name),
    }
}

fn open_member(stored: impl Read + Seek + Send + 'static, name: &mut String) -> Result<Reader> {
    let mut archive = ZipArchive::new(stored).map_err(explain)?;
    let member = choose_member(archive.file_names().collect())?.to_owned();
    archive.by_name(&member).map_err(explain)?;
    *name = member.to_lowercase();
    // A member borrows its archive, so both live on the thread that decompresses.
    read_ahead::spawn(move |sink| read_ahead::send(&mut archive.by_name(&member)?, sink))
}

fn explain(error: ZipError) -> Error {
    let cause = match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => "has a password",
        ZipError::UnsupportedArchive(_) => "uses a rare kind of compression or encryption",
        _ => return Error::damaged("zip", error),
    };
    Error::new(format!("the zip archive {cause}")).remedy("unpack it first")
}

fn choose_member(mut files: Vec<&str>) -> Result<&str> {
    if files.contains(&"[Content_Types].xml") || files.contains(&"mimetype") {
        return Err(Error::new("it is a binary workbook or document")
            .remedy("save it as .xlsx, CSV or plain text"));
    }
    let base = |name: &str| name.rsplit('/').next().unwrap_or("").to_lowercase();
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
