//! Prints what a reader makes of a file, in a form that can be compared between files:
//!
//! ```text
//! cargo run --release -p wasserbed-io --example show -- graph edges.csv
//! ```
//!
//! With `--count` after the file, it prints only the sizes. The description and the warnings go to
//! standard error.

use std::error::Error;
use std::io::{BufWriter, Write, stdout};
use std::path::Path;
use std::process::ExitCode;

use wasserbed_io::{
    self as io, Cut, Diagnostic, Entries, Passages, ReadOptions, Relations, Token, Values,
};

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
        "graph" => relations(
            &io::read_relations(path, &options, Entries::Adjacency)?,
            in_full,
        ),
        "pairs" => relations(
            &io::read_relations(path, &options, Entries::Distances)?,
            in_full,
        ),
        "vectors" => {
            let vectors = io::read_vectors(path, &options)?;
            tell(&vectors.description, &vectors.warnings);
            let lines = match &vectors.values {
                Values::Dense(values) => sorted(
                    vectors.labels.iter().zip(values.chunks(vectors.dim)),
                    in_full,
                ),
                Values::Sparse(entries) => sorted(entries.iter(), in_full),
            };
            (
                format!("{} vectors of {}", vectors.labels.len(), vectors.dim),
                lines,
            )
        }
        "word-pairs" => {
            let set = io::read_word_pairs(path, &options)?;
            tell(&set.description, &set.warnings);
            (
                format!("{} pairs", set.pairs.len()),
                sorted(set.pairs.iter(), in_full),
            )
        }
        "labels" => {
            let labels = io::read_labels(path, &options)?;
            tell(&labels.description, &labels.warnings);
            (
                format!("{} labels", labels.rows.len()),
                sorted(labels.rows.iter(), in_full),
            )
        }
        "words" => words(Passages::open(path, &options)?, in_full)?,
        _ => return Err(format!("{kind} is not a kind of file").into()),
    };
    let mut out = BufWriter::new(stdout().lock());
    for line in [size].iter().chain(&lines) {
        writeln!(out, "{line}")?;
    }
    Ok(out.flush()?)
}

fn tell(description: &str, warnings: &[Diagnostic]) {
    eprintln!("{description}");
    for warning in warnings {
        eprintln!("warning: {warning}");
    }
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
    tell(&graph.description, &graph.warnings);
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

fn words(mut corpus: Passages, in_full: bool) -> Result<(String, Vec<String>), io::Error> {
    let (mut count, mut text) = (0_u64, String::new());
    while let Some(passage) = corpus.next_passage()? {
        let mut show = |token: Token| {
            count += u64::from(token != Token::SentenceEnd);
            match token {
                _ if !in_full => {}
                Token::Word(word) => text.extend([word, " "]),
                Token::SentenceEnd => text.push('\n'),
            }
        };
        Cut::Words.tokenize(&passage.text, true, &mut show);
        for sentence in &passage.sentences {
            sentence.iter().for_each(|word| show(Token::Word(word)));
            show(Token::SentenceEnd);
        }
    }
    tell(&corpus.description(), &corpus.warnings());
    let sentences = text
        .lines()
        .filter(|line| !line.is_empty())
        .map(str::to_owned);
    Ok((format!("{count} words"), sentences.collect()))
}
