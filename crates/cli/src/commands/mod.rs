//! One file a command: its arguments, one call into the library, and its printing.

mod add;
mod answers;
mod bridges;
mod compare;
mod completions;
mod data;
mod demo;
mod demo_map;
mod devices;
mod distance;
mod dot_map;
mod eval_distortion;
mod eval_links;
mod eval_neighbors;
mod eval_similarity;
mod explain;
mod explore;
mod export;
mod generate;
mod info;
mod map;
mod meanings;
mod neighbor_table;
mod neighbors;
mod plot;
mod recommend;
mod regions;
mod reproduce_capacity;
mod reproduce_pictures;
mod reproduce_words;
mod search;
mod split;
mod text;
mod train;
mod train_documents;
mod train_vectors;
mod train_words;
mod training;

use clap::{ArgMatches, CommandFactory, Parser, Subcommand};
use wasserbed::Result;

use crate::console::Console;
use crate::overwrites;

/// Learn, query and draw embeddings in which each item is a small cloud of points.
#[derive(Parser)]
#[command(name = "wasserbed", bin_name = "wasserbed", version, max_term_width = WIDTH)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON value on standard output
    #[arg(long, global = true, help_heading = "Output")]
    pub json: bool,
    /// Show only warnings and errors, without progress or notes
    #[arg(long, short, global = true, help_heading = "Output")]
    pub quiet: bool,
}

const WIDTH: usize = 100;
/// The headings of `--help`, and the commands under each.
const GROUPS: [(&str, &str); 6] = [
    ("Start here", "map demo"),
    ("Make a model", "train add dot-map"),
    (
        "Ask it",
        "neighbors search recommend meanings regions bridges distance info",
    ),
    ("See it", "plot explain explore export"),
    ("Score and study", "eval split generate compare reproduce"),
    ("Other", "devices completions"),
];

impl Cli {
    /// clap has one heading for all commands, so it renders each group as a command of its own.
    pub fn with_grouped_help() -> clap::Command {
        let cli = Self::command();
        let group = |(heading, names): (&'static str, &str)| {
            let find = |name| cli.find_subcommand(name).expect("it is a command").clone();
            let mut group = clap::Command::new(heading)
                .subcommands(names.split(' ').map(find))
                .subcommand_help_heading(heading)
                .disable_help_flag(true)
                .disable_help_subcommand(true)
                .max_term_width(WIDTH)
                .help_template("{all-args}");
            group.render_help().ansi().to_string()
        };
        let (groups, style) = (GROUPS.map(group).join("\n"), *cli.get_styles().get_header());
        cli.help_template(format!(
            "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}\n{style}Options:{style:#}\n{{options}}"
        ))
    }
}

#[derive(Subcommand)]
pub enum Command {
    Map(Box<map::Args>),
    Demo(demo::Args),
    Train(Box<train::Args>),
    Add(Box<add::Args>),
    DotMap(Box<dot_map::Args>),
    /// Score a model on distances, links, word similarity or neighbours
    #[command(subcommand)]
    Eval(Eval),
    Neighbors(neighbors::Args),
    Search(search::Args),
    Recommend(recommend::Args),
    Meanings(meanings::Args),
    Regions(regions::Args),
    Bridges(bridges::Args),
    Distance(distance::Args),
    Plot(plot::Args),
    Explain(explain::Args),
    Explore(explore::Args),
    Info(info::Args),
    Export(export::Args),
    Split(split::Args),
    /// Write a random graph, or a fragment of a real one, as an edge list
    #[command(subcommand)]
    Generate(generate::Kind),
    Compare(compare::Args),
    /// Repeat one of the paper's studies
    #[command(subcommand)]
    Reproduce(Box<Reproduce>),
    Devices(devices::Args),
    Completions(completions::Args),
}

#[derive(Subcommand)]
pub enum Eval {
    Distortion(eval_distortion::Args),
    Links(eval_links::Args),
    Similarity(eval_similarity::Args),
    Neighbors(eval_neighbors::Args),
}

#[derive(Subcommand)]
pub enum Reproduce {
    Capacity(reproduce_capacity::Args),
    Words(Box<reproduce_words::Args>),
    Pictures(reproduce_pictures::Args),
}

impl Command {
    /// Runs the command that `matches` were parsed into, unless it would write over an input.
    pub fn run_checked(self, matches: &ArgMatches, console: &mut Console) -> Result<()> {
        let Err(error) = overwrites::check(matches) else {
            return self.run(console);
        };
        // The other ranks may wait for this one.
        if (matches.subcommand_matches("train")).is_some_and(|train| train.get_flag("mpi")) {
            console.job.join()?;
        }
        console.job.team.together(|| Err(error))
    }

    fn run(self, console: &mut Console) -> Result<()> {
        match self {
            Self::Map(args) => args.run(console),
            Self::DotMap(args) => args.run(console),
            Self::Search(args) => args.run(console),
            Self::Demo(args) => args.run(console),
            Self::Train(args) => args.run(console),
            Self::Add(args) => args.run(console),
            Self::Eval(Eval::Distortion(args)) => args.run(console),
            Self::Eval(Eval::Links(args)) => args.run(console),
            Self::Eval(Eval::Similarity(args)) => args.run(console),
            Self::Eval(Eval::Neighbors(args)) => args.run(console),
            Self::Distance(args) => args.run(console),
            Self::Neighbors(args) => args.run(console),
            Self::Recommend(args) => args.run(console),
            Self::Meanings(args) => args.run(console),
            Self::Regions(args) => args.run(console),
            Self::Bridges(args) => args.run(console),
            Self::Explain(args) => args.run(console),
            Self::Plot(args) => args.run(console),
            Self::Explore(args) => args.run(console),
            Self::Info(args) => args.run(console),
            Self::Export(args) => args.run(console),
            Self::Reproduce(study) => match *study {
                Reproduce::Capacity(args) => args.run(console),
                Reproduce::Words(args) => args.run(console),
                Reproduce::Pictures(args) => args.run(console),
            },
            Self::Split(args) => args.run(console),
            Self::Generate(kind) => kind.run(console),
            Self::Compare(args) => args.run(console),
            Self::Devices(args) => args.run(console),
            Self::Completions(args) => args.run(console),
        }
    }
}
