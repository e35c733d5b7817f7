//! Whether the first row of a table of pairs names its columns.

use super::{Meaning, kinds};
use crate::error::{Error, Result, quoted};
use crate::table::number::{could_name_column, is_number};
use crate::table::{Row, Table, names};
use crate::{ReadOptions, settings};

impl Table {
    /// Whether the first row of the sample is plainly a header.
    pub fn first_row_names_pairs(&self) -> bool {
        self.is_header() == Some(true)
    }

    /// `None` for words that are in no other row of the sample, where nothing else tells.
    fn is_header(&self) -> Option<bool> {
        let first = &self.sample[0];
        let others = || self.sample.iter().filter(|row| !row.same_cells(first));
        let recurs = |name: &str| others().any(|row| row.cells().any(|cell| cell == name));
        let named = names::named_ends(first.cells());
        if self.first_row_numbers_columns() {
            let has_words = |row: &Row| !is_number(row.cell(0)) && !is_number(row.cell(1));
            let are_words = others().count() > 0 && others().all(has_words);
            return Some(first.cell(0).is_empty() || are_words);
        }
        if others().count() == 0 {
            return Some(names::usual_ends(first.cells()).is_some() && first.cell(0).len() > 1);
        }
        // One number under a name will do: the others may be mistyped, and should get the blame.
        let heads_amounts = |(column, name): (usize, &str)| {
            others().any(|row| is_number(row.cell(column)))
                && could_name_column(name)
                && !recurs(name)
        };
        let mut headed = first
            .cells()
            .enumerate()
            .skip(2)
            .take(256)
            .filter(|&it| heads_amounts(it))
            .peekable();
        let heads_numbers = headed.peek().is_some() || self.heads_numbers(0);
        let is_weight = |name| names::is_weight(name) || Meaning::of(name).is_some();
        // Further columns may be headed by numbers, as the judges of a word-pair set are.
        if heads_numbers && (named.is_some() || headed.any(|(_, name)| is_weight(name))) {
            return Some(true);
        }
        let items = named.map_or_else(
            || Vec::from_iter(first.filled().take(2)),
            |(source, target)| vec![first.cell(source), first.cell(target)],
        );
        let is_value = |cell: &str| is_number(cell) || cell.starts_with('{');
        if first.filled().any(is_value) || items.iter().any(|item| recurs(item)) {
            return Some(false);
        }
        let is_like_others = |column| {
            let own = pattern(first.cell(column));
            own.is_some() && others().any(|row| pattern(row.cell(column)) == own)
        };
        if heads_numbers || (is_like_others(0) && is_like_others(1)) {
            return Some(heads_numbers);
        }
        let is_usual =
            |name: &&str| names::is_identifier(name) || kinds::is_plain(name) || kinds::is_id(name);
        let has_index = first.cell(0).is_empty() && others().all(|row| !row.cell(0).is_empty());
        if named.is_some() || has_index || first.filled().filter(is_usual).count() > 1 {
            return Some(true);
        }
        let is_code = |item: &str| item.contains(|it: char| it.is_ascii_digit() || it == '@');
        let are_codes = items.iter().all(|item| is_code(item))
            && others().any(|row| row.filled().take(2).any(is_code));
        (are_codes || first.filled().take(256).any(recurs)).then_some(false)
    }

    /// What the first row may turn out to be, once the header is settled.
    pub fn doubt_first_row(&self, options: &ReadOptions) -> Option<Doubt> {
        (self.header.is_none() && options.header.is_none()).then(|| Doubt {
            line: self.sample[0].line,
            // Lists with spaces hardly ever have a header.
            may_be_names: !self.dialect.is_spaces() && self.is_header().is_none(),
            may_be_counts: options.skip_rows.is_none(),
        })
    }
}

/// What labels of one scheme share: `user:ann` and `user:bo`, `user_7` and `user_8`, or `a` and `b`.
fn pattern(cell: &str) -> Option<String> {
    if let Some((prefix, _)) = cell.split_once(':') {
        return Some(prefix.into());
    }
    let mut words = names::words(cell);
    let last = words
        .pop()
        .filter(|_| cell.starts_with(char::is_alphabetic))?;
    match is_number(&last) || (last.len() == 1) {
        true => Some(words.concat()),
        false => kinds::is_id(cell).then(|| "_id".into()),
    }
}

/// A first row that is read as an edge, unless all the rows together speak against it.
pub(crate) struct Doubt {
    line: u64,
    pub(super) may_be_names: bool,
    may_be_counts: bool,
}

impl Doubt {
    /// `edges` has the ends of every row, as places in `labels`.
    pub fn check(
        &self,
        labels: &[String],
        mut edges: impl ExactSizeIterator<Item = [u32; 2]>,
    ) -> Result<()> {
        let Some(first) = edges.next() else {
            return Ok(());
        };
        let items = first.map(|node| labels[node as usize].as_str());
        if let [Ok(nodes), Ok(rows @ 4..)] = items.map(str::parse::<usize>)
            && self.may_be_counts
            && rows == edges.len()
            && (nodes..=nodes.saturating_add(2)).contains(&labels.len())
        {
            return Err(self.question("this row may be an edge, or the numbers of nodes and edges"));
        }
        let recurs = |edge: [u32; 2]| edge != first && edge.iter().any(|end| first.contains(end));
        match self.may_be_names && !edges.any(recurs) {
            true => Err(self.about_names(items)),
            false => Ok(()),
        }
    }

    pub(super) fn about_names(&self, names: [&str; 2]) -> Error {
        let [left, right] = names.map(quoted);
        self.question(&format!(
            "{left} and {right} are in no other row, and so may name the columns"
        ))
    }

    fn question(&self, cause: &str) -> Error {
        let both = [settings::header(true), settings::header(false)];
        Error::at(self.line, cause).advise("pass {} if it is no edge, or {} if it is one", &both)
    }
}
