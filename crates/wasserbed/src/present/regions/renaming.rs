//! The names that a user gives to regions.

use std::collections::HashMap;
use std::path::Path;

use wasserbed_io::{RegionNames, quote};

use super::Regions;
use crate::{Error, Model, Observer, Result};

impl Regions<'_> {
    /// The model, with each `(region, name)` stored. A region is given as to [`Self::find`], and an empty
    /// name restores the usual one.
    pub fn renamed(&self, names: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<Model> {
        let (mut given, mut changed) = (self.map.stored.given_names(), HashMap::new());
        for (region, name) in names {
            let (id, name) = (self.find(region.as_ref())?.id, name.as_ref().trim());
            if name.contains(char::is_control) {
                let cause = format!(
                    "the name of region {id} has a line break or another control character"
                );
                return Err(Error::data(cause).with("write it on one line"));
            }
            if changed
                .insert(id, name)
                .is_some_and(|earlier| earlier != name)
            {
                return Err(Error::data(format!("region {id} is given two names")).with("keep one"));
            }
            given[id] = name;
        }
        let mut ids = HashMap::new();
        for (id, name) in given.iter().enumerate().filter(|it| !it.1.is_empty()) {
            if let Some(other) = ids.insert(name.to_lowercase(), id) {
                let cause = format!(
                    "regions {other} and {id} would both be called {}",
                    quote(name)
                );
                return Err(Error::data(cause).with("give each its own name"));
            }
        }
        let mut model = self.map.model.clone();
        model.set_membership(self.map.stored.with_names(&given));
        Ok(model)
    }

    /// [`Self::renamed`] by a table with the columns `id` and `name`. It may be that of [`Self::export`],
    /// of which only the edited rows count: the other names may come from a private column.
    pub fn renamed_by(&self, path: &Path, observer: &mut dyn Observer) -> Result<Model> {
        let table = RegionNames::read(path)?;
        observer.read(path.display(), &table.description, table.warnings);
        let mut names = Vec::new();
        for (line, id, name) in &table.rows {
            let region = self.find(id).map_err(|_| {
                let cause = format!("line {line} has the id {}, which no region has", quote(id));
                Error::data(cause)
                    .with("give one from the list of the map's regions")
                    .in_file(path)
            })?;
            names.extend((region.name != *name).then_some((id, name)));
        }
        observer.note(format!("regions that are renamed: {}", names.len()));
        self.renamed(&names).map_err(|error| error.in_file(path))
    }
}
