//! The columns of a table whose rows are vectors: which hold the numbers, and which the labels.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::error::{Error, Result};
use crate::table::number::{is_integer, is_number, is_value, truth};
use crate::table::{Row, Table, list, names};
use crate::{ReadOptions, Setting, distinct_labels, settings};

/// Words for a cell, or a run of columns, that is a whole vector.
const VECTORS: &str = "embedding embeddings embed vector vectors emb vec features dim latent";
/// What a model is to predict, whatever its numbers are.
const TARGETS: &str = "target label labels";
/// Last words for whole numbers that tell rows apart.
pub(super) const IDS: &str = "id uid idx index key no nr code row";
/// Words for whole numbers that say what kind of row it is, or how much text it had.
const NOTES: &str = "class cluster clusters leiden louvain topic category group community \
    batch fold split outcome species target label tokens token";

pub(crate) struct VectorRoles {
    pub label: Option<usize>,
    /// In the vector's order, each with whether its cells are lists.
    pub columns: Vec<(usize, bool)>,
    /// Whether the user or a model chose those.
    pub is_given: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Empty,
    Numbers,
    Lists,
    Text,
}

/// Whether names differ in their digits alone, as `emb_0` and `emb_1` or `2019` and `2020` do.
pub fn are_numbered(names: &[String]) -> bool {
    (names.iter()).all(|name| stem(name).is_some() && stem(name) == stem(&names[0]))
}

/// A name without its digits, if it has any.
fn stem(name: &str) -> Option<String> {
    let rest = name.replace(|letter: char| letter.is_ascii_digit(), "");
    (rest.len() < name.len()).then(|| rest.trim_matches(['.', '-']).into())
}

pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|other| other == word)
}

impl VectorRoles {
    pub fn of(table: &mut Table, options: &ReadOptions) -> Result<Self> {
        table.settle_header(options, has_header)?;
        if table.header.is_none() && options.header.is_none() && may_have_header(table) {
            let cause = "the first row may name the columns or be a vector";
            let choices = [true, false].map(settings::header);
            return Err(Error::at(table.sample[0].line, cause).advise("pass {} or {}", &choices));
        }
        let kinds = Vec::from_iter((0..table.width).map(|column| kind(table, column)));
        let sample = Sample { table, kinds };
        let given = sample.given_columns(options)?;
        let label = match options.source.as_deref() {
            Some("none") => None,
            None => sample.label(given.as_deref().unwrap_or_default())?,
            name => table.chosen(settings::SOURCE, name)?,
        };
        let is_given = given.is_some();
        let columns = given.map_or_else(|| sample.vector(label, options.transpose), Ok)?;
        let with_kind = |at: usize| (at, sample.kinds[at] == Kind::Lists);
        let columns = columns.into_iter().map(with_kind).collect();
        Ok(Self {
            label,
            columns,
            is_given,
        })
    }
}

fn is_list(cell: &str) -> bool {
    list::is_list(cell) || list::is_bare(cell)
}

/// By most of its cells, since a faulty one is to be reported at its row.
fn kind(table: &Table, column: usize) -> Kind {
    let mut counts = [Kind::Text, Kind::Lists, Kind::Numbers].map(|kind| (kind, 0));
    for cell in table.cells(column) {
        match is_value(cell) {
            true => counts[2].1 += usize::from(cell.contains(|it: char| it.is_ascii_digit())),
            false if truth(cell).is_some() => counts[2].1 += 1,
            false => counts[usize::from(is_list(cell))].1 += 1,
        }
    }
    let is_label = |cell| is_integer(cell) || !is_number(cell);
    match counts.into_iter().max_by_key(|it| it.1) {
        Some((_, 0)) | None => Kind::Empty,
        // A word may be a number, as 1984 is.
        _ if column == 0 && table.header.is_none() && counts[0].1 > 0 => {
            [Kind::Numbers, Kind::Text][usize::from(table.cells(0).all(is_label))]
        }
        Some((kind, _)) => kind,
    }
}

/// The numbers of `row`, if they are several and rise, as years and default names do.
fn rising_numbers(row: &Row) -> Option<Vec<f64>> {
    let numbers = Vec::from_iter(row.cells().filter(|it| is_number(it)).flat_map(str::parse));
    (numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b)).then_some(numbers)
}

pub(crate) fn has_header(table: &Table) -> bool {
    let (first, below) = (&table.sample[0], || table.sample.iter().skip(1).take(100));
    let is_data = |cell| is_number(cell) || is_list(cell) || truth(cell).is_some();
    let holds_data = |at| 3 * below().filter(|row| is_data(row.cell(at))).count() > below().count();
    let heads = || {
        (0..first.len())
            .filter(|&at| holds_data(at))
            .map(|at| first.cell(at))
    };
    let has_fraction = |row: &Row| {
        row.cells()
            .any(|it| is_number(it) && it.contains(['.', ',']))
    };
    if !heads().any(is_data) {
        return heads().any(|name| !is_value(name));
    }
    let is_named = first.cells().any(names::is_item)
        || (first.cell(0).is_empty() && below().all(|row| !row.cell(0).is_empty()));
    let numbers = rising_numbers(first).unwrap_or_default();
    let is_even = numbers.windows(3).all(|it| it[2] - it[1] == it[1] - it[0]);
    let are_others_rising = 4 * below().filter_map(rising_numbers).count() > below().count();
    let counts_up = numbers.starts_with(&[0.0, 1.0]) || numbers.starts_with(&[1.0, 2.0]);
    (!numbers.is_empty() && is_even && !has_fraction(first))
        && (is_named
            || (below().all(has_fraction) && (counts_up || numbers.len() > 2))
            || (numbers.len() > 5 && !are_others_rising))
        || (is_named && heads().filter(|it| is_data(it)).eq(["0"]))
}

/// Whether the first row rises, and each of its numbers is outside the range of those below it.
fn may_have_header(table: &Table) -> bool {
    let is_outside = |at: usize| {
        let mut numbers = table.cells(at).map(str::parse::<f64>);
        let first = numbers.next().and_then(|first| first.ok());
        let (rest, first) = (numbers.flatten(), first.unwrap_or(f64::NAN));
        !rest.clone().any(|it| it <= first) || !rest.clone().any(|it| it >= first)
    };
    let rising = || table.sample.iter().filter_map(rising_numbers);
    table.sample.len() > 8
        && rising_numbers(&table.sample[0]).is_some_and(|it| it.len() > 2)
        && (0..table.width).all(is_outside)
        && 2 * rising().count() < table.sample.len()
}

struct Sample<'a> {
    table: &'a Table,
    kinds: Vec<Kind>,
}

impl Sample<'_> {
    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = usize> + Clone {
        (0..self.kinds.len()).filter(move |&at| self.kinds[at] == kind)
    }

    /// The columns that the user chose, or else that a model was trained on.
    fn given_columns(&self, options: &ReadOptions) -> Result<Option<Vec<usize>>> {
        let table = self.table;
        let mut names = Vec::from_iter((0..table.width).map(|at| table.name(at).to_owned()));
        distinct_labels(&mut names);
        let names: IndexMap<_, _> = names.iter().map(String::as_str).zip(0..).collect();
        let mut given = Vec::new();
        for wanted in &options.columns {
            let before = given.len();
            if let Some(start) = wanted.strip_suffix('*') {
                let matching = names.iter().filter(|(name, _)| name.starts_with(start));
                given.extend(
                    matching
                        .map(|it| *it.1)
                        .filter(|&at| self.kinds[at] != Kind::Text),
                );
            }
            if given.len() == before {
                let chosen = || table.chosen(settings::COLUMNS, Some(wanted));
                given.extend(
                    names
                        .get(&**wanted)
                        .map_or_else(chosen, |&at| Ok(Some(at)))?,
                );
            }
        }
        if given.is_empty() && self.of_kind(Kind::Lists).next().is_some() {
            given.extend(table.chosen(settings::TARGET, options.target.as_deref())?);
        }
        let trained = &options.trained_columns;
        // With more numbers in the same run, the vectors are from another space.
        let in_run = |name: &&&str| stem(name) == stem(&trained[0]);
        let is_longer =
            || are_numbered(trained) && names.keys().filter(in_run).count() > trained.len();
        if given.is_empty() && !trained.is_empty() && !options.transpose && !is_longer() {
            let found = trained.iter().map(|name| names.get(&**name).copied());
            given = found.collect::<Option<_>>().unwrap_or_default();
        }
        let mut seen = HashSet::new();
        given.retain(|&at| seen.insert(at));
        Ok(Some(given).filter(|given| !given.is_empty()))
    }

    fn is_whole(&self, column: usize) -> bool {
        let is_whole = |cell: &str| cell.trim_end_matches(".0").parse::<i128>().is_ok();
        (self.table.cells(column)).all(|cell| is_whole(cell) || !is_number(cell))
    }

    fn distinct(&self, column: usize) -> usize {
        HashSet::<&str>::from_iter(self.table.cells(column).filter(|it| !it.is_empty())).len()
    }

    /// Whether a column of numbers tells the rows apart: by its name, or since it has every number
    /// of a range, once.
    fn is_id(&self, column: usize) -> bool {
        let (name, rows) = (self.table.name(column), self.table.sample.len());
        let last = names::words(name).pop().unwrap_or_default();
        let is_distinct = || self.distinct(column) == rows;
        let is_range = || {
            let numbers = self
                .table
                .cells(column)
                .map(|it| it.parse().unwrap_or(u32::MAX));
            let (least, most) = (
                numbers.clone().min().unwrap_or(0),
                numbers.max().unwrap_or(0),
            );
            // Larger numbers may be times.
            most < 100_000_000 && (most - least) as usize + 1 == rows
        };
        let is_alone =
            self.of_kind(Kind::Numbers).nth(1).is_none() && !self.kinds.contains(&Kind::Text);
        self.table.is_index(column)
            || name == "level_0"
            || (self.table.header.is_some() && self.is_whole(column))
                && (names::is_index(name)
                    || is_among(&last, IDS)
                    || (names::is_identifier(name) && !self.is_note(column))
                    || (rows > 8 && last.ends_with("id") && is_distinct())
                    || (rows > 8
                        && !is_alone
                        && stem(name).is_none()
                        && is_range()
                        && is_distinct()))
    }

    /// Whether a column of numbers is about the row, as its class is, and no measurement of it.
    fn is_note(&self, column: usize) -> bool {
        let words = names::words(self.table.name(column));
        let is_y = words == ["y"]
            && !(0..self.kinds.len()).any(|at| names::same(self.table.name(at), "x"));
        is_among(&words.concat(), TARGETS)
            || ((is_y || words.iter().any(|word| is_among(word, NOTES))) && self.is_whole(column))
    }

    /// The first column that tells all the rows apart or, failing that, most of them.
    fn label(&self, given: &[usize]) -> Result<Option<usize>> {
        let (table, rows) = (self.table, self.table.sample.len());
        let is_named_index = |&at: &usize| table.is_index(at) && !table.name(at).is_empty();
        let has_lists = self.kinds.contains(&Kind::Lists);
        let is_document = |&at: &usize| {
            table
                .cells(at)
                .any(|it| it.contains('\n') || it.len() > 500)
        };
        let (documents, words): (Vec<_>, Vec<_>) = self.of_kind(Kind::Text).partition(is_document);
        let (unnamed, ids): (Vec<_>, Vec<_>) =
            (self.of_kind(Kind::Numbers).filter(|&at| self.is_id(at)))
                .partition(|&at| names::is_index(table.name(at)));
        let index = (0..table.width).filter(|at| has_lists && is_named_index(at));
        // networkx names a grid's nodes (0, 1).
        let nodes = self
            .of_kind(Kind::Lists)
            .filter(|&at| at == 0 && table.width > 1 && !self.is_vector(at));
        let mut likely = Vec::from_iter(index.chain(words).chain(ids).chain(nodes).chain(unnamed));
        let is_prose =
            |cell: &str| cell.contains('\n') && cell.contains([',', table.dialect.separator]);
        likely.extend(
            documents
                .into_iter()
                .filter(|&at| !table.cells(at).any(is_prose)),
        );
        likely.retain(|at| !given.contains(at));
        let is_full = |&&at: &&usize| self.distinct(at) == rows;
        // A name that repeats says more than a row's number.
        let names_most = |&&at: &&usize| 2 * self.distinct(at) > rows;
        let named = likely
            .iter()
            .filter(|&&at| !names::is_index(table.name(at)) || self.kinds[at] == Kind::Text);
        let found = (named.clone().find(is_full)).or(named.clone().find(names_most));
        if let Some(&column) = found.or(likely.iter().find(is_full)) {
            return Ok(Some(column));
        }
        let is_open =
            (has_lists || table.header.is_none()) && table.width > 1 && !given.contains(&0);
        if !is_open || !table.cells(0).all(is_integer) || self.distinct(0) < rows {
            return Ok(None);
        }
        let are_fractions = self
            .of_kind(Kind::Numbers)
            .all(|at| at == 0 || !self.is_whole(at));
        if has_lists || are_fractions || (rows > 3 && table.counts_rows(0)) {
            return Ok(Some(0));
        }
        let choices = [
            settings::column(settings::SOURCE, 0),
            Setting::word("source", "none"),
        ];
        Err(Error::at(
            table.sample[0].line,
            "the first column may hold labels or values",
        )
        .advise("pass {} if it holds labels, or {}", &choices))
    }

    fn is_named_as_vector(&self, column: usize) -> bool {
        let words = names::words(self.table.name(column));
        words.iter().any(|word| is_among(word, VECTORS))
    }

    /// A list of whole numbers may be tags, or a grid's node.
    fn is_vector(&self, list: usize) -> bool {
        self.is_named_as_vector(list) || self.table.cells(list).any(|cell| cell.contains('.'))
    }

    /// The one cell or run of numbered columns that is a vector, or else every measurement. The columns
    /// of a table that is to be transposed are items, so their names say nothing.
    fn vector(&self, label: Option<usize>, are_items: bool) -> Result<Vec<usize>> {
        let table = self.table;
        let is_row_numbers =
            |at| table.header.is_none() && at == 0 && label > Some(0) && table.counts_rows(0);
        let is_other = |at: usize| match are_items {
            true => {
                table.header.is_some() && (table.is_index(at) || names::is_index(table.name(at)))
            }
            false => self.is_id(at) || self.is_note(at),
        };
        let mut runs = IndexMap::<_, Vec<_>>::new();
        for at in (0..table.width).filter(|&at| Some(at) != label && !table.is_index(at)) {
            if let (Some(stem), Kind::Numbers | Kind::Empty) =
                (stem(table.name(at)), self.kinds[at])
            {
                runs.entry(stem).or_default().push(at);
            }
        }
        runs.retain(|stem, run| run.len() > 1 && !are_items && !stem.starts_with("Unnamed"));
        let in_runs = HashSet::<_>::from_iter(runs.values().flatten());
        let is_measured = |&at: &usize| {
            Some(at) != label && !is_row_numbers(at) && (in_runs.contains(&at) || !is_other(at))
        };
        let measured = Vec::from_iter(self.of_kind(Kind::Numbers).filter(is_measured));

        let lists = self.of_kind(Kind::Lists).filter(|&at| Some(at) != label);
        let is_long = |at| {
            2 * list::usual_length(table.cells(at)).unwrap_or(usize::MAX / 2) >= measured.len()
        };
        let mut found: Vec<Vec<_>> = lists
            .clone()
            .filter(|&at| self.is_named_as_vector(at))
            .map(|at| vec![at])
            .collect();
        if found.is_empty() {
            let is_named = |run: &&Vec<usize>| {
                self.is_named_as_vector(run[0]) && 4 * run.len() >= measured.len()
            };
            found.extend(runs.values().filter(is_named).cloned());
        }
        if found.is_empty() {
            let fractions = lists
                .clone()
                .filter(|&at| self.is_vector(at) && is_long(at));
            found.extend(fractions.map(|at| vec![at]));
        }
        if found.is_empty() {
            found.extend(
                runs.values()
                    .filter(|run| 2 * run.len() > measured.len())
                    .cloned(),
            );
        }
        if found.is_empty() && measured.is_empty() {
            found.extend(lists.map(|at| vec![at]));
        }
        let is_prose = |at| {
            table
                .cells(at)
                .map(|it| it.matches(' ').count())
                .sum::<usize>()
                > 6 * table.sample.len()
        };
        let cause = match (&found[..], &measured[..]) {
            ([only], _) => return Ok(only.clone()),
            ([first, second, ..], _) => {
                let [first, second] = [first, second].map(|it| table.describe_columns(it));
                format!("the vectors may be in {first} or in {second}")
            }
            (_, []) => {
                "no column holds a vector or a measurement, and text has to be embedded first"
                    .into()
            }
            (_, &[only]) if self.of_kind(Kind::Text).any(is_prose) => {
                format!(
                    "the rows hold text, and their only number is in {}",
                    table.column_name(only)
                )
            }
            _ => return Ok(measured),
        };
        Err(Error::new(cause).advise(
            "choose the columns of numbers with {}",
            &[settings::COLUMNS],
        ))
    }
}
