//! What every command that makes a model does before and after its task.

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::json;
use wasserbed::{Error, Model, Result, TrainOptions, Trained};

use crate::args::TrainArgs;
use crate::console::Console;
use crate::table::{constant, fields, number};

#[derive(clap::Args)]
pub struct Training {
    /// Where to save the new model
    #[arg(long, short, value_name = "MODEL")]
    pub output: PathBuf,
    #[command(flatten)]
    train: TrainArgs,
}

impl Training {
    /// Checks the options and the output, runs `task`, saves its model and prints its report.
    pub fn run(
        &self,
        inputs: &[impl AsRef<Path>],
        console: &mut Console,
        task: impl FnOnce(&TrainOptions, &mut Console) -> Result<Trained>,
    ) -> Result<()> {
        let (started, output) = (Instant::now(), &self.output);
        let options = self.train.options(inputs, &console.job)?;
        if options.team.ranks() > 1 && inputs.iter().any(|input| input.as_ref() == "-") {
            let problem = "cannot read standard input, which only one rank gets";
            return Err(Error::option("mpi", problem).with("give a file"));
        }
        if options.team.is_leader() {
            Model::check_output(output)?;
        }
        let trained = task(&options, console).map_err(|error| match inputs {
            [only] => error.in_file(only.as_ref()),
            _ => error,
        });
        let Trained { model, mut report } =
            trained.map_err(|error| options.save_interruption(error))?;
        if !options.team.is_leader() {
            return Ok(());
        }
        let save = || wasserbed::output::save_or_rescue(output, |path| model.save(path));
        console.signals().saving(save)?;
        report.seconds = started.elapsed().as_secs_f64();

        let (geometry, mut saved) = (model.geometry(), json!(report));
        saved["model"] = json!(output.to_string_lossy());
        let (kept, mut source) = (model.info().source, None);
        if let Some(holds) = kept.map(|kept| kept.holds.join(" and ")) {
            match Model::source_path(output) {
                Some(path) => source = Some((path.display().to_string(), holds)),
                None => console.warn(format!(
                    "{} is no file, so it got the model alone, without the {holds} that it was trained on",
                    output.display()
                )),
            }
        }
        saved["source"] = json!(source.as_ref().map(|(path, _)| path));
        saved["points"] = json!(geometry.points);
        saved["dim"] = json!(geometry.dim);
        saved["ground"] = json!(geometry.ground);
        if let Some(added) = report.figures.added.filter(|_| model.is_map()) {
            let items = model.labels().iter().zip(model.novelty());
            let entry = |(item, novelty)| json!({ "item": item, "novelty": novelty });
            saved["novelty"] = items.skip(model.len() - added).map(entry).collect();
        }
        console.result(&saved, || {
            let mut rows = vec![("model", output.display().to_string())];
            let private = |(path, holds)| format!("{path} (the input's {holds}; as private as it)");
            rows.extend(source.map(|source| ("source", private(source))));
            rows.extend([
                ("items", format!("{}, each {geometry}", model.len())),
                ("seconds", format!("{:.1}", report.seconds)),
            ]);
            let figures = report.figures;
            rows.extend(figures.fit.and_then(|fit| {
                let basis = fit.estimate.then_some(" (an estimate, from fresh pairs)");
                let text = number(fit.distortion?) + basis.unwrap_or_default();
                Some(("distortion", text))
            }));
            let baseline = figures.fit.and_then(|fit| fit.baseline);
            rows.extend(baseline.map(|baseline| ("a constant", constant(&baseline))));
            rows.extend(figures.added.map(|added| ("added", added.to_string())));
            let Some(candidates) = figures.candidates else {
                return fields(rows);
            };
            let trials = candidates.iter().map(|tried| {
                let shape = format!(
                    "  {} × {}, {}, {}",
                    tried.points, tried.dim, tried.ground, tried.p
                );
                let score = format!("{} after {} epochs", number(tried.distortion), tried.epochs);
                (shape, score)
            });
            fields(rows)
                + "\nTrials (points × dim, ground, p), the winner first:\n"
                + &fields(trials)
        })
    }
}
