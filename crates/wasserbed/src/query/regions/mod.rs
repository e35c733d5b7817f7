//! Finds a map's regions, and keeps them through changes of its items.

mod space;

use std::sync::Arc;

use ndarray::Array2;
use rayon::prelude::*;
use wasserbed_map::regions::{Regions, Source};
use wasserbed_map::{Point, squared_distance};

pub(crate) use space::{item_vectors, sample};

use crate::base::run::Run;
use crate::input::graph::Adjacency;
use crate::model::Membership;
use crate::{Model, Result, warn_about};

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

/// The regions of a map, tested on its `edges`, or else on its [`item_vectors`].
pub(crate) fn find(model: &Model, edges: Option<Edges>, run: &Run) -> Result<Membership> {
    find_by(model, edges, item_vectors, run)
}

/// The regions of a map of passages. A few broad topics have most of their variance, and would hide all
/// others from the test, so it is made on their [whitened](space::whitened) vectors.
pub(crate) fn of_passages(model: &Model, run: &Run) -> Result<Membership> {
    find_by(model, None, space::whitened, run)
}

fn find_by(
    model: &Model,
    edges: Option<Edges>,
    vectors: fn(&Model, &[usize], &Run) -> Result<Array2<f32>>,
    run: &Run,
) -> Result<Membership> {
    let places = model.places();
    let all = Vec::from_iter((0..model.len()).flat_map(|row| model.centres(&places, row)));
    let mut rows = sample(model, model.len());
    let find = |rows: &[usize], source: Source| {
        let positions = Vec::from_iter(rows.iter().map(|&row| all[places.span(row).start]));
        Regions::find(&positions, source, model.len(), &mut |done| {
            run.progress(STAGE, done)
        })
    };
    let regions = match edges {
        _ if rows.is_empty() => Regions::default(),
        Some(Edges::Strengths(graph)) => {
            rows = Vec::from_iter((0..model.len()).filter(|&row| model.is_placed(row)));
            let mut edges = space::strengths(graph, &rows);
            let mut found = find(&rows, Source::Edges(&edges))?;
            if graph.has_lengths() {
                // Weights with a long tail hide the communities that the edges themselves show.
                edges.iter_mut().for_each(|edge| edge.2 = 1.0);
                let unweighted = find(&rows, Source::Edges(&edges))?;
                found = std::cmp::max_by_key(unweighted, found, |it| it.parents.len());
            }
            found
        }
        Some(Edges::Distances(graph)) => find(
            &rows,
            Source::Vectors(space::by_landmarks(graph, &rows, run)?.view()),
        )?,
        None => find(&rows, Source::Vectors(vectors(model, &rows, run)?.view()))?,
    };
    let of_meanings = match regions.parents.is_empty() {
        true => Vec::new(),
        false => regions.at(&all, &mut |_| run.check())?,
    };
    Ok(Membership::new(&regions.parents, &of_meanings, model.len()))
}

/// The regions of `earlier`, for a `model` that has more items after those. Each meaning of a new one gets
/// the region of the nearest old point.
pub(crate) fn extend(earlier: &Model, model: &Model, run: &Run) -> Result<Membership> {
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
        let gaps = earlier
            .centres(&old_places, row)
            .map(|other| squared_distance(centre, other));
        let nearest = gaps
            .zip(old_places.span(row))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map_or(Membership::NONE, |it| old.of_meanings[it.1])
    };
    let copies = model.copies();
    let own = |row: usize| match copies.first(row as u32) as usize {
        first if first < earlier.len() && places.span(first).len() == places.span(row).len() => {
            old.of_meanings[places.span(first)].to_vec()
        }
        _ => model.centres(&places, row).map(at).collect(),
    };
    let mut membership = Membership::clone(&old);
    (membership.of_meanings).par_extend(
        (earlier.len()..model.len())
            .into_par_iter()
            .flat_map_iter(own),
    );
    Ok(membership)
}

/// The regions `found` on `model`, with the names that the user gave to those of `earlier`. A name passes to
/// the region that has most of its items, if those are most of that region too.
pub(crate) fn inherit_names(
    earlier: &Model,
    model: &Model,
    found: Membership,
    run: &Run,
) -> Membership {
    let Some(old) = earlier.stored_membership() else {
        return found;
    };
    let (old_places, places) = (earlier.places(), model.places());
    let (mut names, mut lost) = (vec![""; found.len()], Vec::new());
    for (id, name) in old
        .given_names()
        .into_iter()
        .enumerate()
        .filter(|it| !it.1.is_empty())
    {
        // For each region, how many of the items of both models it has, and how many of those had the name.
        let (mut counts, mut named) = (vec![[0; 2]; found.len()], 0);
        for (old_row, label) in earlier.labels().iter().enumerate() {
            let Some(row) = model.labels().find(label) else {
                continue;
            };
            let had_it = usize::from(old.of_place(&old_places, old_row, 0).any(|it| it == id));
            named += had_it;
            for new in found.of_place(&places, row, 0) {
                counts[new] = [counts[new][0] + 1, counts[new][1] + had_it];
            }
        }
        let is_heir =
            |&new: &usize| names[new].is_empty() && 2 * counts[new][1] > counts[new][0].max(named);
        match (0..found.len())
            .filter(is_heir)
            .min_by_key(|&new| counts[new][0] + named - 2 * counts[new][1])
        {
            Some(heir) => names[heir] = name,
            None => lost.push(name),
        }
    }
    warn_about(
        &mut { run },
        "your names of regions that the new map no longer has, left out",
        &lost,
    );
    found.with_names(&names)
}
