use std::path::PathBuf;

use serde_json::{Value, json};
use wasserbed::{Model, Result};

use crate::console::{Console, fields, number};

/// Describe a model or a checkpoint, and check that it is whole
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        let geometry = model.geometry();
        let value = json!(model.info());
        console.result(&value, || {
            let first: Vec<_> = model
                .labels()
                .iter()
                .take(5)
                .map(wasserbed::io::quote)
                .collect();
            let more = if model.len() > first.len() {
                ", …"
            } else {
                ""
            };
            let settings = value["training"]
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(name, setting)| !setting.is_null() && value.get(name).is_none());
            let settings = settings.map(|(name, setting)| match setting {
                Value::String(text) => (name.replace('_', " "), text.clone()),
                other => (name.replace('_', " "), other.to_string()),
            });
            let rows = [
                (
                    "items",
                    format!("{} ({}{more})", model.len(), first.join(", ")),
                ),
                ("format", model.format().to_string()),
                ("each", geometry.to_string()),
                ("p", geometry.p.to_string()),
                ("reg", geometry.reg.to_string()),
                ("scale", number(geometry.scale)),
            ];
            fields(
                rows.map(|(name, text)| (name.to_owned(), text))
                    .into_iter()
                    .chain(settings),
            )
        })
    }
}
