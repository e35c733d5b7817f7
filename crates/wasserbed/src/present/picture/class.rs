//! Groups of items that are drawn as one.

use std::collections::BTreeMap;
use std::path::Path;

use wasserbed_io::{ReadOptions, read_labels};

use crate::{Error, Model, Observer, Result};

/// Items that are drawn as one density.
#[derive(Clone, Debug)]
pub struct Class {
    pub(super) name: String,
    pub(super) items: Vec<String>,
}

impl Class {
    /// A class of `items`, which the legend calls `name`.
    pub fn new(
        name: impl Into<String>,
        items: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self {
            name: name.into(),
            items: items.into_iter().map(Into::into).collect(),
        }
    }

    /// The classes of a table whose rows are an item and its class, in the order of their names.
    /// Items that `model` lacks are left out, with a note.
    pub fn read(
        path: impl AsRef<Path>,
        model: &Model,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Self>> {
        let path = path.as_ref();
        let rows = read_labels(path, &ReadOptions::default())?;
        observer.read(path.display(), &rows.description, rows.warnings);
        let (known, unknown): (Vec<_>, Vec<_>) = rows
            .rows
            .into_iter()
            .partition(|(item, _)| model.labels().find(item).is_some());
        if known.is_empty() {
            return Err(Error::data(format!(
                "no item of {} is in the model; a row is an item, then its class",
                path.display()
            )));
        }
        if let Some((item, _)) = unknown.first() {
            observer.warn(format!(
                "left out {} items that are not in the model, such as {}",
                unknown.len(),
                wasserbed_io::quote(item)
            ));
        }
        let mut classes: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (item, class) in known {
            classes.entry(class).or_default().push(item);
        }
        Ok(classes
            .into_iter()
            .map(|(name, items)| Self { name, items })
            .collect())
    }
}
