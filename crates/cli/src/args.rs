//! Groups of options that several commands share.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use wasserbed::eval::EvalOptions;
use wasserbed::io::{Format, ReadOptions};
use wasserbed::{Device, Ends, Error, Gradient, Ground, Model, Result, TrainOptions, output};

use crate::job::Job;

/// Parses one of the library's named values, and lists them in help and completions.
pub fn one_of<T>(names: &[&'static str]) -> impl TypedValueParser<Value = T> + use<T>
where
    T: FromStr<Err: Debug> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names.to_vec()).map(|name| name.parse().expect("the name is listed"))
}

/// Refuses an output that cannot be written, or that would replace one of the command's inputs.
pub fn check_output(output: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    if inputs
        .iter()
        .any(|input| input.as_ref().is_file() && output::is_same_file(input.as_ref(), output))
    {
        let problem = format!(
            "{} is also an input, which would be lost; choose another name",
            output.display()
        );
        return Err(Error::option("output", problem));
    }
    output::check(output)
}

#[derive(Args)]
#[command(next_help_heading = "Reading (each is guessed unless given)")]
pub struct ReadArgs {
    /// The file's format
    #[arg(long)]
    format: Option<Format>,
    /// The text's encoding, such as utf-8 or windows-1252
    #[arg(long)]
    encoding: Option<String>,
    /// The character between columns, or "tab" or "space"
    #[arg(long, value_name = "CHAR", value_parser = separator)]
    separator: Option<char>,
    /// The decimal mark
    #[arg(long, value_name = "CHAR")]
    decimal: Option<char>,
    /// Whether the first row names the columns
    #[arg(long)]
    header: Option<bool>,
    /// Lines to skip at the top
    #[arg(long, value_name = "N")]
    skip_rows: Option<usize>,
    /// The column of the first item, by name or by number from 1; "none" for vectors without labels
    #[arg(long, value_name = "COLUMN")]
    source: Option<String>,
    /// The column of the second item, or the one of lists that holds the vectors
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,
    /// The column of the weight or distance
    #[arg(long, value_name = "COLUMN")]
    weight_column: Option<String>,
}

fn separator(text: &str) -> Result<char, &'static str> {
    match text {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        _ => text
            .parse()
            .map_err(|_| "give one character, or \"tab\" or \"space\""),
    }
}

impl ReadArgs {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        (options.format, options.encoding) = (self.format, self.encoding.clone());
        (options.separator, options.decimal) = (self.separator, self.decimal);
        (options.header, options.skip_rows) = (self.header, self.skip_rows);
        (options.source, options.target) = (self.source.clone(), self.target.clone());
        options.weight.clone_from(&self.weight_column);
        options
    }
}

#[derive(Args)]
#[command(next_help_heading = "Kinds of item")]
pub struct EndsArgs {
    /// The two columns are different kinds of item, labelled as in userId:1 [default: if a header names two and their ids collide]
    #[arg(long, overrides_with = "no_bipartite")]
    bipartite: bool,
    /// A label is the same item in either column
    #[arg(long)]
    no_bipartite: bool,
    /// Give each node a cloud as a source and one as a target, labelled source:ID and target:ID
    #[arg(long)]
    directed: bool,
}

impl EndsArgs {
    pub fn ends<'a>(&self) -> Result<Ends<'a>> {
        let bipartite = (self.bipartite || self.no_bipartite).then_some(self.bipartite);
        Ends::chosen(bipartite, self.directed)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunArgs {
    /// The same seed gives the same result at any thread count
    #[arg(long, default_value_t = TrainOptions::default().seed)]
    pub seed: u64,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
}

impl RunArgs {
    pub fn eval_options(&self) -> EvalOptions {
        let mut options = EvalOptions::default();
        (options.seed, options.threads) = (self.seed, self.threads);
        options
    }
}

#[derive(Args)]
#[command(next_help_heading = "Clouds (the task chooses what is not given)")]
pub struct TrainArgs {
    /// Points in a cloud; 1 is an ordinary vector
    #[arg(long, value_name = "M")]
    points: Option<usize>,
    /// Coordinates of a point
    #[arg(long, value_name = "K")]
    dim: Option<usize>,
    /// The metric between points
    #[arg(long, value_parser = one_of::<Ground>(&Ground::ALL.map(Ground::name)))]
    ground: Option<Ground>,
    /// Turn a ground distance r into r / sqrt(1 + r^2), as maps do
    #[arg(long, overrides_with = "no_bounded")]
    bounded: bool,
    /// Leave the ground distance as it is
    #[arg(long)]
    no_bounded: bool,
    #[arg(long, allow_negative_numbers = true, help = format!(
        "For a map, from 0 (one point an item) to 1: more places, to keep more neighbours [default: {}]",
        wasserbed::task::SPREAD
    ))]
    spread: Option<f64>,
    /// The cost is the ground distance to this power, at least 1
    #[arg(long, allow_negative_numbers = true)]
    p: Option<f64>,
    /// The weight of the entropy; 0 is exact transport
    #[arg(long, value_name = "LAMBDA", allow_negative_numbers = true)]
    reg: Option<f64>,

    /// The length of the run
    #[arg(long, value_name = "N", help_heading = "Training")]
    epochs: Option<usize>,
    /// The highest learning rate
    #[arg(long, allow_negative_numbers = true, help_heading = "Training")]
    rate: Option<f32>,
    /// Train with this many Sinkhorn iterations, as the paper does, instead of converging
    #[arg(long, value_name = "L", help_heading = "Training")]
    iterations: Option<u32>,
    /// How the distance is differentiated [default: implicit; unrolled with --iterations]
    #[arg(long, help_heading = "Training", value_parser = one_of::<Gradient>(&Gradient::ALL.map(Gradient::name)))]
    gradient: Option<Gradient>,
    /// Start from this model's clouds, and keep its shape and its fit
    #[arg(long, value_name = "MODEL", help_heading = "Training")]
    init: Option<PathBuf>,
    /// Save the run here at intervals, and on Ctrl-C or SIGTERM
    #[arg(long, value_name = "FILE", help_heading = "Training")]
    checkpoint: Option<PathBuf>,
    /// The time between checkpoints
    #[arg(long, value_name = "SECONDS", help_heading = "Training", default_value_t = TrainOptions::CHECKPOINT_EVERY.as_secs_f64())]
    checkpoint_every: f64,
    /// Carry on from the checkpoint
    #[arg(long, help_heading = "Training")]
    resume: bool,

    /// Where the steps are computed
    #[arg(long, help_heading = "Running", default_value_t, value_parser = one_of::<Device>(Device::NAMES))]
    device: Device,
    #[command(flatten)]
    run: RunArgs,
}

impl TrainArgs {
    /// The checked options, for a run that reads `inputs`.
    pub fn options(&self, inputs: &[impl AsRef<Path>], job: &Job) -> Result<TrainOptions> {
        let every = Duration::try_from_secs_f64(self.checkpoint_every).map_err(|_| {
            Error::option(
                "checkpoint_every",
                format!(
                    "must be a number of seconds of at least 0, not {}",
                    self.checkpoint_every
                ),
            )
        })?;
        let mut options = TrainOptions::default();
        (options.points, options.dim, options.ground) = (self.points, self.dim, self.ground);
        (options.p, options.reg) = (self.p, self.reg);
        options.bounded = (self.bounded || self.no_bounded).then_some(self.bounded);
        options.spread = self.spread;
        (options.epochs, options.rate) = (self.epochs, self.rate);
        (options.iterations, options.gradient) = (self.iterations, self.gradient);
        (options.seed, options.threads, options.device) =
            (self.run.seed, self.run.threads, self.device);
        (options.checkpoint, options.checkpoint_every) = (self.checkpoint.clone(), Some(every));
        (options.resume, options.team, options.shards) =
            (self.resume, job.team.clone(), job.shards);
        options.init = self.init.as_ref().map(Model::load).transpose()?;
        options.validate()?;
        self.checkpoint
            .iter()
            .filter(|_| job.team.is_leader())
            .try_for_each(|checkpoint| check_output(checkpoint, inputs))?;
        Ok(options)
    }
}
