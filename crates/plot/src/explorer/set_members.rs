//! The members of a set, or the passages of a document, that are in each spot.

use serde_json::{Value, json};

use super::pack::pack;

/// The first few members of each spot.
#[derive(Clone, Debug, Default)]
pub struct SetMembers<'a> {
    /// Whether they are passages.
    pub are_passages: bool,
    names: Vec<&'a str>,
    /// For each spot, where its names end, and how many members it has in all.
    ends: Vec<u32>,
    counts: Vec<u32>,
}

impl<'a> SetMembers<'a> {
    /// Gives the next spot `count` members, of which these are listed.
    pub fn push(&mut self, names: impl Iterator<Item = &'a str>, count: usize) {
        self.names.extend(names);
        self.ends.push(self.names.len() as u32);
        self.counts.push(count as u32);
    }

    pub(super) fn json(&self) -> Value {
        let [ends, counts] =
            [&self.ends, &self.counts].map(|all| pack(all.iter().map(|x| x.to_le_bytes())));
        json!({ "are_passages": self.are_passages, "names": self.names, "ends": ends, "counts": counts })
    }
}
