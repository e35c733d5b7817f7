//! Groups of items that are drawn as one.

use std::collections::BTreeMap;
use std::path::Path;

use wasserbed_io::{ReadOptions, quote, read_labels};

use crate::{Error, Model, Observer, Result};

/// Items that are drawn as one density.
#[derive(Clone, Debug)]
pub struct Class {
    /// The entry in the legend.
    pub name: String,
    /// Their labels.
    pub items: Vec<String>,
}

impl Class {
    /// The classes of a table whose rows are an item and its class, in the order of their names.
    /// Items that `model` lacks are left out, with a warning.
    pub fn read(path: &Path, model: &Model, observer: &mut dyn Observer) -> Result<Vec<Self>> {
        let (table, file) = (read_labels(path, &ReadOptions::default())?, path.display());
        observer.read(&file, &table.description, table.warnings);
        let (mut classes, mut unknown) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (item, class) in table.rows {
            match model.labels().find(&item) {
                Some(_) => classes.entry(class).or_default().push(item),
                None => unknown.push(item),
            }
        }
        if classes.is_empty() {
            let cause = format!("no item of {file} is in the model");
            return Err(Error::data(cause).with("a row is an item, then its class"));
        }
        if let Some(first) = unknown.first() {
            let (count, first) = (unknown.len(), quote(first));
            observer.warn(format!(
                "left out {count} items that are not in the model, such as {first}"
            ));
        }
        let class = |(name, items)| Self { name, items };
        Ok(classes.into_iter().map(class).collect())
    }
}
