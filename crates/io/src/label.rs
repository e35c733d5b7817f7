//! What makes two labels the same item.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::Diagnostic;
use crate::error::quoted;
use crate::notes::Notes;

/// `label` in Unicode's normal form C, in which a letter with an accent has one spelling.
#[inline]
pub fn normal_form(label: &str) -> Cow<'_, str> {
    match label.is_ascii() || is_nfc_quick(label.chars()) == IsNormalized::Yes {
        true => label.into(),
        false => label.nfc().collect::<String>().into(),
    }
}

/// Puts the rows' `labels` in normal form C, and gives those that are empty or repeated one that
/// tells them apart. Returns the warnings, of which there is none for repeats if rows `may_repeat`.
pub(crate) fn name_rows(labels: &mut [String], may_repeat: bool) -> Vec<Diagnostic> {
    let (mut unnamed, mut notes) = (0, Notes::default());
    for (row, label) in labels.iter_mut().enumerate() {
        if label.is_empty() {
            (*label, unnamed) = (format!("row {row}"), unnamed + 1);
        } else if let Cow::Owned(normal) = normal_form(label) {
            *label = normal;
        }
    }
    notes.warn_of(unnamed, "row", "named by number, having no label");
    let renamed = distinct_labels(labels);
    if let (Some(&first), false) = (renamed.first(), may_repeat) {
        let fate = format!(
            "renamed for a repeated label, such as {}",
            quoted(&labels[first])
        );
        notes.warn_of(renamed.len() as u64, "row", &fate);
    }
    notes.warnings
}

/// Renames each repeat of a label: `Mercury`, `Mercury (2)` and so on. Returns the renamed places.
pub fn distinct_labels(labels: &mut [String]) -> Vec<usize> {
    let mut seen = foldhash::HashSet::with_capacity_and_hasher(labels.len(), Default::default());
    let is_repeat = |&at: &usize| !seen.insert(&labels[at]);
    let repeats = Vec::from_iter((0..labels.len()).filter(is_repeat));
    let mut last = foldhash::HashMap::default();
    let renamed = Vec::from_iter(repeats.iter().map(|&at| {
        let number = last.entry(&labels[at]).or_insert(1);
        loop {
            *number += 1;
            let name = format!("{} ({number})", labels[at]);
            if !seen.contains(&name) {
                return name;
            }
        }
    }));
    (repeats.iter().zip(renamed)).for_each(|(&at, name)| labels[at] = name);
    repeats
}
