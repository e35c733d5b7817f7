//! The links of a graph or a table, between the rows of a model.

use super::adjacency::Adjacency;
use super::source::Source;

pub(crate) struct Network {
    /// An arc's length is 1 / strength.
    pub links: Adjacency,
    /// The pairs that a table lists with a value of 0.
    pub non_links: Adjacency,
}

impl Network {
    /// `row_of` places each of the source's items among `rows` rows, or leaves it out.
    pub fn new(source: Source, rows: usize, row_of: &[Option<u32>]) -> Self {
        let place = |(a, b, value)| Some((row_of[a as usize]?, row_of[b as usize]?, value));
        let placed = || source.rows().filter_map(place);
        if let Source::Graph(_) = source {
            let (links, non_links) = (Adjacency::simple(rows, placed()), Adjacency::new(rows, &[]));
            return Self { links, non_links };
        }
        let link = |(a, b, strength): (u32, u32, f64)| (a, b, strength.recip().min(f64::MAX));
        let links = Adjacency::simple(rows, placed().filter(|row| row.2 > 0.0).map(link));
        let absent = placed().filter(|&(a, b, value)| value == 0.0 && !links.joins(a, b));
        let non_links = Adjacency::simple(rows, absent.map(|(a, b, _)| (a, b, 1.0)));
        Self { links, non_links }
    }
}
