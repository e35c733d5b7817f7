//! The pairs that new items are fitted on.

use std::collections::BTreeMap;

use rand::Rng;
use rand::seq::{IndexedRandom, index};

use super::input::{Input, MOST_PAIRS_HELD};
use super::targets::Target;
use crate::base::memory;
use crate::base::random::{self, Random};
use crate::input::graph::Source;
use crate::train::RowMapping;
use crate::{Model, Result, Run};

/// A path that goes on through the model enters it at one of this many nearest known items.
const ENTRIES: usize = 8;
/// The most known items that a new one is measured against through the model.
const MOST_THROUGH_MODEL: usize = 2048;
/// On a large model a new item has at most this many pairs, and all have this many for each old one,
/// which is less memory than training took.
const LARGE_MOST: usize = 768;
const LARGE_PAIRS_AN_OLD_ITEM: usize = 4;
/// With this share of the old edges, the input's own paths are better than the model's distances.
const LEAST_OLD_EDGES: f64 = 0.9;
/// With shared searches, a new node is also paired with this many of its nearest, at this weight.
/// At full weight those pairs would decide where it goes.
const NEAREST: usize = 16;
const NEAR_WEIGHT: f32 = 0.25;

/// Rows, and their distances from one item.
type Paths = Vec<(u32, f64)>;

/// The input's items among the model's.
pub(super) struct Extension<'a> {
    pub model: &'a Model,
    pub input: Input<'a>,
    pub mapping: RowMapping,
}

impl Extension<'_> {
    pub fn row(&self, item: u32) -> u32 {
        self.mapping.rows[item as usize]
    }

    pub fn known_row(&self, item: u32) -> Option<usize> {
        Some(self.row(item) as usize).filter(|&row| row < self.model.len())
    }

    pub fn is_new(&self, item: u32) -> bool {
        self.known_row(item).is_none()
    }

    /// The input's edges or pairs, between rows of the grown model. `keep` is told whether one has a new item.
    pub fn rows(&self, keep: impl Fn(bool) -> bool) -> impl Iterator<Item = (u32, u32, f64)> {
        (self.input.source.rows())
            .filter(move |&(a, b, _)| keep(self.is_new(a) || self.is_new(b)))
            .map(|(a, b, length)| (self.row(a), self.row(b), length))
    }

    /// Of two rows, in the model's units.
    fn target(&self, left: u32, right: u32, distance: f64) -> Target {
        Target::new(left, right, distance / self.model.geometry().scale)
    }

    /// Whether the input has the old graph too, and not just the new items' edges.
    pub fn has_old_edges(&self) -> bool {
        let arcs = 2 * self.rows(|has_new| !has_new).count();
        let total = |degrees: &[u64]| degrees.iter().copied().fold(0, u64::saturating_add);
        let trained_arcs = self.model.counts().map_or(self.model.len() as u64, total);
        arcs as f64 >= LEAST_OLD_EDGES * trained_arcs as f64
    }

    /// Pairs that have a new item.
    pub fn targets(&self, seed: u64, run: &Run) -> Result<Vec<Target>> {
        if let Source::Table(_) = self.input.source {
            let target = |(a, b, distance)| self.target(a, b, distance);
            return Ok(self.rows(|has_new| has_new).map(target).collect());
        }
        let is_whole = self.has_old_edges();
        if !is_whole {
            run.note("the input lacks the model's old edges, so paths go on through the model's distances; the whole graph gives a better fit");
        }
        let (new, old) = (&self.mapping.new, self.model.len());
        let is_large = (old as u64).pow(2) / 2 > MOST_PAIRS_HELD;
        let most = match is_large {
            true => (LARGE_PAIRS_AN_OLD_ITEM * old / new.len()).clamp(128, LARGE_MOST),
            false => (MOST_PAIRS_HELD as usize / new.len()).clamp(128, 8192),
        };
        let more = usize::from(!is_whole) * most.min(MOST_THROUGH_MODEL).min(old);
        let pairs = |&item: &u32| most.min(self.input.components.size_around(item)) + more;
        let bytes = 2.0 * size_of::<Target>() as f64 * new.iter().map(pairs).sum::<usize>() as f64;
        let work = format!("adding {} items", new.len());
        memory::require(bytes, &work, "add fewer items at a time".into())?;
        if is_large && is_whole && new.len() > most {
            return self.shared_searches(most, seed, run);
        }
        let mut list = Vec::new();
        self.input.search(new, &mut list, run, |finder, &item| {
            let random = &mut random::stream(seed, "added pairs", [item.into(), 0]);
            let mut paths = self.subsample(&finder.from(item, usize::MAX)[1..], most, random);
            if !is_whole {
                paths = self.through_model(paths, more, random)?;
            }
            // A pair of new items is found from both ends, and kept from one.
            paths.retain(|&(other, _)| other < self.row(item));
            let target = |(other, distance)| self.target(self.row(item), other, distance);
            Ok(paths.into_iter().map(target).collect())
        })?;
        Ok(list)
    }

    /// Pairs each new node with the same `sources` nodes of its component, and with its nearest.
    fn shared_searches(&self, sources: usize, seed: u64, run: &Run) -> Result<Vec<Target>> {
        let (input, mut list) = (&self.input, Vec::new());
        let mut components = input.components.group(input.adjacency.nodes());
        components.retain(|nodes| nodes.iter().any(|&node| self.is_new(node)));
        let random = &mut random::stream(seed, "added sources", [0, 0]);
        let chosen = (components.iter()).flat_map(|nodes| nodes.choose_multiple(random, sources));
        input.search(&Vec::from_iter(chosen), &mut list, run, |finder, &&from| {
            let reached = &finder.from(from, input.components.size_around(from))[1..];
            Ok((reached.iter().filter(|(node, _)| self.is_new(*node)))
                .map(|&(node, distance)| self.target(self.row(node), self.row(from), distance))
                .collect())
        })?;
        input.search(&self.mapping.new, &mut list, run, |finder, &node| {
            let reached = &finder.from(node, 1 + NEAREST)[1..];
            let near = |&(other, distance): &(u32, f64)| Target {
                weight: NEAR_WEIGHT,
                ..self.target(self.row(node), self.row(other), distance)
            };
            Ok(reached.iter().map(near).collect())
        })?;
        Ok(list)
    }

    /// At most `most` of the reached items: an eighth are the nearest, and the others random.
    fn subsample(&self, reached: &[(u32, f64)], most: usize, random: &mut Random) -> Paths {
        let count = reached.len();
        let nearest = if count <= most { count } else { most / 8 };
        let others = (nearest..most.min(count)).map(|_| random.random_range(nearest..count));
        let path = |at: usize| (self.row(reached[at].0), reached[at].1);
        (0..nearest).chain(others).map(path).collect()
    }

    /// Shortens the paths to known items x, and adds `more` random ones, by
    /// d(x) = min over the entries e of d(e) + W(e, x). A directed path goes on from e's other role.
    fn through_model(&self, mut paths: Paths, more: usize, random: &mut Random) -> Result<Paths> {
        let known = self.model.len() as u32;
        let entries = paths.iter().copied().filter(|&(row, _)| row < known);
        let entries = Vec::from_iter(entries.take(ENTRIES));
        let Some(&(_, nearest)) = entries.first() else {
            return Ok(paths);
        };
        // A long path in a part of a graph has probably missed a short cut in the rest of it.
        paths.retain(|&(row, distance)| row < known || distance <= 2.0 * nearest);
        let mut shortest = BTreeMap::from_iter(paths);
        let sample = index::sample(random, known as usize, more);
        let mut others = Vec::from_iter(sample.into_iter().map(|row| row as u32));
        others.extend(shortest.keys().filter(|&&row| row < known));
        let mut solver = self.model.geometry().solver()?;
        for (entry, to_entry) in entries {
            let entry = (self.model.twin(entry as usize)).map_or(entry, |twin| twin as u32);
            let paths = self.model.paths(entry)?;
            let joined = others
                .iter()
                .filter(|&&other| other != entry && paths.joins(other));
            let pairs = Vec::from_iter(joined.map(|&other| (entry, other)));
            for (&(_, other), onward) in pairs.iter().zip(self.model.solve(&mut solver, &pairs)?) {
                let distance = shortest.entry(other).or_insert(f64::INFINITY);
                *distance = distance.min(to_entry + onward);
            }
        }
        Ok(shortest.into_iter().collect())
    }
}
