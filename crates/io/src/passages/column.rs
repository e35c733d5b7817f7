//! The text in one column of a table, row by row.

use super::list::Cell;
use super::{PASSAGE_BYTES, Passage, choose};
use crate::ReadOptions;
use crate::error::Result;
use crate::notes::Notes;
use crate::table::number::{Numbers, is_number};
use crate::table::{Row, Table, names};

pub(super) struct TextColumn {
    table: Table,
    place: Place,
    nested: u64,
}

/// Where in a row its text is.
#[derive(Clone, Copy)]
enum Place {
    Column(usize),
    /// The row is a JSON array of tokens.
    Tokens,
    /// The file is one JSON array of texts.
    EachCell,
}

impl TextColumn {
    pub fn new(mut table: Table, options: &ReadOptions) -> Result<Self> {
        let wanted = options.text_column.as_deref();
        let wanted_name = wanted.filter(|wanted| !is_number(wanted));
        let names_text = |name: &str| {
            choose::is_usual(name) || wanted_name.is_some_and(|wanted| names::same(name, wanted))
        };
        let has_header =
            |table: &Table| table.sample[0].cells().any(names_text) || table.heads_numbers(0);
        table.settle_header(options, has_header)?;
        let column = choose::text_column(&table, wanted)?;
        table.select(&[column], &[]);
        Ok(Self::at(Place::Column(column), table))
    }

    /// For JSON that has no keys.
    pub fn of_arrays(table: Table) -> Self {
        match table.sample.len() {
            1 => Self::at(Place::EachCell, table),
            _ => Self::at(Place::Tokens, table),
        }
    }

    fn at(place: Place, table: Table) -> Self {
        Self {
            table,
            place,
            nested: 0,
        }
    }

    pub fn next_passage(&mut self) -> Result<Option<Passage>> {
        let (mut passage, mut row, mut bytes) = (Passage::default(), Row::default(), 0);
        while bytes < PASSAGE_BYTES && self.table.next_row(&mut row)? {
            bytes += row.bytes() + row.len();
            match self.place {
                Place::Column(column) => {
                    self.table.check_width(&row)?;
                    self.add(row.cell(column), &mut passage);
                }
                Place::Tokens => (passage.sentences).push(row.filled().map(Into::into).collect()),
                Place::EachCell => row.cells().for_each(|cell| self.add(cell, &mut passage)),
            }
        }
        Ok((bytes > 0).then_some(passage))
    }

    fn add(&mut self, cell: &str, passage: &mut Passage) {
        match Cell::of(cell) {
            Cell::Text if cell.is_empty() => {}
            Cell::Text => passage.text.extend([cell, "\n"]),
            Cell::Sentences(sentences) => passage.sentences.extend(sentences),
            Cell::Nested => self.nested += 1,
        }
    }

    pub fn notes(&self) -> Notes {
        let mut notes = self.table.notes(Numbers::default());
        notes.warn_of(self.nested, "JSON object", "skipped in the column of text");
        notes
    }

    pub fn name(&self) -> String {
        match self.place {
            Place::Column(column) => format!("text from {}", self.table.column_name(column)),
            Place::Tokens => "lists of tokens".into(),
            Place::EachCell => "a list of texts".into(),
        }
    }
}
