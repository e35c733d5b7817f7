//! Whether a pandas index holds items, as after `groupby`, or only names the rows.

use super::{Meaning, kinds};
use crate::error::{Error, Result};
use crate::settings::{self, SOURCE, TARGET};
use crate::table::{Table, names};

impl Table {
    /// The `ends` that came first, unless an index is in their place or is one of them.
    pub(super) fn past_index(&self, ends: (usize, usize)) -> Result<(usize, usize)> {
        let may_hold_items = |at: usize| {
            let is_fraction = |cell: &str| cell.parse().is_ok_and(|it: f64| it.fract() != 0.0);
            let is_measure =
                names::is_weight(self.name(at)) || Meaning::of(self.name(at)).is_some();
            at < self.width && !is_measure && !self.cells(at).any(is_fraction)
        };
        let names = [self.name(0), self.name(1)];
        if ends == (1, 2) && names::is_index(names[0]) && !self.is_numeric(0) && !may_hold_items(2)
        {
            return Ok((0, 1));
        }
        if self.width == 2 && self.is_index(0) && !self.is_index(1) && !may_hold_items(1) {
            let cause =
                "the table has a number for each item of its index, and pairs need two levels";
            return Err(Error::new(cause).remedy("group by two columns"));
        }
        let levels = if names == ["", ""] { 2 } else { 1 };
        let (left, right) = (levels, levels + 1);
        let is_pair = kinds::are_two(names) || kinds::are_roles(names) || self.is_index(1);
        if ends != (0, 1)
            || (levels == 1 && is_pair)
            || ![left, right].into_iter().all(may_hold_items)
        {
            return Ok(ends);
        }
        let share = |a, b| !self.distinct(a).is_disjoint(&self.distinct(b));
        let is_unique = self.distinct(0).len() == self.sample.len();
        // In CSV an index is not marked, and small numbers are in any two columns.
        let may_be_index = self.is_index(0) || levels == 2 || (is_unique && !self.is_numeric(left));
        if may_be_index && share(left, right) && !share(0, 1) && !share(0, right) {
            Ok((left, right))
        } else if levels == 2 || (self.is_index(0) && (is_unique || share(left, right))) {
            let cause = "the index may hold items, or only name the rows";
            let remedy = "name the two columns to link, as with {} {}";
            let example = [
                settings::column(SOURCE, left),
                settings::column(TARGET, right),
            ];
            Err(Error::at(self.header_line(), cause).advise(remedy, &example))
        } else {
            Ok(ends)
        }
    }
}
