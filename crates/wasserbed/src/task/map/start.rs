//! The clouds that training starts from: those of a new map, or of new items on an old one.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::choose::{Choosers, Claim, ITEMS_AT_ONCE, Wishes};
use super::partners::{Partners, RIVALS};
use super::seats::Seats;
use super::{MapParams, Ranked, sites};
use crate::base::random;
use crate::query::places::GAP;
use crate::train::Setup;
use crate::{Error, Model, Result};

/// Keeps the points at a site from coinciding.
const JITTER: f32 = 0.1;

/// The items that training moves.
#[derive(Serialize, Deserialize)]
pub(crate) struct Start {
    /// `[items, points, dim]`.
    pub(super) points: Vec<f32>,
    /// In the `order` of the items.
    pub(super) partners: Partners,
    pub(super) order: Vec<u32>,
}

impl Start {
    /// The items of `labels`, or those after the base. `ranked` has a list for each of them, which
    /// holds only rows of the base if there is one.
    pub fn new(labels: &[String], ranked: Ranked, map: MapParams, setup: &Setup) -> Result<Self> {
        if let Some(base) = setup.base {
            return Self::among(base, ranked, map.spread, setup);
        }
        if ranked.is_blank() {
            let problem = "no item has a neighbour, so there is nothing to map; check the input";
            return Err(Error::data(problem));
        }
        let size = map.geometry.points;
        if setup.options.init.is_none() {
            let seats = sites::seat(&ranked, |_| size, map.spread, setup.options.seed, setup.run)?;
            return Self::seated(&ranked, |item| seats.of(item), &seats, map, setup);
        }
        let mut points = jitter(labels.len() * 2 * size, map.spread, setup);
        let known = setup.copy_known_clouds(labels, &mut points)?;
        let any_known = known.iter().position(|&known| known).unwrap_or(0);
        for row in (0..labels.len()).filter(|&row| !known[row]) {
            let mut nearest = ranked.of(row).iter().map(|&other| other as usize);
            let beside = nearest.find(|&other| known[other]).unwrap_or(any_known);
            (0..2 * size)
                .for_each(|at| points[2 * size * row + at] += points[2 * size * beside + at]);
        }
        let seats = Seats::of_clouds(&points, size);
        let rivals = |item| Ok(seats.sharing(item, seats.of(item), RIVALS));
        Self::with_rivals(&ranked, points, rivals, setup)
    }

    fn with_rivals(
        ranked: &Ranked,
        points: Vec<f32>,
        rivals: impl Fn(usize) -> Result<Vec<u32>> + Sync,
        setup: &Setup,
    ) -> Result<Self> {
        let mut partners = Partners::default();
        setup.run.share_out(
            ("finding rivals", 0.0..1.0),
            (ranked.len(), ITEMS_AT_ONCE),
            |items| items.into_par_iter().map(&rivals).collect(),
            |lists| {
                lists
                    .iter()
                    .for_each(|rivals| partners.push(ranked, rivals))
            },
        )?;
        Ok(Self {
            points,
            partners,
            order: (0..ranked.len() as u32).collect(),
        })
    }

    /// For a start that was made with the items in this `order`. Near items that follow each other
    /// are found in the cache.
    pub fn of_items_in(mut self, order: Vec<u32>) -> Self {
        let (mut points, numbers) = (
            vec![0.0; self.points.len()],
            self.points.len() / order.len(),
        );
        for (cloud, &row) in self.points.chunks(numbers).zip(&order) {
            points[row as usize * numbers..][..numbers].copy_from_slice(cloud);
        }
        self.partners.renumber(&order);
        Self {
            points,
            order,
            ..self
        }
    }

    /// Each item has `taken` a site for each of its points. Its rivals are among those with `seats`.
    pub(super) fn seated<'a>(
        ranked: &Ranked,
        taken: impl Fn(usize) -> &'a [u32] + Sync,
        seats: &Seats,
        map: MapParams,
        setup: &Setup,
    ) -> Result<Self> {
        let mut points = jitter(ranked.len() * map.geometry.numbers(), map.spread, setup);
        let sites = (0..ranked.len()).flat_map(&taken);
        let sites = sites.flat_map(|&site| seats.sites[site as usize]);
        (points.iter_mut().zip(sites)).for_each(|(number, site)| *number += site);
        let rivals = |item| Ok(seats.sharing(item, taken(item), RIVALS));
        Self::with_rivals(ranked, points, rivals, setup)
    }

    /// New items on the map `base`, each independently of the others.
    fn among(base: &Model, ranked: Ranked, spread: f64, setup: &Setup) -> Result<Self> {
        let geometry = base.geometry();
        let items = (0..ranked.len()).into_par_iter();
        let placed: Vec<_> = items.filter(|&item| !ranked.of(item).is_empty()).collect();
        let clouds: Vec<Vec<f32>> = match spread > 0.0 {
            true => {
                let seats = Seats::of_clouds(base.points(), geometry.points);
                let wishes = Wishes::new(spread, &ranked, &seats);
                // A new word has one use.
                let is_words = base.task() == Some("words");
                let wishes = if is_words { wishes.gathered() } else { wishes };
                let claims = placed.par_iter().map(|&item| Claim {
                    item: None,
                    points: geometry.points,
                    wanted: wishes.of(ranked.related(item).iter().copied()),
                    overlooked: ranked.overlooked(item),
                });
                let chosen = Choosers::new(&seats).choose(claims, &wishes, &seats);
                let cloud = |sites: Vec<u32>| {
                    sites
                        .into_iter()
                        .flat_map(|site| seats.sites[site as usize])
                        .collect()
                };
                chosen.into_iter().map(cloud).collect()
            }
            false => (placed.iter())
                .map(|&item| base.cloud(ranked.of(item)[0] as usize).into())
                .collect(),
        };
        let mut points = outside(base).repeat(ranked.len() * geometry.points);
        let (shake, numbers) = (
            jitter(geometry.numbers(), spread, setup),
            geometry.numbers(),
        );
        for (&item, cloud) in placed.iter().zip(clouds) {
            let numbers = points[item * numbers..]
                .iter_mut()
                .zip(cloud.iter().zip(&shake));
            numbers.for_each(|(number, (at, shake))| *number = at + shake);
        }
        let searcher = base.searcher();
        let rivals = |item: usize| {
            setup.run.check()?;
            let nearest = searcher.neighbors(&points[item * numbers..][..numbers], RIVALS)?;
            Ok(nearest.iter().map(|near| near.row as u32).collect())
        };
        Self::with_rivals(&ranked, points.clone(), rivals, setup)
    }
}

fn jitter(numbers: usize, spread: f64, setup: &Setup) -> Vec<f32> {
    let random = &mut random::stream(setup.options.seed, "start", [0, 0]);
    random::normal(random, numbers, if spread > 0.0 { JITTER } else { 0.0 })
}

/// A point just off a map's lowest corner, for an item that has no neighbour on it.
fn outside(model: &Model) -> [f32; 2] {
    let points = model.points().as_chunks::<2>().0;
    [0, 1].map(|axis| {
        points
            .iter()
            .fold(f32::MAX, |low, point| low.min(point[axis]))
            - GAP
    })
}
