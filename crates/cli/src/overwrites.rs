//! No command writes over a file that it reads.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use wasserbed::{Error, Model, Result, output};

/// The arguments that name what is written. Every other path on a command line is read.
const OUTPUTS: [&str; 5] = ["output", SAVED, "checkpoint", "train", "test"];
/// The `--model` of `map`, which is written with a source file.
const SAVED: &str = "saved";
/// The inputs that are read with their source files.
const MODELS: [&str; 2] = ["model", "init"];
/// The commands whose `--output` is written with a source file, as that of `regions --rename` is.
const TRAINING: [&str; 3] = ["train", "add", "dot-map"];

/// Refuses a command line on which an output is also an input.
pub fn check(matches: &ArgMatches) -> Result<()> {
    let trains = matches.subcommand().is_some_and(|(name, given)| {
        TRAINING.contains(&name) || (name == "regions" && given.contains_id("rename"))
    });
    let mut command = matches;
    while let Some((_, inner)) = command.subcommand() {
        command = inner;
    }
    let paths = |id: &str| {
        let found = command.try_get_many::<PathBuf>(id).ok().flatten();
        found.into_iter().flatten()
    };
    // The shell may have made a file the standard input.
    let mut inputs = vec![PathBuf::from("/dev/stdin")];
    let mut models = Vec::new();
    for id in (command.ids().map(|id| id.as_str())).filter(|id| !OUTPUTS.contains(id)) {
        match MODELS.contains(&id) {
            true => models.extend(paths(id).cloned()),
            false => inputs.extend(paths(id).cloned()),
        }
    }
    // A model may be trained further or added to in place, with its source.
    let is_replaced = |model: &PathBuf| paths("output").any(|it| output::is_same_file(it, model));
    for model in models
        .iter()
        .filter(|model| !(trains && is_replaced(model)))
    {
        inputs.extend(Model::source_path(model).into_iter().chain([model.clone()]));
    }
    for name in OUTPUTS {
        paths(name).try_for_each(|output| check_one(flag(name), output, &inputs))?;
    }
    let name = if trains { "output" } else { SAVED };
    paths(SAVED).try_for_each(|model| check_apart(model, paths("output")))?;
    let Some(source) = paths(name).find_map(Model::source_path) else {
        return Ok(());
    };
    let is_lost = |path: &PathBuf| output::is_same_file(path, &source);
    if inputs.iter().chain(paths("checkpoint")).any(is_lost) {
        let source = source.display();
        let problem = format!("would put the model's source in {source}, which the run also uses");
        return Err(Error::option(flag(name), problem).with("choose another name"));
    }
    Ok(())
}

fn flag(name: &'static str) -> &'static str {
    if name == SAVED { "model" } else { name }
}

fn check_apart<'a>(model: &Path, mut pages: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    match pages.any(|page| output::is_same_file(page, model)) {
        true => Err(Error::option("model", "is also the page").with("choose another name")),
        false => Ok(()),
    }
}

/// Refuses an `output` of the option `name` that is one of the `inputs`.
pub fn check_one(name: &'static str, output: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let mut inputs = inputs.iter().map(AsRef::as_ref);
    let is_lost = |input: &Path| match input.is_dir() {
        true => wasserbed::io::is_document_of(input, output),
        false => input.is_file() && output::is_same_file(input, output),
    };
    if inputs.any(is_lost) {
        let problem = format!("{} is also an input, which would be lost", output.display());
        return Err(Error::option(name, problem).with("choose another name"));
    }
    Ok(())
}
