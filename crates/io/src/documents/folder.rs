//! A document for each text file under a folder.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::open::is_text_ending;
use super::{Documents, plain};
use crate::error::{Error, Result, quoted};
use crate::notes::were;
use crate::source::{Damage, Source, Text, extension};
use crate::{Diagnostic, ReadOptions, stop};

const ENDINGS: &str = ".txt, .text, .md, .markdown or .rst";

/// `path` with forward slashes.
pub(super) fn label(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Labels are paths from the folder if it `is_alone`, and else start with it.
pub(super) fn read(folder: &Path, options: &ReadOptions, is_alone: bool) -> Result<Documents> {
    let base = if is_alone { folder } else { Path::new("") };
    let labelled = |path: PathBuf| (label(path.strip_prefix(base).unwrap_or(&path)), path);
    let mut files = Vec::from_iter(files_under(folder)?.into_iter().map(labelled));
    files.sort();
    let (texts, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|it| is_text_file(&it.1));
    if texts.is_empty() {
        let cause = format!("the folder has no file that ends in {ENDINGS}");
        let remedy = "save each document as such a file, or name the tables that hold them";
        return Err(Error::new(cause).remedy(remedy).in_file(folder));
    }
    let part = |(label, path): (String, PathBuf)| {
        Source::open(&path)
            .and_then(|source| Text::new(source, options, Damage::Count))
            .and_then(|text| Ok((label.clone(), plain::whole(text, label)?)))
            .map_err(|error| error.in_file(&path))
    };
    let parts = texts.into_iter().map(part).collect::<Result<_>>()?;
    let mut documents = Documents::joined(parts, "folder, a document a file".into());
    if let Some((first, _)) = others.first() {
        let (files, first) = (were(others.len() as u64, "file"), quoted(first));
        let text =
            format!("{files} skipped, such as {first}; only files that end in {ENDINGS} are read");
        documents.warnings.push(Diagnostic::warning(text));
    }
    Ok(documents)
}

/// Whether `file` is one of the documents that reading `folder` gives.
pub fn is_document_of(folder: &Path, file: &Path) -> bool {
    let real = folder
        .canonicalize()
        .and_then(|folder| Ok((folder, file.canonicalize()?)));
    is_text_file(file) && real.is_ok_and(|(folder, file)| file.starts_with(folder))
}

fn is_text_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    is_text_ending(extension(&name.to_lowercase())) && path.is_file()
}

/// All that is not a folder or hidden, at any depth. A link to a folder is not followed.
fn files_under(top: &Path) -> Result<Vec<PathBuf>> {
    let (mut folders, mut files) = (vec![top.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        let mut list = || -> Result<()> {
            for entry in folder.read_dir()? {
                stop::check()?;
                let entry = entry?;
                if entry.file_name().as_encoded_bytes().starts_with(b".") {
                    continue;
                }
                match entry.file_type()?.is_dir() {
                    true => folders.push(entry.path()),
                    false => files.push(entry.path()),
                }
            }
            Ok(())
        };
        list().map_err(|error| error.in_file(&folder))?;
    }
    Ok(files)
}
