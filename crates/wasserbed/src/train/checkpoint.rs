//! A checkpoint is a model file with the optimiser's state, and a record of which run it is from.

use std::path::Path;

use safetensors::Dtype;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::TrainOptions;
use super::backend::{State, Totals};
use crate::model::tensors::{self, Tensor, TensorFile};
use crate::{Error, Model, Result, output};

const RECORD: &str = "checkpoint";
const MOMENTS: &str = "optimizer_moments";
const SCALE: &str = "optimizer_scale";

/// Which run a checkpoint belongs to, and how far it has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// The steps taken.
    pub step: u64,
    /// 0 for a run that was stopped before its loop began, and has no clouds yet.
    pub steps: u64,
    /// The totals of the latest epoch so far.
    pub epoch: Totals,
    /// The input's [`Fingerprint`].
    pub input: String,
    /// Everything else that the result depends on, by name.
    pub settings: Map<String, Value>,
}

/// A digest of a task's input as it was read, which tells a changed input from the same one.
#[derive(Clone, Default)]
pub(crate) struct Fingerprint {
    checksum: crc32fast::Hasher,
    length: u64,
}

impl Fingerprint {
    pub fn add<T: bytemuck::Pod>(&mut self, values: &[T]) -> &mut Self {
        self.checksum.update(bytemuck::cast_slice(values));
        self.length += size_of_val(values) as u64;
        self
    }

    pub fn add_labels<'a>(&mut self, labels: impl Iterator<Item = &'a str>) -> &mut Self {
        // No UTF-8 text holds the byte 255.
        labels.fold(self, |digest, label| {
            digest.add(label.as_bytes()).add(&[u8::MAX])
        })
    }

    pub fn finish(&self) -> String {
        format!("{:08x}-{}", self.checksum.clone().finalize(), self.length)
    }
}

/// Refuses, before any work, a checkpoint that cannot be written or resumed, or would be lost.
pub(super) fn check_ready(options: &TrainOptions) -> Result<()> {
    let Some(path) = &options.checkpoint else {
        return match options.resume {
            true => Err(Error::option(
                "resume",
                "needs the file to carry on from; set --checkpoint",
            )),
            false => Ok(()),
        };
    };
    output::check(path)?;
    if options.resume {
        if !path.exists() {
            return Err(Error::model(
                path,
                "does not exist, so there is no checkpoint to resume; leave out --resume to start the run",
            ));
        }
        return open(path).map(drop);
    }
    if !path.metadata().is_ok_and(|file| file.len() > 0) {
        return Ok(());
    }
    match open(path) {
        Ok((_, record)) if record.step == 0 || record.step == record.steps => Ok(()),
        Ok(_) => Err(Error::model(
            path,
            "holds an unfinished run; add --resume to carry it on, or delete it to start again",
        )),
        Err(_) => Err(Error::model(
            path,
            "exists and is not a checkpoint; delete it, or give --checkpoint another name",
        )),
    }
}

fn open(path: &Path) -> Result<(TensorFile, Record)> {
    let file = TensorFile::open(path, Model::FORMAT)?;
    let record = file.description.get(RECORD).ok_or_else(|| {
        Error::model(
            path,
            "is a model, not a checkpoint; to train on from its clouds, give it to --init",
        )
    })?;
    let record = Record::deserialize(record)
        .map_err(|cause| file.damaged(&format!("in its checkpoint record, {cause}")))?;
    Ok((file, record))
}

pub(super) fn save(path: &Path, model: &Model, state: &State, record: &Record) -> Result<()> {
    let more = Map::from_iter([(RECORD.into(), json!(record))]);
    let tensors = vec![
        Tensor::flat(MOMENTS, Dtype::F32, &state.moments),
        Tensor::flat(SCALE, Dtype::F32, &state.scale),
    ];
    output::write(path, |writer| model.write(writer, more, tensors))
}

pub(super) fn save_unstarted(path: &Path) -> Result<()> {
    let description = json!({ "format": Model::FORMAT, RECORD: Record::default() });
    output::write(path, |writer| {
        tensors::write(writer, &description, Vec::new())
    })
}

/// Replaces a fresh `state` and `record` with the saved ones, if those are from the same run.
pub(super) fn resume(path: &Path, state: &mut State, record: &mut Record) -> Result<()> {
    let (file, saved) = open(path)?;
    if saved.steps == 0 {
        return Ok(());
    }
    let mut changes = Vec::new();
    if saved.input != record.input {
        changes.push("the input has changed".into());
    }
    // A setting that the checkpoint lacks is one that a later release added.
    for (name, then) in &saved.settings {
        let now = record.settings.get(name).unwrap_or(&Value::Null);
        if now != then {
            let show = |value: &Value| {
                if value.is_null() {
                    "not set".into()
                } else {
                    value.to_string()
                }
            };
            changes.push(format!(
                "{} was {} and is now {}",
                name.replace('_', "-"),
                show(then),
                show(now)
            ));
        }
    }
    if changes.is_empty() && saved.steps != record.steps {
        changes.push(format!(
            "it had {} steps and now has {}",
            saved.steps, record.steps
        ));
    }
    if !changes.is_empty() {
        let changes = changes.join("; ");
        let problem = format!(
            "is from another run: {changes}. Resume with the same input and settings, or give it to --init"
        );
        return Err(Error::model(path, problem));
    }
    let points = Model::read(&file)?.points().to_vec();
    let moments: Vec<f32> = file.values(MOMENTS, Dtype::F32)?;
    let fits = points.len() == state.points.len()
        && moments.len() == state.moments.len()
        && saved.step <= saved.steps;
    let scale = file
        .values::<f32>(SCALE, Dtype::F32)?
        .try_into()
        .ok()
        .filter(|_| fits);
    let scale = scale.ok_or_else(|| file.damaged("its optimiser state does not fit its clouds"))?;
    *state = State {
        points,
        moments,
        scale,
    };
    (record.step, record.epoch) = (saved.step, saved.epoch);
    Ok(())
}
