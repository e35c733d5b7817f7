//! The places of an item's parts, and how many points each has.

use super::greedy::Home;
use super::occupancy::Occupancy;
use crate::{Item, Neighbors};

/// An item's meanings, the largest first.
#[derive(Clone, Default)]
pub(super) struct Homes {
    pub homes: Vec<Home>,
    pub evidence: Vec<f32>,
    /// The meaning that each part is in.
    pub of_parts: Vec<u16>,
}

impl Homes {
    /// Each part is at the site that `site_of` gives its neighbours, and joins a larger one that it
    /// `is_with`. If that leaves one place, the item is whole, at the site `own`.
    pub fn new(
        item: &Item,
        own: u32,
        points: usize,
        site_of: impl Fn(&Neighbors) -> Option<u32>,
        is_with: impl Fn(u32, u32) -> bool,
    ) -> Self {
        struct Place {
            site: u32,
            share: f32,
            evidence: f32,
            parts: Vec<usize>,
        }
        let mut places = Vec::<Place>::new();
        for (at, part) in item.parts.iter().enumerate() {
            let site = site_of(&part.neighbors).unwrap_or(own);
            let joined = places.iter().position(|place| is_with(place.site, site));
            let place = joined
                .or((places.len() == points).then_some(0))
                .unwrap_or_else(|| {
                    places.push(Place {
                        site,
                        share: 0.0,
                        evidence: 0.0,
                        parts: Vec::new(),
                    });
                    places.len() - 1
                });
            let place = &mut places[place];
            (place.share, place.evidence) =
                (place.share + part.share, place.evidence.max(part.evidence));
            place.parts.push(at);
        }
        let mut of_parts = vec![0; item.parts.len()];
        if places.len() < 2 {
            return Self {
                homes: vec![Home { site: own, points }],
                evidence: vec![1.0],
                of_parts,
            };
        }
        places.sort_by(|a, b| b.share.total_cmp(&a.share));
        for (number, place) in (0..).zip(&places) {
            place.parts.iter().for_each(|&part| of_parts[part] = number);
        }
        let counts = apportion(
            points,
            &Vec::from_iter(places.iter().map(|place| place.share)),
            1,
        );
        Self {
            homes: Vec::from_iter(places.iter().zip(counts).map(|(place, points)| Home {
                site: place.site,
                points,
            })),
            evidence: places.iter().map(|place| place.evidence).collect(),
            of_parts,
        }
    }
}

/// For a part, or an item that was not laid out: of the sites of its nearest neighbours, the one that has most of
/// their points within `step`, each neighbour's weighted by its target. `None` if none has a site.
pub(super) fn densest_site(
    targets: impl Iterator<Item = (u32, f32)>,
    step: f32,
    occupancy: &Occupancy,
) -> Option<u32> {
    let placed = targets.filter(|target| occupancy.of(target.0).next().is_some());
    let weighted = |(other, target)| {
        occupancy
            .of(other)
            .map(move |(site, points)| (site, target * points as f32))
    };
    let sites = Vec::from_iter(placed.take(Neighbors::NEAREST).flat_map(weighted));
    let density = |&(site, _): &(u32, f32)| {
        let kernel = |other: &(u32, f32)| {
            other.1 / (1.0 + occupancy.squared_distance(site, other.0) / (step * step))
        };
        (site, sites.iter().map(kernel).sum::<f32>())
    };
    let densest = sites
        .iter()
        .rev()
        .map(density)
        .max_by(|a, b| a.1.total_cmp(&b.1));
    densest.map(|site| site.0)
}

/// Whole numbers in proportion to `shares` that sum to `points`, and are at least `least`.
pub(crate) fn apportion(points: usize, shares: &[f32], least: usize) -> Vec<usize> {
    let mut counts = vec![least; shares.len()];
    for _ in least * shares.len()..points {
        // Webster's rule, which favours neither the large nor the small.
        let quotient = |at: &usize| shares[*at] / (counts[*at] as f32 + 0.5);
        let next = (0..shares.len())
            .rev()
            .max_by(|a, b| quotient(a).total_cmp(&quotient(b)));
        counts[next.expect("there are shares")] += 1;
    }
    counts
}
