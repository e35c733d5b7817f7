//! Finds a map's regions, and keeps them through changes of its items.

mod space;

use std::sync::Arc;

use rayon::prelude::*;
use wasserbed_map::regions::{Regions, Source};
use wasserbed_map::{Point, squared_distance};

pub(crate) use space::{item_vectors, sample};

use crate::base::run::Run;
use crate::input::graph::Adjacency;
use crate::model::{Membership, Places};
use crate::{Model, Result};

const STAGE: &str = "finding regions";

/// What the edges of a mapped graph say.
#[derive(Clone, Copy)]
pub(crate) enum Edges<'a> {
    Distances(&'a Adjacency),
    /// Their lengths are the inverse of their strengths.
    Strengths(&'a Adjacency),
}

impl Model {
    /// A model of just these items, in this order, with the same distances. It keeps their counts,
    /// components, places, regions, senses and source, and the record of training.
    pub fn subset(&self, items: &[impl AsRef<str>]) -> Result<Self> {
        let rows = items.iter().map(|item| self.index(item.as_ref()));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        let mut subset = self.select(&rows)?;
        if self.is_map() {
            subset.set_membership(self.membership()?.select(&self.places(), &rows));
        }
        Ok(subset)
    }

    /// The regions of a map. If it stores none, they are found now.
    pub(crate) fn membership(&self) -> Result<Arc<Membership>> {
        self.membership_or(|| Run::start(None, &mut (), |run| find(self, None, run)))
    }
}

/// The mean of the points of each of an item's meanings. One that has none is at the first point.
fn centres(model: &Model, places: &Places, row: usize) -> impl Iterator<Item = Point> {
    let (cloud, numbers) = (model.cloud(row).as_chunks::<2>().0, places.of_points(row));
    (0..places.evidence(row).len()).map(move |meaning| {
        let own = cloud
            .iter()
            .zip(numbers)
            .filter(|it| usize::from(*it.1) == meaning);
        own.zip(1_u32..).fold(cloud[0], |mean, ((at, _), count)| {
            [0, 1].map(|axis| mean[axis] + (at[axis] - mean[axis]) / count as f32)
        })
    })
}

/// The regions of a map, tested on its `edges`, or else on its [`item_vectors`].
pub(crate) fn find(model: &Model, edges: Option<Edges>, run: &Run) -> Result<Membership> {
    let places = model.places();
    let all = Vec::from_iter((0..model.len()).flat_map(|row| centres(model, &places, row)));
    let (mut rows, table, weighted) = (sample(model, model.len()), &mut None, &mut None);
    let source = match edges {
        _ if rows.is_empty() => return Ok(Membership::default()),
        Some(Edges::Strengths(graph)) => {
            rows = Vec::from_iter((0..model.len()).filter(|&row| model.is_placed(row)));
            Source::Edges(weighted.insert(space::strengths(graph, &rows)))
        }
        Some(Edges::Distances(graph)) => {
            Source::Vectors(table.insert(space::by_landmarks(graph, &rows, run)?).view())
        }
        None => Source::Vectors(table.insert(item_vectors(model, &rows, run)?).view()),
    };
    let positions = Vec::from_iter(rows.iter().map(|&row| all[places.span(row).start]));
    let regions = Regions::find(&positions, source, model.len(), &mut |done| {
        run.progress(STAGE, done)
    })?;
    let of_meanings = match regions.parents.is_empty() {
        true => Vec::new(),
        false => regions.at(&all, &mut |_| run.check())?,
    };
    Ok(Membership::new(&regions.parents, &of_meanings, model.len()))
}

/// The regions of `earlier`, for a `model` on the same map. An item of both keeps its own, and each
/// meaning of a new one gets that of the nearest old point.
pub(crate) fn carry_over(earlier: &Model, model: &Model, run: &Run) -> Result<Membership> {
    let old = earlier.membership_or(|| find(earlier, None, run))?;
    let (old_places, places) = (earlier.places(), model.places());
    if old.len() == 0 {
        return Ok(Membership::default());
    }
    let at = |centre: Point| {
        let near = earlier
            .grid()
            .into_iter()
            .flat_map(|grid| grid.nearest(centre, 1));
        let row = near
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0, |near| near.0 as usize);
        let gaps = centres(earlier, &old_places, row).map(|other| squared_distance(centre, other));
        let nearest = gaps
            .zip(old_places.span(row))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map_or(Membership::NONE, |it| old.of_meanings[it.1])
    };
    let kept = |row: usize| {
        let span = old_places.span(earlier.labels().find(&model.labels()[row])?);
        (span.len() == places.span(row).len()).then(|| old.of_meanings[span].to_vec())
    };
    let copies = model.copies();
    let own = |row: usize| {
        let known = kept(row).or_else(|| {
            kept(copies.first(row as u32) as usize).filter(|it| it.len() == places.span(row).len())
        });
        known.unwrap_or_else(|| centres(model, &places, row).map(at).collect())
    };
    let founders = earlier.labels().iter().take(old.founders as usize);
    let is_extension = founders.eq(model.labels().iter().take(old.founders as usize));
    let mut membership = Membership::clone(&old);
    membership.of_meanings = (0..model.len())
        .into_par_iter()
        .flat_map_iter(own)
        .collect();
    if !is_extension {
        membership.founders = model.len() as u64;
    }
    Ok(membership)
}
