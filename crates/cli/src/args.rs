//! Groups of options that several commands share.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use wasserbed::eval::EvalOptions;
use wasserbed::io::{Fill, Format, ReadOptions};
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
    crate::overwrites::check_one("output", output, inputs)?;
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
    /// The column of the second item, or the column of lists that holds the vectors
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
        ReadOptions {
            format: self.format,
            encoding: self.encoding.clone(),
            separator: self.separator,
            decimal: self.decimal,
            header: self.header,
            skip_rows: self.skip_rows,
            source: self.source.clone(),
            target: self.target.clone(),
            weight: self.weight_column.clone(),
            ..Default::default()
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Vectors in a table")]
pub struct ColumnArgs {
    /// The columns that make a vector, by name or by number from 1; a name may end in *
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    columns: Vec<String>,
    /// For .h5ad, the key in obsm that holds the vectors, or X [default: X_pca if there is one, else X; or as in training]
    #[arg(long, value_name = "KEY")]
    use_rep: Option<String>,
    /// The items are the file's columns, and not its rows
    #[arg(long)]
    transpose: bool,
    /// Fill in missing values, with their column's mean or with 0
    #[arg(long, value_parser = one_of::<Fill>(&["mean", "zero"]))]
    fill: Option<Fill>,
}

impl ColumnArgs {
    /// The options for vectors that are to start or to join a `model`, if there is one.
    pub fn options(&self, read: &ReadArgs, model: Option<&Model>) -> ReadOptions {
        ReadOptions {
            columns: self.columns.clone(),
            trained_columns: model.map_or(&[][..], Model::columns).into(),
            use_rep: self.use_rep.clone(),
            transpose: self.transpose,
            fill: self.fill,
            ..read.options()
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Vectors")]
pub struct GroupArgs {
    /// The rows that share this column's value are one item, a set; a cell may list several [default: none, or as in training]
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
}

impl GroupArgs {
    /// For vectors that are to join a `model`, if there is one.
    pub fn apply(&self, read: ReadOptions, model: Option<&Model>) -> ReadOptions {
        let trained = model.and_then(Model::group_column).map(String::from);
        let group = self.group.clone().or(trained);
        ReadOptions { group, ..read }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Kinds of item")]
pub struct EndsArgs {
    /// The two columns are different kinds of item, labelled as in userId:1 [default: if the header names two kinds that share ids]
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
        let Self { seed, threads } = *self;
        EvalOptions { seed, threads }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Clouds (the defaults depend on the input)")]
pub struct TrainArgs {
    /// Points in a cloud; 1 is an ordinary vector
    #[arg(long, value_name = "M")]
    points: Option<usize>,
    /// Coordinates of a point
    #[arg(long, value_name = "K")]
    dim: Option<usize>,
    /// The ground metric: the distance between two points
    #[arg(long, value_parser = one_of::<Ground>(&Ground::ALL.map(Ground::name)))]
    ground: Option<Ground>,
    /// Turn a ground distance r into r / sqrt(1 + r^2), as maps do
    #[arg(long, overrides_with = "no_bounded")]
    bounded: bool,
    /// Leave the ground distance as it is
    #[arg(long)]
    no_bounded: bool,
    #[arg(long, allow_negative_numbers = true, help = format!(
        "For a map, from 0 to 1: above 0 an item may take overflow places to keep more neighbours, more freely the higher it is [default: {}]",
        wasserbed::task::SPREAD
    ))]
    spread: Option<f64>,
    /// For a new map, from 2 to 128: how many of its nearest attract an item in the layout [default: 40]
    #[arg(long, value_name = "N")]
    n_neighbors: Option<usize>,
    /// The cost is the ground distance to this power, at least 1; for distances, 32 or 64 without --reg usually has the least distortion
    #[arg(long, allow_negative_numbers = true)]
    p: Option<f64>,
    /// The strength of the entropic regularisation; 0 is exact transport
    #[arg(long, value_name = "LAMBDA", allow_negative_numbers = true)]
    reg: Option<f64>,

    /// The number of epochs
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
    /// Save the run here at intervals, and when Ctrl-C or another signal stops it
    #[arg(long, value_name = "FILE", help_heading = "Training")]
    checkpoint: Option<PathBuf>,
    /// The time between checkpoints
    #[arg(long, value_name = "SECONDS", help_heading = "Training", default_value_t = TrainOptions::CHECKPOINT_EVERY.as_secs_f64())]
    checkpoint_every: f64,
    /// Continue from the checkpoint
    #[arg(long, help_heading = "Training")]
    resume: bool,

    /// Train on the CPU or on a GPU
    #[arg(long, help_heading = "Running", default_value_t, value_parser = one_of::<Device>(Device::NAMES))]
    device: Device,
    #[command(flatten)]
    run: RunArgs,
}

impl TrainArgs {
    /// The checked options, for a run that reads `inputs`.
    pub fn options(&self, inputs: &[impl AsRef<Path>], job: &Job) -> Result<TrainOptions> {
        let every = Duration::try_from_secs_f64(self.checkpoint_every).map_err(|_| {
            let problem = format!("must be at least 0 seconds, not {}", self.checkpoint_every);
            Error::option("checkpoint_every", problem)
        })?;
        let options = TrainOptions {
            points: self.points,
            dim: self.dim,
            ground: self.ground,
            bounded: (self.bounded || self.no_bounded).then_some(self.bounded),
            spread: self.spread,
            n_neighbors: self.n_neighbors,
            p: self.p,
            reg: self.reg,
            iterations: self.iterations,
            gradient: self.gradient,
            epochs: self.epochs,
            rate: self.rate,
            seed: self.run.seed,
            threads: self.run.threads,
            device: self.device,
            init: self.init.as_ref().map(Model::load).transpose()?,
            checkpoint: self.checkpoint.clone(),
            checkpoint_every: Some(every),
            resume: self.resume,
            team: job.team.clone(),
            shards: job.shards,
        };
        options.validate()?;
        if let Some(checkpoint) = self.checkpoint.as_ref().filter(|_| job.team.is_leader()) {
            check_output(checkpoint, inputs)?;
        }
        Ok(options)
    }
}
