//! The items whose clouds are equal, so that search and pictures can take each cloud once.

use std::iter::successors;

use foldhash::{HashMap, HashMapExt};

#[derive(Debug)]
pub(crate) struct Copies {
    /// For each row, the first one with the same cloud.
    first: Vec<u32>,
    /// And the next one, or 0.
    next: Vec<u32>,
}

impl Copies {
    /// For clouds of this many `numbers`.
    pub fn new(points: &[f32], numbers: usize) -> Self {
        let clouds = bytemuck::cast_slice::<f32, u32>(points).chunks(numbers);
        let (mut first, mut next) = (Vec::with_capacity(clouds.len()), vec![0; clouds.len()]);
        let mut last = HashMap::with_capacity(clouds.len());
        for (cloud, row) in clouds.zip(0..) {
            let before = last.insert(cloud, row).map(|before| before as usize);
            first.push(before.map_or(row, |before| first[before]));
            before.inspect(|&before| next[before] = row);
        }
        Self { first, next }
    }

    pub fn first(&self, row: u32) -> u32 {
        self.first[row as usize]
    }

    /// The first row of each distinct cloud.
    pub fn distinct(&self) -> impl Iterator<Item = u32> + Clone {
        (0..self.first.len() as u32).filter(|&row| self.first(row) == row)
    }

    /// All rows with the cloud of `row`, in order.
    pub fn of(&self, row: u32) -> impl Iterator<Item = u32> {
        let next = |&row: &u32| Some(self.next[row as usize]).filter(|&next| next > 0);
        successors(Some(self.first(row)), next)
    }
}
