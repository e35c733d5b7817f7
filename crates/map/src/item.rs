//! What every input gives a map.

use serde::{Deserialize, Serialize};

/// An item's nearest others, in order. A map needs no more of the source, so units do not matter.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Neighbors {
    /// Their numbers, nearest first.
    pub items: Vec<u32>,
    /// The squared distances of the first [`Self::NEAR`].
    squares: Vec<f32>,
}

impl Neighbors {
    /// The longest list.
    pub const MOST: usize = 128;
    /// The tests for parts look at this many, and by default so does the layout.
    pub(crate) const NEAR: usize = 40;
    /// A neighbourhood is this many.
    pub(crate) const NEAREST: usize = 10;

    /// From `(item, squared distance)`, nearest first.
    pub fn new(nearest: impl IntoIterator<Item = (u32, f32)>) -> Self {
        let (mut items, squares): (Vec<_>, Vec<_>) = nearest.into_iter().take(Self::MOST).unzip();
        items.shrink_to_fit();
        let squares = squares[..Self::NEAR.min(squares.len())].into();
        Self { items, squares }
    }

    /// The same list, less one item.
    pub fn without(mut self, item: u32) -> Self {
        if let Some(at) = self.items.iter().position(|&other| other == item) {
            self.items.remove(at);
            if at < self.squares.len() {
                self.squares.remove(at);
            }
        }
        self
    }

    /// The first `count`, or all if they are fewer.
    pub fn first(&self, count: usize) -> &[u32] {
        &self.items[..count.min(self.items.len())]
    }

    pub(crate) fn squares(&self) -> &[f32] {
        &self.squares
    }

    /// The mean squared distance to the ten nearest; infinite if there are none.
    pub fn isolation(&self) -> f32 {
        match &self.squares[..Self::NEAREST.min(self.squares.len())] {
            [] => f32::INFINITY,
            nearest => nearest.iter().sum::<f32>() / nearest.len() as f32,
        }
    }
}

/// One of the things that an item is a mixture of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    /// Its proportion of the item.
    pub share: f32,
    /// From 0 to 1; 0.5 for a part that only just passed its test.
    pub evidence: f32,
    /// The items that are nearest to this part alone. There is at least one.
    pub neighbors: Neighbors,
}

/// Something to be mapped.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Item {
    /// Those of the whole item. With none, it is unplaced.
    pub neighbors: Neighbors,
    /// None, or at least two, the largest first.
    pub parts: Vec<Part>,
}

impl From<Neighbors> for Item {
    fn from(neighbors: Neighbors) -> Self {
        let parts = Vec::new();
        Self { neighbors, parts }
    }
}
