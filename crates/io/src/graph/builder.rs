//! Collects nodes and edges for every graph format.

use std::collections::HashMap;

use indexmap::IndexSet;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Edge, Relations};
use crate::error::{Error, Result, quoted};
use crate::notes::Notes;
use crate::table::number::Numbers;

#[derive(Default)]
pub(super) struct Builder {
    labels: IndexSet<String, foldhash::fast::RandomState>,
    pub edges: Vec<Edge>,
    pub weighted: bool,
    pub weight_name: Option<String>,
    pub directed: bool,
}

impl Builder {
    /// The index of the node `label`, which is added if it is new.
    pub fn node(&mut self, label: &str) -> Result<u32> {
        let index = match self.labels.get_index_of(label) {
            Some(index) => index,
            None => self.labels.insert_full(label.into()).0,
        };
        u32::try_from(index).map_err(|_| {
            Error::new(format!(
                "there are more nodes than the limit of {}",
                u32::MAX
            ))
        })
    }

    pub fn edge(&mut self, from: &str, to: &str, weight: f64) -> Result<()> {
        let edge = Edge {
            from: self.node(from)?,
            to: self.node(to)?,
            weight,
        };
        self.edges.push(edge);
        Ok(())
    }

    pub fn nodes(&self) -> usize {
        self.labels.len()
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.labels.iter().map(String::as_str)
    }

    /// Replaces the ids of nodes by their `names`, unless two nodes would then be merged.
    pub fn rename(&mut self, mut names: HashMap<u32, String>, notes: &mut Notes) {
        let renamed = self.labels.iter().zip(0..).map(|(id, node)| {
            names
                .remove(&node)
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| id.clone())
        });
        let renamed: IndexSet<_, _> = renamed.collect();
        if renamed.len() == self.labels.len() {
            self.labels = renamed;
        } else {
            notes.add("nodes named by id, since their labels repeat");
        }
    }

    /// Two labels that were probably meant as one: `7` and `7.0`, or two encodings of an accent.
    fn lookalikes(&self) -> Option<(&str, &str)> {
        self.labels().find_map(|label| {
            let other = match label.strip_suffix(".0") {
                Some(whole) => self.labels.get(whole),
                None if label.is_ascii() || is_nfc(label) => None,
                None => self.labels.get(&label.nfc().collect::<String>()),
            };
            Some((other?.as_str(), label))
        })
    }

    pub fn finish(self, mut description: String) -> Result<Relations> {
        if let Some((one, other)) = self.lookalikes() {
            description += &format!(
                ", {} and {} written differently and kept apart",
                quoted(one),
                quoted(other)
            );
        }

        if self.labels.is_empty() {
            return Err(Error::new("the graph is empty"));
        }
        Ok(Relations {
            labels: self.labels.into_iter().collect(),
            edges: self.edges,
            weighted: self.weighted,
            weight_name: self.weight_name,
            directed: self.directed,
            description,
        })
    }
}

pub(super) const WEIGHT_REMEDY: &str = "correct it, or leave weights out with --weights ignore";

/// The weight that `cell` holds on `line`.
pub(super) fn parse_weight(numbers: &mut Numbers, cell: &str, line: u64) -> Result<f64> {
    let weight = numbers
        .parse(cell)
        .map_err(|error| error.on_line(line).or_remedy(WEIGHT_REMEDY))?;
    match weight_fault(weight) {
        Some(fault) => Err(
            Error::at(line, format!("the weight {} is {fault}", quoted(cell)))
                .remedy(WEIGHT_REMEDY),
        ),
        None => Ok(weight.abs()),
    }
}

/// Why a number cannot be a length or a strength.
pub(super) fn weight_fault(weight: f64) -> Option<&'static str> {
    if weight.is_nan() {
        Some("NaN, not a number")
    } else if weight.is_infinite() {
        Some("infinite")
    } else {
        (weight < 0.0).then_some("negative")
    }
}
