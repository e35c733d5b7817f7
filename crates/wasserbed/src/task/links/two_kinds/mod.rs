//! Links between two kinds of item: each ranks the other kind by how likely a link is.

mod groups;
mod tastes;

use groups::{GROUP, Groups};
use tastes::{RANK, Tastes, typical_length};

use crate::input::graph::{Adjacency, Network};
use crate::train::loss::Ranking;
use crate::train::{Batching, Plan, Setup};
use crate::{Geometry, Kinds, Model, Result};

const STEEPNESS: f32 = 5.0;
const RATE: f32 = 0.06;
/// Neighbouring points of the common start are this far apart.
const SPACING: f32 = 2.0;

/// The bytes an item that a run needs beside its model.
pub(super) const BYTES_AN_ITEM: usize = 4 * RANK * size_of::<f32>();

pub(super) struct TwoKinds {
    pub kinds: Kinds,
    is_first: Vec<bool>,
}

impl TwoKinds {
    pub fn new(kinds: Kinds, labels: &[String]) -> Self {
        let is_first = labels.iter().map(|label| kinds.is_first(label)).collect();
        Self { kinds, is_first }
    }

    /// `links`, with those that `base` keeps and one between the two roles of each node. Without
    /// the latter, a walk could not go on from a link's target.
    pub fn complete(
        &self,
        links: &Adjacency,
        labels: &[String],
        base: Option<&Model>,
    ) -> Adjacency {
        let rows = 0..labels.len() as u32;
        let given = rows
            .clone()
            .flat_map(|a| links.arcs(a).map(move |(b, length)| (a, b, length)));
        let kept = base.and_then(|base| Some((base.links.as_deref()?, base.len())));
        let old = kept.into_iter().flat_map(|(kept, count)| {
            (0..count).flat_map(move |a| kept.get(a).iter().map(move |&b| (a as u32, b)))
        });
        let mut nodes = foldhash::HashMap::default();
        let twins = rows.filter(|_| self.kinds.directed).filter_map(|row| {
            let (_, id) = self.kinds.split(&labels[row as usize])?;
            Some((nodes.insert(id, row)?, row))
        });
        let typical = if links.has_lengths() {
            typical_length(links)
        } else {
            1.0
        };
        let more = (old.chain(twins)).filter(|&(a, b)| a < b && !links.joins(a, b));
        let all = (given.filter(|(a, b, _)| a < b)).chain(more.map(|(a, b)| (a, b, typical)));
        Adjacency::simple(labels.len(), all)
    }

    /// A run from `start`, whose batches are in groups of eight.
    pub fn plan<'a>(
        &'a self,
        network: &'a Network,
        start: Model,
        batching: Batching,
        setup: &Setup,
    ) -> Result<Plan<'a>> {
        let tastes = Tastes::new(&network.links, &self.is_first, setup.run)?;
        let groups = Groups::new(network, &self.is_first, tastes, setup.frozen());
        // A bounded distance spans less than 1.
        let steepness = STEEPNESS * if start.geometry().bounded { 4.0 } else { 1.0 };
        let group = GROUP;
        Ok(Plan::new(
            start,
            groups,
            Ranking { group, steepness },
            batching,
            RATE,
        ))
    }
}

/// The cloud that all start around: corners of a grid, so that each point begins with a partner in
/// every other cloud. Clouds in the plane start as blobs, which can be told apart in a picture.
pub(super) fn common_start(geometry: &Geometry) -> Vec<f32> {
    geometry.lattice(if geometry.dim > 2 { SPACING } else { 0.0 })
}
