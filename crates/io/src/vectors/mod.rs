//! Vectors that users already have: one file a format, and here the choice between them.

mod anndata;
mod binary;
mod builder;
mod npz;
mod sparse;
mod table;
mod word_lines;

use std::path::Path;

use crate::error::{Error, Result};
use crate::label::name_rows;
use crate::notes::{Notes, count};
use crate::source::{Damage, Source, Text};
use crate::table::{Opened, Table};
use crate::{Column, Diagnostic, Format, ReadOptions, matrix_market, npy, settings};
pub use anndata::AnnDataReader;
use builder::Builder;

/// Labelled vectors of one size.
#[derive(Debug, Clone, PartialEq)]
pub struct Vectors {
    /// Distinct labels in normal form C, or else row numbers: from 0, but from 1 in Matrix Market.
    pub labels: Vec<String>,
    /// Whether the labels are row numbers, since the input has none of its own.
    pub is_numbered: bool,
    /// The name of their column, unless it has none or is an index with no name.
    pub label_column: String,
    /// The names of the sets that each row is in, as [`sets_of_cells`](crate::sets_of_cells) gives
    /// them. Empty without [`ReadOptions::group`].
    pub groups: Vec<Vec<String>>,
    /// The name of the column that lists those, if it has one.
    pub group_column: String,
    /// Whether they came in a format of word vectors.
    pub is_words: bool,
    /// If they came from an AnnData, `X` or their key in `obsm`.
    pub representation: Option<String>,
    /// The numbers in each vector.
    pub dim: usize,
    /// A distinct name for each of those, or none.
    pub columns: Vec<String>,
    /// Of shape `[labels.len(), dim]`. They are finite, or under [`Fill::Mean`](crate::Fill) NaN.
    pub values: Values,
    /// What rounding to 32 bits took from each dense number. Empty if it took nothing.
    pub remainders: Vec<f32>,
    /// What was read and guessed.
    pub description: String,
    /// What was dropped, merged or changed.
    pub warnings: Vec<Diagnostic>,
}

/// The numbers of [`Vectors`], in the form that their file has.
#[derive(Debug, Clone, PartialEq)]
pub enum Values {
    /// Every number, row by row.
    Dense(Vec<f32>),
    /// `(row, column, value)` for each that is not 0, from 0 and in any order. Repeated ones add up.
    Sparse(Vec<(u32, u32, f32)>),
}

impl Vectors {
    /// Takes named columns that are in memory, by the rules for a file. Errors call them `name`.
    pub fn from_columns(
        name: &str,
        columns: Vec<(String, Column)>,
        options: &ReadOptions,
    ) -> Result<Self> {
        Table::read_columns(name, columns, options, table::read)
    }

    /// Takes rows of `dim` numbers, in which NaN is a missing one.
    pub fn from_dense<T: Copy + Into<f64>>(
        dim: usize,
        values: &[T],
        options: &ReadOptions,
    ) -> Result<Self> {
        let mut vectors = Builder::new(if options.transpose { 1 } else { dim })?;
        vectors.dim = dim;
        vectors.extend(values)?;
        vectors.finish("array", Notes::default(), options)
    }

    /// Takes the entries of a sparse matrix of `shape`, and numbers its rows from `first`.
    pub fn from_sparse(
        shape: [usize; 2],
        mut entries: Vec<(u32, u32, f32)>,
        first: usize,
        options: &ReadOptions,
    ) -> Result<Self> {
        refuse_columns(options)?;
        let [mut rows, mut dim] = shape;
        if options.transpose {
            (rows, dim) = (dim, rows);
            entries.iter_mut().for_each(|it| *it = (it.1, it.0, it.2));
        }
        let vectors = Self::new(
            [rows, dim],
            Values::Sparse(entries),
            first,
            Vec::new(),
            Vec::new(),
        );
        Ok(vectors.described("sparse matrix", Notes::default()))
    }

    /// Names the rows. Those whose label is empty or repeated get one that tells them apart.
    /// Repeats get no warning if there are [`groups`](Self::groups).
    pub fn set_labels(&mut self, mut labels: Vec<String>) {
        (self.warnings).extend(name_rows(&mut labels, !self.groups.is_empty()));
        (self.labels, self.is_numbered) = (labels, false);
    }

    /// Without `labels`, the rows are numbered from `first`.
    fn new(
        [rows, dim]: [usize; 2],
        values: Values,
        first: usize,
        labels: Vec<String>,
        groups: Vec<Vec<String>>,
    ) -> Self {
        let (count, length) = (count(rows, "vector"), count(dim, "number"));
        let mut vectors = Self {
            labels: Vec::new(),
            is_numbered: true,
            label_column: String::new(),
            groups,
            group_column: String::new(),
            is_words: false,
            representation: None,
            dim,
            columns: Vec::new(),
            values,
            remainders: Vec::new(),
            description: format!("{count} of {length}"),
            warnings: Vec::new(),
        };
        if labels.is_empty() {
            vectors.labels = (first..first + rows).map(|row| row.to_string()).collect();
            vectors.description += &format!(", rows numbered from {first}");
        } else {
            vectors.set_labels(labels);
        }
        vectors
    }

    /// Puts what held the vectors before what is said of them.
    fn described(mut self, format: &str, notes: Notes) -> Self {
        self.description = format!("{}, {}", notes.describe(format), self.description);
        self.warnings.splice(..0, notes.warnings);
        self
    }
}

fn refuse_columns(options: &ReadOptions) -> Result<()> {
    let refusal = |setting| Error::about(&[setting], "is for tables, and this is none");
    if options.group.is_some() {
        let remedy = "save the vectors as a table, with a column for the sets";
        return Err(refusal(settings::GROUP).remedy(remedy));
    }
    options
        .columns
        .is_empty()
        .then_some(())
        .ok_or_else(|| refusal(settings::COLUMNS))
}

/// Whether the file at `path` shows a format that holds nothing but vectors.
pub(crate) fn has_own_format(path: &Path, options: &ReadOptions) -> Result<bool> {
    let source = Source::open(path)?;
    let head = source.head();
    if source.is_sparse_matrix() || head.starts_with(npy::MAGIC) || binary::is_evident(head) {
        return Ok(true);
    } else if source.table_format().is_some() {
        return Ok(false);
    }
    let mut text = Text::new(source, options, Damage::Count)?;
    let sample = text.sample()?;
    Ok(matrix_market::is_evident(sample) || word_lines::is_evident(sample))
}

/// Reads word2vec text or binary, GloVe, fastText `.vec`, `.npy`, a sparse matrix, or a table of any kind. With an
/// [`AnnDataReader`] it reads `.h5ad` too.
pub fn read_vectors(path: &Path, options: &ReadOptions) -> Result<Vectors> {
    let options = ReadOptions {
        is_item_table: true,
        ..options.clone()
    };
    read(path, &options).map_err(|error| error.in_file(path))
}

fn read(path: &Path, options: &ReadOptions) -> Result<Vectors> {
    if let Some(reader) = AnnDataReader::of(path)? {
        // A misspelt column should not cost a whole run.
        let shown = Vec::from_iter(options.shown.iter().map(|it| it.1.as_str()));
        if !shown.is_empty() {
            (reader.columns)(path, &shown)?;
        }
        return (reader.vectors)(path, options);
    }
    options.refuse_use_rep()?;
    let source = Source::open(path)?;
    match options.format {
        _ if source.is_sparse_matrix() => return npz::read(source, options),
        Some(Format::Npy) => return read_array(source, options),
        Some(Format::Word2VecBinary) => return binary::read(source, options),
        None if source.head().starts_with(npy::MAGIC) => return read_array(source, options),
        None if binary::is_evident(source.head()) => return binary::read(source, options),
        _ => {}
    }
    let mut text = match Opened::new(source, options, Damage::Count)? {
        Opened::Text(text) => *text,
        Opened::Records(table) => return table.read(options, table::read),
    };
    let describes_table = options.separator.is_some_and(|separator| separator != ' ')
        || options.source.is_some()
        || !options.columns.is_empty()
        || options.decimal == Some(',');
    match options.format {
        Some(Format::MatrixMarket) => sparse::read(text, options),
        None if text.extension() == "mtx" || matrix_market::is_evident(text.sample()?) => {
            sparse::read(text, options)
        }
        Some(Format::Word2Vec) => word_lines::read(text, options),
        None if !describes_table && word_lines::is_evident(text.sample()?) => {
            word_lines::read(text, options)
        }
        None | Some(Format::Table) => table::read(Table::open(text, options)?, options),
        Some(other) => {
            let cause = format!("the format {other} does not hold vectors");
            Err(Error::new(cause).remedy(settings::OTHER_FORMAT))
        }
    }
}

fn read_array(mut source: Source, options: &ReadOptions) -> Result<Vectors> {
    let header = npy::Header::read(&mut source)?;
    let (rows, columns) = header.matrix()?;
    let mut vectors = Builder::new(if options.transpose { rows } else { columns })?;
    header.each_block(&mut source, |block| vectors.extend(block))?;
    vectors.dim = columns;
    if header.by_columns {
        vectors.dim = rows;
        vectors.transpose();
    }
    vectors.finish("NumPy array", source.notes, options)
}
