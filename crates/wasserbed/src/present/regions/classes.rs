//! The classes that most of a region's items have.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::terms::TERMS_A_NAME;

/// A column holds classes if it has two items a value and up to this many values, or else eight a value.
const FEW_CLASSES: usize = 30;
/// A class must be this many times as common in the region as in the rest of the map.
const LEAST_RATIO: f64 = 2.0;
/// A class is left out if it has less than this share of what the first has.
const LEAST_OF_FIRST: f64 = 0.3;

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

/// For each region, the few classes that stand out in it and have most of it between them, from the
/// column in which they stand out most. Only the first `founders` items count.
pub(super) fn main_ones(
    columns: &[(&str, Classes)],
    members: &[Vec<u32>],
    founders: usize,
) -> Vec<Vec<String>> {
    let mut best = vec![(0.0, Vec::new()); members.len()];
    for (name, cells) in columns {
        let mut everywhere = HashMap::<_, f64>::new();
        (cells[..founders].iter().flatten())
            .for_each(|class| *everywhere.entry(class).or_default() += 1.0);
        for (members, best) in members.iter().zip(&mut best) {
            let mut counts = BTreeMap::<_, f64>::new();
            let own = members.iter().flat_map(|&row| &cells[row as usize]);
            own.for_each(|class| *counts.entry(class).or_default() += 1.0);
            // Each class, with its share of the region and of the other items.
            let shares = counts.into_iter().map(|(class, count)| {
                let others = (founders - members.len()) as f64;
                (
                    class,
                    count / members.len() as f64,
                    (everywhere[class] - count) / others,
                )
            });
            let mut shares = Vec::from_iter(shares.filter(|it| it.1 >= LEAST_RATIO * it.2));
            shares.sort_by(|a, b| b.1.total_cmp(&a.1));
            let least = LEAST_OF_FIRST * shares.first().map_or(0.0, |first| first.1);
            shares.retain(|it| it.1 >= least);
            shares.truncate(TERMS_A_NAME);
            let (own, elsewhere) = shares
                .iter()
                .fold((0.0, 0.0), |sum, it| (sum.0 + it.1, sum.1 + it.2));
            if own > 0.5 && own - elsewhere > best.0 {
                *best = (
                    own - elsewhere,
                    shares.iter().map(|it| spelt(name, it.0)).collect(),
                );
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
