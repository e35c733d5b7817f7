//! The clouds of new sets, in the units of their members' map.

use rayon::prelude::*;
use wasserbed_map::Point;
use wasserbed_map::sets::{self, Layout, Member};

use super::Collection;
use crate::base::terms::Bags;
use crate::model::{Labels, Membership, Places, Sets};
use crate::{Model, Result, Run};

const SETS_AT_ONCE: usize = 1 << 12;

pub(super) struct Clouds {
    /// `[sets, points]`.
    pub points: Vec<Point>,
    pub places: Places,
    /// The finest region of each meaning.
    pub regions: Vec<u16>,
    /// See [`Sets::places`].
    pub of_members: Vec<u16>,
}

impl Clouds {
    /// The rows of the `sets` are the last of `members`. The `old` members alone decide what is near.
    pub fn new(
        members: &Model,
        old: &Model,
        sets: &Collection,
        size: usize,
        run: &Run,
    ) -> Result<Self> {
        let (places, membership) = (&*members.places(), &*members.membership()?);
        let spot = |row: usize| {
            Some((
                members.centres(places, row).next()?,
                membership.of_place(places, row, 0).last(),
            ))
        };
        let map = MemberMap {
            members,
            places,
            membership,
            layout: Layout::new(old.width(), (0..old.len()).filter_map(spot)),
            passages: sets.corpus.as_ref().map(|corpus| &corpus.passages),
            size,
        };
        let first = members.len() - sets.rows.len();
        let cloud = |set: usize| {
            let rows = sets.of_sets.get(set).iter().map(|&row| row as usize);
            map.cloud(&Vec::from_iter(
                rows.map(|row| (first + row, sets.weights[row])),
            ))
        };
        let (mut all, count) = (Self::empty(size), sets.labels.len());
        for start in (0..count).step_by(SETS_AT_ONCE) {
            run.progress("placing sets", start as f64 / count as f64)?;
            let some = (start..count.min(start + SETS_AT_ONCE)).into_par_iter();
            for one in some.map(cloud).collect::<Vec<_>>() {
                all.points.extend(one.points);
                all.places.push_from(&one.places, 0);
                all.regions.extend(one.regions);
                all.of_members.extend(one.of_members);
            }
        }
        Ok(all)
    }

    fn empty(size: usize) -> Self {
        Self {
            points: Vec::new(),
            places: Places::new(size),
            regions: Vec::new(),
            of_members: Vec::new(),
        }
    }
}

struct MemberMap<'a> {
    members: &'a Model,
    places: &'a Places,
    membership: &'a Membership,
    layout: Layout,
    /// If the members are those of documents.
    passages: Option<&'a Labels>,
    size: usize,
}

impl MemberMap<'_> {
    /// Of one set, from `(member, weight)`. Among several, a member counts at its largest meaning alone.
    fn cloud(&self, own: &[(usize, f32)]) -> Clouds {
        let (places, mut cloud) = (self.places, Clouds::empty(self.size));
        let points = |member: usize| self.members.cloud(member).as_chunks::<2>().0;
        let region = |member, place| self.membership.of(places, member, place);
        let id = |region: Option<usize>| region.map_or(Membership::NONE, |id| id as u16);
        cloud.of_members = vec![Sets::NOWHERE; own.len()];
        let placed = Vec::from_iter((0..own.len()).filter(|&at| self.members.is_placed(own[at].0)));
        if let [(only, _)] = *own
            && points(only).len() == self.size
        {
            let meanings = 0..places.evidence(only).len() as u16;
            cloud
                .regions
                .extend(meanings.map(|place| id(region(only, place))));
            cloud.points.extend(points(only));
            cloud.places.push_from(places, only);
            placed.iter().for_each(|&at| cloud.of_members[at] = 0);
            return cloud;
        }

        let largest = |member: usize| {
            let numbered = points(member).iter().zip(places.of_points(member));
            Vec::from_iter(numbered.filter(|it| *it.1 == 0).map(|it| *it.0))
        };
        let lineage = |at: usize| self.membership.of_place(places, own[at].0, 0);
        let held = Vec::from_iter(placed.iter().map(|&at| largest(own[at].0)));
        let members = placed.iter().zip(&held).map(|(&at, points)| Member {
            points,
            weight: own[at].1,
            region: lineage(at).last(),
        });
        // Texts of one vocabulary fall into regions by the chance of a few common words.
        let bags = (self.passages)
            .map(|all| Bags::new(&Vec::from_iter(placed.iter().map(|&at| &all[own[at].0]))));
        let differ =
            |a: &[usize], b: &[usize]| bags.as_ref().is_none_or(|bags| bags.differ([a, b]));
        let found = sets::places(&Vec::from_iter(members), self.size, &self.layout, differ);
        let mut of_points = Vec::new();
        for (place, number) in found.iter().zip(0..) {
            let there = || place.members.iter().map(|&at| placed[at]);
            there().for_each(|at| cloud.of_members[at] = number);
            cloud.points.extend(&place.points);
            of_points.resize(cloud.points.len(), number);
            // The finest region that has most of the weight of those in its coarsest.
            let mut weights = std::collections::BTreeMap::<usize, f32>::new();
            for at in there().filter(|&at| lineage(at).last() == place.region) {
                lineage(at).for_each(|id| *weights.entry(id).or_default() += own[at].1);
            }
            let all = weights.values().copied().fold(0.0, f32::max);
            let finest = weights.iter().rfind(|it| 2.0 * it.1 > all);
            cloud.regions.push(id(finest.map(|it| *it.0)));
        }
        // An unplaced set is where its first member is, off the map.
        cloud.points.resize(self.size, points(own[0].0)[0]);
        of_points.resize(self.size, 0);
        let novelties = own.iter().map(|member| f64::from(places.novelty(member.0)));
        let novelty = (novelties.sum::<f64>() / own.len() as f64) as f32;
        let evidence = Vec::from_iter(found.iter().map(|place| place.evidence));
        cloud.places.push(&of_points, &evidence, novelty);
        cloud
    }
}
