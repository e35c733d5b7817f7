//! Work that several processes share out, each of which ends with the whole result.

use std::ops::Range;

use crate::sparse::Entry;

/// One of the processes that share work. Each must make the same calls in the same order.
pub trait Share<E> {
    /// Whether there is no other process.
    fn is_alone(&self) -> bool;

    /// This process's run of `count` parts. The runs follow each other, and may be empty.
    fn own(&self, count: usize) -> Range<usize>;

    /// The same for parts of these sizes, so that the runs have about equal totals.
    fn own_by_size(&self, sizes: &[usize]) -> Range<usize> {
        let ends = sizes.iter().scan(0, |end, size| {
            *end += size + 1;
            Some(*end)
        });
        let ends = Vec::from_iter(ends);
        let own = self.own(ends.last().copied().unwrap_or(0));
        let before = |bound: usize| ends.partition_point(|&end| end <= bound);
        before(own.start)..before(own.end)
    }

    /// The numbers of all processes, one after another, and bit for bit.
    fn join(&self, own: Vec<f32>) -> Result<Vec<f32>, E>;
}

/// A process that does everything itself.
#[derive(Clone, Copy, Debug)]
pub struct Alone;

impl<E> Share<E> for Alone {
    fn is_alone(&self) -> bool {
        true
    }

    fn own(&self, count: usize) -> Range<usize> {
        0..count
    }

    fn join(&self, own: Vec<f32>) -> Result<Vec<f32>, E> {
        Ok(own)
    }
}

/// The length of every process's rows.
pub(crate) fn join_lengths<E>(own: &[Vec<Entry>], ranks: &dyn Share<E>) -> Result<Vec<usize>, E> {
    let own = own.iter().map(|row| f32::from_bits(row.len() as u32));
    let all = ranks.join(own.collect())?.into_iter();
    Ok(all.map(|length| length.to_bits() as usize).collect())
}

/// The sparse rows of all processes, one after another.
pub(crate) fn join_rows<E>(
    own: Vec<Vec<Entry>>,
    ranks: &dyn Share<E>,
) -> Result<Vec<Vec<Entry>>, E> {
    if ranks.is_alone() {
        return Ok(own);
    }
    let (lengths, entries) = (join_lengths(&own, ranks)?, own.into_iter().flatten());
    let numbers = entries.flat_map(|(column, value)| [f32::from_bits(column), value]);
    let numbers = ranks.join(numbers.collect())?;
    let mut entries =
        (numbers.as_chunks().0.iter()).map(|&[column, value]| (column.to_bits(), value));
    let row = |length| entries.by_ref().take(length).collect();
    Ok(lengths.into_iter().map(row).collect())
}
