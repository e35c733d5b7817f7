//! Links between two kinds of item: each ranks the other kind by how likely a link is.

mod factors;
mod groups;

use factors::{Factors, RANK, typical_length};
use groups::{GROUP, Groups};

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
    ) -> Result<Adjacency> {
        let kept = base.map(Model::links).transpose()?.flatten();
        let old = kept.into_iter().flat_map(|kept| kept.pairs());
        let twins = self.kinds.twins(labels.iter().map(String::as_str));
        let typical = typical_length(links);
        let more = (old.chain(twins)).filter(|&(a, b)| a < b && !links.joins(a, b));
        let all = links.edges().chain(more.map(|(a, b)| (a, b, typical)));
        Ok(Adjacency::simple(labels.len(), all))
    }

    /// The loss is the cross-entropy between a group's targets and softmax(-steepness W).
    pub fn plan<'a>(
        &'a self,
        network: &'a Network,
        start: Model,
        batching: Batching,
        setup: &Setup,
    ) -> Result<Plan<'a>> {
        let factors = Factors::new(&network.links, &self.is_first, setup.run)?;
        let groups = Groups::new(network, &self.is_first, factors, setup.frozen());
        // A bounded distance spans less than 1.
        let steepness = STEEPNESS * if start.geometry().bounded { 4.0 } else { 1.0 };
        let loss = Ranking {
            group: GROUP,
            steepness,
        };
        Ok(Plan::new(start, groups, loss, batching, RATE))
    }
}

/// The cloud that all start around: corners of a grid, so that each point begins with a partner in
/// every other cloud. Clouds in the plane start as blobs, which can be told apart in a picture.
pub(super) fn common_start(geometry: &Geometry) -> Vec<f32> {
    geometry.lattice(if geometry.dim > 2 { SPACING } else { 0.0 })
}
