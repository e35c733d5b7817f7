//! NumPy's archive: a zip file of arrays, none of which needs pickle.

use std::borrow::Cow;
use std::io::{self, Seek, Write};

use bytemuck::cast_slice;
use zip::CompressionMethod::{self, Deflated, Stored};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{Geometry, Model};

/// Labels are cut only past all three: this many letters, this many times their mean, and this many
/// letters in the padded array.
const FREE_LETTERS: usize = 100;
const TIMES_THE_MEAN: usize = 16;
const FREE_ARRAY_LETTERS: usize = 4 << 20;

/// The most letters of a label. NumPy pads each to the longest, so one could take gigabytes.
pub(super) fn label_width(model: &Model) -> usize {
    let letters: usize = model.labels().iter().map(|it| it.chars().count()).sum();
    ((TIMES_THE_MEAN * letters).max(FREE_ARRAY_LETTERS) / model.len()).max(FREE_LETTERS)
}

/// A label that is cut ends in its row, and so stays distinct.
fn cut(label: &str, row: usize, width: usize) -> Cow<'_, str> {
    if label.chars().count() <= width {
        return label.into();
    }
    let end = format!("… ({row})");
    let start = label.chars().take(width - end.chars().count());
    start.chain(end.chars()).collect()
}

pub(super) fn write(
    writer: impl Write + Seek,
    model: &Model,
    features: Option<&[f32]>,
) -> io::Result<()> {
    let (geometry, items) = (model.geometry(), model.len());
    let mut archive = Archive(ZipWriter::new(writer));
    let (whole, width) = (model.labels().iter(), label_width(model));
    let labels = Vec::from_iter(
        whole
            .clone()
            .enumerate()
            .map(|(row, it)| cut(it, row, width)),
    );
    archive.strings("labels", &[items], labels.iter().map(|label| &**label))?;
    if !whole.clone().eq(&labels) {
        let (mut bytes, mut offsets) = (Vec::new(), vec![0]);
        for label in whole {
            bytes.extend(label.bytes());
            offsets.push(bytes.len() as u64);
        }
        archive.numbers("label_bytes", "u1", &[bytes.len()], &bytes)?;
        archive.numbers("label_offsets", "u8", &[items + 1], cast_slice(&offsets))?;
    }
    let shape = [items, geometry.points, geometry.dim];
    archive.numbers("points", "f4", &shape, cast_slice(model.points()))?;
    if let Some(features) = features {
        let shape = [items, features.len() / items];
        archive.numbers("features", "f4", &shape, cast_slice(features))?;
    }
    if let Some(counts) = model.counts() {
        archive.numbers("counts", "u8", &[items], cast_slice(counts))?;
    }
    archive.strings("ground", &[], [&*geometry.ground.to_string()].into_iter())?;
    archive.numbers("bounded", "b1", &[], &[geometry.bounded.into()])?;
    let Geometry { p, reg, scale, .. } = *geometry;
    for (name, value) in [("p", p), ("reg", reg), ("scale", scale)] {
        archive.numbers(name, "f8", &[], &value.to_ne_bytes())?;
    }
    archive.0.finish()?;
    Ok(())
}

struct Archive<W: Write + Seek>(ZipWriter<W>);

impl<W: Write + Seek> Archive<W> {
    fn numbers(&mut self, name: &str, kind: &str, shape: &[usize], bytes: &[u8]) -> io::Result<()> {
        self.start(name, kind, shape, Stored)?;
        self.0.write_all(bytes)
    }

    /// NumPy pads every string to the longest, which compression undoes.
    fn strings<'a>(
        &mut self,
        name: &str,
        shape: &[usize],
        strings: impl Iterator<Item = &'a str> + Clone,
    ) -> io::Result<()> {
        let lengths = strings.clone().map(|string| string.chars().count());
        let width = lengths.fold(1, usize::max);
        self.start(name, &format!("U{width}"), shape, Deflated)?;
        let mut writer = io::BufWriter::new(&mut self.0);
        for string in strings {
            let mut letters: Vec<u32> = string.chars().map(u32::from).collect();
            letters.resize(width, 0);
            writer.write_all(cast_slice(&letters))?;
        }
        writer.flush()
    }

    /// Opens an array in version 1.0 of the .npy format.
    fn start(
        &mut self,
        name: &str,
        kind: &str,
        shape: &[usize],
        method: CompressionMethod,
    ) -> io::Result<()> {
        const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
        let order = if cfg!(target_endian = "little") {
            '<'
        } else {
            '>'
        };
        let shape: String = shape.iter().map(|size| format!("{size},")).collect();
        let header =
            format!("{{'descr': '{order}{kind}', 'fortran_order': False, 'shape': ({shape})}}");
        let before = MAGIC.len() + size_of::<u16>();
        let length = (before + header.len() + 1).next_multiple_of(64) - before;
        let options = SimpleFileOptions::default()
            .compression_method(method)
            .large_file(true);
        self.0.start_file(format!("{name}.npy"), options)?;
        self.0.write_all(MAGIC)?;
        self.0.write_all(&(length as u16).to_le_bytes())?;
        writeln!(self.0, "{header:0$}", length - 1)
    }
}
