//! Prints what a reader makes of a file, in a form that can be compared between files:
//!
//! ```text
//! cargo run --release -p wasserbed-io --example show -- graph edges.csv
//! ```
//!
//! With `--count` after the file, it prints only the sizes. The description goes to standard error.

use std::error::Error;
use std::io::{BufWriter, Write, stdout};
use std::path::Path;
use std::process::ExitCode;

use wasserbed_io::{self as io, Corpus, ReadOptions, Relations, Token};

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match &arguments[..] {
        [kind, path] => show(kind, path.as_ref(), true),
        [kind, path, flag] if flag == "--count" => show(kind, path.as_ref(), false),
        _ => Err("usage: show graph|pairs|vectors|word-pairs|labels|words FILE [--count]".into()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn show(kind: &str, path: &Path, in_full: bool) -> Outcome {
    let options = ReadOptions::default();
    let (size, lines) = match kind {
        "graph" => relations(&io::read_graph(path, &options)?, in_full),
        "pairs" => relations(&io::read_pairs(path, &options)?, in_full),
        "vectors" => {
            let vectors = io::read_vectors(path, &options)?;
            eprintln!("{}", vectors.description);
            let rows = vectors
                .labels
                .iter()
                .zip(vectors.values.chunks(vectors.dim));
            (
                format!("{} vectors of {}", vectors.labels.len(), vectors.dim),
                sorted(rows, in_full),
            )
        }
        "word-pairs" => {
            let set = io::read_word_pairs(path, &options)?;
            eprintln!("{}", set.description);
            (
                format!("{} pairs", set.pairs.len()),
                sorted(set.pairs.iter(), in_full),
            )
        }
        "labels" => {
            let labels = io::read_labels(path, &options)?;
            (
                format!("{} labels", labels.len()),
                sorted(labels.iter(), in_full),
            )
        }
        "words" => words(Corpus::open(path, &options)?, in_full)?,
        _ => return Err(format!("{kind} is not a kind of file").into()),
    };
    let mut out = BufWriter::new(stdout().lock());
    for line in [size].iter().chain(&lines) {
        writeln!(out, "{line}")?;
    }
    Ok(out.flush()?)
}

fn sorted<T: std::fmt::Debug>(rows: impl Iterator<Item = T>, in_full: bool) -> Vec<String> {
    let mut lines: Vec<_> = rows
        .take_while(|_| in_full)
        .map(|row| format!("{row:?}"))
        .collect();
    lines.sort();
    lines
}

fn relations(graph: &Relations, in_full: bool) -> (String, Vec<String>) {
    eprintln!("{}", graph.description);
    let label = |node: u32| &graph.labels[node as usize];
    let edges = graph
        .edges
        .iter()
        .map(|edge| (label(edge.from), label(edge.to), edge.weight));
    let lines = [sorted(edges, in_full), sorted(graph.labels.iter(), in_full)].concat();
    (
        format!("{} nodes, {} edges", graph.labels.len(), graph.edges.len()),
        lines,
    )
}

fn words(mut corpus: Corpus, in_full: bool) -> Result<(String, Vec<String>), io::Error> {
    let (mut count, mut text) = (0_u64, String::new());
    while let Some(piece) = corpus.next_piece()? {
        io::tokenize(&piece, true, |token| {
            count += u64::from(token != Token::SentenceEnd);
            match token {
                _ if !in_full => {}
                Token::Word(word) => text.extend([word, " "]),
                Token::SentenceEnd => text.push('\n'),
            }
        });
    }
    eprintln!("{}", corpus.description());
    let sentences = text
        .lines()
        .filter(|line| !line.is_empty())
        .map(str::to_owned);
    Ok((format!("{count} words"), sentences.collect()))
}
