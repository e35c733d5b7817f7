use std::path::PathBuf;

use wasserbed::io::quote;
use wasserbed::{Explanation, Model, Move, Place, PlaceMass, Regions, Result};

use super::plot::LookArgs;
use crate::args::check_output;
use crate::console::Console;
use crate::table::{members, number, table};

/// A row names this many members of either set.
const MEMBERS: usize = 3;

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
        let (a, b) = (&self.a, &self.b);
        let explanation = if let Some(output) = &self.output {
            check_output(output, &[&self.model])?;
            let (explanation, picture) = model.explain_and_plot(a, b, &self.look.options())?;
            picture.save(output, console)?;
            explanation
        } else {
            let explanation = match self.look.text.text {
                true => model.explain_text(a, b)?,
                false => model.explain(a, b)?,
            };
            // For its warnings on unknown words, which a picture gives itself.
            self.look.text.embed(&model, &[a, b], console)?;
            explanation
        };
        let distance = format!("The distance is {}.", number(explanation.distance));
        if explanation.moves.is_empty() {
            return console.result(&explanation, || match explanation.distance.is_finite() {
                true => format!("{distance} The two are one node."),
                false => format!("{distance} No path joins the two."),
            });
        }
        let distance = distance + &self.rank_sentence(&explanation);
        if let Some(places) = &explanation.places {
            console.note(format!("{distance} --json also lists every move."));
            if places.iter().flatten().any(|it| !it.members.is_empty()) {
                let regions = model.regions(None)?;
                let rows = explanation
                    .parts
                    .iter()
                    .map(|it| self.member_row(it, places, &regions));
                let rows = rows.collect::<Result<Vec<_>>>()?.into_iter();
                let header = [
                    "in",
                    "region",
                    "from_mass",
                    "to_mass",
                    "share",
                    "from_members",
                    "to_members",
                ];
                return console.result(&explanation, || table(header, rows));
            }
            let rows = explanation.parts.iter().map(|it| self.part_row(it, places));
            let header = ["in", "from", "to", "from_mass", "to_mass", "share", "place"];
            return console.result(&explanation, || table(header, rows));
        }
        let name = |side: usize, point: usize| match &explanation.words {
            Some(words) => words[side][point].clone(),
            None => point.to_string(),
        };
        let row = |step: &Move| {
            let [mass, share] = [step.mass, step.share].map(percent);
            let (from, to) = (name(0, step.from), name(1, step.to));
            [from, to, mass, number(step.length), share]
        };
        let moves = explanation.main_moves.iter();
        let mass = percent(moves.clone().map(|step| step.mass).sum());
        console.note(format!(
            "{distance} The main moves carry {mass} of the mass; --json lists all."
        ));
        let header = ["from", "to", "mass", "length", "share"];
        console.result(&explanation, || table(header, moves.map(row)))
    }

    fn rank_sentence(&self, explanation: &Explanation) -> String {
        let (a, b) = (quote(&self.a), quote(&self.b));
        match (
            explanation.rank_in_words(),
            explanation.unrelated_in_words(),
        ) {
            (_, Some(verdict)) => format!(" The two are {verdict}, which can miss a relation."),
            (Some(rank), None) => format!(" To {a}, {b} is the {rank}."),
            (None, None) => String::new(),
        }
    }

    fn part_row(&self, part: &PlaceMass, [first, second]: &[Vec<Place>; 2]) -> [String; 7] {
        let (owner, place) = match (part.from, part.to) {
            (Some(from), Some(_)) => ("both".into(), &first[from]),
            (Some(from), None) => (format!("only {}", self.a), &first[from]),
            (None, to) => (format!("only {}", self.b), &second[to.unwrap_or(0)]),
        };
        let [from, to] = [(part.from, first), (part.to, second)].map(|(end, places)| match end {
            Some(end) if places[end].overflow => format!("{end} (overflow)"),
            Some(end) => end.to_string(),
            None => String::new(),
        });
        let [first, second, share] = [part.from_mass, part.to_mass, part.share].map(percent);
        let name = place.neighbors.join(" · ");
        [owner, from, to, first, second, share, name]
    }

    /// [`Self::part_row`] for two sets or documents.
    fn member_row(
        &self,
        part: &PlaceMass,
        places: &[Vec<Place>; 2],
        regions: &Regions,
    ) -> Result<[String; 7]> {
        let [owner, _, _, first, second, share, _] = self.part_row(part, places);
        let (item, place) = part
            .from
            .map_or((&self.b, part.to), |at| (&self.a, Some(at)));
        let region = regions.of_meaning(item, place.unwrap_or(0))?.last();
        let region = region.map(|it| it.name.clone()).unwrap_or_default();
        let listed =
            |end: Option<usize>, own: &[Place]| end.map(|at| members(&own[at].members, MEMBERS));
        let [from, to] = [listed(part.from, &places[0]), listed(part.to, &places[1])]
            .map(Option::unwrap_or_default);
        Ok([owner, region, first, second, share, from, to])
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
