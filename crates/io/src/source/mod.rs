//! From a path to bytes ([`Source`]), and from bytes to lines ([`Text`]).

mod compression;
mod decode;
mod foreign;
mod members;
mod read_ahead;
mod text;
mod whole;
mod zip;

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) use decode::{Damage, NAME_ENCODING};
pub(crate) use foreign::HDF5;
pub(crate) use text::{Text, newlines};

use crate::error::{Error, Result};
use crate::notes::Notes;
use crate::{limits, stop};

type Reader = Box<dyn Read + Send>;

/// Enough of a file's start to tell its format.
const HEAD_BYTES: usize = 64 << 10;

/// A file's bytes, decompressed.
pub(crate) struct Source {
    head: Cursor<Vec<u8>>,
    tail: Reader,
    /// The same bytes, if they are in a file that is not compressed.
    file: Option<File>,
    /// The file's name in lower case; for an archive, its member's.
    name: String,
    stored_bytes: Arc<AtomicU64>,
    bytes_read: u64,
    limit_expansion: bool,
    pub notes: Notes,
}

impl Source {
    /// Opens a file whose contents will be held in memory, so that its expansion is limited.
    pub fn open(path: &Path) -> Result<Self> {
        let mut seekable = None;
        let mut stored: Reader = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            let file = File::open(path)?;
            let kind = file.metadata()?.file_type();
            if kind.is_dir() {
                let remedy = "give one file, and join the parts of a Parquet folder into one first";
                let error = io::Error::from(io::ErrorKind::IsADirectory);
                return Err(Error::from(error).remedy(remedy));
            } else if kind.is_file() {
                seekable = Some(file.try_clone()?);
            }
            Box::new(file)
        };
        let stored_bytes = Arc::new(AtomicU64::new(0));
        let name = path.file_name().unwrap_or_default();
        let mut source = Self {
            head: Cursor::default(),
            stored_bytes: stored_bytes.clone(),
            tail: reader(move |buffer| {
                // A signal cuts a wait for a pipe short, and the read is then tried again.
                stop::check().map_err(io::Error::other)?;
                let length = stored.read(buffer)?;
                stored_bytes.fetch_add(length as u64, Ordering::Relaxed);
                Ok(length)
            }),
            file: seekable,
            name: name.to_string_lossy().to_lowercase(),
            bytes_read: 0,
            limit_expansion: true,
            notes: Notes::default(),
        };
        let layers = limits::COMPRESSION_LAYERS;
        for _ in 0..=layers {
            read_block(&mut source.tail, HEAD_BYTES, source.head.get_mut())?;
            if source.table_format().is_some() || source.is_sparse_matrix() {
                return Ok(source);
            } else if !source.decompress()? {
                return foreign::refuse(source.head()).map(|()| source);
            }
        }
        let cause = format!("it is compressed more than {layers} times over");
        Err(Error::new(cause).remedy("decompress it first"))
    }

    /// Opens a file that may expand to any size.
    pub fn stream(path: &Path) -> Result<Self> {
        let mut source = Self::open(path)?;
        source.limit_expansion = false;
        // So far, the only notes are the layers of compression.
        if source.notes.has_facts() && source.head().len() == HEAD_BYTES {
            let mut tail = source.tail;
            source.tail = read_ahead::spawn(move |sink| read_ahead::send(&mut tail, sink))?;
        }
        Ok(source)
    }

    /// The first bytes, however many have been read.
    pub fn head(&self) -> &[u8] {
        self.head.get_ref()
    }

    /// The bytes that what has been read, or taken as a file, may expand to.
    pub fn most_expanded(&self) -> u64 {
        limits::most_expanded(self.stored_bytes.load(Ordering::Relaxed))
    }

    /// The name's ending, before any that stands for compression.
    pub fn extension(&self) -> &str {
        extension(&self.name)
    }
}

/// The ending of a `name` in lower case, before any that stands for compression.
pub(crate) fn extension(name: &str) -> &str {
    let (_, endings) = name.split_once('.').unwrap_or_default();
    let is_format = |ending: &&str| !["gz", "bz2", "zst", "zip"].contains(ending);
    endings.rsplit('.').find(is_format).unwrap_or("")
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        stop::check().map_err(io::Error::other)?;
        let length = match self.head.read(buffer)? {
            0 => self.tail.read(buffer)?,
            length => length,
        };
        self.bytes_read += length as u64;
        if self.limit_expansion && self.bytes_read > self.most_expanded() {
            let ratio = limits::EXPANSION_RATIO;
            let cause = format!("it expands to over {ratio} times its size, which is the limit");
            let error = Error::new(cause).remedy("if you trust it, decompress it first");
            return Err(io::Error::other(error));
        }
        Ok(length)
    }
}

/// Appends `length` bytes of `reader` to `block`. Returns false if the reader ends first.
pub(crate) fn read_block(
    reader: impl Read,
    length: usize,
    block: &mut Vec<u8>,
) -> io::Result<bool> {
    Ok(reader.take(length as u64).read_to_end(block)? == length)
}

/// A reader that calls `read`.
fn reader(read: impl FnMut(&mut [u8]) -> io::Result<usize> + Send + 'static) -> Reader {
    struct Calls<F>(F);

    impl<F: FnMut(&mut [u8]) -> io::Result<usize>> Read for Calls<F> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0(buffer)
        }
    }

    Box::new(Calls(read))
}
