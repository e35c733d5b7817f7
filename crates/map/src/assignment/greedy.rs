//! Lazy greedy minimisation of Eᵢ (see the crate's docs), one point at a time.

use multiversion::multiversion;

use super::occupancy::{Occupancy, Occupant};

/// The candidates are the sites of this many items with the highest targets.
const HOSTS: usize = 32;
/// The purity of a site is related occupants / max(occupants, this). With fewer, the rest would come
/// from next door; with more, every item would be drawn to the same few sites.
const OCCUPANTS: f32 = 10.0;
/// The place of a candidate that is in none of the item's.
const NO_PLACE: u16 = u16::MAX;

/// The terms of the objective, in the map's units.
#[derive(Clone, Copy)]
pub(super) struct Objective {
    pub points: usize,
    pub step: f32,
    pub radius: f32,
    pub purity: f32,
    /// Of an overflow place.
    pub price: f32,
}

/// A place that one or more parts are in.
#[derive(Clone, Copy)]
pub(super) struct Home {
    pub site: u32,
    pub points: usize,
}

struct Candidate {
    site: u32,
    /// The item's points there.
    taken: u32,
    place: u16,
    purity: f32,
    /// The fall in the first term of Eᵢ when it was last worked out. It only shrinks, so few need
    /// working out again.
    gain: f32,
    /// The points that had been chosen then.
    judged_at: usize,
}

/// The choice of one item's sites.
pub(super) struct Greedy<'a> {
    pub objective: &'a Objective,
    pub occupancy: &'a Occupancy,
    /// The item's number, if it is among the occupants.
    pub own: Option<u32>,
    /// tᵢⱼ − oᵢⱼ for each item j. All are 0 between choices.
    pub deficits: &'a mut [f32],
}

impl<'a> Greedy<'a> {
    /// `(site, place)` for each point. Place p is that of `homes[p]`, and any later one is overflow.
    pub fn choose(mut self, targets: &[(u32, f32)], homes: &[Home]) -> Vec<(u32, u16)> {
        (targets.iter()).for_each(|&(other, target)| self.deficits[other as usize] += target);
        let mut candidates = self.candidates(targets, homes);
        let mut centres = Vec::from_iter(homes.iter().map(|home| home.site));
        let (mut chosen, mut worths) = (Vec::with_capacity(self.objective.points), Vec::new());
        for (place, home) in (0..).zip(homes) {
            let at = candidates.binary_search_by_key(&home.site, |candidate| candidate.site);
            let at = at.expect("each home is a candidate");
            candidates[at].place = place;
            chosen.push(self.take(&mut candidates, at, &mut centres));
        }
        for (place, home) in (0..).zip(homes) {
            let worth = |candidate: &Candidate| {
                let price = match candidate.place {
                    NO_PLACE => self.objective.price,
                    other if other != place && usize::from(other) < homes.len() => f32::INFINITY,
                    _ => 0.0,
                };
                ordered(candidate.gain + candidate.purity - price)
            };
            for _ in 1..home.points {
                worths.clear();
                worths.extend(candidates.iter().map(worth));
                let at = loop {
                    let at = last_largest(&worths);
                    let best = &mut candidates[at];
                    if std::mem::replace(&mut best.judged_at, chosen.len()) == chosen.len() {
                        break at;
                    }
                    best.gain = self.gain(best.site, best.taken);
                    worths[at] = worth(best);
                };
                chosen.push(self.take(&mut candidates, at, &mut centres));
            }
        }
        let met = chosen.iter().flat_map(|&(site, _)| self.occupancy.at(site));
        let touched = met
            .map(|other| other.item)
            .chain(targets.iter().map(|target| target.0));
        touched.for_each(|other| self.deficits[other as usize] = 0.0);
        chosen
    }

    /// Puts a point at a candidate, whose place then extends to those within a step of it.
    fn take(
        &mut self,
        candidates: &mut [Candidate],
        at: usize,
        centres: &mut Vec<u32>,
    ) -> (u32, u16) {
        let (
            Objective {
                points,
                step,
                radius,
                ..
            },
            best,
        ) = (*self.objective, &mut candidates[at]);
        if best.place == NO_PLACE {
            best.place = centres.len() as u16;
            centres.push(best.site);
        }
        let Candidate {
            site, place, taken, ..
        } = *best;
        best.taken += 1;
        for other in self.met(site, taken) {
            self.deficits[other.item as usize] -= 1.0 / points as f32;
        }
        if taken == 0 {
            let is_within =
                |a, b, length: f32| self.occupancy.squared_distance(a, b) <= length * length;
            for other in candidates
                .iter_mut()
                .filter(|other| other.place == NO_PLACE)
            {
                if is_within(other.site, site, step)
                    && is_within(other.site, centres[usize::from(place)], radius)
                {
                    other.place = place;
                }
            }
        }
        (site, place)
    }

    /// Those whose overlap rises with one more point at a site where the item has `taken`.
    fn met(&self, site: u32, taken: u32) -> impl Iterator<Item = &'a Occupant> + use<'a> {
        let own = self.own.unwrap_or(u32::MAX);
        (self.occupancy.at(site).iter())
            .filter(move |other| other.item != own && other.points > taken)
    }

    /// A crowded site counts as one of [`OCCUPANTS`].
    fn gain(&self, site: u32, taken: u32) -> f32 {
        let deficits = self
            .met(site, taken)
            .map(|other| self.deficits[other.item as usize]);
        deficits.sum::<f32>() / (self.occupancy.at(site).len() as f32 / OCCUPANTS).max(1.0)
    }

    /// By rising site.
    fn candidates(&self, targets: &[(u32, f32)], homes: &[Home]) -> Vec<Candidate> {
        let Objective {
            radius,
            purity,
            price,
            ..
        } = *self.objective;
        // The bits of positive numbers sort as the numbers do.
        let key = |&(other, _): &(u32, f32)| (!self.deficits[other as usize].to_bits(), other);
        let mut hosts = Vec::from_iter(targets.iter().map(key));
        // An item has up to two terms.
        if hosts.len() > 2 * HOSTS {
            hosts.select_nth_unstable(2 * HOSTS);
            hosts.truncate(2 * HOSTS);
        }
        hosts.sort_unstable();
        hosts.dedup();
        let hosts = hosts.iter().take(HOSTS).map(|host| host.1).chain(self.own);
        let is_possible = |&site: &u32| {
            let is_near =
                |home: &Home| self.occupancy.squared_distance(site, home.site) <= radius * radius;
            price.is_finite() || homes.iter().any(is_near)
        };
        let theirs = hosts
            .flat_map(|host| self.occupancy.of(host))
            .map(|run| run.0);
        let mut sites = Vec::from_iter(
            theirs
                .filter(is_possible)
                .chain(homes.iter().map(|home| home.site)),
        );
        sites.sort_unstable();
        sites.dedup();
        let candidate = |site| {
            let is_related = |other: &&Occupant| self.deficits[other.item as usize] > 0.0;
            let (related, all) = (
                self.met(site, 0).filter(is_related).count(),
                self.met(site, 0).count(),
            );
            Candidate {
                site,
                taken: 0,
                place: NO_PLACE,
                purity: purity * related as f32 / (all as f32).max(OCCUPANTS),
                gain: self.gain(site, 0),
                judged_at: 0,
            }
        };
        sites.into_iter().map(candidate).collect()
    }
}

/// An integer in the same order as the number, so that the largest is found with SIMD.
fn ordered(number: f32) -> i32 {
    let bits = number.to_bits() as i32;
    bits ^ ((bits >> 31) & i32::MAX)
}

#[multiversion(targets("x86_64+avx2"))]
fn last_largest(worths: &[i32]) -> usize {
    let largest = worths.iter().copied().fold(i32::MIN, i32::max);
    let places = (0_u32..).zip(worths);
    places.fold(0, |last, (at, &worth)| {
        last.max(if worth == largest { at } else { 0 })
    }) as usize
}
