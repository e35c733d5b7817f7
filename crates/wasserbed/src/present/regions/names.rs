//! The one place where regions are named.
//!
//! | The first that there is | Gives |
//! |---|---|
//! | A name from the user | that |
//! | Text, in the labels or a named column | its typical words |
//! | A vector's columns, with names of their own | those that are highest and lowest |
//! | Labels that are no ids, or else a named column of such | its typical items |
//! | A vector's numbered columns | as for other columns |
//!
//! Without words that cover it, the classes that most of a region has come first. With nothing, it is "region 7".
//! The regions of sets are named after their members, and those of documents after their passages.

use std::collections::HashMap;

use wasserbed_io::are_numbered;
use wasserbed_plot::{Reasons, RegionColumn};

use super::classes::{self, are_classes};
use super::columns::Columns;
use super::terms::TERMS_A_NAME;
use super::words::{self, Words};
use super::{Members, labels};
use crate::Result;
use crate::model::Sets;
use crate::present::data::{ItemData, lists};

pub(super) struct Naming<'a> {
    words: Option<Words>,
    columns: Option<Columns<'a>>,
    /// For each region; empty if the items are not to name them.
    typical: Vec<Vec<&'a str>>,
    classes: Vec<Vec<String>>,
}

impl<'a> Naming<'a> {
    pub fn new(map: &Members<'a>, data: Option<&'a ItemData>) -> Result<Self> {
        let (items, sets) = (map.model, map.model.sets_at_hand()?);
        let of_members = sets.map(|sets| Members::of(&sets.members)).transpose()?;
        let map = of_members.as_ref().unwrap_or(map);
        let (model, founders) = (map.model, map.stored.founders as usize);
        let own = Vec::from_iter(model.labels().iter());
        let owners = sets.map_or_else(|| (0..own.len()).map(Some).collect(), Sets::owners);
        let (mut others, mut classes) = (Vec::new(), Vec::new());
        if let Some(data) = data {
            let rows = Vec::from_iter(owners.iter().map(|&it| data.row(&items.labels()[it?])));
            for (column, _) in data
                .columns()
                .iter()
                .zip(&data.scales)
                .filter(|it| it.1.is_none())
            {
                let cell = |row: &Option<usize>| row.map_or("", |row| &*column.cells[row]);
                let cells = Vec::from_iter(rows.iter().map(cell));
                if let Some(values) = lists::values(column) {
                    let own =
                        |row: &Option<usize>| row.map_or(Vec::new(), |row| values[row].clone());
                    classes.push((&*column.name, rows.iter().map(own).collect()));
                } else if are_classes(&cells) {
                    classes.push((&column.name, classes::one_each(&cells)));
                } else {
                    others.push(cells);
                }
            }
        }
        if are_ids(&own) {
            // Such as `liver_12` and `brain_7`.
            let stems = own
                .iter()
                .map(|id| id.trim_end_matches(|it: char| !it.is_alphabetic()));
            let stems = Vec::from_iter(stems);
            classes.extend(are_classes(&stems).then(|| ("", classes::one_each(&stems))));
        }
        others.insert(0, own);
        let members = map.among(0..founders);
        let words = match items.corpus_at_hand()?.zip(sets) {
            Some((corpus, sets)) => Some(Words::new(&corpus.titled(sets), founders, &members)),
            None => words::text(&others, founders).map(|it| Words::new(it, founders, &members)),
        };
        let words = words.transpose()?;
        let names = model.training().vectors().map_or(&[][..], |it| &it.columns);
        let labels = others.iter().find(|cells| !are_ids(&cells[..founders]));
        let has_own_names = !are_numbered(names);
        let columns = match has_own_names || (words.is_none() && labels.is_none()) {
            true => Columns::new(map, names)?,
            false => None,
        };
        // A title stands for a region only if it is well known.
        let is_wanted = columns.is_none() && (words.is_none() || model.counts().is_some());
        let typical = match labels.filter(|_| is_wanted) {
            Some(labels) => labels::typical(map, labels)?,
            None => Vec::new(),
        };
        Ok(Self {
            words,
            columns,
            typical,
            classes: classes::main_ones(&classes, &members, founders),
        })
    }

    /// One for each region. Only a region and a part of it can have the same.
    pub fn names(&self, map: &Members) -> Vec<String> {
        let given = map.stored.given_names();
        let mut owners =
            HashMap::<_, _>::from_iter(given.iter().map(|name| name.to_lowercase()).zip(0..));
        let name = |(id, given): (usize, &&str)| match self.terms(id).join(" · ") {
            _ if !given.is_empty() => (*given).into(),
            name if name.is_empty() => format!("region {id}"),
            name => {
                let owner = owners.entry(name.to_lowercase()).or_insert(id);
                if !map.stored.lineage(id).any(|outer| outer == *owner) {
                    return format!("{name} · region {id}");
                }
                *owner = id;
                name
            }
        };
        given.iter().enumerate().map(name).collect()
    }

    fn terms(&self, id: usize) -> Vec<String> {
        let (words, do_cover) = self
            .words
            .as_ref()
            .map(|it| it.name(id))
            .unwrap_or_default();
        let mut terms = Vec::new();
        if !do_cover {
            terms.extend(self.classes[id].clone());
            terms.extend(self.columns.iter().flat_map(|columns| columns.name(id)));
            terms.extend(
                self.typical
                    .get(id)
                    .into_iter()
                    .flatten()
                    .map(|&it| it.into()),
            );
        }
        if terms.is_empty() {
            terms.extend(words.into_iter().map(String::from));
            if let Some(first) = terms.first_mut().filter(|_| !do_cover) {
                first.insert_str(0, "various: ");
            }
        }
        terms.truncate(TERMS_A_NAME);
        terms
    }

    pub fn columns(&self, id: usize) -> Vec<RegionColumn> {
        self.columns
            .iter()
            .flat_map(|it| it.of_region(id))
            .collect()
    }

    /// For each `(row, place)`, what the item has of the words that mark its regions, the finest first, or
    /// else of the columns that mark the finest.
    pub fn reasons(&self, map: &Members, spots: &[(usize, u16)]) -> Result<Option<Reasons>> {
        let mut reasons = Reasons::default();
        let sets = map.model.sets_at_hand()?;
        if let Some(words) = &self.words {
            reasons.kind = "words";
            for &(row, place) in spots {
                let texts = sets.map_or_else(|| vec![row], |sets| sets.in_place(row, place, &[]));
                let regions = map.stored.of_place(&map.places, row, place);
                reasons.push(regions.flat_map(|id| words.shared(&texts, id)));
            }
        } else if let Some(columns) = self.columns.as_ref().filter(|_| sets.is_none()) {
            reasons.kind = "columns";
            for &(row, place) in spots {
                let vector = columns.vector(map, row)?;
                let finest = map.stored.of(&map.places, row, place).into_iter();
                reasons.push(finest.flat_map(|id| columns.shared(&vector, id)));
            }
        } else {
            return Ok(None);
        }
        Ok(Some(reasons))
    }
}

/// Cells that are mostly empty, web addresses, or digits with at most one word make poor names.
fn are_ids(cells: &[&str]) -> bool {
    let words = |cell: &str| {
        cell.split(' ')
            .filter(|it| it.chars().all(char::is_alphabetic))
            .count()
    };
    let is_id = |cell: &&&str| {
        cell.is_empty()
            || cell.contains("://")
            || (cell.contains(char::is_numeric) && words(cell) < 2)
    };
    2 * cells.iter().filter(is_id).count() > cells.len()
}
