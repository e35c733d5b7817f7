//! The cloud of a set, from where its members are on a map.
//!
//! Members of one region share a place, so a set has several only if its members differ in the source.
//! A place has points in proportion to its members' weight, each standing for an equal part of it.

use std::collections::BTreeMap;

use crate::assignment::apportion;
use crate::{Point, squared_distance};

/// Members on either side of a border need not differ. So two places are one if their middles are nearer than
/// the radii of their regions add up to, and than this share of the map's width.
const JOINED: f32 = 0.1;

/// What a set's members are on.
#[derive(Clone, Debug)]
pub struct Layout {
    width: f32,
    /// The root mean square distance of each region's members from their middle.
    radii: BTreeMap<Option<usize>, f32>,
}

/// A member that is on the map.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    /// At least one, all in one place.
    pub points: &'a [Point],
    /// Above 0.
    pub weight: f32,
    /// Its coarsest region, unless it is a stray.
    pub region: Option<usize>,
}

/// One place of a set.
#[derive(Clone, Debug, Default)]
pub struct Place {
    /// That of the members that it was founded on.
    pub region: Option<usize>,
    /// Indices into the set's members. Strays, and those of a region with too little weight for a
    /// point, are in the nearest place.
    pub members: Vec<usize>,
    /// Each stands for an equal part of their weight.
    pub points: Vec<Point>,
    /// k / (k + 1) for k members in its region, and 1 for an only place.
    pub evidence: f32,
    weight: f32,
    middle: Point,
}

type Weighted = (Point, f32);

fn mean(points: impl Iterator<Item = Weighted>) -> Weighted {
    let [x, y, total] = points.fold([0.0_f64; 3], |[x, y, total], (point, weight)| {
        let [weight, a, b] = [weight, point[0], point[1]].map(f64::from);
        [x + weight * a, y + weight * b, total + weight]
    });
    ([(x / total) as f32, (y / total) as f32], total as f32)
}

impl Layout {
    /// From the position and the coarsest region of every member.
    pub fn new(width: f32, members: impl Iterator<Item = (Point, Option<usize>)>) -> Self {
        let mut regions = BTreeMap::<_, Vec<_>>::new();
        members.for_each(|(point, region)| regions.entry(region).or_default().push((point, 1.0)));
        let radius = |own: &[Weighted]| {
            let (middle, count) = mean(own.iter().copied());
            let squares = own
                .iter()
                .map(|it| f64::from(squared_distance(it.0, middle)));
            (squares.sum::<f64>() as f32 / count).sqrt()
        };
        let radii = regions.iter().map(|(&id, own)| (id, radius(own))).collect();
        Self { width, radii }
    }

    fn are_near(&self, a: &Place, b: &Place) -> bool {
        let radii = [a, b].map(|place| self.radii.get(&place.region).copied().unwrap_or(0.0));
        squared_distance(a.middle, b.middle).sqrt() < (radii[0] + radii[1]).min(JOINED * self.width)
    }
}

/// The places of a set with a cloud of `size` points, the largest first. Two lists of members are in different
/// ones only if they `differ`.
pub fn places(
    members: &[Member],
    size: usize,
    layout: &Layout,
    differ: impl Fn(&[usize], &[usize]) -> bool,
) -> Vec<Place> {
    let pool = |own: &[usize]| {
        let each = |&at: &usize| {
            let Member { points, weight, .. } = members[at];
            (points.iter()).map(move |&point| (point, weight / points.len() as f32))
        };
        Vec::from_iter(own.iter().flat_map(each))
    };
    let mut regions = BTreeMap::<_, Vec<_>>::new();
    (members.iter().enumerate())
        .for_each(|(at, it)| regions.entry(it.region).or_default().push(at));
    let mut others = match regions.len() {
        0 => return Vec::new(),
        1 => Vec::new(),
        _ => regions.remove(&None).unwrap_or_default(),
    };
    let mut found = Vec::from_iter(regions.into_iter().map(|(region, members)| {
        let (middle, weight) = mean(pool(&members).into_iter());
        Place {
            region,
            evidence: 1.0 - 1.0 / (members.len() + 1) as f32,
            members,
            weight,
            middle,
            ..Place::default()
        }
    }));
    found.sort_by(|a, b| b.weight.total_cmp(&a.weight));

    let mut places = Vec::<Place>::new();
    for place in found {
        let is_one =
            |it: &&mut Place| layout.are_near(it, &place) || !differ(&it.members, &place.members);
        match places.iter_mut().find(is_one) {
            Some(larger) => {
                larger.members.extend(place.members);
                larger.weight += place.weight;
            }
            None => places.push(place),
        }
    }
    let counts = |places: &[Place], least| {
        apportion(
            size,
            &Vec::from_iter(places.iter().map(|it| it.weight)),
            least,
        )
    };
    let mut first_counts = counts(&places, 0).into_iter();
    let small = places.extract_if(.., |_| first_counts.next() == Some(0));
    others.extend(small.flat_map(|place| place.members));
    for at in others {
        let gap = |place: &Place| squared_distance(place.middle, members[at].points[0]);
        if let Some(nearest) = places.iter_mut().min_by(|a, b| gap(a).total_cmp(&gap(b))) {
            nearest.members.push(at);
            nearest.weight += members[at].weight;
        }
    }

    places.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    // Clouds of several points overlap only where they share sites.
    let on_sites = members.iter().any(|member| member.points.len() > 1);
    for (count, place) in counts(&places, 1).into_iter().zip(&mut places) {
        quantize(pool(&place.members), count, on_sites, &mut place.points);
    }
    if let [only] = &mut places[..] {
        only.evidence = 1.0;
    }
    places
}

/// Cuts `pool` into `count` cells of equal weight, as a k-d tree does, and gives the mean of each or, if the
/// points are `on_sites`, the one that is nearest to that. A point on a border is in both cells.
fn quantize(mut pool: Vec<Weighted>, count: usize, on_sites: bool, points: &mut Vec<Point>) {
    let (middle, total) = mean(pool.iter().copied());
    if count == 1 || pool.len() == 1 {
        let gap = |point: &Point| squared_distance(*point, middle);
        let nearest = pool
            .iter()
            .map(|it| it.0)
            .min_by(|a, b| gap(a).total_cmp(&gap(b)));
        return points.extend(vec![nearest.filter(|_| on_sites).unwrap_or(middle); count]);
    }
    let variance = |axis: usize| {
        pool.iter()
            .map(|it| it.1 * (it.0[axis] - middle[axis]).powi(2))
            .sum::<f32>()
    };
    let axis = usize::from(variance(1) > variance(0));
    pool.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (mut left, mut border) = (f64::from(total) * (count / 2) as f64 / count as f64, 0);
    while border + 1 < pool.len() && left > f64::from(pool[border].1) {
        left -= f64::from(pool[border].1);
        border += 1;
    }
    let mut high = pool[border..].to_vec();
    pool.truncate(border + 1);
    // Neither side may be left without weight by rounding.
    let whole = high[0].1;
    let low = (left as f32).clamp(1e-6 * whole, (1.0 - 1e-6) * whole);
    (pool[border].1, high[0].1) = (low, whole - low);
    quantize(pool, count / 2, on_sites, points);
    quantize(high, count - count / 2, on_sites, points);
}

#[cfg(test)]
mod tests {
    use super::{Layout, Member, Place, Point, places};

    /// On a map 100 wide, whose regions 0 and 1 have a radius of 4, and the others none.
    fn places_of(spots: &[(Point, Option<usize>)]) -> Vec<Place> {
        let members = Vec::from_iter(spots.iter().map(|(point, region)| Member {
            points: std::slice::from_ref(point),
            weight: 1.0,
            region: *region,
        }));
        let all = [0, 1]
            .into_iter()
            .flat_map(|id| [([0.0, -4.0], Some(id)), ([0.0, 4.0], Some(id))]);
        places(&members, 16, &Layout::new(100.0, all), |_, _| true)
    }

    #[test]
    fn tight_regions_are_apart_however_near() {
        assert_eq!(
            places_of(&[([0.0, 0.0], Some(2)), ([5.0, 0.0], Some(3))]).len(),
            2
        );
    }

    #[test]
    fn regions_get_points_in_proportion_and_on_their_members() {
        let spots =
            [[90.0, 0.0], [0.0, 0.0], [0.0, 5.0], [0.0, 9.0]].map(|at| (at, Some(at[0] as usize)));
        let found = places_of(&spots);
        assert_eq!(
            (&found[0].members, &found[1].members),
            (&vec![1, 2, 3], &vec![0])
        );
        let expected = [1, 2, 3].map(|at| [spots[at].0; 4]).concat();
        let gaps = found[0]
            .points
            .iter()
            .zip(expected)
            .map(|(&a, b)| super::squared_distance(a, b));
        assert!(gaps.map(|gap| gap < 1e-6).eq([true; 12]));
        assert_eq!(found[1].points, [[90.0, 0.0]; 4]);
        assert_eq!((found[0].evidence, found[1].evidence), (0.75, 0.5));
    }

    #[test]
    fn a_border_a_stray_and_a_rare_region_make_no_place() {
        let mut spots = vec![([0.0, 0.0], Some(0)); 50];
        spots.extend([([5.0, 0.0], Some(1)); 50]);
        spots.extend([([80.0, 0.0], None), ([0.0, 80.0], Some(2))]);
        let found = places_of(&spots);
        assert_eq!((found.len(), found[0].members.len()), (1, 102));
        assert_eq!((found[0].points.len(), found[0].evidence), (16, 1.0));
    }
}
