//! Rows without a header whose items may not come first: `time i j`, `head relation tail`, `n i j`.

use crate::ReadOptions;
use crate::error::{Error, Result};
use crate::settings::{SOURCE, TARGET, column};
use crate::table::Table;
use crate::table::number::{is_integer, is_number};

impl Table {
    /// Refuses to link `ends`, if those are the first two columns and the rows speak against it.
    pub(super) fn refuse_other_layouts(
        &self,
        ends: (usize, usize),
        options: &ReadOptions,
    ) -> Result<()> {
        if ends != (0, 1) || self.width < 3 || options.weight.as_deref() == Some("3") {
            return Ok(());
        }
        let error = |cause| Error::at(self.sample[0].line, cause);
        let cause = if self.starts_with_times() {
            "column 1 looks like times, before two items"
        } else if self.starts_with_row_numbers() {
            "column 1 may number the rows, before two items"
        } else if self.starts_with_amounts() {
            "column 1 looks like weights, or times that would pass for them, before two items"
        } else if self.are_triples() {
            let remedy = "pass {} to link heads to tails, or {} to link the first two columns";
            let error = error("the rows look like a head, a relation and a tail");
            return Err(error.advise(remedy, &[column(TARGET, 2), column(TARGET, 1)]));
        } else {
            return Ok(());
        };
        let remedy = "pass {} {} to link those two, or {} if column 1 holds items";
        Err(error(cause).advise(
            remedy,
            &[column(SOURCE, 1), column(TARGET, 2), column(SOURCE, 0)],
        ))
    }

    /// Whether a column holds Unix times from 1990 to 2040, in seconds or milliseconds.
    pub(super) fn holds_unix_times(&self, column: usize) -> bool {
        let is_time = |seconds: u64| (631_000_000..2_209_000_000).contains(&seconds);
        (self.cells(column)).all(|cell| {
            cell.parse()
                .is_ok_and(|it| is_time(it) || is_time(it / 1000))
        })
    }

    pub(super) fn starts_with_times(&self) -> bool {
        let is_date = |cell: &str| {
            cell.get(..10)
                .is_some_and(|day| day.parse::<chrono::NaiveDate>().is_ok())
        };
        let is_rating = |cell: &str| cell.parse().is_ok_and(|value: f64| value <= 10.0);
        // Ids may have ten digits, or rise in steps, but hardly do both.
        match (self.holds_unix_times(0), self.starts_with_clock()) {
            _ if self.holds_unix_times(1) || self.holds_fractions(2) => false,
            (true, true) => true,
            (false, false) => self.cells(0).all(is_date) && self.ends_with_contacts(),
            _ => !self.cells(2).all(is_rating) && self.ends_with_contacts(),
        }
    }

    /// Whether the first column ticks, as SocioPatterns' does every 20 seconds. Sorted ids rise too,
    /// but by no step, a small one, or tens and hundreds.
    fn starts_with_clock(&self) -> bool {
        let times: Option<Vec<u64>> = self.cells(0).map(|cell| cell.parse().ok()).collect();
        let times = times.filter(|times| times.is_sorted()).unwrap_or_default();
        let step = (times.iter()).fold(0, |step, time| common_divisor(step, time - times[0]));
        step > 10
            && step.is_multiple_of(5)
            && step != 10_u64.pow(step.ilog10())
            && self.distinct(0).len() > 2
    }

    /// As pandas saves its index and two columns of numbered nodes, without a header.
    fn starts_with_row_numbers(&self) -> bool {
        let rows = self.sample.len();
        !self.dialect.is_spaces()
            && rows > 3
            && self.sample[0].cell(0) == "0"
            && self.counts_rows(0)
            && self.cells(1).chain(self.cells(2)).all(is_integer)
            && self.distinct(2).len() > rows.isqrt()
    }

    /// Whether numbers come before two columns of names, or fractions before two of ids.
    fn starts_with_amounts(&self) -> bool {
        let items = || self.cells(1).chain(self.cells(2));
        (!items().any(is_number) || (self.holds_fractions(0) && items().all(is_integer)))
            && self.cells(0).all(is_number)
            && self.ends_with_contacts()
    }

    /// Whether columns 2 and 3 have much the same items, which seldom meet themselves.
    fn ends_with_contacts(&self) -> bool {
        let (shared, [second, third]) =
            (self.shared(1, 2), [1, 2].map(|at| self.distinct(at).len()));
        let loops = (self.sample.iter()).filter(|row| row.cell(1) == row.cell(2));
        shared > self.shared(0, 1)
            && shared * 4 >= second.min(third)
            && third * 4 >= second
            && loops.count() * 100 <= self.sample.len()
    }

    /// Whether the second column has words of its own, between two columns of the same things.
    fn are_triples(&self) -> bool {
        let items = || self.cells(0).chain(self.cells(2));
        let [heads, relations, tails] = [0, 1, 2].map(|at| self.distinct(at).len());
        let digits = self.sample[0].cell(0).len();
        if self.cells(1).any(is_number) || self.shared(0, 1) > 0 {
            return false;
        } else if !self.is_numeric(2) {
            return self.shared(0, 2) > 0;
        }
        // A user, a product and a count look much the same, so numbered tails must show more.
        items().all(is_integer)
            && ((digits > 5 && items().all(|id| id.len() == digits))
                || (relations * 2 <= tails && self.shared(0, 2) * 2 > heads.max(tails)))
    }

    fn shared(&self, left: usize, right: usize) -> usize {
        (self.distinct(left).intersection(&self.distinct(right))).count()
    }

    fn holds_fractions(&self, column: usize) -> bool {
        (self.cells(column)).any(|cell| cell.parse().is_ok_and(|value: f64| value.fract() != 0.0))
    }
}

fn common_divisor(left: u64, right: u64) -> u64 {
    match right {
        0 => left,
        _ => common_divisor(right, left % right),
    }
}
