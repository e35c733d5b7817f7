//! Files that have their index at the end, and so cannot be read as a stream.

use std::fs::File;
use std::sync::atomic::Ordering;

use super::{Source, read_block};
use crate::error::{Error, Result};
use crate::{Format, limits};

impl Source {
    /// Parquet or Xlsx, if the bytes are in one of those formats.
    pub fn table_format(&self) -> Option<Format> {
        if self.head().starts_with(b"PAR1\x15") {
            return Some(Format::Parquet);
        }
        // Programs put a workbook's parts in any order.
        let parts = ["[Content_Types].xml", "_rels/", "docProps/", "xl/"];
        self.is_archive_of(&parts).then_some(Format::Xlsx)
    }

    /// Whether this is SciPy's archive of a sparse matrix.
    pub fn is_sparse_matrix(&self) -> bool {
        self.is_archive_of(&["indices.npy", "row.npy"])
    }

    /// Whether this is a zip archive whose first member's name starts with one of `names`.
    fn is_archive_of(&self, names: &[&str]) -> bool {
        let first = self.head().get(30..).unwrap_or_default();
        let is_first = |name: &&str| first.starts_with(name.as_bytes());
        self.head().starts_with(b"PK\x03\x04") && names.iter().any(is_first)
    }

    /// A file to seek in, in place of reading this, unless it is compressed or a pipe.
    pub fn take_file(&mut self) -> Result<Option<File>> {
        if let Some(file) = &self.file {
            (self.stored_bytes).store(file.metadata()?.len(), Ordering::Relaxed);
        }
        Ok(self.file.take())
    }

    /// All the bytes of this file, which a message calls `what`.
    pub fn hold(&mut self, what: &str) -> Result<Vec<u8>> {
        let (mut whole, mut has_more) = (Vec::new(), true);
        while has_more {
            has_more = read_block(&mut *self, 1 << 20, &mut whole)?;
            if whole.len() as u64 > self.most_expanded().min(limits::WHOLE_BYTES as u64) {
                let cause = format!("this {what} is too large to hold in memory");
                return Err(Error::new(cause).remedy("give it as a plain file"));
            }
        }
        Ok(whole)
    }
}
