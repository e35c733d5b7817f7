//! Prints what a reader makes of a file:
//!
//! ```text
//! cargo run --release -p wasserbed-io --example show -- graph edges.csv
//! ```
//!
//! `sets` reads vectors whose sets are in the column `group`.
//! With `--count` after the file, it reads all of it and prints nothing, for timing.

use std::error::Error;
use std::fmt::Debug;
use std::io::{Write, stdout};
use std::path::Path;

use wasserbed_io::{self as io, Cut, Entries, Passages, ReadOptions};

const USAGE: &str = "usage: show graph|pairs|vectors|sets|documents|collection|word-pairs|labels|words FILE [--count]";

fn main() {
    let arguments = Vec::from_iter(std::env::args());
    let argument = |at: usize| arguments.get(at).map_or("", String::as_str);
    let is_quiet = argument(3) == "--count";
    let show = |value: &dyn Debug| {
        if !is_quiet {
            // `head` may have closed the pipe.
            _ = writeln!(stdout(), "{value:#?}");
        }
    };
    if let Err(error) = read(argument(1), argument(2).as_ref(), show) {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}

fn read(kind: &str, path: &Path, show: impl Fn(&dyn Debug)) -> Result<(), Box<dyn Error>> {
    let options = &ReadOptions::default();
    match kind {
        "graph" => show(&io::read_relations(path, options, Entries::Adjacency)?),
        "pairs" => show(&io::read_relations(path, options, Entries::Distances)?),
        "vectors" => show(&io::read_vectors(path, options)?),
        "sets" => {
            let group = Some("group".into());
            show(&io::read_vectors(
                path,
                &ReadOptions {
                    group,
                    ..options.clone()
                },
            )?);
        }
        "documents" => show(&io::read_documents(&[path], options)?),
        "collection" => show(&io::read_collection(&[path], options)?),
        "word-pairs" => show(&io::read_word_pairs(path, options)?),
        "labels" => show(&io::read_labels(path, options)?),
        "words" => {
            let mut corpus = Passages::open(path, options)?;
            while let Some(passage) = corpus.next_passage()? {
                Cut::Words.tokenize(&passage.text, true, |token| show(&token));
                passage.sentences.iter().for_each(|tokens| show(tokens));
            }
            show(&(corpus.description(), corpus.warnings()));
        }
        _ => Err(USAGE)?,
    }
    Ok(())
}
