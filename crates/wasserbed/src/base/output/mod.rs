//! Writing files so that a kill or a full disk leaves the previous one whole.

mod draft;
mod rescue;

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use draft::Draft;
pub use draft::{abandon, is_writing};
pub use rescue::save_or_rescue;

use crate::{Error, Result};

/// Checks that [`write()`] could replace `path`, and changes nothing. Call it before long work.
pub fn check(path: &Path) -> Result<()> {
    Destination::open(path)
        .map(drop)
        .map_err(Error::file("write", path))
}

/// Replaces `path` with what `fill` writes, in one step, once all of it is on the disk.
pub fn write(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    let fill_file = |file: &File| {
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        fill(&mut writer)?;
        writer.flush()
    };
    let attempt = || match Destination::open(path)? {
        Destination::Stream => fill_file(&File::options().write(true).open(path)?),
        Destination::File { draft, target } => {
            fill_file(draft.file())?;
            draft.file().sync_all()?;
            draft.persist(&target)?;
            // Makes the new name durable; not every system can sync a folder.
            let _ = File::open(folder_of(&target)).and_then(|folder| folder.sync_all());
            Ok(())
        }
    };
    attempt().map_err(Error::file("write", path))
}

/// [`write()`] for contents that are already in memory.
pub fn write_bytes(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write(path, |writer| writer.write_all(bytes.as_ref()))
}

/// Creates a folder for results, with its parents.
pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(Error::file("create the folder", path))
}

/// Whether two paths name one file, which need not exist yet.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    resolve(a) == resolve(b)
}

/// Which of the `known` extensions `path` has, in any letter case.
pub(crate) fn extension(path: &Path, known: &[&'static str]) -> Result<&'static str> {
    let given = path.extension().unwrap_or_default();
    known
        .iter()
        .copied()
        .find(|known| given.eq_ignore_ascii_case(known))
        .ok_or_else(|| {
            Error::option(
                "output",
                format!(
                    "must end in .{}, not {}",
                    known.join(" or ."),
                    path.display()
                ),
            )
        })
}

enum Destination {
    /// A device or a pipe, which must not be replaced.
    Stream,
    File {
        draft: Draft,
        target: PathBuf,
    },
}

impl Destination {
    fn open(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        let ends_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let refuse = |kind, reason: &str| Err(io::Error::new(kind, reason));
        match &existing {
            _ if path.is_dir() || ends_as_folder || path.file_name().is_none() => {
                return refuse(
                    ErrorKind::IsADirectory,
                    "it is a folder; give a file's name",
                );
            }
            Some(old) if !old.is_file() => return Ok(Self::Stream),
            Some(old) if old.permissions().readonly() => {
                return refuse(ErrorKind::PermissionDenied, "it is read-only");
            }
            _ => {}
        }
        let target = resolve(path);
        if !folder_of(&target).is_dir() {
            return refuse(
                ErrorKind::NotFound,
                "its folder does not exist; create it first",
            );
        }
        let draft = Draft::new(folder_of(&target))?;
        if let Some(old) = existing {
            draft.file().set_permissions(old.permissions())?;
        }
        Ok(Self::File { draft, target })
    }
}

/// Follows links, so that the file is replaced and the link stays.
fn resolve(path: &Path) -> PathBuf {
    let in_real_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize()
        .ok()
        .or_else(in_real_folder)
        .unwrap_or_else(|| path.into())
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
