//! Which items have points at which sites. Two items are as near as the points that they have at the
//! same sites, which is far quicker to work out than a distance.

use foldhash::HashMap;

use crate::{Point, squared_distance};

/// On a finished map, a site is the points within this distance of its first one.
const SITE_RADIUS: f32 = 1.5;

pub(super) struct Occupancy {
    pub sites: Vec<Point>,
    /// Each item's sites, one for each of its points, in rising order. An unplaced item has none.
    taken: Vec<Vec<u32>>,
    /// Where each site's occupants begin, and the last one's end.
    starts: Vec<u32>,
    occupants: Vec<Occupant>,
}

/// An item at a site.
#[derive(Clone, Copy, Default)]
pub(super) struct Occupant {
    pub item: u32,
    pub points: u32,
}

impl Occupancy {
    pub fn new(sites: Vec<Point>, taken: Vec<Vec<u32>>) -> Self {
        let mut occupancy = Self {
            sites,
            taken: vec![Vec::new(); taken.len()],
            starts: Vec::new(),
            occupants: Vec::new(),
        };
        occupancy.change(taken.into_iter().enumerate());
        occupancy
    }

    /// That of finished clouds.
    pub fn of_clouds<'a>(clouds: impl Iterator<Item = &'a [Point]>) -> Self {
        let (mut squares, mut sites) = (HashMap::<[i32; 2], Vec<u32>>::default(), Vec::new());
        let mut site_of = |&point: &Point| {
            let square = |x: f32, y: f32| {
                [point[0] + x, point[1] + y].map(|at| (at / (2.0 * SITE_RADIUS)).floor() as i32)
            };
            let around = [-SITE_RADIUS, SITE_RADIUS]
                .map(|x| [-SITE_RADIUS, SITE_RADIUS].map(|y| square(x, y)));
            let mut near = (around.as_flattened().iter())
                .filter_map(|square| squares.get(square))
                .flatten()
                .copied();
            let found = near
                .find(|&site| squared_distance(sites[site as usize], point) <= SITE_RADIUS.powi(2));
            found.unwrap_or_else(|| {
                squares
                    .entry(square(0.0, 0.0))
                    .or_default()
                    .push(sites.len() as u32);
                sites.push(point);
                sites.len() as u32 - 1
            })
        };
        let taken = clouds
            .map(|cloud| cloud.iter().map(&mut site_of).collect())
            .collect();
        Self::new(sites, taken)
    }

    pub fn items(&self) -> usize {
        self.taken.len()
    }

    pub fn placed(&self) -> usize {
        self.taken.iter().filter(|sites| !sites.is_empty()).count()
    }

    /// The site of each of an item's points, in rising order.
    pub fn sites_of(&self, item: u32) -> &[u32] {
        &self.taken[item as usize]
    }

    /// Each site that an item is at, with the number of its points there.
    pub fn of(&self, item: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
        runs(self.sites_of(item))
    }

    #[inline]
    pub fn at(&self, site: u32) -> &[Occupant] {
        let bounds = &self.starts[site as usize..];
        &self.occupants[bounds[0] as usize..bounds[1] as usize]
    }

    #[inline]
    pub fn squared_distance(&self, a: u32, b: u32) -> f32 {
        squared_distance(self.sites[a as usize], self.sites[b as usize])
    }

    /// Gives some items other sites.
    pub fn change(&mut self, changes: impl Iterator<Item = (usize, Vec<u32>)>) {
        for (item, mut sites) in changes {
            sites.sort_unstable();
            self.taken[item] = sites;
        }
        let mut starts = vec![0; self.sites.len() + 1];
        let all = (self.taken.iter().zip(0..))
            .flat_map(|(sites, item)| runs(sites).map(move |run| (item, run)));
        all.clone()
            .for_each(|(_, (site, _))| starts[site as usize + 1] += 1);
        (0..self.sites.len()).for_each(|site| starts[site + 1] += starts[site]);
        let mut ends = starts.clone();
        self.occupants
            .resize(starts[self.sites.len()] as usize, Occupant::default());
        all.for_each(|(item, (site, points))| {
            self.occupants[ends[site as usize] as usize] = Occupant { item, points };
            ends[site as usize] += 1;
        });
        self.starts = starts;
    }

    /// The `most` items, other than `own`, that have most points at these `sites`.
    pub fn overlapping(&self, own: Option<u32>, sites: &[u32], most: usize) -> Vec<u32> {
        let (mut sites, mut shared) = (sites.to_vec(), HashMap::<u32, u32>::default());
        sites.sort_unstable();
        for (site, points) in runs(&sites) {
            for other in self.at(site).iter().filter(|other| Some(other.item) != own) {
                *shared.entry(other.item).or_default() += other.points.min(points);
            }
        }
        let mut shared = Vec::from_iter(shared);
        shared.sort_unstable_by_key(|&(item, points)| (std::cmp::Reverse(points), item));
        shared.iter().take(most).map(|other| other.0).collect()
    }
}

fn runs(sorted: &[u32]) -> impl Iterator<Item = (u32, u32)> + Clone {
    (sorted.chunk_by(u32::eq)).map(|run| (run[0], run.len() as u32))
}
