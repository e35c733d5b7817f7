//! Fitting clouds to links: an item's neighbours are nearest, then those a short walk away.

mod anchors;
mod kept;
mod transitions;
mod two_kinds;
mod walks;

pub(super) use kept::kept_links;
use two_kinds::TwoKinds;
use walks::Walks;

use super::related;
use crate::base::random;
use crate::input::graph::{Network, Source};
use crate::model::{Fit, TaskSettings};
use crate::train::loss::Logistic;
use crate::train::{Anneal, Batching, Identity, Plan, Setup, Sharing, Task, Work};
use crate::{Error, Geometry, Ground, Model, Result};

/// Two items at this distance are as likely to come from a walk as from a uniform draw.
const MARGIN: f32 = 1.0;
const STEEPNESS: f32 = 4.0;
/// d / √(1 + d²) at d = 1. Its derivative there is the cube of this.
const BOUNDED_MARGIN: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// The standard deviation of the starting points.
const SPREAD: f32 = 0.1;
/// Steps almost as long as the margin let whole communities pass through each other early on.
const RATE: f32 = 0.7;
/// For clouds that are already in order, and for hyperbolic space, where a step goes much farther.
const LOW_RATE: f32 = 0.15;
const SOFTNESS: Anneal = Anneal(0.3, 0.03);
/// How often several machines exchange their rows in an epoch.
const EPOCH_ROUNDS: u64 = 8;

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
        let mapping = setup.map_rows(source.labels())?;
        let rows: Vec<_> = mapping.rows.into_iter().map(Some).collect();
        let (labels, base) = (mapping.labels, setup.base);
        let mut network = Network::new(source, labels.len(), &rows);
        if base.is_none() && network.links.arc_count() == 0 {
            let cause = "no two different items are linked, so there is nothing to fit; check the file and its columns";
            return Err(Error::data(cause));
        }
        let degrees = related::degrees(&network.links, base.and_then(Model::counts));
        let kinds = base.map_or(source.kinds(), Model::kinds);
        let two_kinds = kinds.map(|kinds| TwoKinds::new(kinds.clone(), &labels));
        if let Some(two_kinds) = &two_kinds {
            network.links = two_kinds.complete(&network.links, &labels, base)?;
        }
        if let Some(old) = base.map(Model::len) {
            let joined = network.links.forest(|row| (row as usize) < old).len();
            related::check_joined(joined > 0, labels.len() - old - joined, setup)?;
        }
        Ok(Self {
            source,
            labels,
            network,
            degrees,
            two_kinds,
        })
    }

    /// The loss is the cross-entropy between a pair's label and sigmoid(steepness (margin - W)).
    fn plan_walks(&self, start: Model, batching: Batching, setup: &Setup) -> Plan<'_> {
        let Geometry {
            bounded, ground, ..
        } = *start.geometry();
        let shrink = if bounded { BOUNDED_MARGIN } else { 1.0 };
        let loss = Logistic {
            margin: MARGIN * shrink,
            steepness: STEEPNESS / shrink.powi(3),
        };
        let is_low = setup.options.init.is_some() || ground == Ground::Hyperbolic;
        let rate = if is_low { LOW_RATE } else { RATE };
        let walks = Walks::new(&self.network, setup.frozen());
        Plan::new(start, walks, loss, batching, rate)
    }

    /// Small random clouds. With `init`, an item that it lacks starts beside a neighbour.
    fn start(&self, geometry: Geometry, setup: &Setup) -> Result<Model> {
        let (labels, links, numbers) = (&self.labels, &self.network.links, geometry.numbers());
        let an_item = usize::from(self.two_kinds.is_some()) * two_kinds::BYTES_AN_ITEM;
        let bytes = 8 * links.arc_count() + an_item * labels.len();
        setup.check_memory(labels.len(), &geometry, bytes as f64)?;
        let random = &mut random::stream(setup.options.seed, "start", [0, 0]);
        let mut points = random::normal(random, labels.len() * numbers, SPREAD);
        let mut is_placed = setup.copy_known_clouds(labels, &mut points)?;
        for (row, neighbor) in links.forest(|row| is_placed[row as usize]) {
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

    fn identity(&self) -> Identity {
        let (mut settings, digest) = self.source.identity(Fit::Links, None, None);
        if let TaskSettings::Graph(own) | TaskSettings::Pairs(own) = &mut settings {
            own.kinds = self.two_kinds.as_ref().map(|two| two.kinds.clone());
        }
        (settings, digest)
    }

    fn prepare(&mut self, setup: &Setup) -> Result<()> {
        let Network { links, non_links } = &self.network;
        if matches!(self.source, Source::Table(table) if table.has_values()) {
            let [links, non_links] = [links, non_links].map(|pairs| pairs.arc_count() / 2);
            setup.run.note(format!(
                "values are taken as strengths, and 0 as no link (links: {links}, listed non-links: {non_links})"
            ));
        }
        if !links.has_lengths() && links.nodes().all(|row| links.non_neighbor_count(row) == 0) {
            setup.run.warn("every two items are linked, so nothing tells them apart and their clouds will coincide");
        }
        Ok(())
    }

    fn plan<'a>(&'a mut self, (): &'a (), setup: &Setup) -> Result<Plan<'a>> {
        let geometry = setup.geometry(related::default_geometry())?;
        let moving = self.labels.len() - setup.frozen();
        let usual_epochs = (600.0 / (moving as f64).sqrt()).clamp(6.0, 100.0) as usize;
        let epochs = setup.options.epochs.unwrap_or(usual_epochs);
        let batching = related::batching(epochs, moving, Walks::GROUP, &geometry);
        let start = self.start(geometry, setup)?;
        let (pairs, preparing) = (batching.position(batching.steps(), 0) as f64, 0.0);
        setup.forecast(&geometry, Work { pairs, preparing })?;
        let mut plan = match &self.two_kinds {
            Some(two_kinds) => two_kinds.plan(&self.network, start, batching, setup)?,
            None => self.plan_walks(start, batching, setup),
        };
        plan.schedule.softness = SOFTNESS;
        plan.sharing = Sharing::Owned(EPOCH_ROUNDS);
        plan.usual_epochs = Some(usual_epochs);
        Ok(plan)
    }
}
