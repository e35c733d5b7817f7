use std::path::PathBuf;

use wasserbed::{Model, Move, Part, Place, Result};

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
        self.look.text.embed(&model, &[&self.a, &self.b], console)?;
        let explanation = match self.look.text.text {
            true => model.explain_text(&self.a, &self.b)?,
            false => model.explain(&self.a, &self.b)?,
        };
        if let Some(output) = &self.output {
            check_output(output, &[&self.model])?;
            model
                .plot_plan(&self.a, &self.b, &self.look.options())?
                .save_noting(output, console)?;
        }
        if let Some(places) = &explanation.places {
            let distance = number(explanation.distance);
            console.note(format!(
                "The distance is {distance}. --json also lists every move."
            ));
            let row = |part| self.part_row(part, places);
            let header = ["in", "from", "to", "mass", "share", "place"];
            return console.result(&explanation, || {
                table(header, explanation.parts.iter().map(row))
            });
        }
        let name = |side: usize, point: usize| match &explanation.words {
            Some(words) => words[side][point].clone(),
            None => point.to_string(),
        };
        let row = |step: &Move| {
            [
                name(0, step.from),
                name(1, step.to),
                percent(step.mass),
                number(step.length),
                percent(step.share),
            ]
        };
        let (distance, mass) = (
            number(explanation.distance),
            percent(explanation.main_mass()),
        );
        console.note(format!(
            "The distance is {distance}. The main moves carry {mass} of the mass; --json lists all."
        ));
        console.result(&explanation, || {
            table(
                ["from", "to", "mass", "length", "share"],
                explanation.main_moves().map(row),
            )
        })
    }

    fn part_row(&self, part: &Part, [first, second]: &[Vec<Place>; 2]) -> [String; 6] {
        let (owner, place) = match (part.from, part.to) {
            (Some(from), Some(_)) => ("both".into(), &first[from]),
            (Some(from), None) => (format!("only {}", self.a), &first[from]),
            (None, to) => (format!("only {}", self.b), &second[to.unwrap_or(0)]),
        };
        let [from, to] =
            [part.from, part.to].map(|end| end.map_or(String::new(), |end| end.to_string()));
        [
            owner,
            from,
            to,
            percent(part.mass),
            percent(part.share),
            place.neighbors.join(" · "),
        ]
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
