//! One order for labels and rows, whatever order the input had.

use crate::base::fingerprint::Fingerprint;
use crate::{Diagnostic, Error, Result};

pub(super) type Row = (u32, u32, f64);

pub(super) struct Sorted {
    pub labels: Vec<String>,
    /// `(lower, higher, value)`, sorted, without self-loops.
    pub rows: Vec<Row>,
    pub loops: usize,
}

/// Checks the rows, and numbers the items by the order of their labels.
pub(super) fn sort(mut labels: Vec<String>, rows: impl IntoIterator<Item = Row>) -> Result<Sorted> {
    if u32::try_from(labels.len()).is_err() {
        return Err(Error::data(format!(
            "a model holds at most {} items",
            u32::MAX
        )));
    }
    let mut order: Vec<_> = labels
        .iter()
        .zip(0_u32..)
        .map(|(label, old)| (digits(label), label.as_str(), old))
        .collect();
    order.sort_unstable();
    if let Some([(_, label, _), _]) = order.array_windows().find(|[a, b]| a.1 == b.1) {
        return Err(Error::data(format!(
            "two items have the label {}; rename one",
            wasserbed_io::quote(label)
        )));
    }
    let order: Vec<_> = order.into_iter().map(|(_, _, old)| old as usize).collect();
    let mut position = vec![0; labels.len()];
    order
        .iter()
        .zip(0..)
        .for_each(|(&old, new)| position[old] = new);

    let (mut sorted, mut loops) = (Vec::new(), 0);
    for (from, to, value) in rows {
        let (Some(&a), Some(&b)) = (position.get(from as usize), position.get(to as usize)) else {
            return Err(Error::data(format!(
                "a row joins items {from} and {to}, but there are {} labels",
                labels.len()
            )));
        };
        if !(value.is_finite() && value >= 0.0) {
            let (from, to) = (&labels[from as usize], &labels[to as usize]);
            return Err(Error::data(format!(
                "{} and {} have the value {value}; it must be finite and not negative",
                wasserbed_io::quote(from),
                wasserbed_io::quote(to)
            )));
        }
        if a == b {
            loops += 1;
        } else {
            // `abs` turns -0 into 0.
            sorted.push((u32::min(a, b), u32::max(a, b), value.abs()));
        }
    }
    sorted.sort_unstable_by_key(|&(a, b, value)| (a, b, value.to_bits()));
    let labels = order
        .into_iter()
        .map(|old| std::mem::take(&mut labels[old]))
        .collect();
    Ok(Sorted {
        labels,
        rows: sorted,
        loops,
    })
}

/// Sorts shorter whole numbers before longer ones, and both before other labels.
fn digits(label: &str) -> usize {
    if label.bytes().all(|byte| byte.is_ascii_digit()) {
        label.len()
    } else {
        usize::MAX
    }
}

/// How many sorted rows repeat the pair before them with another value.
pub(super) fn count_conflicts(rows: &[Row]) -> usize {
    rows.array_windows()
        .filter(|[a, b]| (a.0, a.1) == (b.0, b.1) && a.2 != b.2)
        .count()
}

pub(super) fn fingerprint(labels: &[String], rows: impl Iterator<Item = Row>) -> Fingerprint {
    let mut digest = Fingerprint::default();
    digest.add_labels(labels.iter().map(String::as_str));
    for (a, b, value) in rows {
        digest.add(&[u64::from(a) << 32 | u64::from(b), value.to_bits()]);
    }
    digest
}

/// A warning for each `(count, what happened)` whose count is above 0.
pub(super) fn warnings<const N: usize>(
    changes: [(usize, &str); N],
) -> impl Iterator<Item = Diagnostic> {
    let changes = changes.into_iter().filter(|change| change.0 > 0);
    changes.map(|(count, what)| Diagnostic::warning(format!("{count} {what}")))
}
