//! What a model keeps of its input. It is private, so it is saved in [a file of its own](super::pair).

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::{Deserialize, Serialize};

use super::tensors::{Tensor, TensorFile};
use super::{Condensation, Corpus, KeptLinks, KeptVectors, Model, Scaling, Sets};
use crate::{Error, ErrorKind, Result};

/// The key under which a source file's description has the pair's digest.
pub(super) const SOURCE_OF: &str = "source_of";

/// The rows that adding, placing, recommending, scoring links, directed paths and listing members need. A new part is a field, and a
/// line in each method.
#[derive(Debug, Default)]
pub(crate) struct SourceData {
    pub vectors: Option<Arc<KeptVectors>>,
    pub scaling: Option<Arc<Scaling>>,
    pub links: Option<KeptLinks>,
    /// Of the model's [components](Model::components), and only beside `links`.
    pub condensation: Option<Arc<Condensation>>,
    pub sets: Option<Arc<Sets>>,
    /// Only beside `sets`, whose members are its passages.
    pub corpus: Option<Arc<Corpus>>,
}

impl SourceData {
    /// The names of the parts, for people.
    pub(super) fn holds(&self) -> Vec<String> {
        let parts = [
            self.vectors.as_ref().map(|_| "vectors"),
            self.links.as_ref().map(|_| "edges"),
            (self.sets.as_ref()).map(|_| {
                if self.corpus.is_some() {
                    "texts"
                } else {
                    "members"
                }
            }),
        ];
        parts.into_iter().flatten().map(Into::into).collect()
    }

    pub(super) fn tensors(&self) -> Vec<Tensor<'_>> {
        let mut tensors = Vec::new();
        tensors.extend(self.vectors.iter().flat_map(|vectors| vectors.tensors()));
        tensors.extend(self.scaling.iter().flat_map(|scaling| scaling.tensors()));
        tensors.extend(self.links.iter().flat_map(KeptLinks::tensors));
        tensors.extend(self.condensation.iter().flat_map(|it| it.tensors()));
        tensors.extend(self.sets.iter().flat_map(|sets| sets.tensors()));
        tensors.extend(self.corpus.iter().flat_map(|corpus| corpus.tensors()));
        tensors
    }

    pub(super) fn read(file: &TensorFile, items: usize) -> Result<Self> {
        let (vectors, sets) = (KeptVectors::read(file, items)?, Sets::read(file, items)?);
        let corpus = (sets.as_ref()).map(|sets| Corpus::read(file, sets));
        Ok(Self {
            corpus: corpus.transpose()?.flatten().map(Into::into),
            sets: sets.map(Into::into),
            scaling: Scaling::read(file, vectors.as_ref())?.map(Into::into),
            vectors: vectors.map(Into::into),
            links: KeptLinks::read(file, items)?,
            condensation: Condensation::read(file)?.map(Into::into),
        })
    }

    /// Just these of the model's `items` rows.
    fn select(&self, rows: &[usize], items: usize) -> Result<Self> {
        let sets = self.sets.as_ref().map(|sets| sets.select(rows));
        let (sets, members) = sets.transpose()?.unzip();
        Ok(Self {
            sets: sets.map(Into::into),
            corpus: (self.corpus.as_ref().zip(members))
                .map(|(all, kept)| all.select(rows, &kept).into()),
            vectors: self.vectors.as_ref().map(|kept| kept.select(rows).into()),
            scaling: self.scaling.clone(),
            links: self.links.as_ref().map(|kept| kept.select(rows, items)),
            // A path may lead through rows that are left out.
            condensation: self.condensation.clone(),
        })
    }
}

/// What a model's file says of its source file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    /// `None` for a subset of a model whose source was missing, which no file fits.
    pub digest: Option<String>,
    pub holds: Vec<String>,
}

/// Where a model's [`SourceData`] is.
#[derive(Clone, Debug)]
pub(super) enum KeptSource {
    /// In memory, and empty if the model keeps nothing.
    Held(Arc<SourceData>),
    /// The same, from a file that holds the model too.
    Inside(Arc<SourceData>),
    Beside(Arc<SourceFile>),
    /// With what is wrong, such as "map.source.safetensors does not exist".
    Missing(Record, String),
}

/// A source file that is read on first use. It is open until then, so it may be renamed or deleted.
#[derive(Debug)]
pub(super) struct SourceFile {
    record: Record,
    path: PathBuf,
    file: Mutex<Option<File>>,
    data: OnceLock<SourceData>,
}

impl SourceFile {
    pub fn new(record: Record, path: PathBuf, file: File) -> Self {
        Self {
            record,
            path,
            file: Some(file).into(),
            data: OnceLock::new(),
        }
    }

    fn data(&self, items: usize) -> Result<&SourceData> {
        let mut open = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(file) = &*open else {
            return Ok(self.data.get().expect("the file is closed once it is read"));
        };
        let file = TensorFile::of_open(&self.path, file)?;
        if file.description[SOURCE_OF].as_str() != self.record.digest.as_deref() {
            let problem = "was written over after its model was loaded; load the model again";
            return Err(Error::model(&self.path, problem));
        }
        let data = SourceData::read(&file, items)?;
        if !self.record.holds.iter().all(|it| data.holds().contains(it)) {
            return Err(file.damaged("it lacks a part that its model lists"));
        }
        *open = None;
        Ok(self.data.get_or_init(|| data))
    }
}

/// A model's source file, in its [`Info`](super::Info).
#[derive(Clone, Debug, Serialize)]
pub struct SourceInfo {
    /// `vectors`, `edges`, `members` or `texts`.
    pub holds: Vec<String>,
    /// Why the model does not have it, if it does not.
    pub missing: Option<String>,
}

impl Model {
    /// What the model keeps of its input, or an error that says which file is missing or damaged.
    pub(crate) fn source(&self) -> Result<&SourceData> {
        match &self.source {
            KeptSource::Held(data) | KeptSource::Inside(data) => Ok(data),
            KeptSource::Beside(file) => file.data(self.len()),
            KeptSource::Missing(record, problem) => {
                let holds = record.holds.join(" and ");
                let cause = format!(
                    "this needs the {holds} that the model was trained on, which are kept in its source file, and {problem}"
                );
                Err(Error::new(ErrorKind::Model, cause).with(
                    "put the file that was saved with the model beside it, or train it again",
                ))
            }
        }
    }

    /// [`Self::source`], or the record of one that is missing.
    pub(super) fn source_or_record(&self) -> Result<std::result::Result<&SourceData, &Record>> {
        match &self.source {
            KeptSource::Missing(record, _) => Ok(Err(record)),
            _ => self.source().map(Ok),
        }
    }

    pub(crate) fn set_source(&mut self, data: SourceData) {
        self.source = KeptSource::Held(data.into());
    }

    /// The vectors that new ones are compared with.
    pub(crate) fn vectors(&self) -> Result<&KeptVectors> {
        let cause = "the model was not trained on vectors, so new vectors cannot be compared with its items";
        (self.source()?.vectors.as_deref()).ok_or_else(|| Error::data(cause))
    }

    /// [`Self::vectors`], or `None` if the model keeps none or lacks its source file.
    pub(crate) fn vectors_at_hand(&self) -> Result<Option<&KeptVectors>> {
        Ok((self.source_or_record()?.ok()).and_then(|data| data.vectors.as_deref()))
    }

    /// The links of training. `None` if the model never kept any.
    pub(crate) fn links(&self) -> Result<Option<&KeptLinks>> {
        Ok(self.source()?.links.as_ref())
    }

    /// Reads and checks the source file now, if the model found one, and closes it.
    pub fn read_source(&self) -> Result<()> {
        self.source_or_record().map(drop)
    }

    /// The source file that the model found when it was loaded.
    pub fn source_file(&self) -> Option<&Path> {
        match &self.source {
            KeptSource::Beside(file) => Some(&file.path),
            _ => None,
        }
    }

    /// `None` if the model keeps nothing, or was read from a file that holds it all.
    pub(super) fn source_info(&self) -> Option<SourceInfo> {
        let (holds, missing) = match &self.source {
            KeptSource::Held(data) => (data.holds(), None),
            KeptSource::Inside(_) => return None,
            KeptSource::Beside(file) => (file.record.holds.clone(), None),
            KeptSource::Missing(record, problem) => (record.holds.clone(), Some(problem.clone())),
        };
        (!holds.is_empty()).then_some(SourceInfo { holds, missing })
    }

    /// The record by which a source that cannot be read may still be found.
    pub(super) fn source_record(&self) -> Option<&Record> {
        match &self.source {
            KeptSource::Beside(file) => Some(&file.record),
            KeptSource::Missing(record, _) => Some(record),
            KeptSource::Held(_) | KeptSource::Inside(_) => None,
        }
    }

    pub(super) fn source_of_rows(&self, rows: &[usize]) -> Result<KeptSource> {
        Ok(match self.source_or_record()? {
            Ok(data) => KeptSource::Held(data.select(rows, self.len())?.into()),
            Err(Record { holds, .. }) => KeptSource::missing_of_subset(holds.clone()),
        })
    }
}

impl KeptSource {
    pub fn missing_of_subset(holds: Vec<String>) -> Self {
        let problem = "it is a subset of a model that lacked that file";
        let digest = None;
        Self::Missing(Record { digest, holds }, problem.into())
    }
}
