//! Tables whose cells need no splitting.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};

use super::Row;
use crate::error::{Error, Result};
use crate::notes::Notes;

/// The columns that a reader needs, each with whether as text and whether as numbers.
pub(super) type Selection = BTreeMap<usize, (bool, bool)>;

pub(super) trait Records: Send {
    /// Returns false at the end.
    fn next_row(&mut self, row: &mut Row) -> Result<bool>;

    /// Whether the first row is known to name the columns.
    fn has_names(&self) -> bool;

    /// Whether a place in the file is a row, and not a line.
    fn counts_rows(&self) -> bool {
        false
    }

    /// Whether `column` is stored as lists, and not as text that looks like them.
    fn stores_lists(&self, _column: usize) -> bool {
        false
    }

    /// Whether `column` is known to be a level of a pandas index.
    fn is_index(&self, _column: usize) -> bool {
        false
    }

    /// Goes back to the first row of data, to give just the `selection`, or else every column as text.
    /// Returns false if the rows simply go on after the sample.
    fn restart(&mut self, _selection: Option<&Selection>) -> Result<bool> {
        Ok(false)
    }

    fn notes(&self) -> Notes;
}

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// Whether a panic on this thread would become a reader's error, so that a program's panic hook
/// need not print it.
pub fn is_guarded() -> bool {
    IS_GUARDED.get()
}

/// Runs a library's reader, whose panic on a damaged file becomes an error.
pub(super) fn guarded<T>(
    damaged: fn(&'static str) -> Error,
    read: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let outer = IS_GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(outer);
    result.unwrap_or_else(|_| Err(damaged("its parts do not fit together")))
}
