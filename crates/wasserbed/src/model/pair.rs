//! A model's file and the source file beside it, which share a digest.
//!
//! No system replaces two files in one step. A save therefore writes both in full, and then renames
//!
//! 1. the new source to its pending name,
//! 2. the new model into place,
//! 3. the pending source into place.
//!
//! A model takes the source with its digest under either name. So a kill before step 2 leaves the old
//! pair whole, and a kill after it the new one.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::{Map, json};

use super::Model;
use super::source::{KeptSource, Record, SOURCE_OF, SourceData, SourceFile};
use super::tensors::{self, FORMAT};
use crate::base::fingerprint::Fingerprint;
use crate::base::output;
use crate::{Error, Result};

/// The key of the [`Record`] in a model's description.
pub(super) const SOURCE: &str = "source";

impl Model {
    /// Where [`Self::save`] puts the source of a model at `path`: `.source` goes before the ending.
    /// If `path` is a link, that is beside its target. A device or a pipe has no such file.
    pub fn source_path(path: impl AsRef<Path>) -> Option<PathBuf> {
        let path = path.as_ref();
        let is_file = path.metadata().map_or(true, |found| found.is_file());
        let real = match path.is_symlink() {
            true => output::resolve(path),
            false => path.into(),
        };
        (is_file && real.file_name().is_some()).then(|| sibling(&real))
    }

    /// Checks that [`Self::save`] could write both files, and changes nothing.
    pub fn check_output(path: impl AsRef<Path>) -> Result<()> {
        output::check(path.as_ref())?;
        Self::source_path(path).map_or(Ok(()), |source| check_replaceable(&source))
    }

    /// Writes the model, and any source vectors or edges that it keeps to [`Self::source_path`]. A
    /// failure or a kill leaves either the earlier model and its source, or the new ones.
    ///
    /// A device or a pipe gets the model alone.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, found) = (path.as_ref(), self.source_or_record()?);
        let data = found.ok().filter(|data| !data.holds().is_empty());
        let record = (data.map(|data| self.record(data))).or(found.err().cloned());
        let more = Map::from_iter(record.iter().map(|it| (SOURCE.into(), json!(it))));
        let fill = |writer: &mut output::Writer| self.write_alone(writer, more, Vec::new());
        let Some(source) = Self::source_path(path) else {
            return output::write(path, fill);
        };
        let (model, digest) = (output::stage(path, fill)?, record.and_then(|it| it.digest));
        let staged = data.map(|data| {
            check_replaceable(&source)?;
            output::stage_like(&source, path, |out| write_source(out, &digest, data))
        });
        let (staged, _turn) = (staged.transpose()?, output::take_turn(path));
        let (pending, replaced) = (pending(&source), digest_of_model(path));
        // After a kill between steps 2 and 3, the pending file is the only source of the old model.
        if replaced.is_some() && digest_of_source(&pending) == replaced && !is_foreign(&source) {
            output::rename(&pending, &source)?;
        }
        let Some(staged) = staged else {
            model.finish()?;
            // A source file of any other model than the replaced one is not ours to remove.
            let is_stale = |file: &Path| {
                let own = digest_of_source(file);
                own.is_some() && own != digest && (own == replaced || file == pending)
            };
            let mut stale = [&source, &pending].into_iter().filter(|it| is_stale(it));
            return stale.try_for_each(|file| remove(file));
        };
        staged.finish_as(&pending)?;
        model.finish().inspect_err(|_| drop(remove(&pending)))?;
        output::rename(&pending, &source)
    }

    fn record(&self, data: &SourceData) -> Record {
        let (mut model, mut source) = (Fingerprint::default(), Fingerprint::default());
        model.add_labels(self.labels().iter()).add(self.points());
        for tensor in data.tensors() {
            source.add(tensor.data);
        }
        Record {
            digest: Some(format!("{:08x}{:08x}", model.checksum(), source.checksum())),
            holds: data.holds(),
        }
    }
}

/// Opens the source file of the model at `path`, and reads only its header.
pub(super) fn find_source(path: Option<&Path>, record: Record) -> KeptSource {
    let Some(digest) = &record.digest else {
        return KeptSource::missing_of_subset(record.holds);
    };
    let Some((path, source)) = path.zip(path.and_then(Model::source_path)) else {
        return KeptSource::Missing(record, "the model came without it".into());
    };
    // The last is for two links side by side, whose targets have other names.
    for name in [pending(&source), source.clone(), sibling(path)] {
        if let Ok(Some((file, description))) = tensors::peek(&name)
            && description[SOURCE_OF] == **digest
        {
            return KeptSource::Beside(SourceFile::new(record, name, file).into());
        }
    }
    let problem = match tensors::peek(&source) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => "is missing".into(),
        Err(cause) => format!("cannot be read: {cause}"),
        Ok(Some((_, found))) if found[SOURCE_OF].is_string() => "belongs to another model".into(),
        Ok(_) => "is damaged, or is no source file".into(),
    };
    KeptSource::Missing(record, format!("{} {problem}", source.display()))
}

fn write_source(
    out: &mut impl Write,
    digest: &Option<String>,
    data: &SourceData,
) -> io::Result<()> {
    let description = json!({ "format": FORMAT, SOURCE_OF: digest });
    tensors::write(out, &description, data.tensors())
}

/// The user did not choose these names, so only a source file is replaced under them.
fn check_replaceable(source: &Path) -> Result<()> {
    for path in [source, &pending(source)] {
        if is_foreign(path) {
            let cause = "the model's source belongs there, but it holds something else; move it, or give the model another name";
            let cause = io::Error::new(io::ErrorKind::AlreadyExists, cause);
            return Err(Error::file("write", path)(cause));
        }
    }
    output::check(source)
}

fn is_foreign(path: &Path) -> bool {
    let is_taken = (path.metadata()).is_ok_and(|found| !found.is_file() || found.len() > 0);
    is_taken && digest_of_source(path).is_none()
}

/// `path` with `.source` before its ending, or at its end if it has none.
fn sibling(path: &Path) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    for part in ["source".as_ref()].into_iter().chain(path.extension()) {
        name.extend([".".as_ref(), part]);
    }
    path.with_file_name(name)
}

/// In the folder of the real file, since a rename cannot leave its file system.
fn pending(source: &Path) -> PathBuf {
    output::resolve(source).with_added_extension("pending")
}

fn digest_of_model(path: &Path) -> Option<String> {
    let (_, description) = tensors::peek(path).ok()??;
    description[SOURCE]["digest"].as_str().map(Into::into)
}

fn digest_of_source(path: &Path) -> Option<String> {
    let (_, description) = tensors::peek(path).ok()??;
    description[SOURCE_OF].as_str().map(Into::into)
}

fn remove(path: &Path) -> Result<()> {
    std::fs::remove_file(path).map_err(Error::file("remove", path))
}
