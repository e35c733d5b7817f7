//! One writer at a time, for a file that long work keeps up to date.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::draft::temporaries;
use crate::{Diagnostic, Error, Result};

/// Keeps other processes and threads from taking a path, until it is dropped or the process dies.
/// The system's lock is on a hidden file beside the path, whose own file a write may replace.
#[derive(Debug)]
pub struct Lock {
    held: Option<(PathBuf, Handle)>,
    /// Why nothing is locked, as on a file system without locks.
    pub warning: Option<Diagnostic>,
}

impl Lock {
    /// Fails only if another has `path`.
    pub fn take(path: &Path) -> Result<Self> {
        let (mut held, mut warning) = (None, None);
        // A device or a pipe keeps nothing to lose.
        if path.exists() && !path.is_file() {
            return Ok(Self { held, warning });
        }
        let target = super::resolve(path);
        let name = target.file_name().unwrap_or_default().display();
        let hidden = target.with_file_name(format!(".{name}.lock"));
        match lock(&hidden) {
            Ok(handle) => held = Some((hidden, handle)),
            Err(TryLockError::WouldBlock) => {
                let cause = format!("{} is in use by another run", path.display());
                return Err(Error::resources(cause).with("wait for it, or choose another name"));
            }
            Err(TryLockError::Error(cause)) => {
                let text = format!("cannot lock {}: {cause}", path.display());
                warning = Some(Diagnostic::warning(text).with("see that no other run uses it"));
            }
        }
        Ok(Self { held, warning })
    }
}

fn lock(path: &Path) -> Result<Handle, TryLockError> {
    let mut listed = temporaries();
    loop {
        let file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path);
        let file = file.map_err(TryLockError::Error)?;
        file.try_lock().inspect_err(|error| {
            if matches!(error, TryLockError::Error(_)) {
                let _ = fs::remove_file(path);
            }
        })?;
        let handle = Handle::from_file(file).map_err(TryLockError::Error)?;
        // The last holder may have removed the file since it was opened here.
        match Handle::from_path(path) {
            Ok(named) if named == handle => {
                listed.push(path.into());
                return Ok(handle);
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(TryLockError::Error(error));
            }
            _ => {}
        }
    }
}

impl Drop for Lock {
    /// Removes the file while it is still locked.
    fn drop(&mut self) {
        if let Some((path, _)) = &self.held {
            let mut listed = temporaries();
            let _ = fs::remove_file(path);
            listed.retain(|other| other != path);
        }
    }
}
