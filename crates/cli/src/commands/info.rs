use std::path::PathBuf;

use serde_json::{Value, json};
use wasserbed::io::quote;
use wasserbed::{Model, Result};

use crate::console::Console;
use crate::table::{fields, number};

/// A longer list in the settings is cut short, as are the labels.
const LISTED: usize = 5;

/// Describe a model or a checkpoint, say what its files hold, and check them for damage
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        model.read_source()?;
        let (geometry, summary) = (model.geometry(), model.info());
        let mut info = json!(summary);
        let source_file = model.source_file().map(|path| path.to_string_lossy());
        if summary.source.is_some() {
            info["source"]["file"] = json!(source_file);
        }
        console.result(&info, || {
            let first = listed(model.labels().iter().map(quote));
            let mut rows = vec![
                ("items".into(), format!("{} ({first})", model.len())),
                ("format".into(), model.format().to_string()),
                ("holds".into(), summary.holds.join(", ")),
                (
                    "source".into(),
                    match &summary.source {
                        Some(source) => {
                            let holds = source.holds.join(" and ");
                            match &source.missing {
                                Some(problem) => format!("{problem}; it has the input's {holds}"),
                                None => format!(
                                    "{} holds the input's {holds}",
                                    source_file.unwrap_or_default()
                                ),
                            }
                        }
                        None => "no second file".into(),
                    },
                ),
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
                    let text = setting
                        .as_str()
                        .map_or_else(|| brief(setting), String::from);
                    rows.push((name.replace('_', " "), text));
                }
            }
            fields(rows)
        })
    }
}

/// A setting as JSON, with long lists cut short at any depth.
fn brief(setting: &Value) -> String {
    match setting {
        Value::Array(all) if all.len() > LISTED => {
            format!("{} ({})", all.len(), listed(all.iter().map(brief)))
        }
        Value::Object(all) => {
            let fields = all
                .iter()
                .map(|(name, value)| format!("{name}: {}", brief(value)));
            format!("{{{}}}", Vec::from_iter(fields).join(", "))
        }
        _ => setting.to_string(),
    }
}

fn listed(all: impl ExactSizeIterator<Item = String>) -> String {
    let more = if all.len() > LISTED { ", …" } else { "" };
    Vec::from_iter(all.take(LISTED)).join(", ") + more
}
