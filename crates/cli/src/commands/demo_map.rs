//! The demo's map, of a small made-up vocabulary in which some words are in two topics.

use std::collections::BTreeSet;

use wasserbed::task::{self, Fit, GraphOptions};
use wasserbed::{Graph, Model, Result, TrainOptions, Weights};

pub const TITLE: &str = "Words that are in two topics have two places";
pub const SHOWN: [&str; 3] = ["bass", "python", "orange"];
const TOPICS: [&str; 8] = [
    "guitar piano violin drum flute cello trumpet banjo harp chord melody rhythm singer choir bass pitch organ",
    "salmon trout cod tuna herring carp pike eel sardine mackerel haddock halibut anchovy catfish bass",
    "compiler keyboard laptop server browser software database router debugger pixel modem cursor python apple",
    "tiger zebra otter badger rabbit cobra lizard squirrel giraffe hedgehog beaver wolf python bat calf",
    "pear plum cherry mango banana peach grape melon apricot papaya fig quince apple orange",
    "red blue green yellow purple pink crimson indigo beige scarlet turquoise maroon orange",
    "umpire wicket referee stadium goal racket inning league coach tennis cricket helmet pitch bat",
    "elbow knee liver lung kidney ankle wrist spine thumb shoulder muscle skull organ calf",
];

/// Maps the graph that joins every two words of a topic.
pub fn train(options: &TrainOptions) -> Result<Model> {
    let words = BTreeSet::from_iter(TOPICS.iter().flat_map(|topic| topic.split(' ')));
    let number = |word: &str| words.iter().take_while(|&&other| other != word).count() as u32;
    let mut edges = Vec::new();
    for topic in TOPICS {
        let members: Vec<u32> = topic.split(' ').map(number).collect();
        for (at, &word) in members.iter().enumerate() {
            edges.extend(members[..at].iter().map(|&other| (other, word, 1.0)));
        }
    }
    let labels = words.into_iter().map(String::from).collect();
    let graph = Graph::new(labels, edges, Weights::Ignore)?;
    let fit = GraphOptions {
        fit: Some(Fit::Map),
        ..GraphOptions::default()
    };
    Ok(task::train_graph(&graph, &fit, options, &mut ())?.model)
}
