//! A map's points, gathered at a finite number of sites. Two items are then as near as the points
//! that they have at the same sites, which is far quicker to work out than a distance.

use foldhash::HashMap;

use crate::model::grid::{Point, squared_distance};

/// On a finished map, a site is the points within this distance of its first one.
const SITE_RADIUS: f32 = 1.5;

/// Which site each point of each item is at.
pub(super) struct Seats {
    pub sites: Vec<Point>,
    /// Where each item's points begin in `taken`, and the last one's end.
    starts: Vec<usize>,
    taken: Vec<u32>,
    guest_starts: Vec<u32>,
    guests: Vec<Guest>,
}

/// An item at a site.
#[derive(Clone, Copy, Default)]
pub(super) struct Guest {
    pub item: u32,
    pub points: u32,
}

impl Seats {
    /// From each item's sites, one for each of its points.
    pub fn new(
        sites: Vec<Point>,
        items: impl Iterator<Item = impl IntoIterator<Item = u32>>,
    ) -> Self {
        let (mut starts, mut taken) = (vec![0], Vec::new());
        for own in items {
            taken.extend(own);
            taken[starts[starts.len() - 1]..].sort_unstable();
            starts.push(taken.len());
        }
        let mut seats = Self {
            sites,
            starts,
            taken,
            guest_starts: Vec::new(),
            guests: Vec::new(),
        };
        seats.list_guests();
        seats
    }

    /// The seats of finished clouds of `size` points.
    pub fn of_clouds(points: &[f32], size: usize) -> Self {
        let (mut squares, mut sites) = (HashMap::<[i32; 2], Vec<u32>>::default(), Vec::new());
        let site_of = |&point: &Point| {
            let step =
                |axis: usize, gap: f32| ((point[axis] + gap) / (2.0 * SITE_RADIUS)).floor() as i32;
            let around = [-SITE_RADIUS, SITE_RADIUS]
                .map(|x| [-SITE_RADIUS, SITE_RADIUS].map(|y| [step(0, x), step(1, y)]));
            let mut near = around
                .as_flattened()
                .iter()
                .filter_map(|square| squares.get(square))
                .flatten()
                .copied();
            let found = near
                .find(|&site| squared_distance(sites[site as usize], point) <= SITE_RADIUS.powi(2));
            found.unwrap_or_else(|| {
                let site = sites.len() as u32;
                squares
                    .entry([step(0, 0.0), step(1, 0.0)])
                    .or_default()
                    .push(site);
                sites.push(point);
                site
            })
        };
        let taken: Vec<_> = points.as_chunks().0.iter().map(site_of).collect();
        Self::new(sites, taken.chunks(size).map(<[u32]>::to_vec))
    }

    pub fn items(&self) -> usize {
        self.starts.len() - 1
    }

    /// The site of each of an item's points, in rising order.
    pub fn of(&self, item: usize) -> &[u32] {
        &self.taken[self.starts[item]..self.starts[item + 1]]
    }

    /// Each site that an item is at, with the number of its points there.
    pub fn runs(&self, item: usize) -> impl Iterator<Item = (u32, u32)> + Clone {
        (self.of(item).chunk_by(u32::eq)).map(|run| (run[0], run.len() as u32))
    }

    /// The site that has most of an item's points.
    pub fn main(&self, item: usize) -> u32 {
        let main = self.runs(item).max_by_key(|run| run.1);
        main.expect("an item has points").0
    }

    #[inline]
    pub fn at(&self, site: u32) -> &[Guest] {
        let bounds = &self.guest_starts[site as usize..];
        &self.guests[bounds[0] as usize..bounds[1] as usize]
    }

    /// Gives some items other sites, as many as they had.
    pub fn change(&mut self, changes: impl IntoIterator<Item = (usize, Vec<u32>)>) {
        for (item, sites) in changes {
            let own = &mut self.taken[self.starts[item]..self.starts[item + 1]];
            own.copy_from_slice(&sites);
            own.sort_unstable();
        }
        self.list_guests();
    }

    fn list_guests(&mut self) {
        let mut starts = vec![0; self.sites.len() + 1];
        for bounds in self.starts.windows(2) {
            let own = &self.taken[bounds[0]..bounds[1]];
            (own.chunk_by(u32::eq)).for_each(|run| starts[run[0] as usize + 1] += 1);
        }
        (0..self.sites.len()).for_each(|site| starts[site + 1] += starts[site]);
        let mut ends = starts.clone();
        let mut guests = vec![Guest::default(); starts[self.sites.len()] as usize];
        for item in 0..self.items() {
            for (site, points) in self.runs(item) {
                let end = &mut ends[site as usize];
                guests[*end as usize] = Guest {
                    item: item as u32,
                    points,
                };
                *end += 1;
            }
        }
        (self.guest_starts, self.guests) = (starts, guests);
    }

    /// The `most` items, other than `item`, that have most points at its `sites`.
    pub fn sharing(&self, item: usize, sites: &[u32], most: usize) -> Vec<u32> {
        let (mut sites, mut shared) = (sites.to_vec(), HashMap::<u32, u32>::default());
        sites.sort_unstable();
        for (site, points) in sites
            .chunk_by(u32::eq)
            .map(|run| (run[0], run.len() as u32))
        {
            for guest in self.at(site) {
                *shared.entry(guest.item).or_default() += guest.points.min(points);
            }
        }
        shared.remove(&(item as u32));
        let mut shared: Vec<_> = shared.into_iter().collect();
        shared.sort_unstable_by_key(|&(item, points)| (std::cmp::Reverse(points), item));
        shared
            .into_iter()
            .take(most)
            .map(|(item, _)| item)
            .collect()
    }
}
