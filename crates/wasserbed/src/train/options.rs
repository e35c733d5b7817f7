use std::path::PathBuf;
use std::time::Duration;

use wasserbed_map::Neighbors;
use wasserbed_ot::{Accuracy, Gradient, Ground, Settings};

use crate::base::error::{check_range, on, option, use_cpu};
use crate::base::fingerprint::Fingerprint;
use crate::base::output::Lock;
use crate::query::device::Device;
use crate::{Error, ErrorKind, Geometry, Model, Result, Team};

/// The options that every task shares. Where one is `None`, the task chooses.
#[derive(Clone, Debug, Default)]
pub struct TrainOptions {
    /// Points in a cloud; 1 is an ordinary vector.
    pub points: Option<usize>,
    /// Coordinates of a point.
    pub dim: Option<usize>,
    /// The metric between points.
    pub ground: Option<Ground>,
    /// Whether a ground distance `r` becomes `r / √(1 + r²)`, as on a map.
    pub bounded: Option<bool>,
    /// For a map, from 0 to 1: how freely an item takes overflow places to keep more neighbours.
    pub spread: Option<f64>,
    /// For a new map, from 2 to 128: how many of its nearest attract an item in the layout. The
    /// default is 40.
    pub n_neighbors: Option<usize>,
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
    /// With the same input and options, a seed gives the same model at any thread count.
    pub seed: u64,
    /// The number of threads; all cores if `None`.
    pub threads: Option<usize>,
    /// Where the steps are computed.
    pub device: Device,
    /// Starts from this model's clouds for the items that it has, and takes its geometry and its fit.
    pub init: Option<Model>,
    /// Saves the run here at intervals, and when it is stopped. No other run can use it meanwhile.
    pub checkpoint: Option<PathBuf>,
    /// The time between checkpoints; [`Self::CHECKPOINT_EVERY`] if `None`.
    pub checkpoint_every: Option<Duration>,
    /// Carries on from `checkpoint`.
    pub resume: bool,
    /// The processes that train this model together. Each gives the same input and options, and
    /// gets the same model. Only the leader writes the checkpoint.
    pub team: Team,
    /// The parts that a team's work is cut into; [`Self::SHARDS`] if `None`. The result depends on
    /// this number, and not on that of the processes, of which only this many take steps.
    pub shards: Option<usize>,
}

impl TrainOptions {
    /// The default time between checkpoints.
    pub const CHECKPOINT_EVERY: Duration = Duration::from_secs(10);
    /// The default for `shards`.
    pub const SHARDS: usize = 16;
    const MOST_SHARDS: usize = 1024;
    const MOST_EPOCHS: usize = 1_000_000_000;

    /// Checks what can be checked before any input is read: ranges, conflicts and the checkpoint.
    pub fn validate(&self) -> Result<()> {
        let geometry = self.geometry(Geometry::new(1, 1))?;
        self.solver_settings(&geometry).validate()?;
        check_range("epochs", self.epochs, 1..=Self::MOST_EPOCHS)?;
        check_range("spread", self.spread, 0.0..=1.0)?;
        check_range("n_neighbors", self.n_neighbors, 2..=Neighbors::MOST)?;
        check_range("shards", self.shards, 1..=Self::MOST_SHARDS)?;
        if let Some(rate) = self.rate.filter(|&rate| !(rate.is_finite() && rate > 0.0)) {
            let problem = format!("must be a finite number above 0, not {rate}");
            return Err(Error::option("rate", problem));
        }
        if self.gradient == Some(Gradient::Unrolled) && self.iterations.is_none() {
            let problem = "unrolled needs a number of steps to unroll";
            return Err(Error::option("gradient", problem).advise("set {}", [option("iterations")]));
        }
        if self.shards.is_some() && !self.team.is_joined() {
            let lack = Error::option("shards", "is for a run on several machines");
            return Err(lack.advise("add {}", [on("mpi")]));
        }
        if self.team.is_joined() && self.device != Device::Cpu {
            let problem = "cannot be a GPU in a run on several machines";
            return Err(Error::option("device", problem).with(use_cpu()));
        }
        crate::base::run::check_threads(self.threads)?;
        crate::query::device::check(self.device)?;
        self.claim_checkpoint().map(drop)
    }

    /// Refuses a checkpoint that this run cannot use, and keeps other runs from it while the lock lives.
    pub(super) fn claim_checkpoint(&self) -> Result<Option<Lock>> {
        let Some(path) = &self.checkpoint else {
            let lack = Error::option("resume", "needs the file to carry on from");
            return if self.resume {
                Err(lack.advise("set {}", [option("checkpoint")]))
            } else {
                Ok(None)
            };
        };
        super::checkpoint::claim(path, self.resume, self.team.is_leader())
    }

    /// The `reg` of the run that is being resumed.
    pub(crate) fn resumed_reg(&self) -> Result<Option<f64>> {
        let path = self.checkpoint.as_deref().filter(|_| self.resume);
        path.map_or(Ok(None), super::checkpoint::saved_reg)
    }

    /// The shards of a team's run.
    pub(crate) fn shard_count(&self) -> Option<usize> {
        (self.team.is_joined()).then(|| self.shards.unwrap_or(Self::SHARDS))
    }

    /// Makes a run that was interrupted before its loop began one that `resume` accepts. Any other
    /// error passes through. The tasks do this themselves; call it for work that comes before them.
    pub fn save_interruption(&self, error: Error) -> Error {
        let (ErrorKind::Interrupted(None), Some(path)) = (&error.kind, &self.checkpoint) else {
            return error;
        };
        let saved = match self.resume || !self.team.is_leader() {
            true => Ok(()),
            false => super::checkpoint::save_unstarted(path),
        };
        saved.err().unwrap_or(Error::interrupted(Some(path)))
    }

    /// Adds every option that the result depends on to a digest.
    pub(crate) fn add_to(&self, digest: &mut Fingerprint) {
        let deciding = Self {
            threads: None,
            device: Device::default(),
            init: None,
            checkpoint: None,
            checkpoint_every: None,
            resume: false,
            team: Team::default(),
            shards: self.shard_count(),
            ..self.clone()
        };
        digest.add(format!("{deciding:?}").as_bytes());
        if let Some(init) = &self.init {
            digest.add_labels(init.labels().iter()).add(init.points());
        }
    }

    /// The geometry to train: that of `init`, or else the task's `default` with these options on top.
    pub(crate) fn geometry(&self, default: Geometry) -> Result<Geometry> {
        let base = self.init.as_ref().map_or(default, |init| *init.geometry());
        let geometry = Geometry {
            points: self.points.unwrap_or(base.points),
            dim: self.dim.unwrap_or(base.dim),
            ground: self.ground.unwrap_or(base.ground),
            bounded: self.bounded.unwrap_or(base.bounded),
            p: self.p.unwrap_or(base.p),
            reg: self.reg.unwrap_or(base.reg),
            scale: base.scale,
        };
        geometry.validate()?;
        let changes = [
            ("points", geometry.points != base.points),
            ("dim", geometry.dim != base.dim),
            ("ground", geometry.ground != base.ground),
            ("bounded", geometry.bounded != base.bounded),
            ("p", geometry.p != base.p),
            ("reg", geometry.reg != base.reg),
        ];
        let changed = changes.into_iter().find(|change| change.1);
        let Some((name, _)) = changed.filter(|_| self.init.is_some()) else {
            return Ok(geometry);
        };
        let Geometry { p, reg, .. } = base;
        let problem =
            format!("must match the existing model, which has {base}, p {p} and reg {reg}");
        Err(Error::option(name, problem).with("leave it out"))
    }

    /// For work that comes before a run.
    pub(crate) fn without_checkpoint(&self) -> Self {
        Self {
            checkpoint: None,
            resume: false,
            ..self.clone()
        }
    }

    /// Options for adding items to `model`, whose geometry is kept.
    pub(crate) fn extending(&self, model: &Model) -> Result<Self> {
        let conflicts = [
            ("init", self.init.is_some()),
            ("comm", self.team.is_joined()),
        ];
        if let Some((name, _)) = conflicts.into_iter().find(|conflict| conflict.1) {
            return Err(Error::option(
                name,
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
