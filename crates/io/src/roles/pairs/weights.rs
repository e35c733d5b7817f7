//! Which column of an edge list holds the weights.

use super::{Meaning, kinds};
use crate::error::{Error, Result, quoted};
use crate::notes::Notes;
use crate::settings::{self, SOURCE, TARGET, WEIGHT_COLUMN};
use crate::table::Table;
use crate::table::names::{self, WEIGHTS};
use crate::table::number::is_number;
use crate::{Format, ReadOptions, Remedy, dictionary};

/// A remedy of its own, since distances cannot be ignored and their errors leave it out.
pub(crate) const OR_IGNORE_WEIGHTS: Remedy = Remedy::fixed(
    "or leave weights out with {}",
    const { &[settings::IGNORE_WEIGHTS] },
);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Weights {
    None,
    Column(usize),
    /// In networkx dictionaries, in the third column.
    Dictionaries,
}

impl Table {
    /// Where the weights are. `notes` name the other columns, in a warning if they might be weights.
    pub fn weights(
        &self,
        ends: (usize, usize),
        options: &ReadOptions,
        notes: &mut Notes,
    ) -> Result<Weights> {
        if self.header.is_none() && self.cells(2).any(|it| dictionary::entries(it).is_some()) {
            return Ok(Weights::Dictionaries);
        }
        let others = self.other_columns(ends);
        let column = match &options.weight {
            _ if options.ignore_weights => None,
            Some(name) => self.chosen(WEIGHT_COLUMN, Some(name))?,
            None if self.header.is_some() => self.named_weights(&others)?,
            None => self.unnamed_weights(ends, &others, options)?,
        };
        if let Some(column) = column {
            notes.add(format!("weights from {}", self.column_name(column)));
        }
        let is_chosen = options.weight.is_some() || options.ignore_weights;
        let unused = others
            .iter()
            .map(|it| it.0)
            .filter(|&at| Some(at) != column);
        let (expected, doubtful): (Vec<_>, Vec<_>) =
            unused.partition(|&at| is_chosen || self.is_annotation(at));
        if let Some(text) = self.describe_unused(&expected) {
            notes.add(text);
        }
        if let Some(text) = self.describe_unused(&doubtful) {
            notes.advise(text, settings::CHOOSE_WEIGHTS);
        }
        Ok(column.map_or(Weights::None, Weights::Column))
    }

    /// The column with a usual name, or else the only one of numbers.
    fn named_weights(&self, others: &[(usize, &str)]) -> Result<Option<usize>> {
        let mut numeric = others.to_vec();
        // Words under such a name as "count" are faults to report, if there is any number beside them.
        numeric.retain(|&(at, name)| {
            self.is_numeric(at) || (Meaning::of(name).is_some() && self.cells(at).any(is_number))
        });
        numeric.retain(|&(at, name)| !self.is_annotation(at) || names::is_weight(name));
        let usual = names::find(&numeric, WEIGHTS).or_else(|| names::find(others, &WEIGHTS[..4]));
        if let (None, [first, second, ..]) = (usual, &numeric[..]) {
            let [first, second] = [first.1, second.1].map(quoted);
            let cause = format!("the weights may be in {first} or in {second}");
            let error =
                Error::at(self.header_line(), cause).advise("choose with {}", &[WEIGHT_COLUMN]);
            return Err(error.also(OR_IGNORE_WEIGHTS));
        }
        Ok(usual.or(numeric.first().map(|only| only.0)))
    }

    /// The first of the `others`, unless that holds the times of contacts.
    fn unnamed_weights(
        &self,
        ends: (usize, usize),
        others: &[(usize, &str)],
        options: &ReadOptions,
    ) -> Result<Option<usize>> {
        let holds_amounts =
            |&(at, _): &(usize, &str)| self.is_numeric(at) && !self.holds_unix_times(at);
        let Some(&(next, _)) = others.first() else {
            return Ok(None);
        };
        if next == 0 && (self.holds_unix_times(0) || self.starts_with_times()) {
            // Two more columns are the classes of the two items.
            return Ok((others.len() == 2 && holds_amounts(&others[1])).then(|| others[1].0));
        }
        let (first, number) = (&self.sample[0], next + 1);
        let use_next = settings::column(WEIGHT_COLUMN, next);
        let adjacency = settings::format(Format::AdjacencyList);
        let error = if !self.is_numeric(next) {
            if options.source.is_some() || options.target.is_some() {
                return Ok(None);
            }
            if let Some(doubt) = self.doubt_first_row(options).filter(|it| it.may_be_names) {
                return Err(doubt.about_names([first.cell(ends.0), first.cell(ends.1)]));
            }
            let row = (self.sample.iter()).find(|row| !is_number(row.cell(next)));
            let row = row.unwrap_or(first);
            let cause = format!(
                "{} in column {number} is not a number",
                quoted(row.cell(next))
            );
            let remedy = "pass {} for rows of a head, a relation and a tail; or see {}, {} and {}";
            let settings = [
                settings::column(TARGET, 2),
                SOURCE,
                settings::SEPARATOR,
                adjacency,
            ];
            Error::at(row.line, cause).advise(remedy, &settings)
        } else if self.holds_unix_times(next) {
            let cause = format!("column {number} looks like times, not weights");
            Error::at(first.line, cause).advise("pass {} to use it as weights", &[use_next])
        } else if others.len() > 1 && others.iter().all(holds_amounts) && self.is_numeric(ends.1) {
            let cause = "rows of four or more numbers may be an adjacency list, a matrix that is not square, or edges";
            let settings = [adjacency, settings::format(Format::Matrix), use_next];
            Error::at(first.line, cause).advise("pass {} or {}, or for edges {}", &settings)
        } else {
            return Ok(Some(next));
        };
        Err(error.also(OR_IGNORE_WEIGHTS))
    }

    /// Whether `column` holds times, ids, types or the like, which are never weights.
    fn is_annotation(&self, column: usize) -> bool {
        let name = self.name(column);
        let is_index = self.is_index(column) || (column == 0 && self.counts_rows(0));
        ((names::is_not_weight(name) || is_index) && Meaning::of(name).is_none())
            || (column == 0 && names::is_time(name))
            || kinds::is_id(name)
            || self.holds_unix_times(column)
    }
}
