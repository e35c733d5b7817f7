//! The links that a model was trained on.

use super::lists::Lists;
use super::tensors::{Tensor, TensorFile};
use crate::Result;

const LINKS: [&str; 2] = ["link_offsets", "link_rows"];
const NON_LINKS: [&str; 2] = ["non_link_offsets", "non_link_rows"];
const MIXED: &str = "links_mixed";

/// Each pair is listed from both of its rows.
#[derive(Debug)]
pub(crate) struct KeptLinks {
    pub links: Lists,
    /// The pairs that a table listed with a strength of 0, if there were any.
    pub non_links: Option<Lists>,
    /// Whether some such pairs are among `links`, as in formats 1 and 2.
    pub is_mixed: bool,
}

impl KeptLinks {
    /// Each link once.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        self.links.pairs().filter(|(a, b)| a < b)
    }

    /// The rows that are never recommended to `row`.
    pub fn known(&self, row: usize) -> impl Iterator<Item = u32> {
        let lists = self.non_links.iter().chain([&self.links]);
        lists.flat_map(move |lists| lists.get(row)).copied()
    }

    /// The pairs among these of a model's `items` rows.
    pub(super) fn select(&self, rows: &[usize], items: usize) -> Self {
        let mut new_row = vec![None; items];
        (rows.iter().zip(0..)).for_each(|(&old, new)| new_row[old] = Some(new));
        let select = |lists: &Lists| {
            let list =
                |&row: &usize| (lists.get(row).iter()).filter_map(|&to| new_row[to as usize]);
            Lists::from_iter(rows.iter().map(list))
        };
        Self {
            links: select(&self.links),
            non_links: self.non_links.as_ref().map(select),
            is_mixed: self.is_mixed,
        }
    }

    pub(super) fn tensors(&self) -> Vec<Tensor<'_>> {
        let mut tensors = Vec::from(self.links.tensors(LINKS));
        tensors.extend(self.non_links.iter().flat_map(|it| it.tensors(NON_LINKS)));
        tensors.extend(self.is_mixed.then(|| Tensor::flat(MIXED, &[1_u8])));
        tensors
    }

    pub(super) fn read(file: &TensorFile, items: usize) -> Result<Option<Self>> {
        let read = |names: [&str; 2]| {
            (file
                .has(names[0])
                .then(|| Lists::read(file, names, items, items)))
            .transpose()
        };
        let (non_links, is_mixed) = (read(NON_LINKS)?, file.has(MIXED));
        Ok(read(LINKS)?.map(|links| Self {
            links,
            non_links,
            is_mixed,
        }))
    }
}
