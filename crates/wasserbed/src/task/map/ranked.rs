//! Each item's nearest others, in order. A map needs nothing else of its input, so units and the
//! kind of input make no difference to it.

use serde::{Deserialize, Serialize};
use wasserbed_stats::{Affinities, Neighbor, attractions};

use super::overlooked::overlooked;
use crate::Result;
use crate::base::run::Run;
use crate::input::vectors::{Index, View};

/// Lists of neighbours, one for each item that was asked about.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ranked {
    ends: Vec<usize>,
    rows: Vec<u32>,
    /// For each list, the layout's share of attraction to each of its first [`TIED`].
    attractions: Vec<f32>,
    /// For each list, the result of [`overlooked`].
    overlooked: Vec<Option<u32>>,
    /// For each list, how many of the first may be related to its item.
    related: Vec<u8>,
    /// The rank past which the order says little, if the lists go on beyond that.
    pub(super) trusted: Option<usize>,
}

/// The layout feels this many neighbours, and in effect [`PERPLEXITY`] of them.
const TIED: usize = 40;
pub(super) const PERPLEXITY: f64 = 15.0;

/// One item's neighbours, ready to be listed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Nearest {
    rows: Vec<u32>,
    attractions: Vec<f32>,
    overlooked: Option<u32>,
    related: u8,
}

impl Nearest {
    /// From `(row, squared distance)`, nearest first.
    pub fn new(neighbors: impl Iterator<Item = (u32, f32)>) -> Self {
        let (rows, squares): (Vec<_>, Vec<_>) = neighbors.take(Ranked::MOST).unzip();
        let mut attractions = attractions(&squares[..TIED.min(squares.len())], PERPLEXITY);
        attractions.resize(TIED, 0.0);
        Self {
            related: rows.len() as u8,
            rows,
            attractions,
            overlooked: None,
        }
    }

    /// Only the first `count` are related; the rest still order the strangers.
    pub fn with_related(self, count: usize) -> Self {
        Self {
            related: count.min(self.rows.len()) as u8,
            ..self
        }
    }
}

impl Extend<Nearest> for Ranked {
    fn extend<I: IntoIterator<Item = Nearest>>(&mut self, lists: I) {
        for list in lists {
            self.rows.extend(list.rows);
            self.attractions.extend(list.attractions);
            self.overlooked.push(list.overlooked);
            self.related.push(list.related);
            self.ends.push(self.rows.len());
        }
    }
}

impl Ranked {
    /// The longest list.
    pub const MOST: usize = 128;

    /// An index that is exact where that costs no more than the rest of a map.
    pub fn index<'a>(vectors: View<'a>, run: &Run) -> Result<Index<'a>> {
        const EXACT_UP_TO: usize = 25_000;
        match vectors.len() {
            items @ ..=EXACT_UP_TO => Ok(vectors.exact_index(items)),
            _ => vectors.index(run),
        }
    }

    /// The neighbours of `rows` that are nearer than `unrelated`, as a squared distance. `number`
    /// gives a neighbour's item.
    pub fn search(
        index: &Index,
        rows: &[usize],
        unrelated: f32,
        number: impl Fn(u32) -> u32 + Sync,
        run: &Run,
    ) -> Result<Self> {
        let mut ranked = Self::default();
        let list = |row: usize, mut answer: Vec<Neighbor>| {
            answer.retain(|near| near.squared_distance < unrelated);
            let overlooked = match index {
                Index::Dense(table, _) => {
                    let rows: Vec<_> = answer.iter().map(|near| near.row).collect();
                    let vector = table.row(row).to_slice().expect("the layout is standard");
                    overlooked(vector, &rows, *table).map(&number)
                }
                Index::Sparse(..) => None,
            };
            let numbered = answer
                .iter()
                .map(|near| (number(near.row), near.squared_distance));
            Nearest {
                overlooked,
                ..Nearest::new(numbered)
            }
        };
        ranked.rows.reserve_exact(rows.len() * Self::MOST);
        index.search(rows, Self::MOST, run, list, |lists| ranked.extend(lists))?;
        Ok(ranked)
    }

    fn list(&self, item: usize) -> Nearest {
        Nearest {
            rows: self.of(item).into(),
            attractions: self.attractions[item * TIED..][..TIED].into(),
            overlooked: self.overlooked[item],
            related: self.related[item],
        }
    }

    /// The first `count` lists, in which no meaning counts as overlooked.
    pub fn first(&self, count: usize) -> Self {
        let mut first = Self::default();
        first.extend((0..count).map(|item| Nearest {
            overlooked: None,
            ..self.list(item)
        }));
        first
    }

    /// These lists, with an empty one for each item that is not `listed`.
    pub fn padded(mut self, listed: impl Iterator<Item = bool>) -> Self {
        let mut padded = Self::default();
        let mut lists = 0..self.len();
        for list in listed.map(|is_listed| is_listed.then(|| lists.next()).flatten()) {
            let tied = list.map_or(&[0.0; TIED][..], |list| {
                &self.attractions[list * TIED..][..TIED]
            });
            let end = list
                .map(|list| self.ends[list])
                .or(padded.ends.last().copied());
            padded.ends.push(end.unwrap_or(0));
            padded.attractions.extend(tied);
            padded
                .overlooked
                .push(list.and_then(|list| self.overlooked[list]));
            padded
                .related
                .push(list.map_or(0, |list| self.related[list]));
        }
        padded.rows = std::mem::take(&mut self.rows);
        padded
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn of(&self, item: usize) -> &[u32] {
        let start = item.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.rows[start..self.ends[item]]
    }

    /// The neighbours that `item` may share a place with.
    pub fn related(&self, item: usize) -> &[u32] {
        &self.of(item)[..self.related[item].into()]
    }

    /// A neighbour that stands for a meaning of `item` that its nearest ones lack.
    pub fn overlooked(&self, item: usize) -> Option<u32> {
        self.overlooked[item]
    }

    /// The place of `other` in the list of `item`, from 0.
    pub fn rank(&self, item: usize, other: u32) -> Option<usize> {
        // Whole blocks are compared at once.
        let has_it = |block: &[u32]| {
            block
                .iter()
                .fold(false, |found, &row| found | (row == other))
        };
        let first = 16 * self.of(item).chunks(16).position(has_it)?;
        Some(
            first
                + self.of(item)[first..]
                    .iter()
                    .position(|&row| row == other)?,
        )
    }

    pub fn is_blank(&self) -> bool {
        self.rows.is_empty()
    }

    /// What pulls items together in the starting layout.
    pub fn ties(&self) -> Affinities {
        let tied = (0..self.len()).flat_map(|item| {
            let shares = self
                .of(item)
                .iter()
                .zip(&self.attractions[item * TIED..][..TIED]);
            shares.map(move |(&other, &share)| (item as u32, other, share))
        });
        Affinities::new(self.len(), tied.filter(|tie| tie.2 > 0.0))
    }
}
