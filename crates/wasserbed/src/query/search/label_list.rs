//! The items that a user's file names.

use std::path::Path;

use wasserbed_io::{LabelList, quote};

use crate::{Model, Observer, Result};

/// The labels in a file with one on each line, or in the column of a table that has most of the
/// model's. Ids under a heading that names one of its [kinds](Model::kinds) get that prefix.
pub fn read_list(model: &Model, path: &Path, observer: &mut dyn Observer) -> Result<Vec<String>> {
    let mut list = LabelList::read(path, &|cell| !model.rows_named(cell).is_empty())?;
    let mut description = format!("read {} labels", list.cells.len());
    if !list.heading.is_empty() {
        description += &format!(" under {}", quote(&list.heading));
        if let Some(kinds) = model.kinds()
            && let Some(side) = kinds.named(&list.heading)
        {
            let is_id = |cell: &&mut String| kinds.split(cell).is_none();
            for id in list.cells.iter_mut().filter(is_id) {
                *id = kinds.label(side, id);
            }
        }
    }
    observer.read(path.display(), &description, list.warnings);
    Ok(list.cells)
}
