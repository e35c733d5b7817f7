//! The demo's map, of a small made-up vocabulary in which some words are in two topics.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use wasserbed::task::{self, Fit, GraphOptions};
use wasserbed::{ExploreOptions, Graph, PlotOptions, Result, TrainOptions, Weights};

use crate::args::RunArgs;

const TITLE: &str = "Words that are in two topics have two places";
const SHOWN: [&str; 3] = ["bass", "python", "orange"];
const TOPICS: [&str; 8] = [
    "guitar piano violin drum flute cello trumpet banjo harp chord melody rhythm singer choir bass pitch organ",
    "salmon trout cod tuna herring carp pike eel sardine mackerel haddock halibut anchovy catfish bass sole",
    "compiler keyboard laptop server browser software database router debugger pixel modem cursor python apple",
    "tiger zebra otter badger rabbit cobra lizard squirrel giraffe hedgehog beaver wolf python bat calf",
    "pear plum cherry mango banana peach grape melon apricot papaya fig quince apple orange",
    "red blue green yellow purple pink crimson indigo beige scarlet turquoise maroon orange",
    "umpire wicket referee stadium goal racket inning league coach tennis cricket helmet pitch bat",
    "elbow knee liver lung kidney ankle wrist spine thumb shoulder muscle skull organ calf sole",
];

/// Returns the model, the picture and the explorer that it wrote into `folder`.
pub fn write(folder: &Path, run: &RunArgs) -> Result<[PathBuf; 3]> {
    let (mut options, mut fit) = (TrainOptions::default(), GraphOptions::default());
    (options.seed, options.threads, fit.fit) = (run.seed, run.threads, Some(Fit::Map));
    let model = task::train_graph(&graph()?, &fit, &options, &mut ())?.model;
    let paths =
        ["safetensors", "svg", "html"].map(|ending| folder.join("words").with_extension(ending));
    let (mut look, mut page) = (PlotOptions::default(), ExploreOptions::default());
    (look.title, page.title) = (Some(TITLE.into()), Some(TITLE.into()));
    model.save(&paths[0])?;
    model.plot(&SHOWN, &look)?.save(&paths[1])?;
    model.explore(&page)?.save(&paths[2])?;
    Ok(paths)
}

/// Joins every two words of a topic.
fn graph() -> Result<Graph> {
    let words = BTreeSet::from_iter(TOPICS.iter().flat_map(|topic| topic.split(' ')));
    let number = |word: &str| words.iter().take_while(|&&other| other != word).count() as u32;
    let mut edges = Vec::new();
    for topic in TOPICS {
        let members: Vec<u32> = topic.split(' ').map(number).collect();
        for (at, &word) in members.iter().enumerate() {
            edges.extend(members[..at].iter().map(|&other| (other, word, 1.0)));
        }
    }
    Graph::new(
        words.iter().map(|&word| word.into()).collect(),
        edges,
        Weights::Ignore,
    )
}
