//! Texts that are items: the rows of a table, the files of a folder, or the lines of a file.

pub(crate) mod columns;
mod folder;
mod markdown;
pub(crate) mod open;
mod plain;
mod table;

use std::path::Path;

use crate::error::{Error, Result};
use crate::label::name_rows;
use crate::notes::{Notes, count};
use crate::table::Table;
use crate::{Column, Diagnostic, ReadOptions};
pub use folder::is_document_of;
use open::Input;

/// Warnings of so many files are shown, and those of the others are counted.
const WARNED_FILES: usize = 5;

/// Labelled texts, in the order of their input. Empty ones and copies are kept.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Documents {
    /// Distinct labels in normal form C, or else row numbers from 0.
    pub labels: Vec<String>,
    /// Whether the labels are row numbers, since the input has none of its own.
    pub is_numbered: bool,
    /// The name of their column, unless it has none or is an index with no name.
    pub label_column: String,
    /// One for each document; empty if it has none.
    pub titles: Vec<String>,
    /// One for each document, without its title.
    pub texts: Vec<String>,
    /// The name of their column, if they are from one that has a name.
    pub text_column: String,
    /// The same for the titles.
    pub title_column: String,
    /// What was read and guessed.
    pub description: String,
    /// What was dropped, merged or changed.
    pub warnings: Vec<Diagnostic>,
}

impl Documents {
    /// Takes named columns that are in memory, by the rules for a file. Errors call them `name`.
    pub fn from_columns(
        name: &str,
        columns: Vec<(String, Column)>,
        options: &ReadOptions,
    ) -> Result<Self> {
        Table::read_columns(name, columns, options, table::read).map(Self::finished)
    }

    /// Takes texts with no titles, and numbers them from 0.
    pub fn from_texts(texts: Vec<String>) -> Self {
        Self::unlabelled(texts, "texts", Notes::default()).finished()
    }

    /// Names the rows. Those whose label is empty or repeated get one that tells them apart.
    pub fn set_labels(&mut self, mut labels: Vec<String>) {
        self.warnings.extend(name_rows(&mut labels, false));
        (self.labels, self.is_numbered) = (labels, false);
    }

    /// Until they are [`finished`](Self::finished), documents have their labels as written, or empty.
    fn unlabelled(texts: Vec<String>, format: &str, notes: Notes) -> Self {
        Self {
            labels: vec![String::new(); texts.len()],
            is_numbered: true,
            titles: vec![String::new(); texts.len()],
            texts,
            description: notes.describe(format),
            warnings: notes.warnings,
            ..Self::default()
        }
    }

    /// Puts the documents of several files one after another. Each part comes with its file's name.
    fn joined(parts: Vec<(String, Self)>, description: String) -> Self {
        let shared = |name: fn(&Self) -> &String| {
            let mut names = parts.iter().map(|it| name(&it.1));
            let first = names.next().filter(|&first| names.all(|it| it == first));
            first.cloned().unwrap_or_default()
        };
        let mut all = Self {
            is_numbered: parts.iter().all(|it| it.1.is_numbered),
            label_column: shared(|it| &it.label_column),
            text_column: shared(|it| &it.text_column),
            title_column: shared(|it| &it.title_column),
            description,
            ..Self::default()
        };
        let mut warned = 0;
        for (name, part) in parts {
            all.labels.extend(part.labels);
            all.titles.extend(part.titles);
            all.texts.extend(part.texts);
            warned += usize::from(!part.warnings.is_empty());
            for warning in part.warnings.into_iter().filter(|_| warned <= WARNED_FILES) {
                let text = format!("{name}: {}", warning.text);
                all.warnings.push(Diagnostic { text, ..warning });
            }
        }
        if warned > WARNED_FILES {
            let more = count(warned - WARNED_FILES, "more file");
            all.warnings
                .push(Diagnostic::warning(format!("{more} gave warnings")));
        }
        all
    }

    /// Numbers the rows, or makes their labels distinct.
    fn finished(mut self) -> Self {
        self.description += &format!(", {}", count(self.texts.len(), "document"));
        if self.is_numbered {
            self.labels = (0..self.texts.len()).map(|row| row.to_string()).collect();
            self.description += ", numbered from 0";
        } else {
            self.warnings.extend(name_rows(&mut self.labels, false));
        }
        self
    }
}

/// Reads a document from each row of a table, each text file under a folder, or each line or
/// paragraph of a lone file of plain text. Of several paths, one of plain text is one document.
///
/// The options `text_column`, `title_column` and `source` choose a table's columns.
pub fn read_documents(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Documents> {
    let options = &ReadOptions {
        is_item_table: true,
        ..options.clone()
    };
    let documents = match paths {
        [] => return Err(Error::new("no file was given").remedy("name a file or a folder")),
        [path] => read(path.as_ref(), options, true)?,
        _ => {
            let paths = paths.iter().map(AsRef::as_ref);
            let part = |path: &Path| Ok((folder::label(path), read(path, options, false)?));
            let parts: Vec<_> = paths.map(part).collect::<Result<_>>()?;
            let description = format!(
                "{} inputs (the first: {})",
                parts.len(),
                parts[0].1.description
            );
            Documents::joined(parts, description)
        }
    };
    Ok(documents.finished())
}

fn read(path: &Path, options: &ReadOptions, is_alone: bool) -> Result<Documents> {
    if path.is_dir() {
        return folder::read(path, options, is_alone);
    }
    let documents = open::open(path, options).and_then(|input| match input {
        Input::Table(table) => table.read(options, table::read),
        Input::Arrays(table) => table::read_arrays(*table),
        Input::Plain(text) if is_alone => plain::split(*text),
        Input::Plain(text) => plain::whole(*text, folder::label(path)),
    });
    documents.map_err(|error| error.in_file(path))
}
