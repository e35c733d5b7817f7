//! The links of a graph or a table, between the rows of a model.

use std::collections::VecDeque;

use super::{Adjacency, Source};
use crate::{Error, Result};

pub(crate) struct Network {
    /// An arc's length is 1 / strength.
    pub links: Adjacency,
    /// The pairs that a table lists with a value of 0.
    pub non_links: Adjacency,
}

impl Network {
    /// `row_of` places each of the source's items among `rows` rows, or leaves it out.
    pub fn new(source: Source, rows: usize, row_of: &[Option<u32>]) -> Self {
        let place = |(a, b, length): (u32, u32, f64)| {
            Some((row_of[a as usize]?, row_of[b as usize]?, length))
        };
        let (links, listed) = match source {
            Source::Graph(graph) => (
                Adjacency::simple(rows, graph.edges().filter_map(place)),
                &[][..],
            ),
            Source::Table(table) => {
                let present = table.rows().iter().filter(|row| row.2 > 0.0);
                let edges = present
                    .filter_map(|&(a, b, strength)| place((a, b, strength.recip().min(f64::MAX))));
                (Adjacency::simple(rows, edges), table.rows())
            }
        };
        let absent = listed
            .iter()
            .filter(|row| row.2 == 0.0)
            .filter_map(|&(a, b, _)| place((a, b, 1.0)));
        let non_links = Adjacency::simple(rows, absent.filter(|&(a, b, _)| !links.joins(a, b)));
        Self { links, non_links }
    }

    pub fn require_links(&self) -> Result<()> {
        match self.links.arc_count() {
            0 => Err(Error::data(
                "no two different items are linked, so there is nothing to fit; check the file and its columns",
            )),
            _ => Ok(()),
        }
    }

    /// `(row, neighbour)` for each row that a path joins to a `placed` one. The neighbour is placed,
    /// or comes earlier.
    pub fn spread_from(&self, mut placed: Vec<bool>) -> Vec<(usize, usize)> {
        let mut queue: VecDeque<_> = (0..placed.len()).filter(|&row| placed[row]).collect();
        let mut order = Vec::new();
        while let Some(row) = queue.pop_front() {
            for next in self
                .links
                .neighbors(row as u32)
                .iter()
                .map(|&next| next as usize)
            {
                if !std::mem::replace(&mut placed[next], true) {
                    order.push((next, row));
                    queue.push_back(next);
                }
            }
        }
        order
    }
}
