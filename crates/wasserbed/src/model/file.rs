//! The model file: which tensors it holds. docs/model-file.md describes it.

use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use wasserbed_io::quote;
use wasserbed_ot::Ground;

use super::pair::{self, SOURCE};
use super::source::{KeptSource, Record, SOURCE_OF, SourceData};
use super::tensors::{self, Bytes, Element, FORMAT, Tensor, TensorFile};
use super::{Geometry, Labels, Membership, Model, Places, Senses, Training, upgrade};
use crate::base::error::on;
use crate::{Error, Result};

const POINTS: &str = "points";
const LABEL_BYTES: &str = "label_bytes";
const LABEL_OFFSETS: &str = "label_offsets";
const COUNTS: &str = "counts";
const COMPONENTS: &str = "components";

#[derive(Serialize, Deserialize)]
struct Description {
    format: u64,
    ground: Ground,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    bounded: bool,
    p: f64,
    reg: f64,
    scale: f64,
    #[serde(default)]
    training: Value,
}

impl Model {
    /// Reads a model or a checkpoint into memory, and checks all of it.
    ///
    /// Its [source file](Self::source_path) is only opened, and is read when it is first needed or on
    /// [`Self::read_source`]. Until then it may be deleted or renamed over, but not written into.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&TensorFile::read(path.as_ref())?, Some(path.as_ref()))
    }

    /// [`Self::load`], but the clouds stay in the file, and processes that map it share them.
    ///
    /// While the model lives, writing into that file changes its answers or kills the process, and
    /// Windows lets nothing replace it.
    pub fn load_mapped(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&TensorFile::map(path.as_ref())?, Some(path.as_ref()))
    }

    /// A model of just the given items, which reads and checks no other cloud of the file. A graph
    /// comes whole if its paths need the others: if it is directed, or of format 1 or 2.
    pub fn load_items(path: impl AsRef<Path>, items: &[&str]) -> Result<Self> {
        let file = TensorFile::map(path.as_ref())?;
        let (labels, geometry, training) = read_heading(&file)?;
        let is_directed = training.kinds().is_some_and(|kinds| kinds.directed);
        if is_directed || (file.format < 3 && training.relations().is_some()) {
            return Self::read(&file, Some(path.as_ref()));
        }
        let mut rows = items
            .iter()
            .map(|item| labels.row(item))
            .collect::<Result<Vec<_>>>()?;
        rows.sort_unstable();
        rows.dedup();
        let size = geometry.numbers() * size_of::<f32>();
        let mut points = Vec::new();
        for row in &rows {
            let cloud = file.bytes::<f32>(POINTS, Some(row * size..(row + 1) * size))?;
            points.extend(bytemuck::pod_collect_to_vec::<u8, f32>(cloud));
        }
        check_finite(&file, &points)?;
        let model = Self::new(rows.iter().map(|&row| &labels[row]), points, geometry)?;
        let components = optional::<u32>(&file, COMPONENTS, labels.len())?;
        let components = components.map(|all| rows.iter().map(|&row| all[row]).collect());
        Ok(Self {
            training,
            components,
            ..model
        })
    }

    /// Reads a model from the contents of its file, or from [`Self::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let bytes = Bytes::Owned(bytes.into());
        let mut model = Self::read(&TensorFile::parse(Path::new("the model"), bytes)?, None)?;
        if let KeptSource::Inside(data) = model.source {
            model.source = KeptSource::Held(data);
        }
        Ok(model)
    }

    /// The contents of one file that holds the model and its source, which is private.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes, Map::new(), Vec::new())
            .expect("writing to memory does not fail");
        bytes
    }

    /// Writes the model and its source, with `more` fields of its description and more `tensors`.
    pub(crate) fn write<'a>(
        &'a self,
        writer: &mut impl Write,
        mut more: Map<String, Value>,
        mut tensors: Vec<Tensor<'a>>,
    ) -> io::Result<()> {
        match self.source() {
            Ok(data) => tensors.extend(data.tensors()),
            Err(_) => drop(more.insert(SOURCE.into(), json!(self.source_record()))),
        }
        self.write_alone(writer, more, tensors)
    }

    /// [`Self::write`] without the source.
    pub(super) fn write_alone<'a>(
        &'a self,
        writer: &mut impl Write,
        more: Map<String, Value>,
        mut tensors: Vec<Tensor<'a>>,
    ) -> io::Result<()> {
        let mut description = self.description();
        more.into_iter()
            .for_each(|(key, value)| description[key] = value);
        tensors.extend(self.tensors());
        tensors::write(writer, &description, tensors)
    }

    pub(super) fn description(&self) -> Value {
        let geometry = self.geometry;
        json!(Description {
            format: FORMAT,
            ground: geometry.ground,
            bounded: geometry.bounded,
            p: geometry.p,
            reg: geometry.reg,
            scale: geometry.scale,
            training: json!(self.training),
        })
    }

    /// All but those of the source.
    pub(super) fn tensors(&self) -> Vec<Tensor<'_>> {
        let shape = [self.len(), self.geometry.points, self.geometry.dim];
        let mut tensors = vec![Tensor::new(POINTS, &shape, self.points())];
        tensors.extend(self.labels.tensors([LABEL_BYTES, LABEL_OFFSETS]));
        tensors.extend(self.counts().map(|counts| Tensor::flat(COUNTS, counts)));
        tensors.extend(self.components().map(|all| Tensor::flat(COMPONENTS, all)));
        tensors.extend(self.places.iter().flat_map(|places| places.tensors()));
        tensors.extend(self.membership.iter().flat_map(|it| it.tensors()));
        tensors.extend(self.senses.iter().flat_map(|senses| senses.tensors()));
        tensors
    }

    /// A source file is looked for beside `path`.
    pub(crate) fn read(file: &TensorFile, path: Option<&Path>) -> Result<Self> {
        let (labels, geometry, training) = read_heading(file)?;
        let (items, points) = (labels.len(), file.floats(POINTS)?);
        check_finite(file, points.as_slice())?;
        file.check_others(&[POINTS, LABEL_BYTES, LABEL_OFFSETS])?;
        let mut model = Self {
            counts: optional(file, COUNTS, items)?.map(Into::into),
            components: optional(file, COMPONENTS, items)?.map(Into::into),
            training,
            format: file.format,
            ..Self::from_parts(labels, points, geometry)
        };
        if file.format < 3 {
            upgrade::read_task_data(file, &mut model)?;
            return Ok(model);
        }
        let record = Option::<Record>::deserialize(&file.description[SOURCE])
            .map_err(|cause| file.damaged(&format!("in its record of its source, {cause}")))?;
        model.source = match record {
            Some(record) => pair::find_source(path, record),
            None => KeptSource::Inside(SourceData::read(file, items)?.into()),
        };
        model.places = Places::read(file, items, geometry.points)?.map(Into::into);
        model.membership = Membership::read(file, model.places.as_deref())?.map(Into::into);
        model.senses = Senses::read(file, items)?.map(Into::into);
        Ok(model)
    }
}

/// A number for each item. A tensor of another type or shape is another program's, and is ignored.
fn optional<T: Element>(file: &TensorFile, name: &str, items: usize) -> Result<Option<Vec<T>>> {
    let is_ours = file.shape::<T>(name).is_ok_and(|shape| shape == [items]);
    is_ours.then(|| file.values(name)).transpose()
}

fn read_heading(file: &TensorFile) -> Result<(Labels, Geometry, Training)> {
    if file.description[SOURCE_OF].is_string() {
        let problem = "is the source file of a model; give the model, whose name lacks \".source\"";
        return Err(Error::model(&file.path, problem));
    }
    if file.description["checkpoint"]["steps"] == 0 {
        let problem = "is from a run that was stopped before it had any clouds";
        return Err(Error::model(&file.path, problem).advise("carry it on with {}", [on("resume")]));
    }
    let description = Description::deserialize(&file.description)
        .map_err(|cause| file.damaged(&format!("in its metadata, {cause}")))?;
    let &[items, points, dim] = file.shape::<f32>(POINTS)? else {
        return Err(file.damaged("its points do not have three axes"));
    };
    let geometry = Geometry {
        points,
        dim,
        ground: description.ground,
        bounded: description.bounded,
        p: description.p,
        reg: description.reg,
        scale: description.scale,
    };
    geometry
        .validate()
        .map_err(|cause| file.damaged(&cause.to_string()))?;
    let offsets = file.values(LABEL_OFFSETS)?;
    let labels = Labels::from_parts(file.bytes::<u8>(LABEL_BYTES, None)?, offsets)
        .filter(|labels| labels.len() == items && (1..=u32::MAX as usize).contains(&items))
        .ok_or_else(|| file.damaged("it does not have one UTF-8 label for each cloud"))?;
    // The check builds a hash index, so it is skipped for files that we wrote.
    if let Some(label) = (!file.has_checksums()).then(|| labels.repeated()).flatten() {
        return Err(file.damaged(&format!("two items have the label {}", quote(label))));
    }
    Ok((labels, geometry, Training::from_json(&description.training)))
}

fn check_finite(file: &TensorFile, points: &[f32]) -> Result<()> {
    // A fold has no early exit, so it vectorises.
    let finite = points
        .iter()
        .fold(true, |finite, number| finite & number.is_finite());
    finite
        .then_some(())
        .ok_or_else(|| file.damaged("a point is NaN or infinite"))
}
