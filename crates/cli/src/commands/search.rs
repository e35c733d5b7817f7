use std::path::PathBuf;

use serde::Serialize;
use wasserbed::{Encoder, Hit, Model, Result};

use super::text::or_standard_input;
use crate::console::Console;
use crate::table::{excerpt, number, table};

/// Find documents by a query in plain text
#[derive(clap::Args)]
pub struct Args {
    /// A map of documents
    model: PathBuf,
    /// The queries, each in quotes [default: one a line from standard input]
    #[arg(value_name = "QUERY")]
    queries: Vec<String>,
    /// How many documents to list for each query
    #[arg(short, long, default_value_t = Model::NEIGHBORS)]
    n: usize,
    /// Where the model's encoder is now, if its folder has moved
    #[arg(long, value_name = "NAME")]
    encoder: Option<String>,
}

#[derive(Serialize)]
struct Entry<'a> {
    query: &'a str,
    documents: Vec<Hit<'a>>,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let mut model = Model::load(&self.model)?;
        if let Some(name) = &self.encoder {
            model = model.with_encoder(<dyn Encoder>::load(name, None)?)?;
        }
        let (queries, mut entries) = (or_standard_input(self.queries, console)?, Vec::new());
        for query in &queries {
            let documents = model.search(query, self.n, console)?;
            entries.push(Entry { query, documents });
        }
        let rows = entries.iter().flat_map(|entry| {
            entry.documents.iter().map(|hit| {
                let (score, title) = (number(hit.score.into()), hit.title.into());
                [
                    entry.query.into(),
                    hit.item.into(),
                    score,
                    title,
                    excerpt(hit.passage),
                ]
            })
        });
        console.result(&entries, || {
            table(["query", "item", "score", "title", "passage"], rows)
        })
    }
}
