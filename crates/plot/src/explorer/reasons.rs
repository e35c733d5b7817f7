//! What each spot's item shares with the others there.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::pack::pack;

const TERMS_A_SPOT: usize = 3;

/// A few terms for each spot.
#[derive(Clone, Debug, Default)]
pub struct Reasons {
    /// `words` or `columns`.
    pub kind: &'static str,
    terms: Vec<String>,
    /// From 1, so that 0 is none.
    numbers: HashMap<String, u32>,
    of_spots: Vec<u32>,
}

impl Reasons {
    /// Gives the next spot the first few distinct `terms`.
    pub fn push<'a>(&mut self, terms: impl Iterator<Item = &'a str>) {
        let start = self.of_spots.len();
        for term in terms {
            if !self.numbers.contains_key(term) {
                self.terms.push(term.into());
                self.numbers.insert(term.into(), self.terms.len() as u32);
            }
            if !self.of_spots[start..].contains(&self.numbers[term]) {
                self.of_spots.push(self.numbers[term]);
            }
            if self.of_spots.len() == start + TERMS_A_SPOT {
                break;
            }
        }
        self.of_spots.resize(start + TERMS_A_SPOT, 0);
    }

    pub(super) fn json(&self) -> Value {
        let of_spots = pack(self.of_spots.iter().map(|x| x.to_le_bytes()));
        json!({ "kind": self.kind, "terms": self.terms, "of_spots": of_spots })
    }
}
