//! The columns of a table whose rows are vectors: which hold the numbers, and which the labels.

use std::collections::{BTreeSet, HashSet};

use indexmap::{IndexMap, IndexSet};

use super::pairs::kinds;
use crate::error::{Error, Result};
use crate::settings::{self, COLUMNS, GROUP, SOURCE, TARGET};
use crate::table::names::is_among;
use crate::table::number::{is_integer, is_number, is_value, truth};
use crate::table::{Row, Table, list, names};
use crate::{ReadOptions, Setting, SettingValue, distinct_labels};

/// Words for a cell, or a run of columns, that is a whole vector.
const VECTORS: &str = "embedding embeddings embed vector vectors emb vec features dim latent";
/// Last words for whole numbers that tell rows apart.
const IDS: &str = "id uid idx index key no nr code row rowname rownames zip";
/// Measurements that may well be every number of a range.
const AXES: &str = "x y z t time second minute hour day week month year age rank step epoch";
/// Words for a column of names, and for one of the text that each vector stands for.
const NAMES: &str = "title symbol barcode";
const TEXTS: &str =
    "text sentence document doc content body chunk passage question review abstract";
/// Last words for whole numbers that say what class a row is in.
const CLASSES: &str =
    "class cluster clusters topic category group batch fold split outcome species";
/// First words for the same, and for how much text a row had.
const NOTES: &str = "leiden louvain label target token tokens";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Empty,
    Text,
    Lists,
    Measures,
    /// Numbers that tell the rows apart.
    Ids,
    /// Numbers that are about a row, as its class is.
    Notes,
    /// The names of the sets that a row is in.
    Sets,
}

pub(crate) struct VectorRoles {
    pub label: Option<usize>,
    pub group: Option<usize>,
    /// In the vector's order.
    pub columns: Vec<usize>,
    /// Whether the user or a model chose those.
    pub is_given: bool,
    /// Of every column.
    pub kinds: Vec<Kind>,
}

/// Whether names differ in their digits alone, as `emb_0` and `emb_1` or `2019` and `2020` do.
pub fn are_numbered(names: &[String]) -> bool {
    (names.iter()).all(|name| stem(name).is_some() && stem(name) == stem(&names[0]))
}

/// Where each of `wanted` is among `names`. Letter case counts only where it tells names apart.
pub fn find_columns(wanted: &[String], names: &[String]) -> Vec<Option<usize>> {
    let lower =
        |names: &[String]| IndexSet::<_>::from_iter(names.iter().map(|it| it.to_lowercase()));
    let (mut keys, mut places) = (lower(wanted), lower(names));
    if keys.len() < wanted.len() || places.len() < names.len() {
        [keys, places] = [wanted, names].map(|names| names.iter().cloned().collect());
    }
    keys.iter().map(|key| places.get_index_of(key)).collect()
}

/// A name without its digits, if it has any.
fn stem(name: &str) -> Option<String> {
    let rest = name.replace(|letter: char| letter.is_ascii_digit(), "");
    (rest.len() < name.len()).then(|| rest.trim_matches(['.', '-']).into())
}

impl VectorRoles {
    pub fn of(table: &mut Table, options: &ReadOptions) -> Result<Self> {
        table.settle_header(options, has_header)?;
        if table.header.is_none() && options.header.is_none() && may_have_header(table) {
            let cause = "the first row may name the columns or be a vector";
            let choices = [true, false].map(settings::header);
            return Err(Error::at(table.sample[0].line, cause).advise("pass {} or {}", &choices));
        }
        if options.group.is_some() && options.transpose {
            let both = [GROUP, Setting::to("transpose", SettingValue::On)];
            let remedy = "save the table with a row for each vector";
            return Err(Error::about(&both, "cannot be used together").remedy(remedy));
        }
        let group = table.chosen(GROUP, options.group.as_deref())?;
        let items = count_items(table, group);
        let kinds = Vec::from_iter((0..table.width).map(|at| match Some(at) == group {
            true => Kind::Sets,
            false => kind(table, at, options.transpose, items),
        }));
        let mut columns = given_columns(table, &kinds, options)?;
        columns.retain(|&at| Some(at) != group);
        let label = match options.source.as_deref() {
            Some("none") => None,
            None => label(table, &kinds, &columns, items)?,
            name => table.chosen(SOURCE, name)?,
        };
        if group.is_some() && label == group {
            let remedy = "take the labels from another";
            return Err(Error::about(&[SOURCE, GROUP], "name the same column").remedy(remedy));
        }
        let is_given = !columns.is_empty();
        if !is_given {
            columns = vector(table, &kinds, label, options.transpose)?;
        }
        Ok(Self {
            label,
            group,
            columns,
            is_given,
            kinds,
        })
    }
}

/// The items in the sample. Rows that differ only in their sets, or in a saved index, are one item.
fn count_items(table: &Table, group: Option<usize>) -> usize {
    let Some(group) = group else {
        return table.sample.len();
    };
    let is_index = |at| table.header.is_some() && names::is_index(table.name(at));
    let own = Vec::from_iter((0..table.width).filter(|&at| at != group && !is_index(at)));
    let rows = table.sample.iter();
    HashSet::<_>::from_iter(rows.map(|row| Vec::from_iter(own.iter().map(|&at| row.cell(at)))))
        .len()
}

/// What each column holds, in a table that lists no sets.
pub(crate) fn kinds_of(table: &Table) -> Vec<Kind> {
    (0..table.width)
        .map(|at| kind(table, at, false, table.sample.len()))
        .collect()
}

fn is_list(cell: &str) -> bool {
    list::is_list(cell) || list::is_bare(cell)
}

pub(crate) fn is_whole(table: &Table, column: usize) -> bool {
    let is_whole = |cell: &str| cell.trim_end_matches(".0").parse::<i128>().is_ok();
    table.cells(column).all(|it| is_whole(it) || !is_number(it))
}

/// By most of its cells, since a faulty one is to be reported at its row. The name of a column that
/// is to be an item says nothing.
fn kind(table: &Table, column: usize, is_item: bool, items: usize) -> Kind {
    let mut counts = [Kind::Text, Kind::Lists, Kind::Measures].map(|kind| (kind, 0));
    for cell in table.cells(column) {
        match is_value(cell) {
            true => counts[2].1 += usize::from(cell.contains(char::is_numeric)),
            false if truth(cell).is_some() => counts[2].1 += 1,
            false => counts[usize::from(is_list(cell))].1 += 1,
        }
    }
    let (has_header, name) = (table.header.is_some(), table.name(column));
    let is_index = table.is_index(column) || (has_header && names::is_index(name));
    match counts.into_iter().max_by_key(|it| it.1) {
        Some((_, 0)) | None => Kind::Empty,
        // A word may be a number, as 1984 is.
        _ if column == 0 && !has_header && counts[0].1 > 0 && is_whole(table, 0) => Kind::Text,
        Some((Kind::Measures, _)) if is_index && (name != "index" || is_whole(table, column)) => {
            Kind::Ids
        }
        Some((Kind::Measures, _)) if has_header && !is_item => {
            kind_of_numbers(table, column, items)
        }
        Some((kind, _)) => kind,
    }
}

/// Whether whole numbers under this column's name are ids. R and Spark name a saved index themselves.
pub(crate) fn is_named_as_ids(table: &Table, column: usize) -> bool {
    let (name, words) = (table.name(column), names::words(table.name(column)));
    let has = |other| (0..table.width).any(|at| table.name(at) == other);
    let made_up = [
        ("X", "Y"),
        ("...1", "...2"),
        ("_c0", "_c1"),
        ("level_0", "level_2"),
    ];
    words.last().is_some_and(|last| is_among(last, IDS))
        || ["rownumber", "rownum"].contains(&&*words.concat())
        || (made_up.iter()).any(|&(first, second)| name == first && !has(second))
}

fn kind_of_numbers(table: &Table, column: usize, items: usize) -> Kind {
    let (name, rows) = (table.name(column), table.sample.len());
    let words = names::words(name);
    let [first, last] = [words.first(), words.last()].map(|it| it.map_or("", String::as_str));
    let lacks_x = || !(0..table.width).any(|at| names::same(table.name(at), "x"));
    let is_note = match stem(name) {
        Some(_) => is_among(first, "leiden louvain"),
        None if words.len() > 2 => is_among(first, NOTES) || is_among(last, "cluster tokens"),
        None => is_among(last, CLASSES) || is_among(first, NOTES) || is_among(last, NOTES),
    };
    // Ids under any name may be every number of a range. Larger numbers may be times.
    let numbers = table
        .cells(column)
        .map(|it| it.parse().unwrap_or(usize::MAX));
    let is_range = || match (numbers.clone().min(), numbers.max()) {
        (Some(least), Some(most @ ..100_000_000)) => most - least + 1 == items && table.width > 1,
        _ => false,
    };
    let may_be_id =
        || last.ends_with("id") || kinds::is_plain(name) || (!is_among(last, AXES) && is_range());
    if is_among(&words.concat(), "target label labels") {
        Kind::Notes
    } else if !is_whole(table, column) {
        Kind::Measures
    } else if is_named_as_ids(table, column)
        && (name != "X" || table.count_distinct(column) == rows)
    {
        Kind::Ids
    } else if is_note || (words == ["y"] && lacks_x()) {
        Kind::Notes
    } else if names::is_identifier(name)
        || (rows > 8
            && stem(name).is_none()
            && may_be_id()
            && table.count_distinct(column) == items)
    {
        Kind::Ids
    } else {
        Kind::Measures
    }
}

fn has_word(table: &Table, column: usize, words: &str) -> bool {
    (names::words(table.name(column)).iter()).any(|word| is_among(word, words))
}

fn is_prose(table: &Table, column: usize) -> bool {
    table.cells(column).flat_map(|it| it.matches(' ')).count() > 3 * table.sample.len()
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

/// The columns that the user chose, or else that a model was trained on.
fn given_columns(table: &Table, kinds: &[Kind], options: &ReadOptions) -> Result<Vec<usize>> {
    let mut names = Vec::from_iter((0..table.width).map(|at| table.name(at).to_owned()));
    distinct_labels(&mut names);
    let mut given = IndexSet::new();
    for wanted in &options.columns {
        let matches = |&at: &usize| match wanted.strip_suffix('*') {
            Some(start) => names[at].starts_with(start) && kinds[at] != Kind::Text,
            None => names[at] == *wanted,
        };
        match Vec::from_iter((0..table.width).filter(matches)) {
            found if found.is_empty() => given.extend(table.chosen(COLUMNS, Some(wanted))?),
            found => given.extend(found),
        }
    }
    if given.is_empty() && kinds.contains(&Kind::Lists) {
        given.extend(table.chosen(TARGET, options.target.as_deref())?);
    }
    let trained = &options.trained_columns;
    // With more numbers in the same run, the vectors are from another space.
    let in_run = names.iter().filter(|it| stem(it) == stem(&trained[0]));
    let is_longer = || are_numbered(trained) && in_run.count() > trained.len();
    if given.is_empty() && !trained.is_empty() && !options.transpose && !is_longer() {
        let found = find_columns(trained, &names).into_iter();
        given = found.collect::<Option<_>>().unwrap_or_default();
    }
    Ok(Vec::from_iter(given))
}

/// The best column that tells the rows apart, or most of them. Labels are seen by all who see the model,
/// so names and ids come before other text, and remarks are never taken.
fn label(table: &Table, kinds: &[Kind], given: &[usize], items: usize) -> Result<Option<usize>> {
    let (rows, has_lists) = (table.sample.len(), kinds.contains(&Kind::Lists));
    let separators = [',', table.dialect.separator];
    let holds_rows = |cell: &str| cell.contains('\n') && cell.contains(separators);
    let rank = |at: usize| {
        let (distinct, name) = (table.count_distinct(at), table.name(at));
        let is_unnamed = names::is_index(name);
        let is_name = names::is_identifier(name) || has_word(table, at, NAMES);
        // An item may have a row in each of its sets.
        let may_repeat = kinds.contains(&Kind::Sets)
            && (is_name || kinds::is_plain(name))
            && !has_word(table, at, CLASSES)
            && !has_word(table, at, NOTES);
        let (tier, rank) = match kinds[at] {
            _ if 2 * distinct <= items && !(may_repeat && distinct > 1) => return None,
            Kind::Text if table.cells(at).any(holds_rows) => return None,
            Kind::Text | Kind::Ids if table.is_index(at) && !is_unnamed => (0, 0),
            Kind::Text if is_name || is_unnamed || kinds::is_plain(name) => (0, 1),
            Kind::Ids if !is_unnamed => (0, 2),
            Kind::Text if !is_prose(table, at) => (1, 0),
            Kind::Text if at == 0 || has_word(table, at, TEXTS) => (1, 1),
            // networkx names a grid's nodes (0, 1).
            Kind::Lists if at == 0 && table.width > 1 && !is_vector(table, at) => (1, 0),
            Kind::Ids if distinct == rows => (2, 0),
            _ => return None,
        };
        Some((2 * distinct <= items, tier, distinct < items, rank, at))
    };
    let free = (0..table.width).filter(|at| kinds[*at] != Kind::Measures && !given.contains(at));
    if let Some((.., column)) = free.filter_map(rank).min() {
        return Ok(Some(column));
    }
    let is_open = (has_lists || table.header.is_none()) && table.width > 1 && !given.contains(&0);
    if !is_open
        || kinds[0] == Kind::Sets
        || !table.cells(0).all(is_integer)
        || table.count_distinct(0) < items
    {
        return Ok(None);
    }
    let are_fractions =
        (1..table.width).all(|at| kinds[at] != Kind::Measures || !is_whole(table, at));
    if has_lists || are_fractions || (rows > 3 && table.counts_rows(0)) {
        return Ok(Some(0));
    }
    let cause = "the first column may hold labels or values";
    let choices = [settings::column(SOURCE, 0), Setting::word("source", "none")];
    Err(Error::at(table.sample[0].line, cause)
        .advise("pass {} if it holds labels, or {}", &choices))
}

/// A few whole numbers may be tags, or a grid's node.
fn is_vector(table: &Table, list: usize) -> bool {
    has_word(table, list, VECTORS)
        || table.cells(list).any(|cell| cell.contains('.'))
        || list::usual_length(table.cells(list)) > Some(15)
}

/// Whether a `run` of numbered columns is the vector, and not some measurements among `all`.
fn outweighs(table: &Table, run: &[usize], all: usize) -> bool {
    let number = |&at: &usize| table.name(at).replace(|it: char| !it.is_ascii_digit(), "");
    let numbers = BTreeSet::<usize>::from_iter(run.iter().flat_map(|at| number(at).parse()));
    let (first, share) = (numbers.first().unwrap_or(&0), run.len() as f64 / all as f64);
    let is_unbroken = numbers.last().map(|last| last - first) == Some(run.len() - 1);
    share >= 0.9 || (is_unbroken && share > 0.5 && (*first == 0 || run.len() > 15 || share >= 0.75))
}

/// Whether a cell or a run of numbered columns is plainly a vector.
pub(crate) fn has_vector(table: &Table, kinds: &[Kind]) -> bool {
    let is_plain = |(_, columns): &Ranked| match columns[..] {
        [list] => is_vector(table, list),
        _ => columns.iter().any(|&at| kinds[at] == Kind::Measures),
    };
    candidates(table, kinds, None, false).0.iter().any(is_plain)
}

/// Columns that may be the vector, after their rank.
type Ranked = (usize, Vec<usize>);

/// The cells and runs of numbered columns that may be the vector, best first, and the measurements.
fn candidates(
    table: &Table,
    kinds: &[Kind],
    label: Option<usize>,
    are_items: bool,
) -> (Vec<Ranked>, Vec<usize>) {
    let first = usize::from(table.header.is_none() && label > Some(0) && table.counts_rows(0));
    let free = (first..table.width).filter(|&at| Some(at) != label);
    let of_kind = |kind| free.clone().filter(move |&at| kinds[at] == kind);
    let measures = Vec::from_iter(of_kind(Kind::Measures));
    let mut runs = IndexMap::<_, Vec<_>>::new();
    for at in free
        .clone()
        .filter(|&at| !are_items && !names::is_index(table.name(at)))
    {
        if let (Some(stem), Kind::Measures | Kind::Empty) = (stem(table.name(at)), kinds[at]) {
            runs.entry(stem).or_default().push(at);
        }
    }
    // The lowest rank is the vector: one that is named so, or else one that outweighs the rest.
    let rank_of_list = |at| {
        let length = list::usual_length(table.cells(at)).unwrap_or(measures.len());
        let is_long = is_vector(table, at) && 2 * length >= measures.len();
        let tests = [has_word(table, at, VECTORS), is_long, measures.is_empty()];
        Some((2 * tests.iter().position(|&it| it)?, vec![at]))
    };
    let rank_of_run = |run: Vec<usize>| {
        let is_named = has_word(table, run[0], VECTORS) && 4 * run.len() >= measures.len();
        let tests = [is_named, outweighs(table, &run, measures.len())];
        Some((
            2 * tests.iter().position(|&it| it && run.len() > 1)? + 1,
            run,
        ))
    };
    // A column that is too large to sample looks empty.
    let lists =
        of_kind(Kind::Lists).chain(of_kind(Kind::Empty).filter(|&at| table.stores_lists(at)));
    let mut found = Vec::from_iter(lists.filter_map(rank_of_list));
    found.extend(runs.into_values().filter_map(rank_of_run));
    found.sort();
    (found, measures)
}

/// The one cell or run of numbered columns that is a vector, or else every measurement.
fn vector(
    table: &Table,
    kinds: &[Kind],
    label: Option<usize>,
    are_items: bool,
) -> Result<Vec<usize>> {
    let (found, measures) = candidates(table, kinds, label, are_items);
    // Beside documents, a few numbers are about them.
    let most = |at| if has_word(table, at, TEXTS) { 3 } else { 1 };
    let is_document =
        |at: usize| kinds[at] == Kind::Text && measures.len() <= most(at) && is_prose(table, at);
    let cause = match (&found[..], &measures[..]) {
        ([first, second, ..], _) if first.0 == second.0 => {
            let [first, second] = [first, second].map(|it| table.describe_columns(&it.1));
            format!("the vectors may be in {first} or in {second}")
        }
        ([(_, best), ..], _) => return Ok(best.clone()),
        (_, []) => "no column holds a vector or a measurement; text must be embedded first".into(),
        _ if (0..table.width).any(is_document) => {
            let numbers = table.describe_columns(&measures);
            format!("the rows are text, with no vector beside it but {numbers}")
        }
        _ => return Ok(measures),
    };
    Err(Error::new(cause).advise("pass {} to say which hold the numbers", &[COLUMNS]))
}
