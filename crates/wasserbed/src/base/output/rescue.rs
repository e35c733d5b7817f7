//! Another place for a finished model whose own cannot be written any more.

use std::io;
use std::path::{Path, PathBuf};

use crate::{ErrorKind, Result};

/// Calls `save` with `path`. If that cannot be written, the model goes under a new name in the
/// working folder, or else in the temporary one, and the error says where.
pub fn save_or_rescue(path: &Path, save: impl Fn(&Path) -> Result<()>) -> Result<()> {
    let mut result = save(path);
    if let Err(error) = &mut result
        && matches!(error.kind, ErrorKind::File(kind) if kind != io::ErrorKind::BrokenPipe)
        && let Some(spare) = [PathBuf::from("."), std::env::temp_dir()]
            .iter()
            .filter_map(|folder| unused_name(folder).ok())
            .find(|spare| save(spare).is_ok())
    {
        error.cause += &format!("; the model is in {} instead", spare.display());
    }
    result
}

fn unused_name(folder: &Path) -> io::Result<PathBuf> {
    let if_unused = |path: &Path| match path.symlink_metadata() {
        Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
        Err(_) => Ok(()),
    };
    let name = tempfile::Builder::new()
        .prefix("wasserbed-rescued-")
        .suffix(".safetensors")
        .disable_cleanup(true)
        .make_in(folder, if_unused)?;
    Ok(name.path().components().collect())
}
