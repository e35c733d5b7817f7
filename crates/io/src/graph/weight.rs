//! An edge's number: finite, and not below zero by more than rounding.

use super::{Edge, Entries, Relations};
use crate::error::{Error, Result, quoted};
use crate::notes::Notes;
use crate::roles::pairs::OR_IGNORE_WEIGHTS;
use crate::settings;
use crate::table::Row;
use crate::table::number::Numbers;

/// Relative differences this small come from arithmetic in `f32`.
pub(super) const ROUNDING: f64 = 1e-6;

const REMEDY: &str = "correct or remove it";

/// How far from 0 rounding may leave a value, among values up to `largest`. `1 - cosine` is rounded
/// on the scale of 1, even where all distances are well below that.
pub(super) fn tolerance(largest: f64) -> f64 {
    ROUNDING * largest.max((100.0 * largest).min(1.0))
}

/// Whether `value` is below zero by rounding alone. -1 often marks a gap, so it never is.
pub(super) fn is_rounded_zero(value: f64, largest: f64) -> bool {
    (-tolerance(largest)..0.0).contains(&value) && value > -1.0
}

pub(super) fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.filter(|value| value.is_finite()).fold(0.0, f64::max)
}

pub(super) fn warn_of_rounding(values: u64, notes: &mut Notes) {
    notes.warn_of(values, "value", "set to 0, from just below it");
}

pub(super) fn warn_of_stored_zeros(zeros: u64, notes: &mut Notes) {
    notes.warn_of(zeros, "stored zero", "skipped, since 0 is no edge");
}

impl Entries {
    /// A reader's `error`, without the advice to ignore the weights where they are distances.
    pub fn with_own_advice(self, error: Error) -> Error {
        match self {
            Self::Adjacency => error,
            Self::Distances => error.without_advice_of(settings::IGNORE_WEIGHTS.name),
        }
    }
}

impl Relations {
    /// Sets to 0 the weights that are below it by rounding alone, as every reader does: by up to a
    /// millionth of the largest. It is for rows that no reader gave.
    #[must_use]
    pub fn without_rounding(mut self) -> Self {
        let (mut rounded, mut notes) = (0, Notes::default());
        let largest = largest(self.edges.iter().map(|edge| edge.weight));
        for edge in &mut self.edges {
            if is_rounded_zero(edge.weight, largest) {
                (edge.weight, rounded) = (0.0, rounded + 1);
            }
        }
        warn_of_rounding(rounded, &mut notes);
        self.warnings.extend(notes.warnings);
        self
    }
}

/// Reads a file's weights. Only its largest tells whether a small negative one is rounding, so
/// those pass as 0 until [`Self::finish`].
#[derive(Default)]
pub(super) struct WeightReader {
    pub numbers: Numbers,
    /// Each negative value that was the lowest so far, with its line and text.
    lows: Vec<(f64, u64, String)>,
    negatives: u64,
}

impl WeightReader {
    pub fn new(numbers: Numbers) -> Self {
        Self {
            numbers,
            ..Self::default()
        }
    }

    /// The weight that `cell` holds on `line`.
    #[inline]
    pub fn parse(&mut self, cell: &str, line: u64) -> Result<f64> {
        match self.numbers.parse(cell) {
            Ok(weight @ 0.0..f64::INFINITY) => Ok(weight.abs()),
            other => self.out_of_range(other, cell, line),
        }
    }

    /// The weight in `column`, which a typed table may hold as a number.
    #[inline]
    pub fn read(&mut self, row: &Row, column: usize) -> Result<f64> {
        match (self.numbers.read(row, column), row.line) {
            (Ok(weight @ 0.0..f64::INFINITY), _) => Ok(weight.abs()),
            (Ok(stored), line) if row.cell(column).is_empty() => {
                self.out_of_range(Ok(stored), &stored.to_string(), line)
            }
            (other, line) => self.out_of_range(other, row.cell(column), line),
        }
    }

    #[cold]
    fn out_of_range(&mut self, number: Result<f64>, cell: &str, line: u64) -> Result<f64> {
        let weight = number.map_err(|error| error.or_at(line, REMEDY).also(OR_IGNORE_WEIGHTS))?;
        if let Some(fault) = fault(weight).filter(|_| !weight.is_finite() || weight <= -1.0) {
            return Err(refusal(cell, line, fault));
        }
        if self.lows.last().is_none_or(|low| weight < low.0) {
            self.lows.push((weight, line, cell.into()));
        }
        self.negatives += 1;
        Ok(0.0)
    }

    /// Refuses the first negative value that is too large beside `weights` to be rounding, and warns of
    /// the others.
    pub fn finish(&self, weights: impl Iterator<Item = f64>, notes: &mut Notes) -> Result<()> {
        if self.lows.is_empty() {
            return Ok(());
        }
        warn_of_rounding(self.negatives, notes);
        let largest = largest(weights);
        match (self.lows.iter()).find(|low| !is_rounded_zero(low.0, largest)) {
            Some((_, line, cell)) => Err(refusal(cell, *line, "negative")),
            None => Ok(()),
        }
    }

    /// [`Self::finish`] for the weights of `edges`.
    pub fn finish_edges(&self, edges: &[Edge], notes: &mut Notes) -> Result<()> {
        self.finish(edges.iter().map(|edge| edge.weight), notes)
    }
}

fn refusal(cell: &str, line: u64, fault: &str) -> Error {
    let error = Error::at(line, format!("the weight {} is {fault}", quoted(cell)));
    error.remedy(REMEDY).also(OR_IGNORE_WEIGHTS)
}

/// Why a number cannot be a length or a strength.
pub(super) fn fault(weight: f64) -> Option<&'static str> {
    if weight.is_nan() {
        Some("NaN, not a number")
    } else if weight.is_infinite() {
        Some("infinite")
    } else {
        (weight < 0.0).then_some("negative")
    }
}

/// Whether `cell` is 0, however it is written. It is for cells that are not otherwise read.
pub(super) fn is_written_zero(cell: &str) -> bool {
    let mut digits = cell.bytes().take_while(|byte| !b"eEdD".contains(byte));
    digits.all(|byte| b"0.+-".contains(&byte)) && cell.contains('0')
}
