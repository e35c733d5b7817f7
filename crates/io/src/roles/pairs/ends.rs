//! Which two columns hold each row's items.

use std::collections::HashSet;

use super::kinds;
use crate::error::{Error, Result, quoted};
use crate::settings::{self, BIPARTITE, SOURCE, TARGET};
use crate::table::number::is_number;
use crate::table::{Table, names};
use crate::{ReadOptions, Setting, SettingValue};

impl Table {
    /// The filled columns, without a first one of row numbers.
    pub fn data_columns(&self) -> Vec<usize> {
        let mut columns = self.filled_columns();
        if let [first, second, third, ..] = columns[..] {
            let name = self.name(first);
            let before_words = !self.is_numeric(second) && !self.is_numeric(third);
            let is_index = match self.header {
                // pandas' index may have two levels, which are then the items.
                Some(_) if name.is_empty() && self.name(second).is_empty() => {
                    self.counts_rows(first) && !self.is_index(second)
                }
                Some(_) => names::is_index(name) || (names::same(name, "id") && before_words),
                None => self.numbers_rows(first) && before_words && !self.dialect.is_spaces(),
            };
            columns.drain(..usize::from(is_index));
        }
        columns
    }

    fn numbers_rows(&self, column: usize) -> bool {
        self.header.is_none() && self.sample.len() > 1 && self.counts_rows(column)
    }

    /// The columns of each row's two items: by the options, by name, or else the first two.
    pub fn ends(&self, options: &ReadOptions) -> Result<(usize, usize)> {
        let source = self.chosen(SOURCE, options.source.as_deref())?;
        let target = self.chosen(TARGET, options.target.as_deref())?;
        let weight = self.chosen(settings::WEIGHT_COLUMN, options.weight.as_deref());
        let taken = [source, target, weight.unwrap_or(None)];
        let named = self.named_ends().into_iter().flat_map(<[usize; 2]>::from);
        let mut free = (named.chain(self.data_columns())).filter(|&at| !taken.contains(&Some(at)));
        match [source, target].map(|chosen| chosen.or_else(|| free.next())) {
            [Some(source), Some(target)] if source != target => Ok((source, target)),
            [Some(_), Some(_)] => Err(Error::about(&[SOURCE, TARGET], "name the same column")),
            _ => {
                let error = Error::at(
                    self.sample[0].line,
                    "a row needs two items, and this has one",
                );
                let remedy = "name the character between them with {}";
                Err(error.advise(remedy, &[settings::SEPARATOR]))
            }
        }
    }

    fn named_ends(&self) -> Option<(usize, usize)> {
        names::named_ends(self.header.as_ref()?.cells())
    }

    /// [`Self::ends`] for edges, where the first two columns may plainly be no pair.
    pub fn edge_ends(&self, options: &ReadOptions) -> Result<(usize, usize)> {
        let ends = self.ends(options)?;
        if options.source.is_some() || options.target.is_some() || self.named_ends().is_some() {
            Ok(ends)
        } else if self.header.is_some() {
            self.past_index(self.first_pair(ends)?)
        } else {
            self.refuse_other_layouts(ends, options).map(|()| ends)
        }
    }

    /// Passes over a time or a weight and, for two columns of ids, a row's own id or a title:
    /// `date,buyer,seller`, `review_id,user_id,business_id` and `movieId,title,userId`.
    fn first_pair(&self, (first, second): (usize, usize)) -> Result<(usize, usize)> {
        let is_measure =
            |at: usize| names::is_time(self.name(at)) || names::is_weight(self.name(at));
        let has_row_ids = self.names_rows(first, self.name(second));
        let mut rest = self.data_columns();
        rest.retain(|&at| !is_measure(at));
        let mut ids = rest.clone();
        ids.retain(|&at| {
            let gaps = self.cells(at).filter(|cell| cell.is_empty()).count();
            kinds::is_id(self.name(at))
                && gaps * 2 < self.sample.len()
                && !(has_row_ids && at == first)
        });
        let has_measure = is_measure(first) || is_measure(second);
        let has_other_ids = ids.len() > 1 && (has_row_ids || self.describes(second, first));
        let (left, right) = match (&ids[..], &rest[..]) {
            _ if !has_measure && !has_other_ids => return Ok((first, second)),
            (&[left, right], _) if kinds::are_two([left, right].map(|at| self.name(at))) => {
                return Ok((left, right));
            }
            (_, &[left, right]) => return Ok((left, right)),
            (&[left, right, ..], _) | (_, &[left, right, ..]) => (left, right),
            _ => return Ok((first, second)),
        };
        let [first, second] = [first, second].map(|at| self.column_name(at));
        let cause = format!("{first} and {second} come first, but the items seem to be in others");
        let example = [
            settings::column(SOURCE, left),
            settings::column(TARGET, right),
        ];
        let remedy = "name the two columns to link, as with {} {}";
        Err(Error::at(self.header_line(), cause).advise(remedy, &example))
    }

    /// Whether `column` has an id for each row. Users or films may just not repeat in the sample.
    fn names_rows(&self, column: usize, next_name: &str) -> bool {
        let name = self.name(column);
        (kinds::is_id(name) || names::same(name, "id"))
            && [None, kinds::kind("order"), kinds::kind("event")].contains(&kinds::kind(name))
            && (kinds::is_plain(next_name) || names::is_time(next_name))
            && !kinds::are_roles([name, next_name])
            && self.distinct(column).len() == self.sample.len()
    }

    /// Whether `column` only says more of the ids in `of`, as a film's title does.
    fn describes(&self, column: usize, of: usize) -> bool {
        let names = [of, column].map(|at| self.name(at));
        let pairs = HashSet::<_>::from_iter(self.cells(of).zip(self.cells(column))).len();
        names.map(kinds::is_id) == [true, false]
            && pairs == self.distinct(of).len()
            && (pairs < self.sample.len() || !(kinds::are_two(names) || kinds::are_roles(names)))
    }

    pub(super) fn distinct(&self, column: usize) -> HashSet<&str> {
        self.cells(column).collect()
    }

    pub(super) fn header_line(&self) -> u64 {
        self.header.as_ref().map_or(0, |header| header.line).max(1)
    }

    /// The data columns other than `ends` and row numbers, with their names.
    pub fn other_columns(&self, ends: (usize, usize)) -> Vec<(usize, &str)> {
        let mut others = self.data_columns();
        others.retain(|&at| at != ends.0 && at != ends.1 && !(at == 0 && self.numbers_rows(0)));
        others.into_iter().map(|at| (at, self.name(at))).collect()
    }

    /// Says which columns were taken as a row's two items.
    pub fn describe_ends(&self, (source, target): (usize, usize)) -> String {
        let [left, right] = [source, target].map(|at| quoted(self.name(at)));
        match &self.header {
            Some(_) => format!("columns {left} and {right}"),
            None if (source, target) == (0, 1) => "no header".into(),
            None => format!("no header, columns {} and {}", source + 1, target + 1),
        }
    }

    /// Gephi's column `Type`, if it says of each edge whether it has a direction.
    pub fn direction_column(&self) -> Option<usize> {
        let says = |cell: &str| names::same(cell, "directed") || names::same(cell, "undirected");
        (0..self.width).find(|&at| names::same(self.name(at), "type") && self.cells(at).any(says))
    }

    /// Whether the `ends` are two kinds of item with the same ids, as user 1 and film 1 are. Unless
    /// their names tell, ids in both columns are refused. `shared` finds the labels that are in both.
    pub fn has_colliding_kinds<'a>(
        &self,
        ends: (usize, usize),
        shared: impl Fn() -> Vec<&'a str>,
    ) -> Result<bool> {
        let names = [self.name(ends.0), self.name(ends.1)];
        if kinds::are_two(names) || kinds::are_roles(names) {
            return Ok(kinds::are_two(names) && !shared().is_empty());
        }
        // Two kinds of thing are not called Ann or Paris by chance.
        let are_ids = names.iter().all(|name| kinds::is_id(name));
        let Some(id) = shared().into_iter().find(|id| are_ids || is_number(id)) else {
            return Ok(false);
        };
        let [id, left, right] = [id, names[0], names[1]].map(quoted);
        let cause = format!("the id {id} is under both {left} and {right}");
        let remedy = "pass {} if those are two kinds of item, or {} if it is one item";
        let both = [
            BIPARTITE,
            Setting::to(BIPARTITE.name, SettingValue::Bool(false)),
        ];
        Err(Error::at(self.header_line(), cause).advise(remedy, &both))
    }
}
