//! Tells title rows and the header from the data.

use std::collections::HashSet;

use super::comments::Shape;
use super::number::{could_name_column, counts_from, is_number};
use super::{Row, Table, commonest, names};
use crate::error::{Error, Result};
use crate::{ReadOptions, settings};

/// Rows at the top that may be titles.
const MOST_TITLES: usize = 20;

impl Table {
    /// Drops the title rows, takes the header if `is_header` or the options find one, and sets the
    /// width. `is_header` judges the first row of the sample.
    pub fn settle_header(
        &mut self,
        options: &ReadOptions,
        is_header: impl Fn(&Self) -> bool,
    ) -> Result<()> {
        if options.skip_rows.is_none() {
            self.drop_titles();
        }
        let first = &self.sample[0];
        let named = [
            &options.source,
            &options.target,
            &options.weight,
            &options.group,
        ];
        let mut named = (named.into_iter().flatten()).filter(|name| name.parse::<usize>().is_err());
        let is_named = named.any(|name| first.cells().any(|cell| names::same(cell, name)));
        let is_known = self.has_names() || options.header.unwrap_or(is_named);
        let is_guessed = !is_known && options.header.is_none();
        let is_evident = is_known || (is_guessed && is_header(self));
        // The marked lines may be all the rows that there are, and so all that shows a header.
        if is_evident || (is_guessed && !self.comments.undecided.is_empty()) {
            self.take_header(|table| is_evident || is_header(table));
        }
        if self.sample.is_empty() && self.has_names() {
            return Err(Error::new("the table has no row with anything in it"));
        } else if self.sample.is_empty() {
            return Err(Error::new("the file is empty but for its header")
                .advise("if that row is data, pass {}", &[settings::header(false)]));
        }
        let (usual, _) = commonest(self.sample.iter().map(Row::width));
        let spaces = self.dialect.is_spaces();
        if self.header.is_none() && options.header.is_none() {
            self.header = self.commented_header(usual);
            if let Some(above) = self.comments.last_above.take()
                && self.header.is_none()
                && above.width() == usual
            {
                self.comments.doubt(&above);
            }
        }
        // R leaves the column of row names out of the header.
        let row_names = HashSet::<_>::from_iter(self.sample.iter().map(|row| row.cell(0)));
        let names_rows = options.is_item_table && row_names.len() == self.sample.len();
        if (self.header.as_ref()).is_some_and(|header| header.len() + 1 == usual)
            && (names_rows || self.counts_rows(0))
        {
            self.header.iter_mut().for_each(Row::indent);
        }
        // Names with spaces cannot be matched to columns.
        let is_title = |header: &mut Row| spaces && header.len() != usual && self.sample.len() > 1;
        self.titles += u64::from(self.header.take_if(is_title).is_some());
        self.width = self.header.as_ref().map_or(usual, Row::len);
        Ok(())
    }

    /// Takes the first row as the header, and the marked lines that are like its rows as rows, if
    /// the sample with those lines `shows_header`.
    fn take_header(&mut self, shows_header: impl Fn(&Self) -> bool) {
        let header = &self.sample[0];
        let shape = Shape::new(header, self.sample.iter().skip(1));
        let is_row = |row: &Row| row.line > header.line && shape.fits(row);
        let undecided = self.comments.undecided.iter().cloned();
        let (marked, comments): (Vec<_>, _) = undecided.partition(is_row);
        self.sample.extend(marked.iter().cloned());
        self.sample.make_contiguous().sort_by_key(|row| row.line);
        if !shows_header(self) {
            let lines = HashSet::<_>::from_iter(marked.iter().map(|row| row.line));
            self.sample.retain(|row| !lines.contains(&row.line));
            return;
        }
        self.header = self.sample.pop_front();
        marked.iter().for_each(|row| self.comments.take(row));
        (self.comments.undecided, self.comments.shape) = (comments, Some(shape));
    }

    /// A header in the last comment above the data, as SNAP and NumPy write it.
    fn commented_header(&self, width: usize) -> Option<Row> {
        let mut row = Row::default();
        self.dialect.split(self.preamble.last()?, &mut row);
        (row.len() == width && names::named_ends(row.cells()).is_some()).then_some(row)
    }

    /// Drops the rows above the table. A row is a title only on evidence, since a damaged row of
    /// data must not pass for one.
    pub fn drop_titles(&mut self) {
        if self.has_names() {
            return;
        }
        let rows = &self.sample;
        let lower = || rows.iter().skip(rows.len() / 2);
        let (usual, _) = commonest(lower().map(|row| row.filled().count()));
        let (usual_length, _) = commonest(lower().map(Row::len));
        let numeric = lower().all(|row| row.filled().all(is_number));
        let fits = |row: &Row| match row.filled().count() {
            filled if self.dialect.is_spaces() => filled == usual,
            // pandas leaves the cell above its index empty.
            1 if usual == 2 && row.len() == 2 && row.cell(0).is_empty() => true,
            filled => {
                filled == usual || (filled > 1 && filled + 1 >= usual && row.len() >= usual_length)
            }
        };
        let is_prose = |row: &Row| {
            let one_phrase =
                row.filled().count() == 1 && row.filled().all(|cell| cell.contains(' '));
            one_phrase || (numeric && !row.filled().next().is_some_and(is_number))
        };
        let names_ends = |row: &Row| fits(row) && names::usual_ends(row.cells()).is_some();
        let names_documents = |row: &Row| {
            row.cells().any(|it| {
                names::is_among(&it.to_lowercase(), "id text body content abstract summary")
            })
        };

        let top = || rows.iter().take(MOST_TITLES.min(rows.len() - 1));
        let first_fit = top().take_while(|row| !fits(row)).count();
        let follows_blank = |at: usize| self.after_blank.contains(&rows[at].line);
        let is_sparse = |row: &Row| row.filled().count() <= 1.max((usual - 1) / 2);
        let are_titles = || {
            follows_blank(first_fit)
                || top().take(first_fit).all(is_prose)
                || (top().take(first_fit).all(is_sparse)
                    && (self.heads_numbers(first_fit) || names_documents(&rows[first_fit])))
        };
        let titles = match top().position(names_ends) {
            Some(header) if header <= first_fit || follows_blank(header) => header,
            _ if fits(&rows[first_fit]) && usual > 1 && are_titles() => first_fit,
            _ => 0,
        };
        // R's header is one cell short, and is no title.
        let is_short_header = titles == 1
            && usual > 2
            && rows[0].len() + 1 == usual
            && rows[1].line == rows[0].line + 1
            && is_number(rows[1].cell(usual - 1));
        if !is_short_header {
            self.sample.drain(..titles);
            self.titles += titles as u64;
        }
    }

    /// Whether the sampled row at `index` has a word where the rows below it have numbers.
    pub fn heads_numbers(&self, index: usize) -> bool {
        let (row, below) = (&self.sample[index], || self.sample.iter().skip(index + 1));
        let data = || below().filter(|other| !other.same_cells(row)).take(100);
        row.cells().enumerate().any(|(column, name)| {
            let numbers = || data().filter(|row| is_number(row.cell(column))).count();
            could_name_column(name) && numbers() * 10 > data().count() * 7
        })
    }

    /// Whether the first row is 0, 1, 2…, perhaps after an empty cell: pandas' default names.
    pub fn first_row_numbers_columns(&self) -> bool {
        let first = &self.sample[0];
        let cells = first.cells().skip(usize::from(first.cell(0).is_empty()));
        cells.len() > 1 && counts_from(0, cells)
    }
}
