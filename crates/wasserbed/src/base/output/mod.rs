//! Writing files so that a kill or a full disk leaves the previous one whole.

mod draft;
mod formula;
mod lock;
mod rescue;

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use draft::{Draft, Writing};
pub use draft::{abandon, is_writing};
pub(crate) use formula::is_guarded;
pub use lock::Lock;
pub use rescue::save_or_rescue;

use crate::{Error, Result};

/// Checks that [`write()`] could replace `path`, and changes nothing. Call it before long work.
pub fn check(path: &Path) -> Result<()> {
    Destination::open(path)
        .map(drop)
        .map_err(Error::file("write", path))
}

pub(crate) type Writer<'a> = BufWriter<&'a File>;

/// Replaces `path` with what `fill` writes, in one step, once all of it is on the disk.
pub fn write(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    stage(path, fill)?.finish()
}

/// An output that is whole on the disk, but has yet to get its name. Dropping it removes it.
pub(crate) struct Staged<'a> {
    path: &'a Path,
    destination: Destination,
}

/// The first half of [`write()`].
pub(crate) fn stage(
    path: &Path,
    fill: impl FnOnce(&mut Writer) -> io::Result<()>,
) -> Result<Staged<'_>> {
    stage_like(path, path, fill)
}

/// [`stage`], where a new file gets the permissions of the file `like`, if that exists.
pub(crate) fn stage_like<'a>(
    path: &'a Path,
    like: &Path,
    fill: impl FnOnce(&mut Writer) -> io::Result<()>,
) -> Result<Staged<'a>> {
    let fill_file = |file: &File| {
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        fill(&mut writer)?;
        writer.flush()
    };
    let attempt = || {
        let destination = Destination::open(path)?;
        match &destination {
            Destination::Stream => fill_file(&File::options().write(true).open(path)?)?,
            Destination::File { draft, .. } => {
                if let Ok(old) = path.metadata().or_else(|_| like.metadata()) {
                    draft.file().set_permissions(old.permissions())?;
                }
                fill_file(draft.file())?;
                draft.file().sync_all()?;
            }
        }
        Ok(Staged { path, destination })
    };
    attempt().map_err(Error::file("write", path))
}

impl Staged<'_> {
    pub fn finish(self) -> Result<()> {
        self.persist(None)
    }

    /// Gives it another name in the same folder instead.
    pub fn finish_as(self, name: &Path) -> Result<()> {
        self.persist(Some(name))
    }

    fn persist(self, name: Option<&Path>) -> Result<()> {
        if let Destination::File { draft, target } = self.destination {
            let target = name.unwrap_or(&target);
            (draft.persist(target)).map_err(Error::file("write", self.path))?;
            sync_folder(target);
        }
        Ok(())
    }
}

/// Replaces `path`, or the file that it links to, with the finished file `from`.
pub(crate) fn rename(from: &Path, path: &Path) -> Result<()> {
    let target = resolve(path);
    fs::rename(from, &target).map_err(Error::file("write", path))?;
    sync_folder(&target);
    Ok(())
}

/// Makes a new name durable; not every system can sync a folder.
fn sync_folder(file: &Path) {
    let _ = File::open(folder_of(file)).and_then(|folder| folder.sync_all());
}

/// Held over renames that belong together, so that no other save and no signal comes between them.
pub(crate) struct Turn {
    _lock: Option<File>,
    _writing: Writing,
}

pub(crate) fn take_turn(path: &Path) -> Turn {
    Turn {
        _writing: Writing::begin(),
        _lock: lock_folder(path),
    }
}

/// Not every system can lock a folder, and a lock that lasts for seconds is another program's.
fn lock_folder(path: &Path) -> Option<File> {
    let folder = File::open(folder_of(&resolve(path))).ok()?;
    for _ in 0..1000 {
        match folder.try_lock() {
            Err(fs::TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            outcome => return outcome.ok().map(|()| folder),
        }
    }
    None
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
pub fn extension(path: &Path, known: &[&'static str]) -> Result<&'static str> {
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
        Ok(Self::File { draft, target })
    }
}

/// Follows links, so that the file is replaced and the link stays.
pub(crate) fn resolve(path: &Path) -> PathBuf {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_counts_as_writing_until_its_last_rename() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model");
        let staged = stage(&path, |_| Ok(())).unwrap();
        assert!(is_writing());
        let turn = take_turn(&path);
        staged.finish().unwrap();
        assert!(is_writing());
        drop(turn);
        assert!(!is_writing());
    }
}
