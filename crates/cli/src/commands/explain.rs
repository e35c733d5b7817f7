use std::path::PathBuf;

use wasserbed::{Model, Move, Observer, Result};

use super::plot::LookArgs;
use crate::args::check_output;
use crate::console::{Console, number};
use crate::table::table;

/// Show what moves where, and at what cost, between two items' clouds
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
    /// The item whose mass moves
    #[arg(allow_negative_numbers = true)]
    a: String,
    /// The item that it moves to
    #[arg(allow_negative_numbers = true)]
    b: String,
    /// Also draw the plan, to a file ending in .svg or .png
    #[arg(long, short, value_name = "PICTURE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    look: LookArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        let explanation = model.explain(&self.a, &self.b)?;
        if let Some(output) = &self.output {
            check_output(output, &[&self.model])?;
            model
                .plot_plan(&self.a, &self.b, &self.look.options())?
                .save(output)?;
        }
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        let row = |step: &Move| {
            [
                step.from.to_string(),
                step.to.to_string(),
                percent(step.mass),
                number(step.length),
                percent(step.share),
            ]
        };
        let (distance, mass) = (
            number(explanation.distance),
            percent(explanation.main_mass()),
        );
        console.note(&format!(
            "The distance is {distance}. The main moves carry {mass} of the mass; --json lists all."
        ));
        console.result(&explanation, || {
            table(
                ["from", "to", "mass", "length", "share"],
                explanation.main_moves().map(row),
            )
        })
    }
}
