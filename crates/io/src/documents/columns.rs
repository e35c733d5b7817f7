//! Which columns of a table hold its documents' texts, titles and ids.

use std::cmp::Reverse;

use crate::error::{Error, Result};
use crate::passages::{choose, header};
use crate::roles::key::is_index;
use crate::roles::pairs::kinds;
use crate::roles::vectors::is_named_as_ids;
use crate::settings::{SOURCE, TEXT_COLUMN, TITLE_COLUMN};
use crate::table::{Table, names};
use crate::{ReadOptions, Setting, item_rows};

/// Best first.
const TITLES: &str = "title headline subject heading name";
/// Last words for ids, beside those that a table of vectors has.
const IDS: &str = "uuid guid doi pmid isbn slug file filename path";
/// A column is plainly the longest with this many times the words of the next.
const PLAINLY: f64 = 1.5;

pub(super) struct Columns {
    pub text: usize,
    pub title: Option<usize>,
    pub label: Option<usize>,
}

impl Columns {
    /// Settles the header of `table`, and chooses from its sample.
    pub fn of(table: &mut Table, options: &ReadOptions) -> Result<Self> {
        table.settle_header(options, |table| has_header(table, options))?;
        let (table, options) = (&*table, &as_trained(table, options));
        table.shown(options)?;
        let wanted = options.text_column.as_deref().filter(|&it| it != "none");
        let given = |setting: Setting, name: &Option<String>| match name.as_deref() {
            None => Ok(None),
            Some("none") => Ok(Some(None)),
            name => table.chosen(setting, name).map(Some),
        };
        let (title, label) = (
            given(TITLE_COLUMN, &options.title_column)?,
            given(SOURCE, &options.source)?,
        );
        let guessed = || guess_text(table, title.flatten().or_else(|| guess_title(table, None)));
        let text = match wanted.is_none().then(guessed).flatten() {
            Some(column) => column,
            None => choose::text_column(table, wanted)?,
        };
        if table.is_numeric(text) || table.holds_lists(text) {
            let (name, all) = (table.column_name(text), choose::column_names(table));
            let cause = format!("{name} holds numbers, and not text; the columns are {all}");
            return Err(Error::new(cause).advise("name one of text with {}", &[TEXT_COLUMN]));
        } else if label == Some(Some(text)) {
            let cause = "names the column of the texts, which cannot be labels";
            let none = [Setting::word(SOURCE.name, "none")];
            return Err(Error::about(&[SOURCE], cause).advise("name another, or pass {}", &none));
        }
        let title = title.unwrap_or_else(|| guess_title(table, Some(text)));
        Ok(Self {
            text,
            title: title.filter(|&at| at != text),
            label: label.unwrap_or_else(|| guess_label(table, text)),
        })
    }
}

/// The options with the columns of training, where none is given and the table has those.
fn as_trained(table: &Table, options: &ReadOptions) -> ReadOptions {
    let mut options = options.clone();
    let has = |name: &String| (0..table.width).any(|at| names::same(table.name(at), name));
    if let [text, title, label] = &options.trained_columns[..]
        && has(text)
    {
        let named = [
            (&mut options.text_column, text),
            (&mut options.title_column, title),
            (&mut options.source, label),
        ];
        for (option, name) in named.into_iter().filter(|it| it.0.is_none()) {
            *option = if name.is_empty() {
                Some("none".into())
            } else {
                has(name).then(|| name.clone())
            };
        }
    }
    options
}

pub(crate) fn has_header(table: &Table, options: &ReadOptions) -> bool {
    let asked = [&options.text_column, &options.title_column].into_iter();
    let asked = Vec::from_iter(asked.flat_map(Option::as_deref));
    let first = &table.sample[0];
    let is_named =
        |cell: &str| header::may_be_name(cell) && (choose::is_usual(cell) || asked.contains(&cell));
    let has_names = first.cells().all(header::may_be_name) || first.cells().any(is_named);
    table.heads_numbers(0) || (has_names && item_rows::has_header(table, &asked, &|_| false))
}

/// The plainly longest column of prose: of those with a usual name, or else of all. A `title` is
/// the text only if no other is longer.
fn guess_text(table: &Table, title: Option<usize>) -> Option<usize> {
    let is_plain = |at| {
        choose::PLAIN_NAMES
            .iter()
            .any(|it| names::same(table.name(at), it))
    };
    if (0..table.width)
        .any(|at| is_plain(at) && !table.is_numeric(at) && table.count_distinct(at) > 0)
    {
        return None;
    }
    let words = |at| choose::mean_words(table.cells(at));
    let is_named = |&at: &usize| choose::is_usual(table.name(at)) || has_word(table, at, "summary");
    let is_prose = |&at: &usize| {
        Some(at) != title && choose::is_prose(table.cells(at)) && !has_word(table, at, "author")
    };
    let mut prose = Vec::from_iter((0..table.width).filter(is_prose));
    match prose.iter().any(is_named) {
        true => prose.retain(is_named),
        false => prose.retain(|&at| words(at) > title.map_or(0.0, words)),
    }
    prose.sort_by(|&a, &b| words(b).total_cmp(&words(a)));
    match prose[..] {
        // A column with a usual name may hold short texts, or lists of tokens.
        [] => title.filter(|_| !choose::text_column(table, None).is_ok_and(|at| is_named(&at))),
        [first, second, ..] if words(first) < PLAINLY * words(second) => None,
        [first, ..] => Some(first),
    }
}

fn has_word(table: &Table, column: usize, nouns: &str) -> bool {
    (names::words(table.name(column)).iter()).any(|word| names::is_noun_among(word, nouns))
}

fn guess_title(table: &Table, text: Option<usize>) -> Option<usize> {
    let columns = || (0..table.width).filter(|&at| Some(at) != text && !table.is_numeric(at));
    let named = |name| columns().find(|&at| names::same(table.name(at), name));
    (TITLES.split(' ').find_map(named))
        .or_else(|| columns().find(|&at| has_word(table, at, "title headline")))
}

/// The column of ids that tells most rows apart, or else a saved index.
fn guess_label(table: &Table, text: usize) -> Option<usize> {
    let rank = |at: usize| {
        let (name, distinct) = (table.name(at), table.count_distinct(at));
        let is_unnamed = is_index(table, at);
        let is_id = table.is_index(at)
            || is_named_as_ids(table, at)
            || kinds::is_id(name)
            || (names::words(name).last()).is_some_and(|last| names::is_among(last, IDS));
        let is_label = at != text && !choose::is_prose(table.cells(at)) && !table.holds_lists(at);
        let least = if is_unnamed {
            table.sample.len()
        } else {
            table.sample.len() / 2 + 1
        };
        let is_own = names::same(name, "id") || table.is_index(at);
        ((is_id || is_unnamed)
            && is_label
            && (distinct >= least || names::same(name, "id") && distinct > 1))
            .then_some((is_unnamed, !is_own, Reverse(distinct), at))
    };
    (0..table.width).filter_map(rank).min().map(|it| it.3)
}
