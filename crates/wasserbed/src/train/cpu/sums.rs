use crate::train::backend::Totals;

/// What a shard leaves for the partitions.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Shard {
    pub sums: RowSums,
    /// For each partition, the slots of `sums` that hold its rows.
    pub slots_by_partition: Vec<Vec<u32>>,
    pub scale_gradient: f32,
    pub totals: Totals,
}

/// Gradients summed by row, for the few rows of a table that some pairs touch.
#[derive(Default)]
pub(super) struct RowSums {
    /// The rows, in the order in which they were first touched.
    pub rows: Vec<u32>,
    /// `[rows, numbers]`, and spare room after that.
    pub sums: Vec<f32>,
}

/// Where each row of a table is in a [`RowSums`] that is being filled.
pub(super) struct Slots {
    first_row: usize,
    /// One more than the slot; 0 for a row that has none.
    slots: Vec<u32>,
}

impl Slots {
    pub fn new(rows: std::ops::Range<usize>) -> Self {
        Self {
            first_row: rows.start,
            slots: vec![0; rows.len()],
        }
    }

    /// Adds `factor` × `gradient` to the sum of `row`.
    #[inline(always)]
    pub fn add(&mut self, into: &mut RowSums, row: u32, factor: f32, gradient: &[f32]) {
        let numbers = gradient.len();
        let slot = &mut self.slots[row as usize - self.first_row];
        if *slot == 0 {
            into.rows.push(row);
            *slot = into.rows.len() as u32;
            let end = into.rows.len() * numbers;
            if into.sums.len() < end {
                into.sums.resize(end, 0.0);
            }
            let sums = &mut into.sums[end - numbers..end];
            combine(sums, gradient, |_, partial| factor * partial);
        } else {
            let slot = *slot as usize - 1;
            let sums = &mut into.sums[slot * numbers..][..numbers];
            combine(sums, gradient, |sum, partial| sum + factor * partial);
        }
    }

    /// Forgets the rows of `sums`, to be ready for another.
    pub fn release(&mut self, sums: &RowSums) {
        for &row in &sums.rows {
            self.slots[row as usize - self.first_row] = 0;
        }
    }
}

impl RowSums {
    pub fn clear(&mut self) {
        self.rows.clear();
    }
}

/// Rows are short: the compiler's own loop would spend most of one in its scalar tail.
#[inline(always)]
fn combine(sums: &mut [f32], gradient: &[f32], rule: impl Fn(f32, f32) -> f32) {
    let (sum_chunks, sum_rest) = sums.as_chunks_mut::<8>();
    let (chunks, rest) = gradient.as_chunks::<8>();
    for (sums, chunk) in sum_chunks.iter_mut().zip(chunks) {
        *sums = std::array::from_fn(|lane| rule(sums[lane], chunk[lane]));
    }
    sum_rest
        .iter_mut()
        .zip(rest)
        .for_each(|(sum, &partial)| *sum = rule(*sum, partial));
}
