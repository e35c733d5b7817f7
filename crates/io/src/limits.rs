//! What a file may ask of the readers. `docs/input.md` states the same figures.

use crate::error::{Error, Result};

/// Bytes in a line, in a quoted cell, and in a word of a corpus.
pub(crate) const LINE_BYTES: usize = 16 << 20;
/// Lines in a quoted cell, unless it is of a corpus or each row is an item.
pub(crate) const CELL_LINES: usize = 1000;
/// Bytes of a file that is held whole: GraphML, GEXF, GML, a workbook, or zip or Parquet from a pipe.
pub(crate) const WHOLE_BYTES: usize = 2 << 30;
/// Depth of XML elements and GML lists.
pub(crate) const NESTING: usize = 64;
/// Layers of compression, as in a gzip file inside a zip archive.
pub(crate) const COMPRESSION_LAYERS: usize = 3;
/// Any compressed file may expand to this many bytes.
pub(crate) const FREE_EXPANSION_BYTES: u64 = 64 << 20;
/// Past that, the bytes that one compressed byte may become.
pub(crate) const EXPANSION_RATIO: u64 = 500;
/// Columns of a joined table that are tried as its key.
pub(crate) const ITEM_COLUMNS: usize = 256;
/// Columns in Parquet, and keys in JSON.
pub(crate) const RECORD_COLUMNS: usize = 1 << 16;
/// Numbers in a vector.
pub(crate) const DIMENSIONS: usize = 1 << 20;

/// The bytes that a file of `stored_bytes` may expand to.
pub(crate) fn most_expanded(stored_bytes: u64) -> u64 {
    (stored_bytes.saturating_mul(EXPANSION_RATIO)).max(FREE_EXPANSION_BYTES)
}

/// Refuses a count of nodes, declared on `line`, that would take far more memory than the file's
/// `rows` account for.
pub(crate) fn check_declared_nodes(nodes: u64, rows: u64, line: u64) -> Result<()> {
    let most = rows.saturating_mul(20).saturating_add(1_000_000);
    let most = most.min(u32::MAX.into());
    if nodes <= most {
        return Ok(());
    }
    let cause =
        format!("{nodes} nodes are declared, and the limit for a file of this length is {most}");
    Err(Error::at(line, cause).remedy("correct the count, or list the edges alone"))
}

pub(crate) fn too_deep() -> Error {
    Error::new(format!("the nesting is deeper than the limit of {NESTING}"))
        .remedy("check that this file is a graph")
}

/// The error for a `unit`, such as a line, of over [`LINE_BYTES`].
pub(crate) fn too_long(unit: &str) -> Error {
    let most = LINE_BYTES >> 20;
    Error::new(format!("a {unit} is longer than the limit of {most} MiB"))
        .remedy("check that this is the right file")
}
