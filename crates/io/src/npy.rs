//! NumPy's `.npy` format, for two-dimensional arrays of real numbers.
//!
//! By hand, because npyz and ndarray-npy refuse the shape `(2L, 3L)` that Python 2 wrote and NumPy
//! still reads. The tests have such a file.

use std::io::Read;

use crate::error::{Error, Result, quoted};
use crate::source::read_block;
use crate::{dictionary, limits};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// An array's values, row by row.
pub(crate) struct Array<T> {
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<T>,
}

/// Reads an array, passing each value through `convert`. Memory follows the bytes that are there,
/// not the declared shape.
pub(crate) fn read<T: Copy>(
    source: &mut impl Read,
    convert: impl Fn(f64) -> T,
) -> Result<Array<T>> {
    let header = read_header(source)?;
    let entries = dictionary::entries(header.trim()).ok_or_else(damaged)?;
    let entry = |key| {
        let found = entries.iter().find(|(name, _)| *name == key);
        found.map(|&(_, value)| value).ok_or_else(damaged)
    };
    let element = Element::named(entry("descr")?)?;
    let (rows, columns) = shape(entry("shape")?)?;
    let by_columns = entry("fortran_order")? == "True";

    let total = rows.checked_mul(columns).ok_or_else(damaged)?;
    let numbers = format!("{rows} × {columns} numbers");
    let too_large = |_| Error::out_of_memory(format!("its {numbers} do not fit in memory"));
    let (mut values, mut block) = (Vec::new(), Vec::new());
    while values.len() < total {
        let wanted = (total - values.len()).min(1 << 16);
        block.clear();
        if !read_block(&mut *source, wanted * element.size, &mut block)? {
            let cause = format!("it is cut short of the {numbers} that it declares");
            return Err(Error::new(cause).remedy("copy or save the array again"));
        }
        values.try_reserve(wanted).map_err(too_large)?;
        for bytes in block.chunks_exact_mut(element.size) {
            if element.big_endian {
                bytes.reverse();
            }
            values.push(convert(element.value(bytes)));
        }
    }
    if source.read(&mut [0])? > 0 {
        return Err(Error::new("more data follows the array").remedy("save one array to a file"));
    }
    if by_columns {
        let mut by_rows = Vec::new();
        by_rows.try_reserve_exact(total).map_err(too_large)?;
        by_rows.extend((0..total).map(|index| values[index % columns * rows + index / columns]));
        values = by_rows;
    }
    Ok(Array {
        rows,
        columns,
        values,
    })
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

fn shape(tuple: &str) -> Result<(usize, usize)> {
    let parts = tuple.trim_matches(['(', ')']).split(',');
    let sizes: Vec<usize> = parts
        .map(|size| size.trim().trim_end_matches('L'))
        .filter(|size| !size.is_empty())
        .map(|size| size.parse().map_err(|_| damaged()))
        .collect::<Result<_>>()?;
    match sizes[..] {
        [0, _] | [_, 0] => Err(Error::new("the array is empty")),
        [rows, columns] => Ok((rows, columns)),
        _ => Err(Error::new(format!("the array has the shape {}, and must have two dimensions", quoted(tuple)))
            .remedy("reshape it to a row for each item; scipy's squareform does that for condensed distances")),
    }
}

struct Element {
    kind: u8,
    size: usize,
    big_endian: bool,
}

impl Element {
    fn named(name: &str) -> Result<Self> {
        if let [order, kind @ (b'f' | b'i' | b'u' | b'b'), digit] = *name.as_bytes()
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

    fn value(&self, bytes: &[u8]) -> f64 {
        let bits = little_endian(bytes);
        let unused = 64 - 8 * self.size;
        match (self.kind, self.size) {
            (b'f', 8) => f64::from_bits(bits),
            (b'f', 4) => f32::from_bits(bits as u32).into(),
            (b'f', _) => half::f16::from_bits(bits as u16).into(),
            (b'i', _) => ((bits << unused).cast_signed() >> unused) as f64,
            _ => bits as f64,
        }
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rev()
        .fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}
