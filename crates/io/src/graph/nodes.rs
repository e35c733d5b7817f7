//! Numbers the labels of nodes, which it keeps in Unicode's normal form C.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::normal_form;

/// With its index, a short key fills 16 bytes.
type ShortKey = [u8; 12];

/// Looking a label up is most of the cost of reading a large graph. A short label is its own key,
/// which costs one cache miss where a string costs two or three.
#[derive(Default)]
pub(super) struct Nodes {
    pub labels: Vec<String>,
    short: HashMap<ShortKey, u32>,
    long: HashMap<Box<str>, u32>,
}

fn short_key(label: &str) -> Option<ShortKey> {
    // No text holds this byte, so padding cannot make two labels equal.
    let mut key: ShortKey = [0xFF; _];
    key.get_mut(..label.len())?
        .copy_from_slice(label.as_bytes());
    Some(key)
}

impl Nodes {
    /// Labels that repeat are one node.
    pub fn from_labels(labels: Vec<String>) -> Self {
        let mut nodes = Self::default();
        nodes.short.reserve(labels.len());
        labels.into_iter().for_each(|label| _ = nodes.add(label));
        nodes
    }

    pub fn find(&self, label: &str) -> Option<u32> {
        match short_key(label) {
            Some(key) => self.short.get(&key).copied(),
            None => self.long.get(label).copied(),
        }
    }

    /// The index of `label`, which is added if it is new; `None` if the indices have run out.
    pub fn add(&mut self, label: impl AsRef<str> + Into<String>) -> Option<u32> {
        if let Some(index) = self.find(label.as_ref()) {
            return Some(index);
        }
        if let Cow::Owned(normal) = normal_form(label.as_ref())
            && normal != label.as_ref()
        {
            return self.add(normal);
        }
        let index = u32::try_from(self.labels.len()).ok()?;
        match short_key(label.as_ref()) {
            Some(key) => self.short.insert(key, index),
            None => self.long.insert(label.as_ref().into(), index),
        };
        self.labels.push(label.into());
        Some(index)
    }
}
