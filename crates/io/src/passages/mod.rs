//! A corpus in any form: plain text, or the column of a table that holds it.

pub(crate) mod choose;
mod column;
pub(crate) mod header;
pub(crate) mod list;
mod plain;

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::notes::Notes;
use crate::source::{Damage, Source, Text};
use crate::table::Table;
use crate::{Diagnostic, ReadOptions};
use column::TextColumn;

const PASSAGE_BYTES: usize = 1 << 20;

/// About 1 MB of a corpus. It cuts no word, so passages can be tokenised in parallel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Passage {
    /// Running text, whose line ends are `\n`. Each cell of a table ends a line.
    pub text: String,
    /// The cells that were lists of tokens.
    pub sentences: Vec<Vec<String>>,
}

/// A corpus of any size, from plain text, CSV, TSV, JSON lines, Parquet or a workbook.
pub struct Passages {
    input: Input,
    path: PathBuf,
    whole_lines: bool,
}

enum Input {
    Plain(Box<Text>),
    Column(Box<TextColumn>),
}

impl Passages {
    /// Of the options, `encoding`, `skip_rows`, `text_column` and `whole_lines` apply, and to a table
    /// `separator` and `header`. Without `text_column`, a file is plain text unless it plainly is a
    /// table, and then the column is guessed.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        Ok(Self {
            input: open(path, options).map_err(|error| error.in_file(path))?,
            path: path.into(),
            whole_lines: options.whole_lines,
        })
    }

    /// The next passage, or `None` at the end.
    pub fn next_passage(&mut self) -> Result<Option<Passage>> {
        let passage = match &mut self.input {
            Input::Plain(text) => plain::next_piece(text, self.whole_lines).map(|piece| {
                let (text, sentences) = (piece.into(), Vec::new());
                (!piece.is_empty()).then_some(Passage { text, sentences })
            }),
            Input::Column(column) => column.next_passage(),
        };
        passage.map_err(|error| error.in_file(&self.path))
    }

    /// How many bytes so far were not valid in the file's encoding. They separate words.
    pub fn invalid_bytes(&self) -> u64 {
        self.notes().invalid_bytes
    }

    /// What has been read and guessed so far, such as `text, bzip2`.
    pub fn description(&self) -> String {
        self.notes().describe(&match &self.input {
            Input::Plain(_) => "text".into(),
            Input::Column(column) => column.name(),
        })
    }

    /// What has been dropped or changed so far. Ask after the last passage.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.notes().warnings
    }

    fn notes(&self) -> Notes {
        match &self.input {
            Input::Plain(text) => text.notes(),
            Input::Column(column) => column.notes(),
        }
    }
}

fn open(path: &Path, options: &ReadOptions) -> Result<Input> {
    let column = options.text_column.as_deref();
    let column_of = |table: Table| Ok(Input::Column(table.read(options, TextColumn::new)?.into()));
    let source = Source::stream(path)?;
    if column == Some("none") {
        return Text::new(source, options, Damage::Count).map(|text| Input::Plain(text.into()));
    } else if source.table_format().is_some() {
        return column_of(Table::from_source(source, options, Damage::Count)?);
    }
    let mut text = Text::new(source, options, Damage::Count)?;
    if Table::is_json(text.sample()?) {
        return match Table::of_json(text)? {
            table if table.has_names() || column.is_some() => column_of(table),
            table => Ok(Input::Column(TextColumn::of_arrays(table).into())),
        };
    }
    match header::find(text.sample()?, options).filter(|_| options.header != Some(false)) {
        Some((titles, separator)) => column_of(Table::of_prose(text, titles, separator)?),
        None if column.is_some() => column_of(Table::open(text, options)?),
        None => Ok(Input::Plain(text.into())),
    }
}
