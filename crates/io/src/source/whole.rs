//! Files that have their index at the end, and so cannot be read as a stream.

use std::io::Read;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Error, Result};
use crate::{Format, limits};

/// The binary format of tables that starts with `head`.
pub(super) fn table_format(head: &[u8]) -> Option<Format> {
    if head.starts_with(b"PAR1\x15") {
        return Some(Format::Parquet);
    }
    let first_member = head.get(30..).filter(|_| head.starts_with(b"PK\x03\x04"))?;
    // Programs put a workbook's parts in any order.
    let parts = ["[Content_Types].xml", "_rels/", "docProps/", "xl/"];
    let is_first = |part: &&str| first_member.starts_with(part.as_bytes());
    parts.iter().any(is_first).then_some(Format::Xlsx)
}

/// Whether `head` starts SciPy's archive of a sparse matrix.
pub(super) fn is_sparse_matrix(head: &[u8]) -> bool {
    let first_member = head.get(30..).filter(|_| head.starts_with(b"PK\x03\x04"));
    let is_first = |name: &&str| first_member.is_some_and(|it| it.starts_with(name.as_bytes()));
    ["indices.npy", "row.npy"].iter().any(is_first)
}

/// All of `reader`, for which `stored_bytes` counts what the file itself has given.
pub(super) fn hold(reader: &mut dyn Read, stored_bytes: &AtomicU64, what: &str) -> Result<Vec<u8>> {
    let mut whole = Vec::new();
    while reader.take(1 << 20).read_to_end(&mut whole)? > 0 {
        let most = limits::most_expanded(stored_bytes.load(Ordering::Relaxed));
        if whole.len() as u64 > most.min(limits::WHOLE_BYTES as u64) {
            let cause = format!("this {what} is too large to hold in memory");
            return Err(Error::new(cause).remedy("give it as a plain file"));
        }
    }
    Ok(whole)
}
