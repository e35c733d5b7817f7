//! A safetensors file with one JSON description and checksums.
//!
//! The tensor `checksums` holds CRC-32s: of the description, then, for each other tensor in the
//! order of their names, of its name, type and shape, and of each block of its data. Blocks let a
//! query check only what it reads. A file without the tensor is not checked.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memmap2::Mmap;
use ndarray::Array2;
use safetensors::{Dtype, SafeTensors};
use serde_json::{Map, Value, json};

use crate::{Error, Result};

/// The version that is written. All earlier ones are read.
pub(crate) const FORMAT: u64 = 3;
const DESCRIPTION_KEY: &str = "wasserbed";
const CHECKSUMS: &str = "checksums";
const BLOCK: usize = 1 << 16;

const _: () = assert!(cfg!(target_endian = "little"), "tensors are used in place");

/// A type of number that a tensor can hold.
pub(crate) trait Element: bytemuck::Pod {
    const DTYPE: Dtype;
}

macro_rules! elements {
    ($($type:ty = $dtype:ident),+) => {
        $(impl Element for $type {
            const DTYPE: Dtype = Dtype::$dtype;
        })+
    };
}

elements!(
    u8 = U8,
    i8 = I8,
    u16 = U16,
    u32 = U32,
    u64 = U64,
    f32 = F32,
    f64 = F64
);

/// A tensor to write.
pub(crate) struct Tensor<'a> {
    name: String,
    dtype: Dtype,
    shape: Vec<usize>,
    pub data: &'a [u8],
}

impl<'a> Tensor<'a> {
    pub fn new<T: Element>(name: &str, shape: &[usize], values: &'a [T]) -> Self {
        Self {
            name: name.into(),
            dtype: T::DTYPE,
            shape: shape.into(),
            data: bytemuck::cast_slice(values),
        }
    }

    /// The same, as a part of a model within another.
    pub fn under(mut self, prefix: &str) -> Self {
        self.name.insert_str(0, prefix);
        self
    }

    pub fn flat<T: Element>(name: &'a str, values: &'a [T]) -> Self {
        Self::new(name, &[values.len()], values)
    }

    pub fn matrix<T: Element>(name: &'a str, values: &'a Array2<T>) -> Self {
        Self::new(
            name,
            values.shape(),
            values.as_slice().expect("the layout is standard"),
        )
    }
}

fn heading_checksum(name: &str, dtype: Dtype, shape: &[usize]) -> u32 {
    crc32fast::hash(json!([name, dtype, shape]).to_string().as_bytes())
}

/// Streams the file; the library's own writers want a path or all of it in memory.
pub(crate) fn write(
    writer: &mut impl Write,
    description: &Value,
    mut tensors: Vec<Tensor>,
) -> io::Result<()> {
    let description = description.to_string();
    tensors.sort_by(|a, b| a.name.cmp(&b.name));
    let mut checksums = vec![crc32fast::hash(description.as_bytes())];
    for tensor in &tensors {
        checksums.push(heading_checksum(&tensor.name, tensor.dtype, &tensor.shape));
        checksums.extend(tensor.data.chunks(BLOCK).map(crc32fast::hash));
    }
    let mut tensors: Vec<Tensor> = tensors;
    tensors.push(Tensor::flat(CHECKSUMS, &checksums));
    // Wide types go first, which keeps every tensor aligned.
    tensors.sort_by_key(|tensor| std::cmp::Reverse(tensor.dtype.bitsize()));

    let mut header = Map::new();
    header.insert(
        "__metadata__".into(),
        json!({ DESCRIPTION_KEY: description }),
    );
    let mut end = 0;
    for tensor in &tensors {
        let offsets = [end, end + tensor.data.len()];
        let entry =
            json!({ "dtype": tensor.dtype, "shape": tensor.shape, "data_offsets": offsets });
        header.insert(tensor.name.clone(), entry);
        end = offsets[1];
    }
    let mut header = Value::Object(header).to_string().into_bytes();
    header.resize(header.len().next_multiple_of(8), b' ');
    writer.write_all(&(header.len() as u64).to_le_bytes())?;
    writer.write_all(&header)?;
    tensors
        .iter()
        .try_for_each(|tensor| writer.write_all(tensor.data))
}

/// Opens a file and reads its description alone. `None` if it is no file of ours.
pub(super) fn peek(path: &Path) -> io::Result<Option<(File, Value)>> {
    /// The format's own limit.
    const LONGEST_HEADER: u64 = 100_000_000;
    // Opening a pipe would wait for its writer.
    if !path.metadata()?.is_file() {
        return Ok(None);
    }
    let file = File::open(path)?;
    let description = || {
        let mut length = [0; 8];
        (&file).read_exact(&mut length).ok()?;
        let length = Some(u64::from_le_bytes(length)).filter(|&it| it <= LONGEST_HEADER)?;
        let header: Value =
            serde_json::from_reader(io::BufReader::new((&file).take(length))).ok()?;
        serde_json::from_str(header["__metadata__"][DESCRIPTION_KEY].as_str()?).ok()
    };
    Ok(description().map(|description| (file, description)))
}

#[derive(Debug)]
pub(crate) enum Bytes {
    Mapped(Mmap),
    Owned(Vec<u8>),
}

impl Bytes {
    fn as_slice(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Owned(bytes) => bytes,
        }
    }
}

/// Numbers in memory, or in place in a file.
#[derive(Debug)]
pub(crate) enum Floats {
    Owned(Vec<f32>),
    InFile(Arc<Bytes>, Range<usize>),
}

impl Floats {
    pub fn as_slice(&self) -> &[f32] {
        match self {
            Self::Owned(values) => values,
            Self::InFile(bytes, range) => bytemuck::cast_slice(&bytes.as_slice()[range.clone()]),
        }
    }
}

/// Where a tensor lies in its file.
#[derive(Clone)]
struct Entry {
    shape: Vec<usize>,
    dtype: Dtype,
    range: Range<usize>,
    block_checksums: Option<Vec<u32>>,
}

/// An open file, whose data is checked as it is asked for.
pub(crate) struct TensorFile {
    pub path: PathBuf,
    pub description: Value,
    pub format: u64,
    bytes: Arc<Bytes>,
    entries: HashMap<String, Entry>,
}

impl TensorFile {
    /// Reads the whole file, which may then change or go.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(Error::file("read", path))?;
        Self::parse(path, Bytes::Owned(bytes))
    }

    /// Maps the file, if it is one that can be mapped.
    pub fn map(path: &Path) -> Result<Self> {
        match path.is_file().then(|| File::open(path).ok()).flatten() {
            Some(file) => Self::of_open(path, &file),
            None => Self::read(path),
        }
    }

    /// [`Self::map`] for a regular file that is open, and may no longer be at `path`.
    pub fn of_open(path: &Path, mut file: &File) -> Result<Self> {
        // SAFETY: the map is read-only, and this crate replaces a file by renaming another over it,
        // never in place. A caller who asks for a lasting map is told to do the same.
        if let Ok(map) = unsafe { Mmap::map(file) } {
            return Self::parse(path, Bytes::Mapped(map));
        }
        let mut bytes = Vec::new();
        let read = file.rewind().and_then(|()| file.read_to_end(&mut bytes));
        read.map_err(Error::file("read", path))?;
        Self::parse(path, Bytes::Owned(bytes))
    }

    pub fn parse(path: &Path, bytes: Bytes) -> Result<Self> {
        let (header_length, header) =
            SafeTensors::read_metadata(bytes.as_slice()).map_err(|cause| {
                match bytes.as_slice() {
                    [] => Error::model(path, "is empty, not a model"),
                    [_, _, _, _, 0, 0, 0, 0, b'{', ..] => damaged(
                        path,
                        &format!("it is cut short, or its header is broken: {cause}"),
                    ),
                    _ => Error::model(path, "is not a model, or is damaged; training makes one"),
                }
            })?;
        let text = (header.metadata().as_ref()).and_then(|metadata| metadata.get(DESCRIPTION_KEY)).ok_or_else(|| {
            Error::model(path, "is a safetensors file, but not a wasserbed model: it has no \"wasserbed\" metadata")
        })?;
        let description: Value =
            serde_json::from_str(text).map_err(|_| damaged(path, "its metadata is not JSON"))?;
        // Before the checksums, which a later format may lay out differently.
        let format = match description["format"].as_u64() {
            None | Some(0) => return Err(damaged(path, "its metadata gives no format version")),
            Some(format) if format > FORMAT => {
                let problem = format!(
                    "has format {format}, from a newer version of wasserbed; this one reads up to format {FORMAT}, so upgrade it"
                );
                return Err(Error::model(path, problem));
            }
            Some(format) => format,
        };
        let start = size_of::<u64>() + header_length;
        let entries = header.tensors().into_iter().map(|(name, info)| {
            let range = start + info.data_offsets.0..start + info.data_offsets.1;
            (
                name,
                Entry {
                    shape: info.shape.clone(),
                    dtype: info.dtype,
                    range,
                    block_checksums: None,
                },
            )
        });
        let mut file = Self {
            path: path.into(),
            description,
            format,
            bytes: Arc::new(bytes),
            entries: entries.collect(),
        };
        file.assign_checksums(text)
            .ok_or_else(|| file.mismatch("header"))?;
        Ok(file)
    }

    fn assign_checksums(&mut self, description: &str) -> Option<()> {
        let Some(entry) = self.entries.remove(CHECKSUMS) else {
            return Some(());
        };
        let checksums: Vec<u32> = bytemuck::pod_collect_to_vec(&self.bytes.as_slice()[entry.range]);
        let mut checksums = checksums.into_iter();
        let mut sound = checksums.next()? == crc32fast::hash(description.as_bytes());
        let mut entries: Vec<_> = self.entries.iter_mut().collect();
        entries.sort_by_key(|(name, _)| *name);
        for (name, entry) in entries {
            sound &= checksums.next()? == heading_checksum(name, entry.dtype, &entry.shape);
            let blocks = (0..entry.range.len().div_ceil(BLOCK)).map(|_| checksums.next());
            entry.block_checksums = Some(blocks.collect::<Option<_>>()?);
        }
        (sound && checksums.next().is_none()).then_some(())
    }

    /// The tensors whose names start with `prefix`, as a file of their own.
    pub fn under(&self, prefix: &str, description: Value) -> Self {
        let own = |(name, entry): (&String, &Entry)| {
            Some((name.strip_prefix(prefix)?.into(), entry.clone()))
        };
        Self {
            path: self.path.clone(),
            description,
            format: self.format,
            bytes: self.bytes.clone(),
            entries: self.entries.iter().filter_map(own).collect(),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    pub fn has_typed<T: Element>(&self, name: &str) -> bool {
        self.shape::<T>(name).is_ok()
    }

    /// Fails unless the file has this tensor, of this type.
    pub fn shape<T: Element>(&self, name: &str) -> Result<&[usize]> {
        let entry = self
            .entries
            .get(name)
            .filter(|entry| entry.dtype == T::DTYPE);
        let lack = || self.damaged(&format!("it has no tensor {name:?} of type {:?}", T::DTYPE));
        Ok(&entry.ok_or_else(lack)?.shape)
    }

    /// The bytes `within` a tensor, or all of them, once their blocks have passed the check.
    pub fn bytes<T: Element>(&self, name: &str, within: Option<Range<usize>>) -> Result<&[u8]> {
        self.shape::<T>(name)?;
        self.checked(name, within)
    }

    fn checked(&self, name: &str, within: Option<Range<usize>>) -> Result<&[u8]> {
        let entry = &self.entries[name];
        let data = &self.bytes.as_slice()[entry.range.clone()];
        let within = within.unwrap_or(0..data.len());
        let blocks = data
            .chunks(BLOCK)
            .zip(entry.block_checksums.iter().flatten());
        let mut blocks = blocks
            .take(within.end.div_ceil(BLOCK))
            .skip(within.start / BLOCK);
        if blocks.any(|(block, &checksum)| crc32fast::hash(block) != checksum) {
            return Err(self.mismatch(name));
        }
        Ok(&data[within])
    }

    /// A checked copy of a tensor.
    pub fn values<T: Element>(&self, name: &str) -> Result<Vec<T>> {
        Ok(bytemuck::pod_collect_to_vec(self.bytes::<T>(name, None)?))
    }

    /// [`Self::values`] of the shape `[length]`.
    pub fn vector<T: Element>(&self, name: &str, length: usize) -> Result<Vec<T>> {
        match self.shape::<T>(name)? == [length] {
            true => self.values(name),
            false => Err(self.invalid(name)),
        }
    }

    /// [`Self::values`] of the shape `[rows, any]`.
    pub fn matrix<T: Element>(&self, name: &str, rows: usize) -> Result<Array2<T>> {
        let columns = self.shape::<T>(name)?.last().copied().unwrap_or(0);
        Array2::from_shape_vec((rows, columns), self.values(name)?).map_err(|_| self.invalid(name))
    }

    /// A checked tensor, in place if it is aligned.
    pub fn floats(&self, name: &str) -> Result<Floats> {
        let bytes = self.bytes::<f32>(name, None)?;
        Ok(match bytemuck::try_cast_slice::<u8, f32>(bytes) {
            Ok(_) => Floats::InFile(self.bytes.clone(), self.entries[name].range.clone()),
            Err(_) => Floats::Owned(bytemuck::pod_collect_to_vec(bytes)),
        })
    }

    pub fn has_checksums(&self) -> bool {
        (self.entries.values()).all(|entry| entry.block_checksums.is_some())
    }

    /// Checks the tensors that a model does not use, such as a checkpoint's.
    pub fn check_others(&self, used: &[&str]) -> Result<()> {
        let mut others = (self.entries.keys()).filter(|name| !used.contains(&name.as_str()));
        others.try_for_each(|name| self.checked(name, None).map(drop))
    }

    pub fn invalid(&self, name: &str) -> Error {
        self.damaged(&format!("its tensor {name:?} does not fit the others"))
    }

    pub fn damaged(&self, cause: &str) -> Error {
        damaged(&self.path, cause)
    }

    fn mismatch(&self, part: &str) -> Error {
        self.damaged(&format!(
            "the checksum of its {part} is wrong; after an edit on purpose, drop the tensor {CHECKSUMS:?}"
        ))
    }
}

fn damaged(path: &Path, cause: &str) -> Error {
    Error::model(
        path,
        format!("is damaged ({cause}); copy it again, or train it again"),
    )
}
