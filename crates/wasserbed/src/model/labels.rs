use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use wasserbed_io::normal_form;

use crate::model::spelling::Spellings;
use crate::model::tensors::{Tensor, TensorFile};
use crate::{Error, Result};

/// The names of a model's items, in the order of its rows. Any string is a label.
#[derive(Debug)]
pub struct Labels {
    text: String,
    /// Label `i` is `text[offsets[i]..offsets[i + 1]]`.
    offsets: Vec<u64>,
    rows: OnceLock<HashMap<Box<str>, usize>>,
    /// The rows of the labels that are not in normal form C, by that form.
    unnormalized: OnceLock<HashMap<Box<str>, usize>>,
    lookups: AtomicUsize,
    spellings: OnceLock<Spellings>,
}

/// A few scans are cheaper than an index, so that a single query starts at once.
const SCANS_BEFORE_INDEX: usize = 16;

impl Labels {
    pub(crate) fn new(labels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let (mut text, mut offsets) = (String::new(), vec![0]);
        for label in labels {
            text.push_str(label.as_ref());
            offsets.push(text.len() as u64);
        }
        Self::assemble(text, offsets)
    }

    /// `None` unless the offsets cut the bytes into UTF-8 strings.
    pub(super) fn from_parts(bytes: &[u8], offsets: Vec<u64>) -> Option<Self> {
        let text = std::str::from_utf8(bytes).ok()?;
        let sound = offsets.first() == Some(&0)
            && offsets.last() == Some(&(text.len() as u64))
            && offsets.is_sorted()
            && offsets.iter().all(|&at| text.is_char_boundary(at as usize));
        sound.then(|| Self::assemble(text.into(), offsets))
    }

    fn assemble(text: String, offsets: Vec<u64>) -> Self {
        Self {
            text,
            offsets,
            rows: OnceLock::new(),
            unnormalized: OnceLock::new(),
            lookups: AtomicUsize::new(0),
            spellings: OnceLock::new(),
        }
    }

    /// The `names` are those of the bytes and of the offsets.
    pub(super) fn tensors(&self, names: [&'static str; 2]) -> [Tensor<'_>; 2] {
        [
            Tensor::flat(names[0], self.text.as_bytes()),
            Tensor::flat(names[1], &self.offsets),
        ]
    }

    pub(super) fn read(file: &TensorFile, names: [&str; 2], count: usize) -> Result<Self> {
        let offsets = file.vector(names[1], count + 1)?;
        Self::from_parts(file.bytes::<u8>(names[0], None)?, offsets)
            .ok_or_else(|| file.invalid(names[0]))
    }

    /// Those from `first` to `last`, as one text.
    pub(super) fn joined(&self, first: usize, last: usize) -> Option<&str> {
        (self.text).get(self.offsets[first] as usize..self.offsets[last + 1] as usize)
    }

    /// The number of labels.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The labels in row order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|row| &self[row])
    }

    /// The row of a label: the one that is spelt just so, or else one with the same normal form C.
    pub fn find(&self, label: &str) -> Option<usize> {
        self.find_exact(label).or_else(|| {
            let normal = normal_form(label);
            let stored = (normal != label).then(|| self.find_exact(&normal));
            (stored.flatten()).or_else(|| self.unnormalized().get(&*normal).copied())
        })
    }

    fn find_exact(&self, label: &str) -> Option<usize> {
        if self.rows.get().is_none()
            && self.lookups.fetch_add(1, Ordering::Relaxed) < SCANS_BEFORE_INDEX
        {
            return self.iter().position(|other| other == label);
        }
        self.rows().get(label).copied()
    }

    /// The row of a label, or an error that suggests near spellings.
    pub fn row(&self, label: &str) -> Result<usize> {
        self.find(label)
            .ok_or_else(|| Error::unknown_item(label, self.suggestions(label)))
    }

    pub(crate) fn spellings(&self) -> &Spellings {
        self.spellings.get_or_init(|| Spellings::new(self.iter()))
    }

    /// A label that occurs twice.
    pub(super) fn repeated(&self) -> Option<&str> {
        let rows = self.rows();
        self.iter()
            .enumerate()
            .find(|(row, label)| rows[*label] != *row)
            .map(|(_, label)| label)
    }

    fn rows(&self) -> &HashMap<Box<str>, usize> {
        self.rows.get_or_init(|| {
            (0..self.len())
                .rev()
                .map(|row| (self[row].into(), row))
                .collect()
        })
    }

    fn unnormalized(&self) -> &HashMap<Box<str>, usize> {
        let entry = |row: usize| match normal_form(&self[row]) {
            Cow::Owned(normal) if normal != self[row] => Some((normal.into(), row)),
            _ => None,
        };
        self.unnormalized
            .get_or_init(|| match self.text.is_ascii() {
                true => HashMap::new(),
                false => (0..self.len()).rev().filter_map(entry).collect(),
            })
    }

    fn suggestions(&self, label: &str) -> Vec<String> {
        let wanted = normal_form(label.trim()).to_lowercase();
        let length = wanted.chars().count();
        // Edit distance is quadratic, and nobody types a label of hundreds of letters.
        let most_edits = if length > 200 { 0 } else { (length / 3).min(2) };
        let edits = |other: &str| match most_edits {
            0 => (other.to_lowercase() == wanted).then_some(0),
            _ if other.chars().count().abs_diff(length) > most_edits => None,
            _ => Some(strsim::osa_distance(&wanted, &other.to_lowercase())),
        };
        let mut near: Vec<_> = (self.iter().enumerate())
            .filter_map(|(row, other)| {
                Some((edits(other).filter(|&edits| edits <= most_edits)?, row))
            })
            .collect();
        near.sort_unstable();
        near.iter()
            .take(3)
            .map(|&(_, row)| self[row].into())
            .collect()
    }
}

impl std::ops::Index<usize> for Labels {
    type Output = str;

    fn index(&self, row: usize) -> &str {
        &self.text[self.offsets[row] as usize..self.offsets[row + 1] as usize]
    }
}
