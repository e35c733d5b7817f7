//! Fitting clouds to links: an item's neighbours are nearest, then those a short walk away.

mod anchors;
mod steps;
mod two_kinds;
mod walks;

use two_kinds::TwoKinds;
use walks::Walks;

use super::related;
use crate::base::random;
use crate::input::graph::{Network, Source};
use crate::model::{Fit, TaskSettings};
use crate::train::loss::Logistic;
use crate::train::{Anneal, Batching, Fingerprint, Plan, Setup, Sharing, Task, Work};
use crate::{Error, Geometry, Ground, Model, Result, Trained};

/// An epoch is this many pairs for each item that moves.
const EPOCH_PAIRS_AN_ITEM: u64 = 256;
/// Two items at this distance are as likely to come from a walk as from a uniform draw.
const MARGIN: f32 = 1.0;
const STEEPNESS: f32 = 4.0;
/// What the bound makes of a distance of 1. Its slope there is the cube of this.
const BOUNDED_MARGIN: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// The deviation of the starting points.
const SPREAD: f32 = 0.1;
/// Steps almost as long as the margin let whole communities pass through each other early on.
const RATE: f32 = 0.7;
/// For clouds that are already in order, and for hyperbolic space, where a step goes much farther.
const GENTLE_RATE: f32 = 0.15;
const SOFTNESS: Anneal = Anneal(0.3, 0.03);
const STEP_PAIRS_AN_ITEM: usize = 8;
const EPOCH_ROUNDS: u64 = 8;
/// The default epochs are this over the square root of the items that move.
const EPOCHS_AT_ONE_ITEM: f64 = 600.0;

pub(super) struct Links<'a> {
    source: Source<'a>,
    labels: Vec<String>,
    network: Network,
    /// Each row's links in the input.
    degrees: Vec<u64>,
    two_kinds: Option<TwoKinds>,
}

impl<'a> Links<'a> {
    pub fn new(source: Source<'a>, setup: &Setup) -> Result<Self> {
        let roster = setup.roster(source.labels())?;
        let rows: Vec<_> = roster.rows.into_iter().map(Some).collect();
        let (labels, base) = (roster.labels, setup.base);
        let mut network = Network::new(source, labels.len(), &rows);
        if base.is_none() {
            network.require_links()?;
        }
        let degrees = related::degrees(&network.links, base.and_then(Model::counts));
        let kinds = base.map_or(source.kinds(), Model::kinds);
        let two_kinds = kinds.map(|kinds| TwoKinds::new(kinds.clone(), &labels));
        if let Some(two_kinds) = &two_kinds {
            network.links = two_kinds.complete(&network.links, &labels, base);
        }
        let task = Self {
            source,
            labels,
            network,
            degrees,
            two_kinds,
        };
        if let Some(base) = base {
            task.require_links_to(base, setup)?;
        }
        Ok(task)
    }

    fn require_links_to(&self, base: &Model, setup: &Setup) -> Result<()> {
        let is_old = (0..self.labels.len()).map(|row| row < base.len());
        let joined = self.network.spread_from(is_old.collect()).len();
        if joined == 0 {
            return Err(Error::data(
                "no new item is linked to an item of the model; check that both use the same labels",
            ));
        }
        let adrift = self.labels.len() - base.len() - joined;
        if adrift > 0 {
            setup.run.warn(format!(
                "{adrift} new items have no path to an item of the model, and are placed apart from all"
            ));
        }
        Ok(())
    }

    fn plan_walks(&self, start: Model, batching: Batching, setup: &Setup) -> Plan<'_> {
        let geometry = *start.geometry();
        let shrink = if geometry.bounded {
            BOUNDED_MARGIN
        } else {
            1.0
        };
        let loss = Logistic {
            margin: MARGIN * shrink,
            steepness: STEEPNESS / shrink.powi(3),
        };
        let gentle = setup.options.init.is_some() || geometry.ground == Ground::Hyperbolic;
        let rate = if gentle { GENTLE_RATE } else { RATE };
        let walks = Walks::new(&self.network, setup.frozen()).expect("a moving item has a link");
        Plan::new(start, walks, loss, batching, rate)
    }

    /// Small random clouds. With `init`, an item that it lacks starts beside a neighbour.
    fn start(&self, geometry: Geometry, setup: &Setup) -> Result<Model> {
        let (labels, links, numbers) = (&self.labels, &self.network.links, geometry.numbers());
        let an_item = self
            .two_kinds
            .as_ref()
            .map_or(0, |_| two_kinds::BYTES_AN_ITEM);
        let bytes = 8 * links.arc_count() + an_item * labels.len();
        setup.check_memory(labels.len(), &geometry, bytes as f64)?;
        let random = &mut random::stream(setup.options.seed, "start", [0, 0]);
        let mut points = random::normal(random, labels.len() * numbers, SPREAD);
        let known = setup.copy_known_clouds(labels, &mut points)?;
        let mut is_placed = known.clone();
        for (row, neighbor) in self.network.spread_from(known) {
            is_placed[row] = true;
            for at in 0..numbers {
                points[row * numbers + at] += points[neighbor * numbers + at];
            }
        }
        if self.two_kinds.is_some() {
            let common = two_kinds::common_start(&geometry);
            let clouds = points.chunks_exact_mut(numbers).zip(is_placed);
            for (cloud, _) in clouds.filter(|&(_, is_placed)| !is_placed) {
                (cloud.iter_mut().zip(&common)).for_each(|(number, common)| *number += common);
            }
        }
        Ok(Model::new(labels, points, geometry)?.with_counts(self.degrees.clone()))
    }
}

impl Task for Links<'_> {
    type Prepared = ();

    fn settings(&self) -> TaskSettings {
        let mut settings = self.source.settings(Fit::Links, None, None);
        if let TaskSettings::Graph(own) | TaskSettings::Pairs(own) = &mut settings {
            own.kinds = self.two_kinds.as_ref().map(|two| two.kinds.clone());
        }
        settings
    }

    fn fingerprint(&self) -> Fingerprint {
        self.source.fingerprint()
    }

    fn prepare(&mut self, setup: &Setup) -> Result<()> {
        let Network { links, non_links } = &self.network;
        if matches!(self.source, Source::Table(table) if table.has_values()) {
            setup.run.note(format!(
                "values are taken as strengths, and 0 as no link: {} links and {} listed non-links",
                links.arc_count() / 2,
                non_links.arc_count() / 2
            ));
        }
        let mut rows = 0..self.labels.len() as u32;
        if !links.has_lengths() && rows.all(|row| links.stranger_count(row) == 0) {
            setup.run.warn("every two items are linked, so nothing tells them apart and their clouds will coincide");
        }
        Ok(())
    }

    fn plan<'a>(&'a mut self, (): &'a (), setup: &Setup) -> Result<Plan<'a>> {
        let geometry = setup.geometry(related::default_geometry())?;
        let moving = self.labels.len() - setup.frozen();
        let epochs = (EPOCHS_AT_ONE_ITEM / (moving as f64).sqrt()).clamp(6.0, 100.0) as usize;
        let batching = Batching::new(
            setup.options.epochs.unwrap_or(epochs),
            moving as u64 * EPOCH_PAIRS_AN_ITEM,
            (STEP_PAIRS_AN_ITEM * moving).clamp(256, 1 << 16),
            Walks::GROUP,
            geometry.numbers(),
        );
        let start = self.start(geometry, setup)?;
        let (pairs, preparing) = (batching.position(batching.steps(), 0) as f64, 0.0);
        setup.forecast(&geometry, Work { pairs, preparing })?;
        let mut plan = match &self.two_kinds {
            Some(two_kinds) => two_kinds.plan(&self.network, start, batching, setup)?,
            None => self.plan_walks(start, batching, setup),
        };
        plan.schedule.softness = SOFTNESS;
        plan.sharing = Sharing::Owned(EPOCH_ROUNDS);
        plan.usual_epochs = Some(epochs);
        Ok(plan)
    }

    fn finish(self, (): (), trained: &mut Trained, setup: &Setup) -> Result<()> {
        if setup.base.is_none() {
            related::count(self.source, &mut trained.report.figures);
        }
        Ok(())
    }
}
