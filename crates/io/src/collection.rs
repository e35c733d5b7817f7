//! Tells documents from vectors, for a caller that takes either.

use std::collections::HashSet;
use std::path::Path;

use crate::documents::columns;
use crate::documents::open::{self, Input};
use crate::error::{Error, Result};
use crate::passages::choose;
use crate::roles::key::is_index;
use crate::roles::vectors::{self as roles, Kind};
use crate::settings::{COLUMNS, GROUP, TEXT_COLUMN};
use crate::table::number::is_number;
use crate::table::{Table, list, names};
use crate::vectors::has_own_format;
use crate::{
    AnnDataReader, Documents, Format, ReadOptions, Setting, Vectors, read_documents, read_vectors,
};

/// Cells are sentences, and not names, from this many words on average.
const SENTENCE_WORDS: f64 = 5.0;
const FIT_MAP: Setting = Setting::word("fit", "map");
const GRAPHS: [Format; 6] = [
    Format::AdjacencyList,
    Format::Matrix,
    Format::GraphMl,
    Format::Gml,
    Format::Pajek,
    Format::Gexf,
];
const VECTORS: [Format; 4] = [
    Format::MatrixMarket,
    Format::Word2Vec,
    Format::Word2VecBinary,
    Format::Npy,
];

/// Items that can be mapped.
#[derive(Debug, Clone, PartialEq)]
pub enum Collection {
    /// As [`read_documents`] gives them.
    Documents(Documents),
    /// As [`read_vectors`] gives them.
    Vectors(Vectors),
}

/// Reads documents or vectors, by the first of these that holds:
///
/// 1. A folder, several paths, `text_column` or `title_column`: documents.
/// 2. `columns`, `group`, `transpose`, `use_rep`, a format of vectors, or a table with a vector: vectors.
/// 3. Plain prose, or a table with a column of sentences or with no measurement: documents.
/// 4. Vectors of the table's measurements.
///
/// A graph is refused. So is a pipe unless the options decide, since the choice reads the file's start.
pub fn read_collection(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Collection> {
    let names_text = options.text_column.is_some() || options.title_column.is_some();
    if let [path] = paths
        && let path = path.as_ref()
        && !names_text
        && !path.is_dir()
        && holds_vectors(path, options).map_err(|error| error.in_file(path))?
    {
        return read_vectors(path, options).map(Collection::Vectors);
    }
    if options.group.is_some() {
        let cause = "is for one table of vectors, and these are documents";
        return Err(Error::about(&[GROUP], cause).remedy("leave it out"));
    }
    read_documents(paths, options).map(Collection::Documents)
}

fn holds_vectors(path: &Path, options: &ReadOptions) -> Result<bool> {
    let ending = path.extension().and_then(|it| it.to_str()?.parse().ok());
    let is_told = options.use_rep.is_some() || options.group.is_some() || options.transpose;
    if is_told || !options.columns.is_empty() || AnnDataReader::of(path)?.is_some() {
        return Ok(true);
    } else if options
        .format
        .or(ending)
        .is_some_and(|it| GRAPHS.contains(&it))
    {
        return Err(Error::new("it is a graph").advise("train a graph with {}", &[FIT_MAP]));
    } else if options.format.is_some_and(|it| VECTORS.contains(&it)) {
        return Ok(true);
    } else if path == Path::new("-") || !path.metadata()?.is_file() {
        let cause = "a pipe cannot be read twice, to tell documents from vectors";
        let remedy = "save it as a file, or pass {} for documents or {} for vectors";
        return Err(Error::new(cause).advise(remedy, &[TEXT_COLUMN, COLUMNS]));
    } else if options.format.is_none() && has_own_format(path, options)? {
        return Ok(true);
    }
    let options = &ReadOptions {
        is_item_table: true,
        ..options.clone()
    };
    let table = match open::open(path, options)? {
        Input::Table(table) => *table,
        Input::Arrays(table) => {
            let mut cells = table.sample[0].cells();
            return Ok(cells.any(|cell| is_number(cell) || list::is_list(cell)));
        }
        Input::Plain(mut text) => match is_prose(text.sample()?) {
            true => return Ok(false),
            false => Table::open(*text, options)?,
        },
    };
    table.read(options, is_of_vectors)
}

/// Whether lines are sentences, and not rows of names and numbers.
fn is_prose(sample: &str) -> bool {
    let lines = || sample.lines().take(1000);
    let cells = || {
        lines()
            .flat_map(|line| line.split([' ', '\t', ',', ';', '|']))
            .filter(|it| !it.is_empty())
    };
    // networkx ends each edge with a dictionary.
    let is_spaced = |line: &&str| !line.contains('\t') && !line.ends_with('}');
    choose::is_prose(lines().filter(is_spaced))
        && 4 * cells().filter(|it| is_number(it)).count() < cells().count()
}

fn is_of_vectors(mut table: Table, options: &ReadOptions) -> Result<bool> {
    table.settle_header(options, |it| {
        roles::has_header(it) || (!it.dialect.is_spaces() && columns::has_header(it, options))
    })?;
    let kinds = roles::kinds_of(&table);
    let is_text = |at: usize| {
        let words = choose::mean_words(table.cells(at));
        // Short texts and lists of tokens are known by their column's name.
        let is_named = choose::PLAIN_NAMES
            .iter()
            .chain(&["tokens"])
            .any(|it| names::same(table.name(at), it));
        kinds[at] == Kind::Text
            && (words >= SENTENCE_WORDS
                || (is_named && 2 * table.count_distinct(at) > table.sample.len()))
    };
    let (has_vector, has_text) = (
        roles::has_vector(&table, &kinds),
        (0..table.width).any(is_text),
    );
    // `id1` and `id2` are numbered columns too.
    let may_be_edges = !has_text && (!has_vector || table.width <= 3);
    if may_be_edges && is_edge_list(&table, &kinds) {
        let remedy = "train a graph with {}, or pass {} if the columns are measurements";
        return Err(Error::new("the rows look like the edges of a graph")
            .advise(remedy, &[FIT_MAP, COLUMNS]));
    }
    let has_numbers = kinds.contains(&Kind::Measures) || kinds.contains(&Kind::Lists);
    Ok(has_vector || (!has_text && has_numbers))
}

/// Whether two columns hold ids that recur, and are named as an edge's ends or have little beside them.
fn is_edge_list(table: &Table, kinds: &[Kind]) -> bool {
    let is_own = |&at: &usize| !is_index(table, at) && !names::is_time(table.name(at));
    let own = Vec::from_iter((0..table.width).filter(is_own));
    let named = names::usual_ends((0..table.width).map(|at| table.name(at)));
    let ends = match (named, &own[..]) {
        (Some((from, to)), _) | (None, &([from, to] | [from, to, _])) => [from, to],
        _ => return false,
    };
    let is_whole = |at: usize| kinds[at] != Kind::Lists && roles::is_whole(table, at);
    let is_measured = |at: usize| kinds[at] == Kind::Measures && table.header.is_some();
    let recurs = |at: usize| table.count_distinct(at) < table.sample.len() && !is_measured(at);
    let [from, to] =
        ends.map(|at| HashSet::<_>::from_iter(table.cells(at).filter(|it| !it.is_empty())));
    let shared = from.intersection(&to).count();
    ends.into_iter().all(is_whole)
        && (named.is_some() && own.len() <= 3
            || 4 * shared >= from.len().min(to.len()).max(1)
            || ends.into_iter().all(recurs))
}
