//! A checkpoint is a model file with its source, the optimiser's state, a record of which run it is from, and
//! what the task prepared.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::backend::{State, Totals};
use crate::Remedy;
use crate::base::error::{on, option};
use crate::base::output::{self, Lock};
use crate::base::run::Run;
use crate::model::tensors::{self, Tensor, TensorFile};
use crate::model::upgrade;
use crate::{Error, ErrorKind, Model, Result};

const RECORD: &str = "checkpoint";
const MOMENTS: &str = "optimizer_moments";
const SCALE: &str = "optimizer_scale";
const PREPARED: &str = "prepared";
pub(super) const OTHER_STATE: &str =
    "starts from another state than rank 0; keep the checkpoint where every rank can read it";

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Position {
    /// The steps taken.
    pub step: u64,
    /// 0 for a run that was stopped before its loop began, and has no clouds yet.
    pub steps: u64,
    /// The totals of the latest epoch so far.
    pub epoch: Totals,
}

/// Which run a checkpoint belongs to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Record {
    #[serde(flatten)]
    at: Position,
    /// A digest of the input.
    input: String,
    /// The model's record of training, by name, so that a difference can be named.
    settings: Map<String, Value>,
    /// A digest of all that the prepared input depends on, if the file holds that input.
    #[serde(default)]
    prepared: Option<String>,
}

/// The checkpoint of one run.
pub(super) struct Checkpoint<'a> {
    pub path: &'a Path,
    resume: bool,
    input: String,
    prepared_from: String,
    prepared: Option<Vec<u8>>,
    every: Duration,
    tried: Instant,
    is_failing: bool,
}

impl<'a> Checkpoint<'a> {
    /// `input` and `prepared_from` are the digests of [`Record`].
    pub fn new(
        path: &'a Path,
        resume: bool,
        every: Duration,
        [input, prepared_from]: [String; 2],
    ) -> Self {
        Self {
            path,
            resume,
            input,
            prepared_from,
            prepared: None,
            every,
            tried: Instant::now(),
            is_failing: false,
        }
    }

    /// What the run that is being resumed had prepared, if this one would prepare the same.
    pub fn prepared<P: DeserializeOwned>(&mut self) -> Result<Option<P>> {
        if !self.resume {
            return Ok(None);
        }
        let (file, record) = open(self.path)?;
        if record.prepared.as_ref() != Some(&self.prepared_from) {
            return Ok(None);
        }
        let bytes = file.bytes::<u8>(PREPARED, None)?;
        let prepared = postcard::from_bytes(bytes).ok();
        self.prepared = prepared.is_some().then(|| bytes.into());
        Ok(prepared)
    }

    /// Puts `prepared` in every save of an unfinished run.
    pub fn keep(&mut self, prepared: &impl Serialize) -> Result<()> {
        if self.prepared.is_none() {
            let unfit = |cause| Error::data(format!("the prepared input cannot be saved: {cause}"));
            self.prepared = Some(postcard::to_stdvec(prepared).map_err(unfit)?);
        }
        Ok(())
    }

    pub fn save(&self, model: &Model, state: &State, at: &Position) -> Result<()> {
        let prepared = self.prepared.as_ref().filter(|_| at.step < at.steps);
        let record = Record {
            at: *at,
            input: self.input.clone(),
            settings: settings_of(model),
            prepared: prepared.map(|_| self.prepared_from.clone()),
        };
        let more = Map::from_iter([(RECORD.into(), json!(record))]);
        let mut tensors = vec![
            Tensor::flat(MOMENTS, &state.moments),
            Tensor::flat(SCALE, &state.scale),
        ];
        tensors.extend(prepared.map(|bytes| Tensor::flat(PREPARED, bytes)));
        output::write(self.path, |writer| model.write(writer, more, tensors))
    }

    pub fn is_due(&self) -> bool {
        self.tried.elapsed() >= self.every
    }

    /// Turns a failure to write into a warning, once for failures in a row, so that the run goes on.
    pub fn tolerate(&mut self, saved: Result<()>, run: &Run) -> Result<()> {
        let was_failing = std::mem::replace(&mut self.is_failing, saved.is_err());
        self.tried = Instant::now();
        match saved {
            Err(error) if !matches!(error.kind, ErrorKind::File(_)) => return Err(error),
            Err(error) if !was_failing => {
                run.warn(format!("{error}; the run goes on without this checkpoint"))
            }
            _ => {}
        }
        Ok(())
    }

    /// Replaces a fresh `state` and position with the saved ones, if those are from the run that
    /// begins with `start`.
    pub fn resume(
        &self,
        start: &Model,
        state: &mut State,
        at: &mut Position,
        run: &Run,
    ) -> Result<()> {
        if !self.resume {
            return Ok(());
        }
        let (file, saved) = open_to_resume(self.path)?;
        if saved.at.steps == 0 {
            return Ok(());
        }
        let changes = self
            .changes(&saved, &settings_of(start), at.steps)
            .join("; ");
        if !changes.is_empty() {
            let problem = format!("is from another run: {changes}");
            return Err(Error::model(self.path, problem).advise(
                "resume with the same input and settings, or give it to {}",
                [option("init")],
            ));
        }
        let points = Model::read(&file, None)?.points().to_vec();
        let moments: Vec<f32> = file.values(MOMENTS)?;
        let fits = points.len() == state.points.len()
            && moments.len() == state.moments.len()
            && saved.at.step <= saved.at.steps;
        let scale = file.values::<f32>(SCALE)?.try_into().ok();
        let scale = (scale.filter(|_| fits))
            .ok_or_else(|| file.damaged("its optimiser state does not fit its clouds"))?;
        *state = State {
            points,
            moments,
            scale,
        };
        *at = saved.at;
        let (path, Position { step, steps, .. }) = (self.path.display(), *at);
        run.note(format!("resuming from {path} at step {step} of {steps}"));
        Ok(())
    }

    fn changes(&self, saved: &Record, settings: &Map<String, Value>, steps: u64) -> Vec<String> {
        let mut changes = Vec::new();
        if saved.input != self.input {
            changes.push("the input has changed".into());
        }
        let names: BTreeSet<_> = saved.settings.keys().chain(settings.keys()).collect();
        // An older checkpoint does not say how its input was read, which the input's digest covers.
        let of_reading = "tokens segmented columns label_column own_labels matrix";
        let is_compared = |name: &&String| {
            saved.settings.contains_key(*name) || !of_reading.split(' ').any(|it| it == *name)
        };
        for name in names.into_iter().filter(is_compared) {
            let [then, now] =
                [&saved.settings, settings].map(|settings| match settings.get(name) {
                    None | Some(Value::Null) => "not set".into(),
                    Some(value) => value.to_string(),
                });
            if now != then {
                changes.push(format!(
                    "{} was {then} and is now {now}",
                    name.replace('_', "-")
                ));
            }
        }
        if changes.is_empty() && saved.at.steps != steps {
            let then = saved.at.steps;
            changes.push(format!("it had {then} steps and now has {steps}"));
        }
        changes
    }
}

/// Takes a checkpoint for one run, before any work. Of a team, only the leader writes and locks it.
pub(super) fn claim(path: &Path, resume: bool, is_leader: bool) -> Result<Option<Lock>> {
    let lock = is_leader.then(|| output::check(path).and_then(|()| Lock::take(path)));
    let lock = lock.transpose()?;
    check_ready(path, resume).map(|()| lock)
}

/// Refuses a checkpoint that cannot be resumed, or would be lost.
fn check_ready(path: &Path, resume: bool) -> Result<()> {
    let refuse = |problem, remedy| Err(Error::model(path, problem).with(remedy));
    if resume {
        if !path.exists() {
            let problem = "does not exist, so there is no checkpoint to resume";
            return refuse(
                problem,
                Remedy::new("leave out {} to start the run", [on("resume")]),
            );
        }
        return open_to_resume(path).map(drop);
    }
    if !path.metadata().is_ok_and(|file| file.len() > 0) {
        return Ok(());
    }
    match open(path) {
        Ok((_, Record { at, .. })) if at.step == 0 || at.step == at.steps => Ok(()),
        Ok(_) => refuse(
            "holds an unfinished run",
            Remedy::new(
                "add {} to carry it on, or delete it to start again",
                [on("resume")],
            ),
        ),
        Err(_) => refuse(
            "exists and is not a checkpoint",
            Remedy::new("delete it, or give {} another name", [option("checkpoint")]),
        ),
    }
}

/// The `reg` of the run in a checkpoint, if that had begun.
pub(super) fn saved_reg(path: &Path) -> Result<Option<f64>> {
    Ok(open(path)?.1.settings.get("reg").and_then(Value::as_f64))
}

fn settings_of(model: &Model) -> Map<String, Value> {
    json!(model.training())
        .as_object()
        .cloned()
        .unwrap_or_default()
}

fn open(path: &Path) -> Result<(TensorFile, Record)> {
    let file = TensorFile::map(path)?;
    let record = file.description.get(RECORD);
    let record = record.ok_or_else(|| use_init(path, "is a model, not a checkpoint"))?;
    let record = Record::deserialize(record)
        .map_err(|cause| file.damaged(&format!("in its checkpoint record, {cause}")))?;
    Ok((file, record))
}

/// [`open`], with the settings in today's form.
fn open_to_resume(path: &Path) -> Result<(TensorFile, Record)> {
    let (file, mut record) = open(path)?;
    if file.format < 3 {
        let problem = "is from a recipe that this version no longer has";
        let refusal = match record.settings.contains_key("added") {
            true => Error::model(path, problem).advise(
                "delete it, and add the items again without {}",
                [on("resume")],
            ),
            false => use_init(path, problem),
        };
        record.settings = upgrade::checkpoint_settings(record.settings).ok_or(refusal)?;
    }
    Ok((file, record))
}

fn use_init(path: &Path, problem: &str) -> Error {
    Error::model(path, problem).advise(
        "to train on from its clouds, give it to {}",
        [option("init")],
    )
}

pub(super) fn save_unstarted(path: &Path) -> Result<()> {
    // Another run may have begun while this one was reading.
    let _lock = claim(path, false, true)?;
    let description = json!({ "format": tensors::FORMAT, RECORD: Record::default() });
    output::write(path, |writer| {
        tensors::write(writer, &description, Vec::new())
    })
}
