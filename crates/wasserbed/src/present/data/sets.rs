//! A table with a row for each member, as one about their sets.

use std::collections::HashMap;

use wasserbed_io::quote;

use super::ItemData;
use crate::model::Sets;
use crate::{Error, Model, Result};

impl ItemData {
    /// Gives each set of `model` the row of its first member. Its other members must have the same cells.
    pub(super) fn lifted_to(mut self, model: &Model, sets: &Sets) -> Result<Self> {
        let mut rows = HashMap::new();
        for (set, label) in model.labels().iter().enumerate() {
            let members = sets.of_sets.get(set).iter();
            let mut own =
                members.filter_map(|&member| self.row(&sets.members.labels()[member as usize]));
            let Some(first) = own.next() else { continue };
            for row in own {
                if let Some(column) = self
                    .columns()
                    .iter()
                    .find(|it| it.cells[row] != it.cells[first])
                {
                    let (name, set, lines) = (quote(&column.name), quote(label), self.lines());
                    let (first, row) = (lines[first], lines[row]);
                    let cause =
                        format!("{name} differs within the set {set}, on lines {first} and {row}");
                    return Err(
                        Error::data(cause).with("name only columns that are about the sets")
                    );
                }
            }
            rows.insert(label.to_owned(), first);
        }
        self.rows = rows;
        Ok(self)
    }
}
