use std::path::PathBuf;

use serde_json::json;
use wasserbed::{Model, Result};

use super::text::TextArgs;
use crate::console::Console;
use crate::table::number;

/// Print the distance between two items, in the input's units
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
    /// An item
    #[arg(allow_negative_numbers = true)]
    a: String,
    /// Another item
    #[arg(allow_negative_numbers = true)]
    b: String,
    #[command(flatten)]
    text: TextArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let Self { model, a, b, text } = self;
        let distance = if text.text {
            let model = Model::load(model)?;
            let clouds = text.embed(&model, &[&a, &b], console)?;
            clouds[0].distance(&clouds[1], &model)?
        } else {
            Model::load_items(model, &[&a, &b])?.distance(&a, &b)?
        };
        let value = json!({ "a": a, "b": b, "distance": distance });
        console.result(&value, || number(distance))
    }
}
