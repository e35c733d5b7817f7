//! The clouds that training starts from: those of a new map, or of new items on an old one.

use rand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use wasserbed_map::{Cloud, Item, Map, Point};

use super::mapping::{Mapping, in_context};
use super::novelty::outliers;
use super::samples::Samples;
use crate::base::fingerprint::Fingerprint;
use crate::base::random;
use crate::model::{Copies, Places};
use crate::query::regions::{self, Edges};
use crate::train::Setup;
use crate::{Error, Model, Result, warn_about};

/// Keeps the points at a site from coinciding.
const JITTER: f32 = 0.1;
/// Unplaced items are scattered over a square this wide, off the map, so that no two are near.
const OFF_THE_MAP: f32 = 65_536.0;
const ITEMS_AT_ONCE: usize = 1 << 13;

/// An input, ready to be mapped. A row of the model that is neither an item nor a copy is unplaced.
#[derive(Default)]
pub(crate) struct Source {
    /// The model's row for each number that an item's neighbours can have.
    pub rows: Vec<u32>,
    /// One for each of the last `rows`; the others are the base's.
    pub items: Vec<Item>,
    /// One for each item.
    pub novelty: Vec<f32>,
    /// The number of first items that a new map lays out. Only those are anyone's neighbours.
    pub core: usize,
    /// Their first two principal components, if the input has any.
    pub components: Option<Vec<Point>>,
    /// `(row, earlier row)` for each row whose input is the same as another's.
    pub copies: Vec<(u32, u32)>,
}

/// The rows that training moves.
#[derive(Serialize, Deserialize)]
pub(crate) struct Start {
    /// `[rows, points]`.
    pub(super) points: Vec<Point>,
    /// Of the base's rows too.
    pub(super) places: Places,
    pub(super) samples: Samples,
    copies: Vec<(u32, u32)>,
    /// See [`Map::slack`].
    pub slack: f32,
    /// For each part of each item, the meaning that it is in.
    pub meanings: Vec<u16>,
}

impl Start {
    /// The rows of `labels`, or those after the base. An item that the starting model has keeps its cloud.
    pub fn new(labels: &[String], source: Source, mapping: Mapping, setup: &Setup) -> Result<Self> {
        let Source {
            rows,
            items,
            novelty,
            core,
            components,
            copies,
        } = source;
        let (size, frozen, run) = (mapping.params.points, setup.frozen(), setup.run);
        let first = rows.len() - items.len();
        let init = setup
            .options
            .init
            .as_ref()
            .map(|init| (init, init.places()));
        let kept = |number: usize| {
            let (init, places) = init.as_ref()?;
            let row = init.labels().find(&labels[rows[number] as usize])?;
            (!places.evidence(row).is_empty())
                .then(|| (init.cloud(row).as_chunks().0, &**places, row))
        };
        let map = match init {
            Some(_) if (0..rows.len()).all(|number| kept(number).is_none()) => {
                let cause = "the existing map has placed none of the input's items; check that both use the same labels";
                return Err(Error::data(cause));
            }
            Some(_) => {
                let cloud = |number| kept(number).map_or(&[][..], |kept| kept.0);
                Map::of_clouds((0..rows.len()).map(cloud), &mapping.params)
            }
            None if items[..core]
                .iter()
                .all(|item| item.neighbors.items.is_empty()) =>
            {
                let cause = "no item has a neighbour, so there is nothing to map; check the input";
                return Err(Error::data(cause));
            }
            None => in_context(run, |context| {
                Map::lay_out(
                    &items[..core],
                    components.as_deref(),
                    &mapping.params,
                    context,
                )
            })?,
        };

        let jitter = jitter(size, setup);
        let cloud = |at: usize| {
            let (number, item) = (first + at, &items[at]);
            if let Some((points, places, row)) = kept(number) {
                return Cloud {
                    points: points.into(),
                    places: places.of_points(row).into(),
                    evidence: places.evidence(row).into(),
                    of_parts: Vec::new(),
                    overlapping: map.overlapping(number as u32),
                };
            }
            let mut cloud = map.cloud(item, (init.is_none() && at < core).then_some(at as u32));
            if size > 1 {
                (cloud.points.as_flattened_mut().iter_mut().zip(&jitter))
                    .for_each(|(x, shift)| *x += shift);
            }
            cloud
        };
        let count = labels.len() - frozen;
        let mut points = map.cloud(&Item::default(), None).points.repeat(count);
        // Each row's places, evidence and novelty.
        let mut described = vec![(vec![0; size], Vec::new(), 1.0); count];
        let (mut samples, mut meanings, mut at) = (Samples::default(), Vec::new(), 0);
        let keep = |clouds: Vec<Cloud>| {
            for cloud in clouds {
                let row = rows[first + at] as usize - frozen;
                points[row * size..][..size].copy_from_slice(&cloud.points);
                if mapping.is_trained && !cloud.evidence.is_empty() {
                    samples.push(first + at, &items[at].neighbors, &cloud.overlapping, &rows);
                }
                let novelty = if cloud.evidence.is_empty() {
                    1.0
                } else {
                    novelty[at]
                };
                described[row] = (cloud.places, cloud.evidence, novelty);
                meanings.extend(cloud.of_parts);
                at += 1;
            }
        };
        let clouds = |some: std::ops::Range<usize>| Ok(some.into_par_iter().map(cloud).collect());
        run.share_out(
            ("placing items", 0.0..1.0),
            (items.len(), ITEMS_AT_ONCE),
            clouds,
            keep,
        )?;

        // A new vector's cloud must not depend on its label, which may be only its place in a batch.
        if setup.base.is_none_or(|base| base.task() != Some("vectors")) {
            for row in (0..count).filter(|&row| described[row].1.is_empty()) {
                scatter(&mut points[row * size..][..size], &labels[frozen + row]);
            }
        }

        let mut places = setup
            .base
            .map_or_else(|| Places::new(size), |base| Places::clone(&base.places()));
        let mut originals = copies.iter().peekable();
        for (row, (of_points, evidence, novelty)) in (frozen as u32..).zip(&described) {
            match originals.next_if(|copy| copy.0 == row) {
                Some(&(_, original)) => {
                    let original = original as usize;
                    let (of_points, evidence) = (
                        places.of_points(original).to_vec(),
                        places.evidence(original).to_vec(),
                    );
                    // A copy of another new row is as strange as that.
                    let novelty = (original >= frozen).then(|| places.novelty(original));
                    places.push(&of_points, &evidence, novelty.unwrap_or(0.0));
                }
                None => places.push(of_points, evidence, *novelty),
            }
        }
        let all = rows[first..]
            .iter()
            .chain(copies.iter().map(|copy| &copy.0));
        warn(labels, &Vec::from_iter(all.copied()), &places, setup);
        Ok(Self {
            points,
            places,
            samples,
            copies,
            slack: map.slack(),
            meanings,
        })
    }

    /// The rows of `labels` after the base, which start at these `points` and have these `places`. With
    /// `samples` they are trained, and may move by `slack`.
    pub fn of_clouds(
        labels: &[String],
        mut points: Vec<Point>,
        own: &Places,
        samples: Option<Samples>,
        slack: f32,
        setup: &Setup,
    ) -> Self {
        let (size, frozen) = (points.len() / own.len(), setup.frozen());
        let mut places =
            (setup.base).map_or_else(|| Places::new(size), |base| Places::clone(&base.places()));
        let jitter = jitter(size, setup);
        for (row, cloud) in points.chunks_mut(size).enumerate() {
            places.push_from(own, row);
            if own.evidence(row).is_empty() {
                scatter(cloud, &labels[frozen + row]);
            } else if samples.is_some() && size > 1 {
                (cloud.as_flattened_mut().iter_mut().zip(&jitter))
                    .for_each(|(x, shift)| *x += shift * slack);
            }
        }
        let equal = Copies::new(points.as_flattened(), 2 * size);
        let copies = (0..own.len() as u32)
            .map(|row| (frozen as u32 + row, frozen as u32 + equal.first(row)));
        Self {
            copies: copies.filter(|(row, first)| row != first).collect(),
            points,
            places,
            samples: samples.unwrap_or_default(),
            slack,
            meanings: Vec::new(),
        }
    }

    /// [Settles](Self::settle) the trained `model`, and gives it regions: those of the map that is
    /// being added to, or else its own.
    pub fn finish(&self, model: &mut Model, edges: Option<Edges>, setup: &Setup) -> Result<()> {
        self.settle(model)?;
        let run = setup.run;
        let membership = match (setup.base, &setup.options.init) {
            (Some(base), _) => regions::extend(base, model, run)?,
            (_, Some(init)) => {
                regions::inherit_names(init, model, regions::find(model, edges, run)?, run)
            }
            _ => regions::find(model, edges, run)?,
        };
        model.set_membership(membership);
        Ok(())
    }

    /// Brings each point of the trained `model` back within its slack of its start, so that no place
    /// falls apart, and gives each copy its original's cloud.
    pub fn settle(&self, model: &mut Model) -> Result<()> {
        let mut points = model.points().as_chunks::<2>().0.to_vec();
        let moved = points.iter_mut().rev().zip(self.points.iter().rev());
        for (point, &start) in moved {
            let excess = wasserbed_map::squared_distance(*point, start).sqrt() / self.slack;
            if excess > 1.0 {
                *point = [0, 1].map(|axis| start[axis] + (point[axis] - start[axis]) / excess);
            }
        }
        let geometry = *model.geometry();
        let points = self.with_copies(points.into_flattened(), geometry.numbers());
        *model = model.with_clouds(points, geometry)?;
        Ok(())
    }

    /// The `clouds` of all rows, of `size` numbers each, with each copy's replaced by its original's.
    pub(super) fn with_copies(&self, mut clouds: Vec<f32>, size: usize) -> Vec<f32> {
        for &(row, original) in &self.copies {
            let original = original as usize * size;
            clouds.copy_within(original..original + size, row as usize * size);
        }
        clouds
    }
}

/// The same for every cloud of `size` points.
fn jitter(size: usize, setup: &Setup) -> Vec<f32> {
    let random = &mut random::stream(setup.options.seed, "start", [0, 0]);
    random::normal(random, 2 * size, JITTER)
}

/// Moves an unplaced cloud away from the map, to a spot that its label decides.
fn scatter(cloud: &mut [Point], label: &str) {
    let digest = Fingerprint::default().add(label.as_bytes()).checksum();
    let mut random = random::stream(0, "unplaced", [digest.into(), 0]);
    let shift = [(); 2].map(|()| OFF_THE_MAP * random.random::<f32>());
    for point in cloud {
        *point = [0, 1].map(|axis| point[axis] - shift[axis]);
    }
}

/// Warns of the `rows` that are unplaced and, if they are being added, of those that are far from all.
fn warn(labels: &[String], rows: &[u32], places: &Places, setup: &Setup) {
    let (unplaced, placed): (Vec<u32>, Vec<u32>) = rows
        .iter()
        .partition(|&&row| places.evidence(row as usize).is_empty());
    let warn = |what: &str, rows: Vec<u32>| {
        let labels = Vec::from_iter(rows.iter().map(|&row| &labels[row as usize]));
        warn_about(&mut { setup.run }, what, &labels);
    };
    warn(
        "items with no neighbour on the map, which are unplaced",
        unplaced,
    );
    if setup.base.is_some() {
        let novelty = placed
            .iter()
            .map(|&row| (row, places.novelty(row as usize)));
        let what =
            "new items of high novelty, which are like nothing on the map and lie among strangers";
        warn(what, outliers(novelty.collect()));
    }
}
