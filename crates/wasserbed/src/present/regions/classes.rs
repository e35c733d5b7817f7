//! The class that most of a region's items have.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A column holds classes if it has two items a value and up to this many values, or else eight a value.
const FEW_CLASSES: usize = 30;
/// The class must be this many times as common in the region as in the rest of the map.
const LEAST_RATIO: f64 = 2.0;

pub(super) fn are_classes(cells: &[&str]) -> bool {
    let filled = || cells.iter().filter(|cell| !cell.is_empty());
    let count = filled().count();
    HashSet::<_>::from_iter(filled()).len() <= (count / 2).min(FEW_CLASSES).max(count / 8)
}

/// Each item's classes.
type Classes<'a> = Vec<Vec<Cow<'a, str>>>;

pub(super) fn one_each<'a>(cells: &[&'a str]) -> Classes<'a> {
    let own = |&cell: &&'a str| Vec::from_iter((!cell.is_empty()).then_some(cell.into()));
    cells.iter().map(own).collect()
}

/// For each region, the class that has most of it, of the column in which that stands out most. Only
/// the first `founders` items count.
pub(super) fn main_ones(
    columns: &[(&str, Classes)],
    members: &[Vec<u32>],
    founders: usize,
) -> Vec<Option<String>> {
    let mut best = vec![(0.0, None); members.len()];
    for (name, cells) in columns {
        let mut everywhere = HashMap::<_, f64>::new();
        (cells[..founders].iter().flatten())
            .for_each(|class| *everywhere.entry(class).or_default() += 1.0);
        for (members, best) in members.iter().zip(&mut best) {
            let mut counts = BTreeMap::<_, f64>::new();
            let own = members.iter().flat_map(|&row| &cells[row as usize]);
            own.for_each(|class| *counts.entry(class).or_default() += 1.0);
            for (class, count) in counts {
                let share = count / members.len() as f64;
                let elsewhere =
                    (everywhere[class] - count) / (founders - members.len()).max(1) as f64;
                if share > 0.5 && share >= LEAST_RATIO * elsewhere && share - elsewhere > best.0 {
                    *best = (share - elsewhere, Some(spelt(name, class)));
                }
            }
        }
    }
    best.into_iter().map(|best| best.1).collect()
}

/// A number or a truth value needs the name of its column.
fn spelt(column: &str, class: &str) -> String {
    let is_truth = ["true", "false", "yes", "no"]
        .iter()
        .any(|it| class.eq_ignore_ascii_case(it));
    match column {
        _ if class.contains(char::is_alphabetic) && !is_truth => class.into(),
        _ if column.starts_with("column ") => format!("class {class}"),
        _ => format!("{column} {class}"),
    }
}
