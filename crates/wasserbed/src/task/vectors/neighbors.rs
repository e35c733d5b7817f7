//! Clouds that are no map, fitted to the ranks of each vector's neighbours.

use super::input::{Input, Origin, search_work};
use crate::input::vectors::Rows;
use crate::task::affinity::{Affinities, Neighborhoods, Target};
use crate::train::{Identity, Plan, Setup, Task, Work};
use crate::{Geometry, Result};

pub(super) struct Neighbors {
    origin: Origin,
    rows: Rows,
    geometry: Geometry,
    /// Only this many first rows are compared with.
    among: usize,
}

impl Neighbors {
    /// If `independent`, new items are compared with the base's alone.
    pub fn new(input: Input, geometry: Geometry, independent: bool, setup: &Setup) -> Result<Self> {
        let (items, metric) = (input.labels.len(), input.metric);
        // The search holds a copy of the vectors, and the model a quarter of one.
        let bytes = 1.5 * input.rows.bytes() + 300.0 * items as f64;
        setup.check_memory(items, &geometry, bytes)?;
        let new = items - setup.frozen();
        let pairs = Target::RANKS.pairs(new, setup);
        let preparing = new as f64 * search_work(input.rows.dim());
        setup.forecast(&geometry, Work { pairs, preparing })?;
        let (rows, origin) = input.into_rows(None, setup);
        let among = if independent { setup.frozen() } else { items };
        let rows = rows.normalized(metric, among);
        Ok(Self {
            origin,
            rows,
            geometry,
            among,
        })
    }
}

impl Task for Neighbors {
    type Prepared = Neighborhoods;

    fn identity(&self) -> Identity {
        self.origin.identity.clone()
    }

    fn prepare(&mut self, setup: &Setup) -> Result<Neighborhoods> {
        Neighborhoods::find(self.rows.view(), self.among, setup)
    }

    fn plan<'a>(&'a mut self, neighborhoods: &'a Neighborhoods, setup: &Setup) -> Result<Plan<'a>> {
        let affinities = Affinities {
            labels: &self.origin.labels,
            vectors: self.rows.view(),
            counts: None,
            target: Target::RANKS,
            neighborhoods,
        };
        let mut plan = affinities.plan(self.geometry, setup)?;
        plan.start.set_source(self.origin.source());
        Ok(plan)
    }
}
