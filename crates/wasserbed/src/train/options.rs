use std::path::PathBuf;
use std::time::Duration;

use wasserbed_ot::{Accuracy, Gradient, Ground, Settings};

use crate::choice::choice;
use crate::run::Run;
use crate::{Error, Geometry, Model, Observer, Result};

choice! {
    /// Where the work is done.
    #[derive(Default)]
    Device, "device" {
        /// The processor's cores.
        #[default]
        Cpu = "cpu",
        /// A graphics processor.
        Gpu = "gpu",
    }
}

/// The options that every task shares. Where one is `None`, the task chooses.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TrainOptions {
    /// Points in a cloud; 1 is an ordinary vector.
    pub points: Option<usize>,
    /// Coordinates of a point.
    pub dim: Option<usize>,
    /// The metric between points.
    pub ground: Option<Ground>,
    /// The cost is the ground distance to this power.
    pub p: Option<f64>,
    /// The weight λ of the entropy; 0 is exact transport.
    pub reg: Option<f64>,
    /// Trains with this many Sinkhorn iterations instead of converging. Results still converge.
    pub iterations: Option<u32>,
    /// How the distance is differentiated: implicitly, or unrolled if `iterations` is set.
    pub gradient: Option<Gradient>,
    /// The length of the run.
    pub epochs: Option<usize>,
    /// The highest learning rate.
    pub rate: Option<f32>,
    /// The weight of a penalty on the mean squared distance of a cloud's points from their centre.
    pub compactness: Option<f32>,
    /// With the same input and options, a seed gives the same model at any thread count.
    pub seed: u64,
    /// The number of threads; all cores if `None`.
    pub threads: Option<usize>,
    /// Where the steps are computed.
    pub device: Device,
    /// Starts from this model's clouds for the items that it has, and takes its geometry.
    pub init: Option<Model>,
    /// Saves the run here at intervals, and when it is stopped.
    pub checkpoint: Option<PathBuf>,
    /// The time between checkpoints; [`Self::CHECKPOINT_EVERY`] if `None`.
    pub checkpoint_every: Option<Duration>,
    /// Carries on from `checkpoint`.
    pub resume: bool,
}

impl TrainOptions {
    /// The default time between checkpoints.
    pub const CHECKPOINT_EVERY: Duration = Duration::from_secs(10);
    const MOST_EPOCHS: usize = 1_000_000_000;

    /// Checks what can be checked before any input is read: ranges, conflicts and the checkpoint.
    pub fn validate(&self) -> Result<()> {
        let geometry = self.geometry(Geometry::new(1, 1))?;
        self.solver_settings(&geometry).validate()?;
        let most = Self::MOST_EPOCHS;
        if let Some(epochs) = self.epochs.filter(|epochs| !(1..=most).contains(epochs)) {
            return Err(Error::option(
                "epochs",
                format!("must be from 1 to {most}, not {epochs}"),
            ));
        }
        if let Some(rate) = self.rate.filter(|&rate| !(rate.is_finite() && rate > 0.0)) {
            return Err(Error::option(
                "rate",
                format!("must be a finite number above 0, not {rate}"),
            ));
        }
        if let Some(weight) = self
            .compactness
            .filter(|&weight| !(weight.is_finite() && weight >= 0.0))
        {
            let problem = format!("must be a finite number of at least 0, not {weight}");
            return Err(Error::option("compactness", problem));
        }
        if self.gradient == Some(Gradient::Unrolled) && self.iterations.is_none() {
            return Err(Error::option(
                "gradient",
                "unrolled needs a number of steps to unroll; set --iterations",
            ));
        }
        crate::run::check_threads(self.threads)?;
        crate::device::check(self.device)?;
        super::checkpoint::check_ready(self)
    }

    /// Makes a run that was interrupted before its loop began one that `resume` accepts. Any other
    /// error passes through. The tasks do this themselves; call it for work that comes before them.
    pub fn save_interruption(&self, error: Error) -> Error {
        match (error, &self.checkpoint) {
            (Error::Interrupted { checkpoint: None }, Some(path)) => {
                let saved = if self.resume {
                    Ok(())
                } else {
                    super::checkpoint::save_unstarted(path)
                };
                saved.err().unwrap_or(Error::Interrupted {
                    checkpoint: Some(path.clone()),
                })
            }
            (error, _) => error,
        }
    }

    /// Does a task's work on these options' threads.
    pub(crate) fn run<T: Send>(
        &self,
        observer: &mut dyn Observer,
        work: impl FnOnce(&Run) -> Result<T> + Send,
    ) -> Result<T> {
        Run::start(self.threads, observer, work).map_err(|error| self.save_interruption(error))
    }

    /// The geometry to train: that of `init`, or else the task's `default` with these options on top.
    pub(crate) fn geometry(&self, default: Geometry) -> Result<Geometry> {
        let base = self.init.as_ref().map_or(default, |init| *init.geometry());
        let geometry = Geometry {
            points: self.points.unwrap_or(base.points),
            dim: self.dim.unwrap_or(base.dim),
            ground: self.ground.unwrap_or(base.ground),
            p: self.p.unwrap_or(base.p),
            reg: self.reg.unwrap_or(base.reg),
            scale: base.scale,
        };
        geometry.validate()?;
        let changes = [
            ("points", geometry.points != base.points),
            ("dim", geometry.dim != base.dim),
            ("ground", geometry.ground != base.ground),
            ("p", geometry.p != base.p),
            ("reg", geometry.reg != base.reg),
        ];
        match changes
            .into_iter()
            .find(|&(_, changed)| changed && self.init.is_some())
        {
            Some((name, _)) => {
                let Geometry { p, reg, .. } = base;
                let problem = format!(
                    "must match the existing model, which has {base}, p {p} and reg {reg}; leave it out"
                );
                Err(Error::option(name, problem))
            }
            None => Ok(geometry),
        }
    }

    /// Options for adding items to `model`, whose geometry is kept.
    pub(crate) fn extending(&self, model: &Model) -> Result<Self> {
        if self.init.is_some() {
            return Err(Error::option(
                "init",
                "cannot be used when adding items to a model",
            ));
        }
        Ok(Self {
            init: Some(model.clone()),
            ..self.clone()
        })
    }

    pub(crate) fn gradient_rule(&self) -> Gradient {
        self.gradient.unwrap_or(match self.iterations {
            Some(_) => Gradient::Unrolled,
            None => Gradient::Implicit,
        })
    }

    pub(crate) fn solver_settings(&self, geometry: &Geometry) -> Settings {
        Settings {
            iterations: self.iterations,
            accuracy: Accuracy::Training,
            ..geometry.settings()
        }
    }
}
