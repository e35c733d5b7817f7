//! What a task is: a way from an input to a [`Plan`].

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasserbed_io::Remedy;

use super::{Batching, Decay, Loss, Optimizer, Sampler, Schedule, Sharing, TrainOptions, Trained};
use crate::base::error::option;
use crate::base::fingerprint::Fingerprint;
use crate::base::memory;
use crate::base::run::Run;
use crate::model::TaskSettings;
use crate::{Error, Geometry, Model, Result};

/// What the process takes with no data.
const PROGRAM_BYTES: f64 = 16e6;

/// What a model records of its task, and a digest of the input.
pub type Identity = (TaskSettings, Fingerprint);

/// Something to learn. [`fit`](super::fit) and [`extend`](super::extend) call these methods in
/// order, and do the rest: the loop, checkpoints and the report. All of them must be deterministic,
/// so that a run can resume.
pub trait Task: Sized {
    /// What is slow to work out from the input, such as neighbours. A checkpoint keeps it.
    type Prepared: Serialize + DeserializeOwned;

    /// A resumed run must have the same.
    fn identity(&self) -> Identity;

    /// The slow work before the loop, which a resumed run leaves out.
    fn prepare(&mut self, setup: &Setup) -> Result<Self::Prepared>;

    /// What to train. When items are added, the start has the rows of [`Setup::base`] first.
    fn plan<'a>(&'a mut self, prepared: &'a Self::Prepared, setup: &Setup) -> Result<Plan<'a>>;

    /// Completes the model and its report.
    fn finish(self, _: Self::Prepared, _trained: &mut Trained, _: &Setup) -> Result<()> {
        Ok(())
    }
}

/// All that the loop needs. The user's options replace the rate.
pub struct Plan<'a> {
    /// The first clouds.
    pub start: Model,
    /// The pairs.
    pub sampler: Box<dyn Sampler + 'a>,
    /// What is minimised.
    pub loss: Box<dyn Loss + 'a>,
    /// The length of the run, and of its steps.
    pub batching: Batching,
    /// How rows move.
    pub optimizer: Optimizer,
    /// What changes over the run.
    pub schedule: Schedule,
    /// Learns a factor on every distance, which the model's scale takes up.
    pub learn_scale: bool,
    /// The epochs that the rate was chosen for. A shorter run from a trained model lowers it.
    pub usual_epochs: Option<usize>,
    /// How a [team](TrainOptions::team) shares the steps.
    pub sharing: Sharing,
}

impl<'a> Plan<'a> {
    /// A plan with Adam, at a rate that falls in a straight line from `rate`.
    pub fn new(
        start: Model,
        sampler: impl Sampler + 'a,
        loss: impl Loss + 'a,
        batching: Batching,
        rate: f32,
    ) -> Self {
        Self {
            start,
            sampler: Box::new(sampler),
            loss: Box::new(loss),
            batching,
            optimizer: Optimizer::Adam,
            schedule: Schedule::new(rate, Decay::Linear),
            learn_scale: false,
            usual_epochs: None,
            sharing: Sharing::None,
        }
    }
}

/// What a task is run with.
pub struct Setup<'a> {
    /// The user's options. When items are added, `init` is the `base`.
    pub options: &'a TrainOptions,
    /// The model that items are added to, whose clouds never move.
    pub base: Option<&'a Model>,
    /// For notes and progress.
    pub run: &'a Run<'a>,
}

/// An input's items among the rows of the model that is being made.
#[derive(Clone, Debug)]
pub struct RowMapping {
    /// Every row's label: those of [`Setup::base`], and then the input's others in their order.
    pub labels: Vec<String>,
    /// Each input item's row.
    pub rows: Vec<u32>,
    /// The input items that the base lacks.
    pub new: Vec<u32>,
}

impl Setup<'_> {
    /// This many rows at the start of the table never move.
    pub fn frozen(&self) -> usize {
        self.base.map_or(0, Model::len)
    }

    /// The geometry to train: an existing model's, or else `default` with the options on top.
    pub fn geometry(&self, default: Geometry) -> Result<Geometry> {
        self.options.geometry(default)
    }

    /// Gives each of an input's items its row. It is an error if none is new.
    pub fn map_rows(&self, items: &[String]) -> Result<RowMapping> {
        let known = self.base.into_iter().flat_map(|base| base.labels().iter());
        let mut labels: Vec<_> = known.map(String::from).collect();
        let (mut rows, mut new) = (Vec::new(), Vec::new());
        for (item, label) in (0..).zip(items) {
            let row = self.base.and_then(|base| base.labels().find(label));
            rows.push(row.unwrap_or(labels.len()) as u32);
            if row.is_none() {
                labels.push(label.clone());
                new.push(item);
            }
        }
        if self.base.is_some() && new.is_empty() {
            let cause = "the model already has every item of the input, so there is nothing to add";
            let remedy =
                "give new items labels of their own or, to train its clouds further, use {}";
            return Err(Error::data(cause).advise(remedy, [option("init")]));
        }
        Ok(RowMapping { labels, rows, new })
    }

    /// Refuses a table that cannot be trained in this machine's memory beside `other_bytes`.
    pub fn check_memory(&self, items: usize, geometry: &Geometry, other_bytes: f64) -> Result<()> {
        // The start, the points, two moments, a step's gradients, and the copy that is saved.
        // A team also holds the state before a round, and its changes on their way.
        let copies = if self.options.team.is_joined() {
            9.0
        } else {
            6.0
        };
        let table = copies * (items * size_of::<f32>()) as f64 * geometry.numbers() as f64;
        let work = format!("training {items} items, each {geometry},");
        self.run.expect_bytes(PROGRAM_BYTES + table + other_bytes);
        memory::require(
            table + other_bytes,
            &work,
            Remedy::new(
                "use fewer items, {} or {}",
                [option("points"), option("dim")],
            ),
        )
    }

    /// Gives each label that [`TrainOptions::init`] has its cloud from there, and says which those
    /// are. `points` is `[labels, points, dim]`.
    pub fn copy_known_clouds(&self, labels: &[String], points: &mut [f32]) -> Result<Vec<bool>> {
        let Some(init) = &self.options.init else {
            return Ok(vec![false; labels.len()]);
        };
        let clouds = points.chunks_exact_mut(init.geometry().numbers());
        let copy = |(label, cloud): (&String, &mut [f32])| {
            let row = init.labels().find(label);
            row.map(|row| cloud.copy_from_slice(init.cloud(row)))
                .is_some()
        };
        let known: Vec<_> = labels.iter().zip(clouds).map(copy).collect();
        if !known.contains(&true) {
            return Err(Error::data(
                "the existing model has none of the input's items; check that both use the same labels",
            ));
        }
        Ok(known)
    }
}
