//! NumPy's `.npy` format, for arrays of real numbers.
//!
//! By hand, because npyz and ndarray-npy refuse the shape `(2L, 3L)` that Python 2 wrote and NumPy
//! still reads. The tests have such a file.

use std::io::Read;

use crate::error::{Error, Result, quoted};
use crate::source::read_block;
use crate::{dictionary, limits};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

pub(crate) struct Header {
    pub by_columns: bool,
    shape: Vec<usize>,
    element: Element,
}

impl Header {
    pub fn read(source: &mut impl Read) -> Result<Self> {
        let header = read_header(source)?;
        let entries = dictionary::entries(header.trim()).ok_or_else(damaged)?;
        let entry = |key| {
            let found = entries.iter().find(|(name, _)| *name == key);
            found.map(|&(_, value)| value).ok_or_else(damaged)
        };
        let sizes = entry("shape")?.trim_matches(['(', ')']).split(',');
        let sizes = sizes.map(|size| size.trim().trim_end_matches('L'));
        let sizes = sizes.filter(|size| !size.is_empty()).map(str::parse);
        Ok(Self {
            element: Element::named(entry("descr")?)?,
            shape: sizes
                .map(|size| size.map_err(|_| damaged()))
                .collect::<Result<_>>()?,
            by_columns: entry("fortran_order")? == "True",
        })
    }

    pub fn matrix(&self) -> Result<(usize, usize)> {
        match self.shape[..] {
            [0, _] | [_, 0] => Err(Error::new("the array is empty")),
            [rows, columns] => Ok((rows, columns)),
            _ => Err(Error::new(format!("the array has the shape {:?}, and must have two dimensions", self.shape))
                .remedy("reshape it to a row for each item; scipy's squareform does that for condensed distances")),
        }
    }

    /// All the values, in their stored order.
    pub fn values(&self, source: &mut impl Read) -> Result<Vec<f64>> {
        let mut values = Vec::new();
        self.each_block(source, |block| {
            values.try_reserve(block.len()).map_err(|_| too_many())?;
            values.extend_from_slice(block);
            Ok(())
        })?;
        Ok(values)
    }

    /// Gives the values in their stored order. Memory follows the bytes that are there, not the shape.
    pub fn each_block(
        &self,
        source: &mut impl Read,
        mut take: impl FnMut(&[f64]) -> Result<()>,
    ) -> Result<()> {
        let total = (self.shape.iter()).try_fold(1_usize, |total, &size| total.checked_mul(size));
        let (mut left, size) = (total.ok_or_else(damaged)?, self.element.size);
        let (mut bytes, mut values) = (Vec::new(), Vec::new());
        while left > 0 {
            let wanted = left.min(1 << 14);
            bytes.clear();
            if !read_block(&mut *source, wanted * size, &mut bytes)? {
                let cause = format!(
                    "it is cut short of the shape {:?} that it declares",
                    self.shape
                );
                return Err(Error::new(cause).remedy("copy or save the array again"));
            }
            if self.element.big_endian {
                bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
            }
            values.clear();
            self.element.decode(&bytes, &mut values);
            take(&values)?;
            left -= wanted;
        }
        if source.read(&mut [0])? > 0 {
            return Err(
                Error::new("more data follows the array").remedy("save one array to a file")
            );
        }
        Ok(())
    }
}

/// The columns of `values`, which are `rows` of one length, one after another.
pub(crate) fn transposed<T: Copy>(values: &[T], rows: usize) -> Vec<T> {
    let width = values.len() / rows.max(1);
    Vec::from_iter((0..values.len()).map(|at| values[at % rows * width + at / rows]))
}

pub(crate) fn too_many() -> Error {
    Error::out_of_memory("its numbers do not fit in memory")
}

fn damaged() -> Error {
    Error::new("its NumPy header is cut short or damaged").remedy("copy or save the array again")
}

fn read_header(source: &mut impl Read) -> Result<String> {
    let mut take = |length: usize| {
        let mut bytes = Vec::new();
        let is_whole =
            length <= limits::LINE_BYTES && read_block(&mut *source, length, &mut bytes)?;
        is_whole.then_some(bytes).ok_or_else(damaged)
    };
    let length_bytes = match take(MAGIC.len() + 2)?.strip_prefix(MAGIC) {
        Some([1, _]) => 2,
        Some([2 | 3, _]) => 4,
        _ => return Err(damaged()),
    };
    let length = little_endian(&take(length_bytes)?) as usize;
    String::from_utf8(take(length)?).map_err(|_| damaged())
}

struct Element {
    kind: u8,
    size: usize,
    big_endian: bool,
}

impl Element {
    fn named(name: &str) -> Result<Self> {
        if let [order, kind @ (b'f' | b'i' | b'u' | b'b' | b'V'), digit] = *name.as_bytes()
            && (kind != b'V' || digit == b'2')
            && (b"248".contains(&digit) || (digit == b'1' && kind != b'f'))
        {
            return Ok(Self {
                kind,
                size: usize::from(digit - b'0'),
                big_endian: order == b'>',
            });
        }
        let cause = format!("the array's type is {}, not real numbers", quoted(name));
        Err(Error::new(cause).remedy("save array.astype(\"float32\")"))
    }

    fn decode(&self, bytes: &[u8], values: &mut Vec<f64>) {
        let unused = 64 - 8 * self.size;
        let value = |bits: u64| match self.kind {
            b'f' => half::f16::from_bits(bits as u16).into(),
            // NumPy has no bfloat16, and saves it as two raw bytes.
            b'V' => half::bf16::from_bits(bits as u16).into(),
            b'i' => ((bits << unused).cast_signed() >> unused) as f64,
            _ => bits as f64,
        };
        let double = |&bytes| f64::from_le_bytes(bytes);
        let single = |&bytes| f64::from(f32::from_le_bytes(bytes));
        match (self.kind, self.size) {
            (b'f', 8) => values.extend(bytes.as_chunks().0.iter().map(double)),
            (b'f', 4) => values.extend(bytes.as_chunks().0.iter().map(single)),
            _ => values.extend(bytes.chunks_exact(self.size).map(little_endian).map(value)),
        }
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rev()
        .fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}
