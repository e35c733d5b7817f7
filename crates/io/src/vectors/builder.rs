//! Collects dense vectors for every format.

use std::iter::repeat_n;

use super::{Values, Vectors};
use crate::error::{Error, Result, quoted};
use crate::notes::{Notes, count};
use crate::source::NAME_ENCODING;
use crate::{Fill, ReadOptions, Setting, limits, normal_form, npy, settings};

#[derive(Default)]
pub(super) struct Builder {
    pub dim: usize,
    /// Empty if the rows have none.
    pub labels: Vec<String>,
    /// See [`Vectors::groups`].
    pub groups: Vec<Vec<String>>,
    /// See [`Vectors::columns`].
    pub columns: Vec<String>,
    /// Each of a table's columns as a message calls it, and the numbers that it gives.
    pub holders: Vec<(String, usize)>,
    /// Each row's line, or 0. Empty for an array.
    lines: Vec<u64>,
    is_words: bool,
    values: Vec<f32>,
    remainders: Vec<f32>,
}

impl Builder {
    pub fn new(dim: usize) -> Result<Self> {
        let most = limits::DIMENSIONS;
        if !(1..=most).contains(&dim) {
            let cause =
                format!("the vectors have {dim} numbers each, and must have from 1 to {most}");
            return Err(Error::new(cause).advise(
                "check that this file holds vectors, or see {} and {}",
                &[settings::FORMAT, settings::SEPARATOR],
            ));
        }
        Ok(Self {
            dim,
            ..Self::default()
        })
    }

    pub fn rows(&self) -> u64 {
        (self.values.len() / self.dim) as u64
    }

    pub fn push<T: Copy + Into<f64>>(
        &mut self,
        label: Option<&str>,
        vector: &[T],
        line: u64,
    ) -> Result<()> {
        if vector.len() != self.dim {
            return Err(wrong_length(label, vector.len(), self.dim).on_line(line));
        }
        self.labels.extend(label.map(|it| normal_form(it).into()));
        self.lines.push(line);
        self.extend(vector)
    }

    /// Adds numbers row by row. NaN is a missing one.
    pub fn extend<T: Copy + Into<f64>>(&mut self, numbers: &[T]) -> Result<()> {
        let too_many = |_| npy::too_many();
        let start = self.values.len();
        self.values.try_reserve(numbers.len()).map_err(too_many)?;
        self.values
            .extend(numbers.iter().map(|&it| it.into() as f32));
        let remainder = |&it: &T| (it.into() - f64::from(it.into() as f32)) as f32;
        // A fold has no early exit, so it vectorises.
        let is_inexact = |any, number| any | (remainder(number).abs() > 0.0);
        if !self.remainders.is_empty() || numbers.iter().fold(false, is_inexact) {
            let more = self.values.len() - self.remainders.len();
            self.remainders.try_reserve(more).map_err(too_many)?;
            self.remainders.resize(start, 0.0);
            let finite = |it: f32| if it.is_finite() { it } else { 0.0 };
            self.remainders
                .extend(numbers.iter().map(remainder).map(finite));
        }
        Ok(())
    }

    /// Whether `vector` is the sum of those so far, to a spreadsheet's rounding.
    pub fn sums_to(&self, vector: &[f64]) -> bool {
        let is_total = |(index, &total): (usize, &f64)| {
            let column = self.values.iter().skip(index).step_by(self.dim);
            let sum: f64 = column.copied().map(f64::from).sum();
            (sum - total).abs() <= 1e-3 * sum.abs().max(1.0)
        };
        self.rows() > 1 && vector.iter().enumerate().all(is_total)
    }

    /// Published word vectors repeat a few words, and programs take the first. With over 1% of
    /// repeats the labels are no vocabulary, and every row is kept.
    pub fn keep_first_of_each_word(&mut self, notes: &mut Notes) {
        let mut seen =
            foldhash::HashSet::with_capacity_and_hasher(self.labels.len(), Default::default());
        let is_first = Vec::from_iter(self.labels.iter().map(|label| seen.insert(label)));
        let repeats = self.labels.len() - seen.len();
        self.is_words = 100 * repeats <= seen.len();
        let Some(at) = is_first.iter().position(|is_first| !is_first) else {
            return;
        };
        if self.is_words {
            let fate = format!(
                "skipped for a repeated label, such as {}",
                quoted(&self.labels[at])
            );
            notes.warn_of(repeats as u64, "vector", &fate);
            fn keep<T>(items: &mut Vec<T>, is_kept: &[bool], each: usize) {
                let mut is_kept = is_kept.iter().flat_map(|it| repeat_n(it, each));
                items.retain(|_| is_kept.next() == Some(&true));
            }
            keep(&mut self.labels, &is_first, 1);
            keep(&mut self.lines, &is_first, 1);
            keep(&mut self.values, &is_first, self.dim);
        }
    }

    pub fn transpose(&mut self) {
        let rows = self.rows() as usize;
        self.values = npy::transposed(&self.values, rows);
        self.remainders = npy::transposed(&self.remainders, rows);
        std::mem::swap(&mut self.labels, &mut self.columns);
        self.dim = rows;
    }

    /// Refuses infinity, and missing values unless they are to be filled in.
    fn check_numbers(&mut self, fill: Option<Fill>, notes: &mut Notes) -> Result<()> {
        let are_finite =
            |numbers: &[f32]| numbers.iter().fold(true, |all, it| all & it.is_finite());
        let rows = self.values.chunks(self.dim).filter(|it| !are_finite(it));
        let rows = count(rows.count(), "row");
        if rows.starts_with('0') {
            return Ok(());
        }
        let infinite = self.values.iter().position(|it| it.is_infinite());
        let at = infinite.or_else(|| self.values.iter().position(|it| it.is_nan()));
        let (row, number) = at.map_or((0, 0), |at| (at / self.dim, at % self.dim));
        let mut holders = (self.holders.iter()).flat_map(|(name, width)| repeat_n(name, *width));
        let mut place = (holders.nth(number).cloned()).unwrap_or(format!("number {}", number + 1));
        let line = self.lines.get(row).copied().filter(|&line| line > 0);
        match (self.labels.get(row), line) {
            (Some(label), _) => place += &format!(" of {}", quoted(label)),
            (None, None) => place += &format!(" of row {row}"),
            _ => {}
        }
        let error = if infinite.is_some() {
            let cause = format!("{place} is inf, or too large for a 32-bit number");
            Error::new(cause).remedy("correct or remove it")
        } else if let Some(fill) = fill {
            let gaps = self.values.iter_mut().filter(|it| it.is_nan());
            gaps.for_each(|gap| *gap = if fill == Fill::Zero { 0.0 } else { *gap });
            notes.warn(format!(
                "missing values in {rows} were filled in: {place} is one"
            ));
            return Ok(());
        } else {
            let cause = format!("{place} is empty or NaN, and values are missing in {rows} in all");
            let fills = [Setting::word("fill", "mean"), Setting::word("fill", "zero")];
            Error::new(cause).advise("complete or remove those, or pass {} or {}", &fills)
        };
        Err(line.into_iter().fold(error, Error::on_line))
    }

    pub fn finish(
        mut self,
        format: &str,
        mut notes: Notes,
        options: &ReadOptions,
    ) -> Result<Vectors> {
        if self.values.is_empty() {
            return Err(Error::new("the file is empty of vectors"));
        }
        // word2vec cuts a few long words inside a character. More damage is a wrong encoding.
        if notes.invalid_bytes > 3 + self.rows() / 100 {
            return Err(Error::new("many labels are not valid text").remedy(NAME_ENCODING));
        }
        if self.holders.is_empty() {
            super::refuse_columns(options)?;
        }
        self.check_numbers(options.fill, &mut notes)?;
        if options.transpose {
            self.transpose();
        }
        Self::new(self.dim)?;
        let shape = [self.rows() as usize, self.dim];
        let vectors = Vectors::new(
            shape,
            Values::Dense(self.values),
            0,
            self.labels,
            self.groups,
        );
        crate::distinct_labels(&mut self.columns);
        Ok(Vectors {
            remainders: self.remainders,
            columns: self.columns,
            is_words: self.is_words,
            ..vectors.described(format, notes)
        })
    }
}

pub(super) fn wrong_length(label: Option<&str>, length: usize, dim: usize) -> Error {
    let of = label.map(|label| format!(" of {}", quoted(label)));
    let (of, length) = (of.unwrap_or_default(), count(length, "number"));
    let cause = format!("the vector{of} has {length} where others have {dim}");
    Error::new(cause).remedy("correct or remove it")
}
