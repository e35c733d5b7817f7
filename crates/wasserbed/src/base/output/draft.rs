//! The hidden files that outputs are written in, listed so that a process can end without leaving one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tempfile::NamedTempFile;

/// Every draft, and the file of every lock.
static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub(super) fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

static WRITERS: AtomicUsize = AtomicUsize::new(0);

/// Whether any thread is in the middle of writing an output, or of renaming a model's two files.
pub fn is_writing() -> bool {
    WRITERS.load(SeqCst) > 0
}

/// Keeps [`is_writing`] true while it lives.
pub(super) struct Writing(());

impl Writing {
    pub fn begin() -> Self {
        WRITERS.fetch_add(1, SeqCst);
        Self(())
    }
}

impl Drop for Writing {
    fn drop(&mut self) {
        WRITERS.fetch_sub(1, SeqCst);
    }
}

/// Removes locks and what is half written, and calls `exit` before any other file can be begun.
/// Earlier files stay whole. It needs no new memory.
pub fn abandon(exit: impl FnOnce()) {
    // The list's holder may be a thread that ran out of memory, and so never lets go.
    let drafts = (0..1000).find_map(|_| {
        let held = TEMPORARIES.try_lock().ok();
        if held.is_none() {
            std::thread::sleep(Duration::from_millis(2));
        }
        held
    });
    for path in drafts.iter().flat_map(|drafts| drafts.iter()) {
        let _ = fs::remove_file(path);
    }
    exit();
}

pub(super) struct Draft {
    file: NamedTempFile,
    /// Dropped after the file.
    _listed: Listed,
    _writing: Writing,
}

struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        temporaries().retain(|path| *path != self.0);
    }
}

impl Draft {
    pub fn new(folder: &Path) -> io::Result<Self> {
        let _writing = Writing::begin();
        // Unlike `tempfile_in`, this gives the file the permissions of any other new one.
        let create = |path: &Path| {
            let (listed, mut drafts) = (Listed(path.into()), temporaries());
            drafts.push(path.into());
            let file = File::create_new(path);
            drop(drafts);
            Ok((file?, listed))
        };
        let mut names = tempfile::Builder::new();
        let made = (names.prefix(".wasserbed-").suffix(".part")).make_in(folder, create)?;
        let ((file, _listed), path) = made.into_parts();
        let file = NamedTempFile::from_parts(file, path);
        Ok(Self {
            file,
            _listed,
            _writing,
        })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    pub fn persist(self, target: &Path) -> io::Result<()> {
        self.file.persist(target)?;
        Ok(())
    }
}
