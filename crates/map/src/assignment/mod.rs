//! A site for each point of each item. Points barely travel in training, since the bounded cost is
//! flat far away, so this is what decides an item's places.

mod greedy;
mod homes;
mod occupancy;
mod targets;

use std::sync::Mutex;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use greedy::{Greedy, Objective};
pub(crate) use homes::apportion;
use homes::{Homes, densest_site};
use occupancy::Occupancy;
use targets::Targets;

use crate::layout::{self, GAP};
use crate::{Context, Item, MapParams, Neighbors, Point, width};

/// Items choose in this many groups, each seeing what those before it chose.
const TURNS: usize = 8;
const ROUNDS: usize = 2;
/// Between two reports of progress.
const ITEMS_AT_ONCE: usize = 1 << 13;

/// An item on a map.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cloud {
    /// Those of an unplaced item lie just off the map.
    pub points: Vec<Point>,
    /// The place of each point. The meanings come first, the largest first, and then any overflow.
    pub places: Vec<u16>,
    /// For each meaning; 1 for an only one. An unplaced item has none.
    pub evidence: Vec<f32>,
    /// The meaning that each of the item's parts is in.
    pub of_parts: Vec<u16>,
    /// The items that it overlaps most, in that order.
    pub overlapping: Vec<u32>,
}

/// Sites, and the items that occupy them.
pub struct Map {
    params: MapParams,
    objective: Objective,
    occupancy: Occupancy,
    targets: Targets,
    /// For each item that was laid out.
    homes: Vec<Homes>,
    /// `[items, points]`: the place of each point of the items that were laid out, by rising site.
    places: Vec<u16>,
    outside: Point,
    /// Scratch memory for each thread.
    deficits: Vec<Mutex<Vec<f32>>>,
}

impl Map {
    /// The length of [`Cloud::overlapping`], at most.
    pub const OVERLAPPING: usize = 40;

    /// Lays out items whose neighbours are among themselves, and of which some have one. `components`
    /// are their first two principal components, if the source has any, scaled so that its whole
    /// variance is 1.
    pub fn lay_out<E>(
        items: &[Item],
        components: Option<&[Point]>,
        params: &MapParams,
        context: &Context<E>,
    ) -> Result<Self, E> {
        let (sites, site_of) = layout::lay_out(items, components, params, context)?;
        let taken = site_of.iter().map(|&site| Vec::from_iter(site)).collect();
        let mut map = Self::new(Occupancy::new(sites, taken), items, params);
        map.homes = items
            .par_iter()
            .zip(site_of)
            .map(|(item, site)| map.homes(item, site))
            .collect();
        let starts: Vec<_> = items
            .par_iter()
            .zip(&map.homes)
            .map(|(item, homes)| map.start(item, homes))
            .collect();
        map.occupancy.change(starts.into_iter().enumerate());
        let turns = TURNS * ROUNDS;
        for turn in 0..turns {
            let placed = |&own: &usize| !map.homes[own].homes.is_empty();
            let turn_items =
                Vec::from_iter((turn % TURNS..items.len()).step_by(TURNS).filter(placed));
            let mut numbers = Vec::new();
            for block in turn_items.chunks(ITEMS_AT_ONCE) {
                (context.progress)("assigning points", turn as f64 / turns as f64)?;
                let chosen = block[context.ranks.own(block.len())]
                    .par_iter()
                    .flat_map_iter(|&own| {
                        let mut chosen = map.choose(&items[own], Some(own as u32), &map.homes[own]);
                        chosen.sort_unstable();
                        chosen
                            .into_iter()
                            .flat_map(|(site, place)| [f32::from_bits(site), place.into()])
                    });
                numbers.extend(context.ranks.join(chosen.collect())?);
            }
            let chosen = numbers.as_chunks::<2>().0.chunks(params.points);
            for (&own, chosen) in turn_items.iter().zip(chosen.clone()) {
                let places = map.places[own * params.points..].iter_mut();
                places
                    .zip(chosen)
                    .for_each(|(place, point)| *place = point[1] as u16);
            }
            let sites = chosen.map(|own| own.iter().map(|point| point[0].to_bits()).collect());
            map.occupancy.change(turn_items.into_iter().zip(sites));
        }
        Ok(map)
    }

    /// A finished map, from each item's points. An unplaced item has none, and at least one has some.
    pub fn of_clouds<'a>(clouds: impl Iterator<Item = &'a [Point]>, params: &MapParams) -> Self {
        Self::new(Occupancy::of_clouds(clouds), &[], params)
    }

    fn new(occupancy: Occupancy, listing: &[Item], params: &MapParams) -> Self {
        let (width, spread) = (width(&occupancy.sites).max(1e-3), params.spread);
        let lowest =
            |axis: usize| (occupancy.sites.iter()).fold(f32::MAX, |low, site| low.min(site[axis]));
        let deficits = |_| Mutex::new(vec![0.0; occupancy.items()]);
        Self {
            params: *params,
            objective: Objective {
                points: params.points,
                step: params.step * width,
                radius: params.radius * width,
                purity: params.purity,
                price: params.price * ((1.0 - spread) / spread).powi(2),
            },
            targets: Targets::new(occupancy.placed(), listing, params),
            homes: Vec::new(),
            places: vec![0; listing.len() * params.points],
            outside: [0, 1].map(|axis| lowest(axis) - GAP),
            deficits: (0..rayon::current_num_threads()).map(deficits).collect(),
            occupancy,
        }
    }

    /// Points may move this far before a step within a place is a fifth longer than its limit.
    pub fn slack(&self) -> f32 {
        self.objective.step / 10.0
    }

    /// The cloud of an item whose neighbours are on the map, which depends on no other new item.
    /// `own` is its number, if it is one of those that were laid out.
    pub fn cloud(&self, item: &Item, own: Option<u32>) -> Cloud {
        let homes = match own {
            Some(own) => self.homes[own as usize].clone(),
            None => self.homes(item, self.densest_site(&item.neighbors)),
        };
        let (sites, mut places): (Vec<u32>, Vec<u16>) = match own {
            Some(own) => {
                let places = &self.places[own as usize * self.params.points..];
                self.occupancy.sites_of(own).iter().zip(places).unzip()
            }
            None => self.choose(item, own, &homes).into_iter().unzip(),
        };
        let Homes {
            evidence, of_parts, ..
        } = homes;
        let mut points = Vec::from_iter(
            sites
                .iter()
                .map(|&site| self.occupancy.sites[site as usize]),
        );
        points.resize(self.params.points, self.outside);
        places.resize(self.params.points, 0);
        // Overflow may have taken more points from one meaning than from another.
        let mut order = Vec::from_iter(0..evidence.len() as u16);
        order.sort_by_key(|meaning| {
            std::cmp::Reverse(places.iter().filter(|&place| place == meaning).count())
        });
        let renumbered = |old: u16| {
            order
                .iter()
                .position(|&place| place == old)
                .map_or(old, |new| new as u16)
        };
        Cloud {
            points,
            places: places.into_iter().map(renumbered).collect(),
            evidence: order
                .iter()
                .map(|&old| evidence[usize::from(old)])
                .collect(),
            of_parts: of_parts.into_iter().map(renumbered).collect(),
            overlapping: self.occupancy.overlapping(own, &sites, Self::OVERLAPPING),
        }
    }

    /// The items that overlap most with one that is on the map.
    pub fn overlapping(&self, own: u32) -> Vec<u32> {
        self.occupancy
            .overlapping(Some(own), self.occupancy.sites_of(own), Self::OVERLAPPING)
    }

    fn densest_site(&self, list: &Neighbors) -> Option<u32> {
        densest_site(
            self.targets.of_list(list),
            self.objective.step,
            &self.occupancy,
        )
    }

    /// For an item that as a whole belongs at `site`.
    fn homes(&self, item: &Item, site: Option<u32>) -> Homes {
        let Objective { points, step, .. } = self.objective;
        let is_with = |a, b| self.occupancy.squared_distance(a, b) <= step * step;
        site.map_or_else(Homes::default, |site| {
            Homes::new(item, site, points, |list| self.densest_site(list), is_with)
        })
    }

    /// `(site, place)` for each of an item's points.
    fn choose(&self, item: &Item, own: Option<u32>, homes: &Homes) -> Vec<(u32, u16)> {
        let scratch =
            &self.deficits[rayon::current_thread_index().unwrap_or(0) % self.deficits.len()];
        let greedy = Greedy {
            objective: &self.objective,
            occupancy: &self.occupancy,
            own,
            deficits: &mut scratch.lock().expect("a panic has already ended the work"),
        };
        greedy.choose(
            &self.targets.of(item, own, homes.homes.len() > 1),
            &homes.homes,
        )
    }

    /// Before any has chosen, an item's points are at the sites of its nearest neighbours, as far as
    /// its places allow. An empty site would otherwise be worth nothing to anyone.
    fn start(&self, item: &Item, homes: &Homes) -> Vec<u32> {
        let Objective { radius, price, .. } = self.objective;
        let mut sites = Vec::new();
        for home in &homes.homes {
            let is_possible = |&site: &u32| {
                price.is_finite()
                    || self.occupancy.squared_distance(site, home.site) <= radius * radius
            };
            let near = item
                .neighbors
                .first(Neighbors::NEAR)
                .iter()
                .flat_map(|&other| self.occupancy.sites_of(other));
            let near = near.copied().filter(is_possible).take(home.points - 1);
            sites.extend(near.chain(std::iter::repeat(home.site)).take(home.points));
        }
        sites
    }
}
