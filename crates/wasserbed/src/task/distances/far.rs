//! The far pairs of a large graph: each node with a random one of those that a path joins it to.

use rand::seq::{IndexedRandom, SliceRandom};
use rayon::prelude::*;

use crate::Result;
use crate::base::random::Random;
use crate::base::stop;
use crate::base::team::Team;
use crate::input::graph::{Adjacency, Components, PathFinder};

/// Some draws, in each of which every node has a partner. One draw costs one search of the graph.
pub(super) struct FarPairs<'a> {
    adjacency: &'a Adjacency,
    components: Components,
    /// The nodes that have an edge: by component, or in a directed graph by role.
    members: Vec<Vec<u32>>,
    unit: f64,
    /// `[draws, components]`, or in a directed graph `[draws, nodes]`.
    partners: Vec<u32>,
    /// `[draws, nodes]`, in multiples of `unit`.
    distances: Vec<f32>,
}

impl<'a> FarPairs<'a> {
    pub fn new(adjacency: &'a Adjacency, components: Components, unit: f64) -> Self {
        let connected = adjacency.nodes().filter(|&node| adjacency.degree(node) > 0);
        let members = match adjacency.is_directed() {
            true => {
                <[_; 2]>::from(connected.partition(|&node| adjacency.leads_onward(node))).into()
            }
            false => components.group(connected),
        };
        Self {
            adjacency,
            components,
            members,
            unit,
            partners: Vec::new(),
            distances: Vec::new(),
        }
    }

    /// The partners in one draw.
    pub fn width(adjacency: &Adjacency, components: &Components) -> usize {
        match adjacency.is_directed() {
            true => adjacency.node_count(),
            false => components.sizes.len(),
        }
    }

    /// A node's partner and their distance. A node that has none is its own.
    pub fn get(&self, draw: usize, node: u32) -> (u32, f32) {
        let (nodes, node) = (self.adjacency.node_count(), node as usize);
        let at = match self.adjacency.is_directed() {
            true => draw * nodes + node,
            false => draw * self.members.len() + self.components.of_node[node] as usize,
        };
        (self.partners[at], self.distances[draw * nodes + node])
    }

    /// Makes new `draws`, each from its own stream.
    pub fn draw(
        &mut self,
        draws: usize,
        stream: impl Fn(usize) -> Random + Sync,
        team: &Team,
    ) -> Result<()> {
        let (nodes, own) = (self.adjacency.node_count(), team.own(draws));
        let width = Self::width(self.adjacency, &self.components);
        let (mut partners, mut distances) = (
            std::mem::take(&mut self.partners),
            std::mem::take(&mut self.distances),
        );
        partners.resize(own.len() * width, 0);
        distances.resize(own.len() * nodes, 0.0);
        let each = (partners
            .par_chunks_mut(width)
            .zip(distances.par_chunks_mut(nodes)))
        .zip(own);
        each.try_for_each(|((partners, distances), draw)| {
            match self.adjacency.is_directed() {
                true => self.draw_directed(partners, distances, &mut stream(draw)),
                false => self.draw_by_component(partners, distances, &mut stream(draw)),
            }
            stop::check()
        })?;
        (self.partners, self.distances) = (team.join(partners)?, team.join(distances)?);
        Ok(())
    }

    fn draw_by_component(&self, partners: &mut [u32], distances: &mut [f32], random: &mut Random) {
        let mut finder = PathFinder::new(self.adjacency);
        for (partner, members) in partners.iter_mut().zip(&self.members) {
            let Some(&source) = members.choose(random) else {
                continue;
            };
            *partner = source;
            for &(node, distance) in finder.from(source, members.len()) {
                distances[node as usize] = (distance / self.unit) as f32;
            }
        }
    }

    /// Searches from every node of a role in a random order, and gives each node to the first search that
    /// finds it (Cohen 1997). That is a uniform choice among its partners, however few those are.
    fn draw_directed(&self, partners: &mut [u32], distances: &mut [f32], random: &mut Random) {
        (partners.iter_mut().zip(0..)).for_each(|(partner, node)| *partner = node);
        distances.fill(0.0);
        for mut order in self.members.iter().cloned() {
            order.shuffle(random);
            let mut finder = PathFinder::new(self.adjacency);
            for start in order {
                for &(node, distance) in &finder.beyond(start)[1..] {
                    (partners[node as usize], distances[node as usize]) =
                        (start, (distance / self.unit) as f32);
                }
            }
        }
    }
}
