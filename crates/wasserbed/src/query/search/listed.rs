//! The items that a user's file names.

use std::path::Path;

use wasserbed_io::{LabelList, quote};

use crate::{Model, Observer, Result};

impl Model {
    /// The labels in a file with one on each line, or in the column of a table that has most of the
    /// model's. Ids under a heading that names one of its [kinds](Self::kinds) get that prefix.
    pub fn read_list(
        &self,
        path: impl AsRef<Path>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<String>> {
        let path = path.as_ref();
        let LabelList { heading, cells, .. } =
            LabelList::read(path, &|cell| !self.rows_named(cell).is_empty())?;
        if heading.is_empty() {
            return Ok(cells);
        }
        observer.note(format!(
            "{}: read the labels under {}",
            path.display(),
            quote(&heading)
        ));
        let kind = self
            .kinds()
            .and_then(|kinds| Some((kinds, kinds.named(&heading)?)));
        let label = |cell: String| match kind.filter(|(kinds, _)| kinds.split(&cell).is_none()) {
            Some((kinds, side)) => kinds.label(side, &cell),
            None => cell,
        };
        Ok(cells.into_iter().map(label).collect())
    }
}
