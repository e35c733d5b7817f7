//! A table with a row for each item, of which only the key and the columns that are named are read.

use std::collections::BTreeSet;
use std::path::Path;

use crate::error::{Error, Result};
use crate::passages::choose;
use crate::roles::key::{self, Items, Key, Labelling};
use crate::roles::pairs::CLASSES;
use crate::roles::vectors;
use crate::source::{Damage, Source, Text};
use crate::table::number::{Numbers, is_number, is_spreadsheet_error, is_value, parse_with};
use crate::table::{Opened, Row, Table, names};
use crate::{AnnDataReader, Column, Declared, Diagnostic, ReadOptions, Setting, normal_form};

/// A longer list is a vector, and nothing to show.
const SHOWN_NUMBERS: usize = 16;

/// What a caller wants of a table of items. A column goes by its name, or by its number from 1.
pub struct Wanted<'a> {
    /// The column to colour by.
    pub color: Option<&'a str>,
    /// The column to label by.
    pub label: Option<&'a str>,
    /// More columns. `*` is all but an index and lists that are vectors.
    pub show: &'a [String],
    /// What the rows are about. The option `source` names the column of its labels, or is `none`
    /// to join by order.
    pub items: Items<'a>,
}

impl Wanted<'_> {
    fn names(&self) -> Vec<&str> {
        let shown = self.show.iter().map(String::as_str);
        shown.chain(self.color).chain(self.label).collect()
    }
}

/// One column of [`ItemRows`].
#[derive(Clone, Debug)]
pub struct ItemColumn {
    /// Its place in the table, from 0.
    pub at: usize,
    /// Its heading, or `column 2` and so on.
    pub name: String,
    /// Whether its heading is a usual one for classes, or it has none.
    pub is_named_as_classes: bool,
    /// What its source says that it holds.
    pub declared: Option<Declared>,
    /// As written, but a spreadsheet's error is empty.
    pub cells: Vec<String>,
    /// If most cells are numbers, their values with NaN for a gap, or the first that is none.
    pub numbers: Option<Result<Vec<f64>>>,
}

/// Rows about items, in the file's order.
#[derive(Clone, Debug)]
pub struct ItemRows {
    /// Those that were wanted.
    pub columns: Vec<ItemColumn>,
    /// The place and the heading of the column that names the items; `None` for a join by order.
    pub key: Option<(usize, String)>,
    /// Whether that is an index which only counts the rows.
    pub is_counter: bool,
    /// The item that each row names. None is named twice.
    pub items: Vec<String>,
    /// The line of each row.
    pub lines: Vec<u64>,
    /// The place of [`Wanted::color`].
    pub color: Option<usize>,
    /// The place of [`Wanted::label`].
    pub label: Option<usize>,
    /// What was read and guessed.
    pub description: String,
    /// What was dropped, merged or changed.
    pub warnings: Vec<Diagnostic>,
}

impl ItemRows {
    /// Reads a table from a file.
    pub fn read(path: &Path, options: &ReadOptions, wanted: &Wanted) -> Result<Self> {
        let in_file = |error: Error| error.in_file(path);
        if let Some(reader) = AnnDataReader::of(path).map_err(in_file)? {
            let columns = (reader.columns)(path, &wanted.names()).map_err(in_file)?;
            return Self::from_columns(&path.to_string_lossy(), columns, options, wanted);
        }
        let mut options = options.clone();
        options.is_item_table = true;
        let open = || match Opened::new(Source::open(path)?, &options, Damage::Refuse)? {
            Opened::Records(table) => Ok(*table),
            Opened::Text(text) => open_text(*text, &options),
        };
        let read = |table, options: &ReadOptions| read(table, options, wanted, &[], path);
        open()
            .and_then(|table| table.read(&options, read))
            .map_err(in_file)
    }

    /// Takes named columns that are in memory. Errors call them `name`.
    pub fn from_columns(
        name: &str,
        columns: Vec<(String, Column)>,
        options: &ReadOptions,
        wanted: &Wanted,
    ) -> Result<Self> {
        let declared = Vec::from_iter(columns.iter().map(|(_, column)| match column {
            Column::Declared(_, declared) => Some(declared.clone()),
            _ => None,
        }));
        Table::read_columns(name, columns, options, |table, options| {
            read(table, options, wanted, &declared, Path::new(name))
        })
    }
}

/// Whether `sample` starts with a header that is a name for text and no more.
pub(crate) fn is_lone_text(sample: &str) -> bool {
    let first = sample.lines().next().unwrap_or_default().trim_matches('"');
    let is_one_name = first.chars().all(|it| it.is_alphanumeric() || it == '_');
    is_one_name && (choose::is_usual(first) || names::same(first, "title"))
}

/// Opens CSV or TSV with a row for each item. A lone column of text has no separator to guess.
pub(crate) fn open_text(mut text: Text, options: &ReadOptions) -> Result<Table> {
    match is_lone_text(text.sample()?) && options.header != Some(false) {
        true => Table::of_prose(text, 0, '\t'),
        false => Table::open(text, options),
    }
}

fn read(
    mut table: Table,
    options: &ReadOptions,
    wanted: &Wanted,
    declared: &[Option<Declared>],
    path: &Path,
) -> Result<ItemRows> {
    let (items, asked) = (&wanted.items, wanted.names());
    table.settle_header(options, |table| has_header(table, &asked, items.is_item))?;
    let color = chosen(&table, "color", wanted.color)?;
    let label = chosen(&table, "label", wanted.label)?;
    let mut shown = BTreeSet::from_iter(color.into_iter().chain(label));
    let is_index = |at| key::is_index(&table, at);
    let is_long = |cell: &str| cell.matches(',').count() >= SHOWN_NUMBERS;
    let is_vector = |at| table.holds_lists(at) && table.cells(at).take(100).any(is_long);
    for name in wanted.show {
        match name.as_str() {
            "*" => shown.extend((0..table.width).filter(|&at| !is_index(at) && !is_vector(at))),
            name => shown.extend(chosen(&table, "show", Some(name))?),
        }
    }
    let is_left = |at: &usize| asked.contains(&"*") && !shown.contains(at) && !is_index(*at);
    let unused = table.describe_unused(&Vec::from_iter((0..table.width).filter(is_left)));
    let source = match options.source.as_deref() {
        Some("none") => None,
        // A model of mere row numbers can be joined by order alone.
        None => (declared.iter().position(|it| *it == Some(Declared::Labels)))
            .filter(|_| items.labelling != Labelling::Rows),
        name @ Some("index") if is_index(0) => chosen(&table, "source", name).unwrap_or(Some(0)),
        name => chosen(&table, "source", name)?,
    };
    let (shown, is_chosen) = (
        Vec::from_iter(shown),
        options.source.is_some() || source.is_some(),
    );
    let mut keys = match is_chosen {
        true => Vec::from_iter(source.map(|at| Key::new(&table, at, items))),
        false => Key::candidates(&table, items),
    };
    let (cells, lines) = read_cells(&mut table, &mut keys, &shown, items.labels.len())?;
    let key = key::choose(&table, keys, is_chosen, &lines, items)?;
    let is_classes = |name: &str| name.is_empty() || names::find(&[(0, name)], CLASSES).is_some();
    let located = |numbers: Result<_>| numbers.map_err(|error| error.in_file(path));
    let column = |(at, cells): (usize, Vec<String>)| ItemColumn {
        at,
        name: heading(&table, at),
        is_named_as_classes: is_classes(table.name(at)),
        declared: declared.get(at).cloned().flatten(),
        numbers: numbers(&table, &cells, &lines, options).map(located),
        cells,
    };
    let mut notes = table.notes(Numbers::default());
    if let Some(unused) = unused {
        notes.warn(unused + ", since a long list of numbers cannot be shown");
    }
    let in_order = || items.labels.iter().map(|&label| label.into()).collect();
    Ok(ItemRows {
        columns: shown.into_iter().zip(cells).map(column).collect(),
        key: (key.as_ref()).map(|key| (key.column, heading(&table, key.column))),
        is_counter: key.as_ref().is_some_and(Key::is_counter),
        items: key.map_or_else(in_order, |key| key.cells),
        lines,
        color,
        label,
        description: notes.describe("a table"),
        warnings: notes.warnings,
    })
}

/// [`Table::chosen`], whose error would quote the first row of a table with no header.
fn chosen(table: &Table, option: &'static str, name: Option<&str>) -> Result<Option<usize>> {
    let option = Setting::named(option);
    let cause = "names no column of this table, which has no header";
    match table.chosen(option.clone(), name) {
        Err(_) if table.header.is_none() => {
            Err(Error::about(&[option], cause).remedy("give its number"))
        }
        column => column,
    }
}

pub(crate) fn heading(table: &Table, column: usize) -> String {
    match table.name(column) {
        "" => table.column_name(column),
        name => name.into(),
    }
}

/// Fills `keys`, and returns the cells of `shown` and the line of each row.
pub(crate) fn read_cells(
    table: &mut Table,
    keys: &mut [Key],
    shown: &[usize],
    items: usize,
) -> Result<(Vec<Vec<String>>, Vec<u64>)> {
    let used = keys.iter().map(|key| &key.column).chain(shown);
    table.select(&Vec::from_iter(used.copied().chain([0])), &[]);
    let (mut columns, mut lines) = (vec![Vec::new(); shown.len()], Vec::new());
    // Where other cells have several lines, one may have a row's separators by chance.
    let is_text = |cell: &str| cell.contains('\n') && !holds_rows(table, cell);
    let has_lines = Vec::from_iter((0..table.width).map(|at| table.cells(at).any(is_text)));
    let mut row = Row::default();
    while table.next_row(&mut row)? {
        table.check_width(&row)?;
        let mut cells = row.cells().zip(&has_lines);
        if let Some(at) = cells.position(|(cell, has_lines)| !has_lines && holds_rows(table, cell))
        {
            table.label(&row, at)?;
        }
        lines.push(row.line);
        let cell = |at| match table.unguarded(row.cell(at)) {
            cell if is_spreadsheet_error(cell) => String::new(),
            cell => normal_form(cell).into_owned(),
        };
        (keys.iter_mut()).for_each(|key| key.cells.push(cell(key.column)));
        (columns.iter_mut().zip(shown)).for_each(|(cells, &at)| cells.push(cell(at)));
    }
    // An empty row still has its place in the order, unless it only spaces out a file.
    let top = table.header.as_ref().map_or(0, |header| header.line);
    let blanks = table.blank_rows.iter().map(|row| row.0);
    let blanks = Vec::from_iter(blanks.filter(|&line| line > top));
    if !blanks.is_empty() && (table.has_names() || lines.len() + blanks.len() == items) {
        lines.extend(&blanks);
        lines.sort_unstable();
        let keys = keys.iter_mut().map(|key| &mut key.cells);
        for cells in columns.iter_mut().chain(keys) {
            let mut filled = std::mem::take(cells).into_iter();
            let cell = |line| blanks.binary_search(line).err().and_then(|_| filled.next());
            cells.extend(lines.iter().map(cell).map(Option::unwrap_or_default));
        }
    }
    Ok((columns, lines))
}

/// Whether `cell` has a row's separators for each line end, as the text between two stray quotes does.
fn holds_rows(table: &Table, cell: &str) -> bool {
    let (separator, ends) = (table.dialect.separator, cell.matches('\n').count());
    let mut after = cell.split(separator).skip(1);
    ends > 0
        && after.clone().count() == ends * (table.width - 1)
        && (separator == '\t' || !after.all(|it| it.starts_with([' ', '\n'])))
}

/// In a model of words, a heading is likely to be an item too.
pub(crate) fn has_header(table: &Table, asked: &[&str], is_item: &dyn Fn(&str) -> bool) -> bool {
    let first = &table.sample[0];
    let cells: Vec<_> = first.cells().enumerate().collect();
    let is_asked = |name: &&str| !is_number(name) && first.cells().any(|it| names::same(it, name));
    let below = || (table.sample.iter().skip(1)).filter(|row| !row.same_cells(first));
    let is_data = |&(at, cell): &(usize, &str)| {
        is_number(cell) || (!cell.is_empty() && below().any(|row| row.cell(at) == cell))
    };
    let has_names = || {
        first.cell(0).is_empty()
            || first.filled().any(names::is_identifier)
            || names::find(&cells, CLASSES).is_some()
            || !first.filled().any(is_item)
    };
    asked.iter().any(is_asked)
        || table.heads_numbers(0)
        || (!is_item(first.cell(0)) && vectors::has_header(table))
        || (!cells.iter().any(is_data) && has_names())
}

fn numbers(
    table: &Table,
    cells: &[String],
    lines: &[u64],
    options: &ReadOptions,
) -> Option<Result<Vec<f64>>> {
    let words = cells.iter().filter(|cell| !is_value(cell)).count();
    let numbered = || lines.iter().copied().zip(cells.iter().map(String::as_str));
    (cells.iter().filter(|cell| is_number(cell)).count() > words).then(|| {
        let mut reader = table.guess_numbers(numbered(), options)?;
        let value = |(line, cell): (u64, &str)| match reader.parse(cell) {
            Err(_) if is_value(cell) && !is_number(cell) => Ok(f64::NAN),
            value => value.map_err(|error| error.or_at(line, "correct the cell, or empty it")),
        };
        numbered().map(value).collect()
    })
}

/// The value of `cell`, which may have thousands separators, if `mark` is the decimal mark.
pub fn parse_number(cell: &str, mark: char) -> Option<f64> {
    parse_with(cell, mark).filter(|_| matches!(mark, '.' | ','))
}
