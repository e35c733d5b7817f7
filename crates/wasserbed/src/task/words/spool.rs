//! Word numbers in a temporary file, so that a corpus can be read again without being in memory.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;

use crate::{Error, Result};

const BUFFERED: usize = 1 << 16;

/// A list of numbers on disk. The file has no name, so it is gone however the process ends.
#[derive(Debug)]
pub(super) struct Spool {
    file: File,
    written: u64,
    buffer: Vec<u32>,
}

impl Spool {
    pub fn new() -> Result<Self> {
        let file = tempfile::tempfile().map_err(unusable)?;
        Ok(Self {
            file,
            written: 0,
            buffer: Vec::with_capacity(BUFFERED),
        })
    }

    pub fn len(&self) -> u64 {
        self.written + self.buffer.len() as u64
    }

    pub fn push(&mut self, number: u32) -> Result<()> {
        if self.buffer.len() == BUFFERED {
            self.flush()?;
        }
        self.buffer.push(number);
        Ok(())
    }

    /// The numbers at these places, as far as there are any.
    pub fn read(&mut self, places: Range<u64>) -> Result<Vec<u32>> {
        self.flush()?;
        let mut numbers =
            vec![0; places.end.min(self.written).saturating_sub(places.start) as usize];
        self.seek(places.start)?;
        self.file
            .read_exact(bytemuck::cast_slice_mut(&mut numbers))
            .map_err(unusable)?;
        Ok(numbers)
    }

    /// Calls `visit` on all the numbers, a block at a time, with the share that came before it.
    pub fn scan(&mut self, mut visit: impl FnMut(Vec<u32>, f64) -> Result<()>) -> Result<()> {
        const BLOCK: usize = 1 << 20;
        let length = self.len();
        (0..length).step_by(BLOCK).try_for_each(|start| {
            visit(
                self.read(start..start + BLOCK as u64)?,
                start as f64 / length as f64,
            )
        })
    }

    fn flush(&mut self) -> Result<()> {
        self.seek(self.written)?;
        self.file
            .write_all(bytemuck::cast_slice(&self.buffer))
            .map_err(unusable)?;
        self.written = self.len();
        self.buffer.clear();
        Ok(())
    }

    fn seek(&mut self, place: u64) -> Result<u64> {
        self.file
            .seek(SeekFrom::Start(place * size_of::<u32>() as u64))
            .map_err(unusable)
    }
}

fn unusable(cause: std::io::Error) -> Error {
    let folder = std::env::temp_dir();
    Error::resources(format!(
        "cannot keep the corpus in a temporary file in {}: {cause}; it takes 8 bytes a word, and TMPDIR sets the folder",
        folder.display()
    ))
}
