use std::path::PathBuf;

use serde_json::json;
use wasserbed::io::quote;
use wasserbed::{Model, Result};

use crate::console::Console;
use crate::table::{fields, number};

/// Describe a model or a checkpoint, and check that it is not damaged
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        let geometry = model.geometry();
        let info = json!(model.info());
        console.result(&info, || {
            let first = Vec::from_iter(model.labels().iter().take(5).map(quote)).join(", ");
            let more = if model.len() > 5 { ", …" } else { "" };
            let mut rows = vec![
                ("items".into(), format!("{} ({first}{more})", model.len())),
                ("format".into(), model.format().to_string()),
                ("each".into(), geometry.to_string()),
                ("p".into(), geometry.p.to_string()),
                ("reg".into(), geometry.reg.to_string()),
                ("scale".into(), number(geometry.scale)),
            ];
            if let count @ 1.. = model.unplaced().len() {
                rows.insert(1, ("unplaced".into(), count.to_string()));
            }
            for (name, setting) in info["training"].as_object().into_iter().flatten() {
                if !setting.is_null() && info.get(name).is_none() {
                    let text = setting.as_str().map_or(setting.to_string(), String::from);
                    rows.push((name.replace('_', " "), text));
                }
            }
            fields(rows)
        })
    }
}
