//! What makes two labels the same item.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// `label` in Unicode's normal form C, in which a letter with an accent has one spelling.
#[inline]
pub fn normal_form(label: &str) -> Cow<'_, str> {
    match label.is_ascii() || is_nfc_quick(label.chars()) == IsNormalized::Yes {
        true => label.into(),
        false => label.nfc().collect::<String>().into(),
    }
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
