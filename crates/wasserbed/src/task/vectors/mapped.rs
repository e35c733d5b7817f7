//! A map of vectors, and new vectors that are each placed independently.

use super::input::{Input, Origin, search_work};
use crate::input::vectors::{Index, Rows};
use crate::model::Metric;
use crate::task::map::{MapParams, Nearest, Ranked, Start};
use crate::train::{Identity, Plan, Setup, Task};
use crate::{Model, Result, Trained};

/// The squared distance of unit vectors at right angles, less rounding. Sparse rows that share no
/// column are all that far apart, and none of them is a nearer neighbour than another.
const RIGHT_ANGLE: f32 = 1.99999;

pub(super) struct Mapped {
    origin: Origin,
    /// The rows that can be compared, by Euclidean distance.
    rows: Rows,
    /// The item of each.
    items: Vec<usize>,
    unrelated: f32,
    map: MapParams,
}

impl Mapped {
    pub fn new(input: Input, map: MapParams, setup: &Setup) -> Result<Self> {
        let (all, metric) = (input.labels.len(), input.metric);
        // A copy to compare, and one in the index or in the model.
        let (bytes, searching) = (2.0 * input.rows.bytes(), search_work(input.rows.dim()));
        map.check_cost(all, bytes, searching, setup)?;
        let mut items: Vec<_> = (0..all).filter(|&row| !input.is_null(row)).collect();
        let known = setup.base.map_or(all, Model::len);
        // Where nothing has a direction, all are as near as each other.
        if items.first().is_none_or(|&first| first >= known) {
            items = (0..all).collect();
        }
        let deciding = items.partition_point(|&row| row < known);
        let (rows, origin) = input.into_rows(Some(map.spread), setup);
        let unrelated = match (&rows, metric) {
            (Rows::Sparse(_), Metric::Cosine) => RIGHT_ANGLE,
            _ => f32::INFINITY,
        };
        let rows = if items.len() == all {
            rows
        } else {
            rows.select(&items)
        };
        Ok(Self {
            origin,
            rows: rows.normalized(metric, deciding),
            items,
            unrelated,
            map,
        })
    }

    /// A new map's start, worked out with near items together, and those with no direction last.
    fn start_in_order(&self, index: Index, setup: &Setup) -> Result<Start> {
        let (rows, labels) = (index.order(), &self.origin.labels);
        let mut places = vec![0; rows.len()];
        (0..)
            .zip(&rows)
            .for_each(|(place, &row)| places[row] = place);
        let place = |row: u32| places[row as usize];
        let mut ranked = Ranked::search(&index, &rows, self.unrelated, place, setup.run)?;
        drop(index);
        ranked.extend((rows.len()..labels.len()).map(|_| Nearest::new(std::iter::empty())));
        let null = (0..labels.len()).filter(|item| self.items.binary_search(item).is_err());
        let order = rows.into_iter().map(|row| self.items[row]).chain(null);
        let order = order.map(|item| item as u32).collect();
        Ok(Start::new(labels, ranked, self.map, setup)?.of_items_in(order))
    }
}

impl Task for Mapped {
    type Prepared = Start;

    fn identity(&self) -> Identity {
        self.origin.identity.clone()
    }

    fn prepare(&mut self, setup: &Setup) -> Result<Start> {
        let (items, labels, frozen) = (&self.items, &self.origin.labels, setup.frozen());
        let old = items.partition_point(|&row| row < frozen);
        let index = match setup.base {
            Some(_) => self.rows.view().exact_index(old),
            None => Ranked::index(self.rows.view(), setup.run)?,
        };
        if setup.options.init.is_none() {
            return self.start_in_order(index, setup);
        }
        let (new, item) = (Vec::from_iter(old..items.len()), |row| {
            items[row as usize] as u32
        });
        let ranked = Ranked::search(&index, &new, self.unrelated, item, setup.run)?
            .padded((frozen..labels.len()).map(|row| items.binary_search(&row).is_ok()));
        Start::new(labels, ranked, self.map, setup)
    }

    fn plan<'a>(&'a mut self, start: &'a Start, setup: &Setup) -> Result<Plan<'a>> {
        let mut plan = start.plan(&self.origin.labels, self.map, setup)?;
        plan.start.vectors = Some(self.origin.kept.clone());
        Ok(plan)
    }

    /// Equal vectors get one cloud. New ones on an old map have that already.
    fn finish(self, _: Start, trained: &mut Trained, setup: &Setup) -> Result<()> {
        if setup.base.is_none() {
            let (model, numbers) = (&trained.model, self.map.geometry.numbers());
            let mut points = model.points().to_vec();
            for (&item, first) in self.items.iter().zip(self.rows.first_equals()) {
                points[item * numbers..][..numbers].copy_from_slice(model.cloud(self.items[first]));
            }
            trained.model = model.with_clouds(points, self.map.geometry)?;
        }
        Ok(())
    }
}
