use std::fmt;
use std::str::FromStr;

use crate::Setting;
use crate::error::{Error, quoted};

/// Overrides for what the readers would guess. Each `None` is guessed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// The file's format.
    pub format: Option<Format>,
    /// The text's encoding, by any name that browsers know: `utf-8`, `latin1`, `shift_jis`.
    pub encoding: Option<String>,
    /// The character between columns. A space stands for any run of spaces and tabs.
    pub separator: Option<char>,
    /// The decimal mark: a point or a comma.
    pub decimal: Option<char>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// Lines to pass over at the top of the file.
    pub skip_rows: Option<usize>,
    /// The column of each row's first item, by name or by number from 1. For vectors and
    /// documents it is the column of labels, and `none` says that there is none.
    pub source: Option<String>,
    /// The column of each row's second item, or of its class.
    pub target: Option<String>,
    /// The column, or the edge attribute, of each row's number.
    pub weight: Option<String>,
    /// Gives every edge the weight 1, whatever the file holds.
    pub ignore_weights: bool,
    /// Whether the two ends of an edge are different kinds of item.
    pub sides: Sides,
    /// The column or field of a corpus that holds its text, by name or by number from 1. `none` says
    /// that the file is plain text.
    pub text_column: Option<String>,
    /// The column of the documents' titles, by name or by number from 1, or `none`.
    pub title_column: Option<String>,
    /// Ends each passage of a corpus at a line end, as [`Cut::Commas`](crate::Cut::Commas) needs.
    pub whole_lines: bool,
    /// The columns that make a vector, by name or by number from 1. A name may end in `*`.
    pub columns: Vec<String>,
    /// For an AnnData, the key in `obsm` that holds the vectors, or `X`.
    pub use_rep: Option<String>,
    /// The column that lists the sets which each vector is in, by name or by number from 1.
    pub group: Option<String>,
    /// The columns that a model was trained on. Without `columns`, a table that has them gives those. For
    /// documents they are those of the texts, the titles and the labels, or `""` where there was none.
    pub trained_columns: Vec<String>,
    /// Columns that will be shown beside the items, with the option that names each. They must exist.
    pub shown: Vec<(&'static str, String)>,
    /// The vectors are the columns, and not the rows.
    pub transpose: bool,
    /// What a vector's missing values become. Without it they are refused.
    pub fill: Option<Fill>,
    /// Each row is an item. So a row under the header may start with `#`, as Markdown does, a cell
    /// may have any number of lines, and a header that is one cell short, as R's is, leaves out the
    /// rows' names.
    pub is_item_table: bool,
}

/// What a missing value of a vector becomes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fill {
    /// Its column's mean over the vectors that a model is trained on. A reader leaves it NaN.
    Mean,
    /// 0, as for counts.
    Zero,
}

impl FromStr for Fill {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        const FILL: Setting = Setting::named("fill");
        match name {
            "mean" => Ok(Self::Mean),
            "zero" | "0" => Ok(Self::Zero),
            _ => Err(Error::about(&[FILL], "must be mean or zero")),
        }
    }
}

/// Whether the two ends of an edge are different kinds of item, as users and films are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Sides {
    /// Two kinds if the format says so, or if a header plainly names two and they share an id.
    #[default]
    Guess,
    /// Two kinds, and every edge goes from the first to the second: from a matrix's rows to its
    /// columns, or from an adjacency list's heads to their neighbours. Labels get their column's name
    /// and a colon, or else `left:` and `right:`.
    Two,
    /// One kind: a label is the same item at either end.
    One,
    /// One kind in two roles: see [`Relations::with_roles`](crate::Relations::with_roles).
    Roles,
}

/// A file format. Compression and encoding are separate matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Format {
    /// Rows and columns with any separator: an edge list, or vectors in CSV or TSV.
    Table,
    /// A node and its neighbours on each line.
    AdjacencyList,
    /// A square matrix as text, with or without labels.
    Matrix,
    /// Matrix Market.
    MatrixMarket,
    /// GraphML.
    GraphMl,
    /// The Graph Modelling Language.
    Gml,
    /// A Pajek network.
    Pajek,
    /// A word and its numbers on each line: word2vec text, GloVe, fastText `.vec`.
    Word2Vec,
    /// word2vec's binary format.
    Word2VecBinary,
    /// A NumPy array.
    Npy,
    /// Apache Parquet.
    Parquet,
    /// An Excel workbook.
    Xlsx,
    /// A JSON object or array on each line, or one array of them.
    JsonLines,
    /// Gephi's GEXF.
    Gexf,
}

/// Each format's name, then the others that it answers to.
const NAMES: [(Format, &str, &str); 14] = [
    (Format::Table, "table", "edgelist edge-list edges csv tsv"),
    (Format::AdjacencyList, "adjlist", "adjacency-list adj"),
    (Format::Matrix, "matrix", ""),
    (Format::MatrixMarket, "mtx", "matrix-market"),
    (Format::GraphMl, "graphml", ""),
    (Format::Gml, "gml", ""),
    (Format::Pajek, "pajek", "net"),
    (Format::Word2Vec, "word2vec", "glove vec fasttext"),
    (Format::Word2VecBinary, "word2vec-binary", "bin"),
    (Format::Npy, "npy", ""),
    (Format::Parquet, "parquet", ""),
    (Format::Xlsx, "xlsx", "excel"),
    (Format::JsonLines, "jsonl", "json-lines ndjson json"),
    (Format::Gexf, "gexf", ""),
];

impl Format {
    pub(crate) fn name(self) -> &'static str {
        NAMES.iter().find(|it| it.0 == self).map_or("", |it| it.1)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let lower = name.to_ascii_lowercase();
        for (format, own, others) in NAMES {
            if own == lower || others.split_whitespace().any(|other| other == lower) {
                return Ok(format);
            }
        }
        let names = NAMES.map(|(_, own, _)| own).join(", ");
        let cause = format!("{} is not a format", quoted(name));
        Err(Error::new(cause).hint(format!("choose from {names}")))
    }
}

impl ReadOptions {
    /// For vectors that come from no AnnData.
    pub fn refuse_use_rep(&self) -> Result<(), Error> {
        const USE_REP: Setting = Setting::named("use_rep");
        match self.use_rep {
            Some(_) => Err(Error::about(&[USE_REP], "is for AnnData, and this is none")),
            None => Ok(()),
        }
    }

    /// For a table in memory, about which nothing needs guessing.
    pub(crate) fn for_columns(&self) -> Self {
        Self {
            decimal: Some('.'),
            header: Some(true),
            skip_rows: Some(0),
            ..self.clone()
        }
    }
}
