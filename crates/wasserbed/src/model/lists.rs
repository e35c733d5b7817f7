//! A list of numbers for each item, in compressed sparse row form.

use serde::{Deserialize, Serialize};

use super::tensors::{Tensor, TensorFile};
use crate::Result;

/// List `i` is `values[offsets[i]..offsets[i + 1]]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Lists {
    offsets: Vec<u64>,
    values: Vec<u32>,
}

impl<List: IntoIterator<Item = u32>> FromIterator<List> for Lists {
    fn from_iter<I: IntoIterator<Item = List>>(lists: I) -> Self {
        let (mut offsets, mut values) = (vec![0], Vec::new());
        for list in lists {
            values.extend(list);
            offsets.push(values.len() as u64);
        }
        Self { offsets, values }
    }
}

impl Lists {
    /// `None` unless the offsets rise from 0 to the number of values, and each value is below `bound`.
    pub fn new(offsets: Vec<u64>, values: Vec<u32>, bound: usize) -> Option<Self> {
        let is_valid = offsets.first() == Some(&0)
            && offsets.last() == Some(&(values.len() as u64))
            && offsets.is_sorted()
            && values.iter().all(|&value| (value as usize) < bound);
        is_valid.then_some(Self { offsets, values })
    }

    /// `count` lists, each the sorted distinct values of the `(list, value)` that name it.
    pub fn of_pairs(count: usize, pairs: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_unstable();
        pairs.dedup();
        let offset = |list: usize| pairs.partition_point(|it| (it.0 as usize) < list) as u64;
        Self {
            offsets: (0..=count).map(offset).collect(),
            values: pairs.iter().map(|it| it.1).collect(),
        }
    }

    /// Each `(list, value)`.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.len()).flat_map(|list| self.get(list).iter().map(move |&it| (list as u32, it)))
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Where a list is among all the values.
    pub fn span(&self, row: usize) -> std::ops::Range<usize> {
        self.offsets[row] as usize..self.offsets[row + 1] as usize
    }

    pub fn get(&self, row: usize) -> &[u32] {
        &self.values[self.span(row)]
    }

    /// The `names` are those of the offsets and of the values.
    pub fn tensors(&self, names: [&'static str; 2]) -> [Tensor<'_>; 2] {
        [
            Tensor::flat(names[0], &self.offsets),
            Tensor::flat(names[1], &self.values),
        ]
    }

    pub fn read(file: &TensorFile, names: [&str; 2], items: usize, bound: usize) -> Result<Self> {
        let offsets = file.vector(names[0], items + 1)?;
        Self::new(offsets, file.values(names[1])?, bound).ok_or_else(|| file.invalid(names[1]))
    }
}
