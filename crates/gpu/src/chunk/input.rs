//! Where the pairs of a batch are in the host's memory.

use std::ops::Range;

use wasserbed_ot::{Batch, Shape};
use wgpu::WriteOnly;

use crate::context::put;
use crate::{Gpu, Result};

/// The pairs to solve.
pub struct Input<'a> {
    pub batch: Batch<'a, f32>,
    pub pairs: usize,
    pub(super) sides: [Side<'a>; 2],
}

/// One cloud of each pair.
pub(super) struct Side<'a> {
    table: &'a [f32],
    /// The numbers of one cloud.
    pub len: usize,
    /// Without these, the table has a cloud for each pair, or one for all.
    rows: Option<&'a [u32]>,
    /// The whole table, if the device has it. Otherwise each chunk brings its own clouds.
    pub resident: Option<wgpu::Buffer>,
}

impl<'a> Input<'a> {
    /// With `rows`, a side of `batch` is a table, in which each pair has that row.
    pub fn new(
        gpu: &Gpu,
        batch: Batch<'a, f32>,
        pairs: usize,
        rows: [Option<&'a [u32]>; 2],
    ) -> Result<Self> {
        let ((x_len, y_len), same) = (batch.shape.numbers(), std::ptr::eq(batch.x, batch.y));
        let side = |table, len, rows| Side {
            table,
            len,
            rows,
            resident: None,
        };
        let (mut x, mut y) = (side(batch.x, x_len, rows[0]), side(batch.y, y_len, rows[1]));
        x.resident = x.upload(gpu, pairs * if same { x_len + y_len } else { x_len })?;
        y.resident = match same {
            true => x.resident.clone(),
            false => y.upload(gpu, pairs * y_len)?,
        };
        let sides = [x, y];
        Ok(Self {
            batch,
            pairs,
            sides,
        })
    }

    /// A batch of one of the pairs.
    pub fn pair(&self, pair: usize) -> Batch<'a, f32> {
        let [x, y] = self.sides.each_ref().map(|side| side.cloud(pair));
        Batch { x, y, ..self.batch }.part(pair..pair + 1)
    }

    /// `[pairs, left + right]`, each cloud's scaled to sum to 1.
    pub(super) fn masses(&self, pairs: Range<usize>) -> Vec<f32> {
        let Shape { left, right, .. } = self.batch.shape;
        let mut masses = Vec::with_capacity(pairs.len() * (left + right));
        for Batch { a, b, .. } in pairs.map(|pair| self.pair(pair)) {
            for (given, points) in [(a, left), (b, right)] {
                match given {
                    Some(given) => {
                        let total: f64 = given.iter().copied().map(f64::from).sum();
                        masses.extend(given.iter().map(|&mass| (f64::from(mass) / total) as f32));
                    }
                    None => masses.extend(std::iter::repeat_n(1.0 / points as f32, points)),
                }
            }
        }
        masses
    }
}

impl<'a> Side<'a> {
    fn is_in_order(&self) -> bool {
        self.rows.is_none() && self.table.len() != self.len
    }

    /// Uploads a table whose rows may be reused, if it fits and has no more numbers than are `used`.
    fn upload(&self, gpu: &Gpu, used: usize) -> Result<Option<wgpu::Buffer>> {
        let is_worth_it = !self.is_in_order() && self.table.len() <= used.min(gpu.most_words());
        (is_worth_it.then(|| gpu.upload("the table of clouds", self.table))).transpose()
    }

    fn row(&self, pair: usize) -> usize {
        match self.rows {
            Some(rows) => rows[pair] as usize,
            None if self.is_in_order() => pair,
            None => 0,
        }
    }

    fn cloud(&self, pair: usize) -> &'a [f32] {
        &self.table[self.row(pair) * self.len..][..self.len]
    }

    /// Writes where the shader finds the clouds of some pairs, of a chunk that starts at `first`.
    pub fn put_rows(&self, pairs: Range<usize>, first: usize, mut out: WriteOnly<[u8]>) {
        let rows: Vec<_> = match self.resident {
            Some(_) => pairs.map(|pair| self.row(pair) as u32).collect(),
            None => pairs.map(|pair| (pair - first) as u32).collect(),
        };
        put(&mut out, &rows);
    }

    /// Writes the clouds of some pairs, unless the device has them.
    pub fn put_clouds(&self, pairs: Range<usize>, mut out: WriteOnly<[u8]>) {
        let numbers = pairs.start * self.len..pairs.end * self.len;
        match self.resident {
            Some(_) => {}
            None if self.is_in_order() => put(&mut out, &self.table[numbers]),
            None => pairs.for_each(|pair| put(&mut out, self.cloud(pair))),
        }
    }
}
