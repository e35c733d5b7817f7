//! Which sites an item's points go to. Points barely travel in training, since the bounded cost is
//! flat far away, so this is what decides an item's places.
//!
//! An item wants to share more points with a neighbour the nearer that is, and none with a
//! stranger. It puts one point at a time where that is best served, so a second meaning gets points
//! once the neighbours of the first have enough.

use std::sync::Mutex;

use multiversion::multiversion;
use rayon::prelude::*;

use super::Ranked;
use super::seats::{Guest, Seats};
use crate::model::grid::{self, Point, squared_distance};

/// Between two reports of progress.
pub(super) const ITEMS_AT_ONCE: usize = 1 << 13;
/// An item considers the sites of this many of those that it wants most.
const HOSTS: usize = 32;
/// The share of points wanted with a neighbour falls with the logarithm of its rank, to 0 at this
/// share of those that are related. That is halved at the lowest spread, and doubled at the highest.
const LAST_RANK: f32 = 0.7;
/// Items within this rank of each other are related, and all others are strangers.
const RELATED: usize = 100;
/// On a small map that would be everyone, so there it is this many times the root of the items.
const RELATED_A_ROOT: f32 = 3.0;
/// The share of an item's points that goes to an overlooked meaning, at the highest spread.
const OVERLOOKED: f32 = 0.25;
/// What meeting a stranger costs, in shares of points.
const STRANGER: f32 = 0.05;
/// What a site is worth at which all others are related.
const COMPANY: f32 = 0.3;
/// A site is valued as if it had this many guests. With fewer, the rest would come from next door;
/// with more, every item would be drawn to the same few.
const GUESTS: f32 = 10.0;
/// What a point pays to open a new place, at the default spread.
const OPENING: f32 = 0.08;
/// One meaning may have this share of its points elsewhere. With none, words that are only loosely
/// related would share nothing, and their distances would tell less.
const ASTRAY: f32 = 0.125;
/// Sites within this share of the map's width are in one place.
const REACH: f32 = 0.04;

/// What the items of a map are after.
#[derive(Clone, Copy)]
pub(super) struct Wishes {
    /// See [`RELATED`].
    pub related: usize,
    overlooked: f32,
    last_rank: f32,
    opening: f32,
    reach: f32,
    /// The share of its points that an item may have outside its first place.
    most_astray: f32,
}

impl Wishes {
    pub fn new(spread: f64, ranked: &Ranked, seats: &Seats) -> Self {
        let (spread, items) = (spread as f32, seats.items());
        let of_small = ((RELATED_A_ROOT * (items as f32).sqrt()) as usize).min(items / 2);
        let related = of_small.min(ranked.trusted.unwrap_or(RELATED));
        let related = related.clamp(1, RELATED);
        Self {
            related,
            overlooked: OVERLOOKED * spread,
            last_rank: (LAST_RANK * related as f32 * (2.0 * spread - 1.0).exp2()).max(2.0),
            opening: OPENING * ((1.0 - spread) / spread.max(1e-3)).powi(2),
            reach: REACH * grid::width(&seats.sites),
            most_astray: 1.0,
        }
    }

    /// For claims that each stand for one meaning, which should look like one blob.
    pub fn gathered(self) -> Self {
        Self {
            most_astray: ASTRAY,
            ..self
        }
    }

    /// The share of its points that an item wants to have with the neighbour of this rank, from 0.
    pub fn share(&self, rank: usize) -> f32 {
        (1.0 - (rank as f32 + 1.0).ln() / self.last_rank.ln()).max(1e-3)
    }

    /// What a newcomer wants with these neighbours, which are nearest first.
    pub fn of(&self, nearest: impl Iterator<Item = u32>) -> Vec<(u32, f32)> {
        let related = nearest.take(self.related).enumerate();
        related
            .map(|(rank, other)| (other, self.share(rank)))
            .collect()
    }

    pub fn is_one_place(&self, seats: &Seats, a: u32, b: u32) -> bool {
        squared_distance(seats.sites[a as usize], seats.sites[b as usize]) <= self.reach.powi(2)
    }
}

/// One item's case.
pub(super) struct Claim {
    /// Its number, if it has seats already.
    pub item: Option<usize>,
    pub points: usize,
    /// The items that it is related to, and the share of its points that it wants to have with
    /// each. There is at least one, unless it has seats.
    pub wanted: Vec<(u32, f32)>,
    /// An item that it is to meet, even if no other is wanted there.
    pub overlooked: Option<u32>,
}

/// Scratch memory for each thread.
pub(super) struct Choosers(Vec<Mutex<Vec<f32>>>);

impl Choosers {
    pub fn new(seats: &Seats) -> Self {
        let each = |_| Mutex::new(vec![0.0; seats.items()]);
        Self((0..rayon::current_num_threads()).map(each).collect())
    }

    /// A site for each point of each claim. No claim knows of another.
    pub fn choose(
        &self,
        claims: impl ParallelIterator<Item = Claim>,
        wishes: &Wishes,
        seats: &Seats,
    ) -> Vec<Vec<u32>> {
        let choose = |claim| {
            let scratch = &self.0[rayon::current_thread_index().unwrap_or(0)];
            let lacking = &mut *scratch.lock().expect("a panic has already ended the turn");
            Choice {
                claim,
                seats,
                lacking,
            }
            .make(wishes)
        };
        claims.map(choose).collect()
    }
}

struct Choice<'a> {
    claim: Claim,
    seats: &'a Seats,
    /// For each item, the share that is still wanted with it, plus [`STRANGER`]. 0 between choices.
    lacking: &'a mut [f32],
}

/// A site that is being considered.
struct Offer {
    site: u32,
    point: Point,
    taken: u32,
    /// Whether it is in a place that the item has already.
    is_open: bool,
    /// Whether that is its first place.
    is_home: bool,
    /// What it is worth apart from the shares that are lacking.
    standing: f32,
    /// What those were worth when last worked out. They only fall, so few need working out again.
    gain: f32,
    /// The points that had been chosen then.
    judged_at: usize,
}

impl Offer {
    /// As an integer in the same order, of which the largest is found with SIMD.
    fn worth(&self, wishes: &Wishes) -> i32 {
        let worth = self.gain + self.standing + wishes.opening * f32::from(self.is_open);
        let bits = worth.to_bits() as i32;
        bits ^ ((bits >> 31) & i32::MAX)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn last_largest(worths: &[i32]) -> usize {
    let largest = worths.iter().copied().fold(i32::MIN, i32::max);
    let places = (0_u32..).zip(worths);
    places.fold(0, |last, (at, &worth)| {
        last.max(if worth == largest { at } else { 0 })
    }) as usize
}

impl<'a> Choice<'a> {
    fn make(self, wishes: &Wishes) -> Vec<u32> {
        for &(other, share) in self.claim.wanted.iter() {
            self.lacking[other as usize] = share + STRANGER;
        }
        let (mut offers, mut chosen) = (self.offers(), Vec::with_capacity(self.claim.points));
        let mut worths = Vec::from_iter(offers.iter().map(|offer| offer.worth(wishes)));
        let reserved = (wishes.overlooked * self.claim.points as f32) as usize;
        let is_near = |a, b| wishes.is_one_place(self.seats, a, b);
        let mut overlooked = (self.claim.overlooked).map(|host| self.seats.main(host as usize));
        let mut strays = (wishes.most_astray * self.claim.points as f32) as usize;
        while chosen.len() < self.claim.points {
            if let Some(site) = overlooked.take_if(|_| chosen.len() + reserved == self.claim.points)
                && !chosen.iter().any(|&other| is_near(site, other))
            {
                chosen.resize(self.claim.points, site);
                break;
            }
            let at = last_largest(&worths);
            let best = offers.get_mut(at).expect("some host has a site");
            let taken = best.taken;
            let met = self
                .guests(best.site)
                .filter(move |guest| guest.points > taken);
            if std::mem::replace(&mut best.judged_at, chosen.len()) < chosen.len() {
                best.gain = met
                    .map(|guest| self.lacking[guest.item as usize] - STRANGER)
                    .sum::<f32>()
                    / self.crowd(best.site);
                worths[at] = best.worth(wishes);
                continue;
            }
            met.for_each(|guest| {
                self.lacking[guest.item as usize] -= 1.0 / self.claim.points as f32
            });
            best.taken += 1;
            chosen.push(best.site);
            let (point, is_home) = (best.point, best.is_home || chosen.len() == 1);
            for offer in &mut offers {
                let is_near = squared_distance(offer.point, point) <= wishes.reach.powi(2);
                offer.is_open |= is_near;
                offer.is_home |= is_near && is_home;
            }
            strays -= usize::from(!is_home);
            if strays == 0 {
                offers.retain(|offer| offer.is_home);
            }
            worths.clear();
            worths.extend(offers.iter().map(|offer| offer.worth(wishes)));
        }
        for &site in &chosen {
            (self.guests(site)).for_each(|guest| self.lacking[guest.item as usize] = 0.0);
        }
        (self.claim.wanted.iter()).for_each(|&(other, _)| self.lacking[other as usize] = 0.0);
        chosen
    }

    fn crowd(&self, site: u32) -> f32 {
        (self.seats.at(site).len() as f32 / GUESTS).max(1.0)
    }

    fn guests(&self, site: u32) -> impl Iterator<Item = &'a Guest> + use<'a> {
        let own = self.claim.item.map_or(u32::MAX, |item| item as u32);
        self.seats
            .at(site)
            .iter()
            .filter(move |guest| guest.item != own)
    }

    fn offers(&self) -> Vec<Offer> {
        let mut hosts = self.claim.wanted.to_vec();
        if hosts.len() > HOSTS {
            hosts.select_nth_unstable_by(HOSTS, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        }
        let hosts = hosts
            .iter()
            .take(HOSTS)
            .map(|host| host.0 as usize)
            .chain(self.claim.item);
        let mut sites: Vec<_> = hosts
            .flat_map(|host| self.seats.runs(host))
            .map(|run| run.0)
            .collect();
        sites.sort_unstable();
        sites.dedup();
        let offer = |site| {
            let (mut related, mut all, mut gain) = (0_u32, 0_u32, 0.0);
            for guest in self.guests(site) {
                let lacking = self.lacking[guest.item as usize];
                (related, all) = (related + u32::from(lacking > 0.0), all + 1);
                gain += lacking - STRANGER;
            }
            Offer {
                site,
                point: self.seats.sites[site as usize],
                taken: 0,
                is_open: false,
                is_home: false,
                standing: COMPANY * related as f32 / (all as f32).max(GUESTS),
                gain: gain / self.crowd(site),
                judged_at: 0,
            }
        };
        sites.into_iter().map(offer).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_meaning_has_at_most_an_eighth_of_its_points_elsewhere() {
        let sites = vec![[0.0, 0.0], [100.0, 0.0]];
        let seats = Seats::new(sites, (0..2).map(|site| [site; 16].into_iter()));
        let wishes = Wishes {
            related: 2,
            overlooked: 0.0,
            last_rank: 2.0,
            opening: OPENING,
            reach: 10.0,
            most_astray: 1.0,
        };
        let elsewhere = |wishes: Wishes| {
            let claim = Claim {
                item: None,
                points: 16,
                wanted: vec![(0, 0.6), (1, 0.5)],
                overlooked: None,
            };
            let chosen = Choosers::new(&seats).choose(rayon::iter::once(claim), &wishes, &seats);
            chosen[0].iter().filter(|&&site| site == 1).count()
        };
        assert_eq!([wishes, wishes.gathered()].map(elsewhere), [7, 2]);
    }
}
