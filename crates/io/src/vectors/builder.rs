//! Collects labelled vectors for every format.

use indexmap::IndexSet;

use super::{Values, Vectors};
use crate::error::{Error, Result, quoted};
use crate::notes::{Notes, count};
use crate::source::NAME_ENCODING;
use crate::{limits, settings};

pub(super) struct Builder {
    labels: IndexSet<String, foldhash::fast::RandomState>,
    dim: usize,
    values: Vec<f32>,
    repeats: u64,
    /// The first label that came again, and the line on which it did.
    first_repeat: Option<(usize, Option<u64>)>,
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
            labels: IndexSet::default(),
            dim,
            values: Vec::new(),
            repeats: 0,
            first_repeat: None,
        })
    }

    /// The number of vectors given so far, repeats included.
    pub fn rows(&self) -> u64 {
        self.labels.len() as u64 + self.repeats
    }

    /// Adds a vector. Without a label, it is named by its row from 0, as NumPy counts.
    pub fn push(&mut self, label: Option<&str>, vector: &[f32], line: Option<u64>) -> Result<()> {
        let label = label.map_or_else(|| self.rows().to_string(), str::to_owned);
        if vector.len() != self.dim {
            return Err(wrong_length(&label, vector.len(), self.dim, line));
        }
        if let Some(value) = vector.iter().find(|value| !value.is_finite()) {
            let cause = format!("holds {value}, which is not a finite 32-bit number");
            return Err(fault(&label, &cause, line));
        }
        match self.labels.insert_full(label) {
            (_, true) => self.values.extend_from_slice(vector),
            (index, false) => {
                self.repeats += 1;
                self.first_repeat.get_or_insert((index, line));
            }
        }
        Ok(())
    }

    /// Whether `vector` is the sum of those so far, to a spreadsheet's rounding.
    pub fn sums_to(&self, vector: &[f32]) -> bool {
        let is_total = |(index, &total): (usize, &f32)| {
            let column = self.values[index..].iter().step_by(self.dim);
            let sum: f64 = column.copied().map(f64::from).sum();
            (sum - f64::from(total)).abs() <= 1e-3 * sum.abs().max(1.0)
        };
        self.labels.len() > 1 && vector.iter().enumerate().all(is_total)
    }

    pub fn finish(self, format: &str, mut notes: Notes) -> Result<Vectors> {
        if self.labels.is_empty() {
            return Err(Error::new("the file is empty of vectors"));
        }
        // word2vec cuts a few long words inside a character. More damage is a wrong encoding.
        if notes.invalid_bytes > 3 + self.rows() / 100 {
            return Err(Error::new("many labels are not valid text").remedy(NAME_ENCODING));
        }
        if let Some((index, line)) = self.first_repeat {
            let label = &self.labels[index];
            // Published vectors repeat a few words. More than that, and the labels are not names.
            if self.repeats * 100 > self.labels.len() as u64 {
                return Err(fault(label, "is given twice", line).advise(
                    "remove one, or choose the column of labels with {}",
                    &[settings::SOURCE],
                ));
            }
            let fate = format!("skipped for a repeated label, such as {}", quoted(label));
            notes.warn_of(self.repeats, "vector", &fate);
        }
        let (labels, values) = (Vec::from_iter(self.labels), Values::Dense(self.values));
        Ok(Vectors::new(labels, self.dim, values, format, notes))
    }
}

pub(super) fn wrong_length(label: &str, length: usize, dim: usize, line: Option<u64>) -> Error {
    let cause = format!("has {} where others have {dim}", count(length, "number"));
    fault(label, &cause, line)
}

fn fault(label: &str, cause: &str, line: Option<u64>) -> Error {
    let error = Error::new(format!("the vector of {} {cause}", quoted(label)));
    (line.into_iter().fold(error, Error::on_line)).remedy("correct or remove it")
}
