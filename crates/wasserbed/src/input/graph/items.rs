//! What a graph and a table of pairs share: labels and rows in one order, whatever the input's was.

use std::path::Path;

use wasserbed_io::{normal_form, quote};

use crate::{Diagnostic, Error, Kinds, Result, Severity};

/// Two items and a value.
pub(super) type Row = (u32, u32, f64);

#[derive(Clone, Debug)]
pub(super) struct Items {
    /// Whole numbers by value, then the other labels.
    pub labels: Vec<String>,
    pub kinds: Option<Kinds>,
    pub is_matrix: bool,
    /// A summary, and then what was assumed, dropped or merged.
    pub diagnostics: Vec<Diagnostic>,
}

impl Items {
    /// Checks the rows, and returns them as distinct `(lower, higher, value)`, sorted and without
    /// self-loops. Warnings call a row `noun`.
    pub fn sort(
        mut labels: Vec<String>,
        rows: impl IntoIterator<Item = Row>,
        noun: &str,
    ) -> Result<(Self, Vec<Row>)> {
        for label in labels.iter_mut().filter(|label| !label.is_ascii()) {
            *label = normal_form(label).into_owned();
        }
        let order = label_order(&labels)?;
        let mut position = vec![0; labels.len()];
        for (new, &old) in (0..).zip(&order) {
            position[old] = new;
        }
        let (mut sorted, mut loops, mut reversed) = (Vec::new(), Vec::new(), 0);
        let mut is_joined = vec![false; labels.len()];
        for (from, to, value) in rows {
            let (from, to, count) = (from as usize, to as usize, labels.len());
            let (Some(&a), Some(&b)) = (position.get(from), position.get(to)) else {
                return Err(Error::data(format!(
                    "a row joins items {from} and {to}, but there are {count} labels"
                )));
            };
            if !(value.is_finite() && value >= 0.0) {
                let (from, to) = (quote(&labels[from]), quote(&labels[to]));
                return Err(Error::data(format!(
                    "{from} and {to} have the value {value}; it must be finite and not negative"
                )));
            }
            if a != b {
                // `abs` turns -0 into 0.
                sorted.push((u32::min(a, b), u32::max(a, b), value.abs()));
                (is_joined[from], is_joined[to]) = (true, true);
                reversed += usize::from(a > b);
            } else if value > 0.0 {
                loops.push(from);
            }
        }
        sorted.sort_unstable_by_key(|&(a, b, value)| (a, b, value.to_bits()));
        let listed = sorted.len();
        let is_symmetric =
            2 * reversed == listed && sorted.chunk_by(Row::eq).all(|same| same.len() == 2);
        sorted.dedup();

        let take_label = |&old: &usize| std::mem::take(&mut labels[old]);
        let mut items = Self {
            labels: order.iter().map(take_label).collect(),
            kinds: None,
            is_matrix: false,
            diagnostics: Vec::new(),
        };
        // A list that gives every pair both ways is a symmetric matrix, and loses nothing.
        if !is_symmetric {
            let repeats = format!("repeated or reversed {noun}");
            items.warn_of(listed - sorted.len(), &repeats, "merged");
        }
        // A self-loop is how a list of edges names a node that has none.
        loops.retain(|&item| is_joined[item]);
        items.warn_of(loops.len(), "self-loop", "dropped");
        Ok((items, sorted))
    }

    /// Warns that `count` of `noun` were treated as `fate` says, unless none was.
    pub fn warn_of(&mut self, count: usize, noun: &str, fate: &str) {
        if count > 0 {
            let text = format!("{} {fate}", were(count, noun));
            self.diagnostics.push(Diagnostic::warning(text));
        }
    }

    /// Starts the diagnostics with "3 nodes and 1 edge".
    pub fn summarize(&mut self, item: &str, rows: usize, row: &str) {
        let (items, rows) = (counted(self.labels.len(), item), counted(rows, row));
        (self.diagnostics).insert(0, Diagnostic::note(format!("{items} and {rows}")));
    }

    /// Names the file in each warning.
    pub fn in_file(&mut self, path: &Path) {
        for diagnostic in &mut self.diagnostics {
            if diagnostic.severity == Severity::Warning {
                diagnostic.text = format!("{}: {}", path.display(), diagnostic.text);
            }
        }
    }

    /// Adds what the reader found.
    pub fn read_as(&mut self, description: &str, warnings: Vec<Diagnostic>) {
        (self.diagnostics[0].text).insert_str(0, &format!("read {description}: "));
        self.diagnostics.extend(warnings);
    }
}

/// The places of the labels, in the order of [`Items::labels`].
fn label_order(labels: &[String]) -> Result<Vec<usize>> {
    if u32::try_from(labels.len()).is_err() {
        let cause = format!("a model holds at most {} items", u32::MAX);
        return Err(Error::data(cause));
    }
    let digits = |label: &str| match label.bytes().all(|byte| byte.is_ascii_digit()) {
        true => label.len(),
        false => usize::MAX,
    };
    let keys = labels.iter().enumerate();
    let mut keys = Vec::from_iter(keys.map(|(at, label)| (digits(label), label.as_str(), at)));
    keys.sort_unstable();
    if let Some([(_, label, _), _]) = keys.array_windows().find(|[a, b]| a.1 == b.1) {
        let cause = format!("two items have the label {}; rename one", quote(label));
        return Err(Error::data(cause));
    }
    Ok(keys.iter().map(|key| key.2).collect())
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "1 row was", "2 rows were".
pub(crate) fn were(count: usize, noun: &str) -> String {
    counted(count, noun) + if count == 1 { " was" } else { " were" }
}
