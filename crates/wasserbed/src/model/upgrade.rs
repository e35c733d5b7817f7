//! All that is particular to files of formats 1 and 2.
//!
//! They have no source file, but one tensor of bytes, `task_data`, whose layout depends on the task.
//! Its numbers are little-endian. Bytes that fit no layout are another program's, and are ignored.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bytemuck::Pod;
use ndarray::{Array1, Array2};
use serde_json::{Map, Value};

use super::senses::{Senses, Use, widen};
use super::source::{KeptSource, SourceData};
use super::tensors::TensorFile;
use super::{Condensation, Fit, KeptLinks, KeptVectors, Lists, Model, are_several};
use crate::Result;

/// Gives `model` the vectors, senses or links that its old `file` has.
pub(super) fn read_task_data(file: &TensorFile, model: &mut Model) -> Result<()> {
    if !file.has_typed::<u8>("task_data") {
        return Ok(());
    }
    let (bytes, items) = (Reader(file.bytes::<u8>("task_data", None)?), model.len());
    let mut source = SourceData::default();
    match model.task() {
        Some("vectors") => source.vectors = vectors(bytes, items).map(Into::into),
        Some("words") => model.senses = senses(bytes, items, model.geometry.points).map(Into::into),
        Some("graph" | "pairs") => source.links = links(bytes, model),
        _ => {}
    }
    let components = (source.links.as_ref()).and_then(|links| components(links, model));
    model.components = components.map(Into::into);
    model.source = KeptSource::Inside(source.into());
    Ok(())
}

/// Those of a graph's fit of distances, if it has several. A subset has lost links, and so paths.
fn components(kept: &KeptLinks, model: &Model) -> Option<Vec<u32>> {
    let is_of_paths = model.task() == Some("graph") && Fit::of(model) == Fit::Distances;
    (is_of_paths && model.roles().is_none() && has_degrees(&kept.links, model))
        .then(|| Condensation::new(model.len(), &Vec::from_iter(kept.links.pairs())).0)
        .filter(|all| are_several(all))
}

fn has_degrees(links: &Lists, model: &Model) -> bool {
    let degrees = (0..model.len()).map(|row| links.get(row).len() as u64);
    degrees.eq(model.counts().unwrap_or_default().iter().copied())
}

/// The settings of an old checkpoint as they are recorded today. `None` if its recipe is gone: the
/// penalty on a cloud's width, a map whose places were not tested, paths that ignored directions, or a fit
/// of words or vectors that another has replaced.
pub(crate) fn checkpoint_settings(mut settings: Map<String, Value>) -> Option<Map<String, Value>> {
    let compactness = settings.remove("compactness");
    settings.entry("bounded").or_insert(false.into());
    let get = |name: &str| settings.get(name).unwrap_or(&Value::Null);
    let is_words = get("task") == "words" && get("recipe") == "default";
    let is_adding = !get("added").is_null();
    let is_plane_fit = get("dim").as_u64() <= Some(2) && !is_adding;
    let is_of_paths = get("task") == "graph" && get("fit") == "distances";
    let is_replaced = !get("spread").is_null()
        || (is_of_paths && get("kinds")["directed"] == true)
        || match is_words {
            true => is_plane_fit || is_adding || get("bounded") == true,
            false => is_plane_fit && get("task") == "vectors",
        };
    (!is_replaced && compactness.is_none_or(|weight| weight == 0.0)).then_some(settings)
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn many<T: Pod>(&mut self, count: usize) -> Option<Vec<T>> {
        let bytes = self.0.split_off(..count.checked_mul(size_of::<T>())?)?;
        Some(bytemuck::pod_collect_to_vec(bytes))
    }

    fn one<T: Pod>(&mut self) -> Option<T> {
        Some(bytemuck::pod_read_unaligned(
            self.0.split_off(..size_of::<T>())?,
        ))
    }
}

/// Exact vectors begin with a `u32` tag that is NaN as an `f32`, and their size. Dense ones follow as
/// `f32`; a sparse one is a `u32` count, and a `u32` column and an `f32` for each entry. Quantized
/// vectors have no tag: their mean as `f32`, then an `f32` step and `i8` codes for each.
fn vectors(mut bytes: Reader, items: usize) -> Option<KeptVectors> {
    const DENSE: u32 = u32::MAX;
    const SPARSE: u32 = u32::MAX - 1;
    let kept = match Reader(bytes.0).one()? {
        DENSE => {
            let dim = bytes.one::<[u32; 2]>()?[1] as usize;
            KeptVectors::Dense(Array2::from_shape_vec((items, dim), bytes.many(items * dim)?).ok()?)
        }
        SPARSE => {
            let dim = bytes.one::<[u32; 2]>()?[1];
            let (mut offsets, mut entries) = (vec![0], Vec::<[u32; 2]>::new());
            for _ in 0..items {
                let count = bytes.one::<u32>()? as usize;
                entries.extend(bytes.many::<[u32; 2]>(count)?);
                offsets.push(entries.len() as u64);
            }
            let (columns, values) = entries
                .iter()
                .map(|&[column, bits]| (column, f32::from_bits(bits)))
                .unzip();
            let (dim, columns) = (dim.into(), Lists::new(offsets, columns, dim as usize)?);
            KeptVectors::Sparse {
                dim,
                columns,
                values,
            }
        }
        _ => {
            let dim = bytes.0.len().checked_sub(4 * items)? / (4 + items);
            let (mean, mut steps, mut codes) = (bytes.many(dim)?, Vec::new(), Vec::new());
            for _ in 0..items {
                steps.push(bytes.one()?);
                codes.extend(bytes.many::<i8>(dim)?);
            }
            let codes = Array2::from_shape_vec((items, dim), codes).ok()?;
            KeptVectors::Quantized { mean, steps, codes }
        }
    };
    bytes.0.is_empty().then_some(kept)
}

/// `USES`, then the words and the size of a vector as `u32`. A word is an `f32` weight and `i8` codes.
/// A use is a `u32` row, its meaning and its points as `u16`, and `i8` codes.
fn senses(bytes: Reader, items: usize, size: usize) -> Option<Senses> {
    let mut bytes = Reader(bytes.0.strip_prefix(b"USES")?);
    let [words, dim] = bytes.one::<[u32; 2]>()?.map(|count| count as usize);
    let vector = |bytes: &mut Reader| Some(Vec::from_iter(bytes.many(dim)?.into_iter().map(widen)));
    let (mut senses, mut uses, mut last_row) = (Senses::new(dim), Vec::new(), 0);
    for _ in 0..words {
        senses.push_word(bytes.one()?, Array1::from(vector(&mut bytes)?).view());
    }
    while !bytes.0.is_empty() {
        let (row, [meaning, points]) = (bytes.one().filter(|&row| row >= last_row)?, bytes.one()?);
        let centre = vector(&mut bytes)?;
        uses.push(Use {
            row,
            meaning,
            share: f32::from(points) / size as f32,
            // These uses were never tested.
            evidence: 0.0,
            centre,
            typical: String::new(),
        });
        last_row = row;
    }
    for uses in uses.chunk_by_mut(|a, b| a.row == b.row) {
        number_by_size(uses, size);
        uses.iter().for_each(|used| senses.push_use(used));
    }
    (words == items).then_some(senses)
}

/// A word's meanings are numbered from 0 for the largest, as its places are.
fn number_by_size(uses: &mut [Use], size: usize) {
    let mut sizes = BTreeMap::<u16, usize>::new();
    for used in &*uses {
        *sizes.entry(used.meaning).or_default() += used.points(size);
    }
    let mut order = Vec::from_iter(sizes.keys().copied());
    order.sort_by_key(|meaning| Reverse(sizes[meaning]));
    let numbers = BTreeMap::from_iter(order.into_iter().zip(0..=u16::MAX));
    (uses.iter_mut()).for_each(|used| used.meaning = numbers[&used.meaning]);
}

/// `LINKS001`, then where each row's links end as `u64`, and the linked rows as `u32`.
fn links(bytes: Reader, model: &Model) -> Option<KeptLinks> {
    let (mut bytes, items) = (Reader(bytes.0.strip_prefix(b"LINKS001")?), model.len());
    let offsets = [vec![0], bytes.many(items)?].concat();
    let links = Lists::new(offsets, bytes.many(bytes.0.len() / 4)?, items)?;
    // A table's listed non-links are among them, and only the degrees show whether it had any.
    Some(KeptLinks {
        is_mixed: model.task() == Some("pairs") && !has_degrees(&links, model),
        links,
        non_links: None,
    })
}
