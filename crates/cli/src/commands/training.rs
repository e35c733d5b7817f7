//! What every command that makes a model does before and after its task.

use std::path::Path;
use std::time::Instant;

use serde_json::{Value, json};
use wasserbed::{Result, TrainOptions, Trained};

use crate::args::{TrainArgs, check_output};
use crate::console::{Console, fields, number};

/// Checks the options and the output, runs `task`, saves its model and prints its report.
pub fn train_and_save(
    args: &TrainArgs,
    inputs: &[impl AsRef<Path>],
    output: &Path,
    console: &mut Console,
    task: impl FnOnce(&TrainOptions, &mut Console) -> Result<Trained>,
) -> Result<()> {
    let started = Instant::now();
    let options = args.options(inputs)?;
    check_output(output, inputs)?;
    let Trained {
        model, mut report, ..
    } = task(&options, console)
        .map_err(|error| match inputs {
            [only] => error.in_file(only.as_ref()),
            _ => error,
        })
        .map_err(|error| options.save_interruption(error))?;
    model.save(output)?;
    report.seconds = started.elapsed().as_secs_f64();

    let geometry = model.geometry();
    let mut value = json!(report);
    value["model"] = json!(output.to_string_lossy());
    (value["points"], value["dim"], value["ground"]) = (
        json!(geometry.points),
        json!(geometry.dim),
        json!(geometry.ground),
    );
    console.result(&value, || {
        let mut rows = vec![
            ("model", output.display().to_string()),
            ("items", format!("{}, each {geometry}", model.len())),
            ("seconds", format!("{:.1}", report.seconds)),
        ];
        let estimate = if value["estimate"] == true {
            " (an estimate, from fresh pairs)"
        } else {
            ""
        };
        rows.extend(
            value["distortion"]
                .as_f64()
                .map(|distortion| ("distortion", number(distortion) + estimate)),
        );
        rows.extend(
            value["added"]
                .as_u64()
                .map(|added| ("added", added.to_string())),
        );
        fields(rows)
            + &value["candidates"]
                .as_array()
                .map_or_else(String::new, |candidates| describe_candidates(candidates))
    })
}

fn describe_candidates(candidates: &[Value]) -> String {
    let rows = candidates.iter().map(|tried| {
        let shape = format!(
            "  {} × {}, {}",
            tried["points"],
            tried["dim"],
            tried["ground"].as_str().unwrap_or_default()
        );
        let distortion = tried["distortion"]
            .as_f64()
            .map_or_else(String::new, number);
        (
            shape,
            format!("{distortion} after {} epochs", tried["epochs"]),
        )
    });
    format!(
        "\nTrials (points × dim, ground), the winner first:\n{}",
        fields(rows)
    )
}
