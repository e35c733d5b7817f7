//! The Gibbs kernel, and the one pass over it that every step is made of.

use std::cell::RefCell;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::Simd;

use super::costs::Costs;
use crate::reference::simd::{self, Entry, most, padded, vectorized};

/// A sweep over `f32` entries is right to well within this share.
pub(super) const NARROW_ROUNDING: f64 = 1e-6;
/// Rows of this many entries in all are worked on together, while they are in the nearest cache.
const BLOCK: usize = 2048;
/// The numbers in a cache line.
const LINE: usize = 8;

/// `K[i][j] = exp(bias[j] - R[i][j] / temperature - shift[i])`, where the largest of a row is 1.
pub(super) struct Kernel {
    pub temperature: f64,
    pub bias: Vec<f64>,
    pub shift: Vec<f64>,
    /// Whether the entries are `f32`.
    pub narrow: bool,
    /// The rows, each padded with zeros to `stride` entries, from the first whole cache line on.
    buffer: Vec<f64>,
    stride: usize,
    /// Room for two padded rows.
    scratch: RefCell<Vec<f64>>,
}

impl Kernel {
    pub fn new(costs: &Costs, temperature: f64, bias: Vec<f64>, narrow: bool) -> Self {
        let (height, stride) = (costs.f.len(), padded::<f32>(bias.len()));
        let mut kernel = Self {
            temperature,
            bias,
            shift: vec![0.0; height],
            narrow,
            buffer: Vec::new(),
            stride,
            scratch: RefCell::new(vec![0.0; 2 * stride + LINE]),
        };
        kernel.compute(costs);
        kernel
    }

    /// More than the relative error of a sweep.
    pub fn rounding(&self) -> f64 {
        if self.narrow { NARROW_ROUNDING } else { 1e-15 }
    }

    /// Brings the entries and `shift` up to date with the other fields.
    pub fn compute(&mut self, costs: &Costs) {
        match self.narrow {
            true => vectorized!(isa => self.compute_as::<f32, _>(isa, costs)),
            false => vectorized!(isa => self.compute_as::<f64, _>(isa, costs)),
        }
    }

    #[inline(always)]
    fn compute_as<T: Entry, S: Simd>(&mut self, isa: S, costs: &Costs) {
        let (width, stride) = (self.bias.len(), padded::<T>(self.bias.len()));
        self.stride = stride;
        let room = (self.shift.len() * stride * size_of::<T>()).div_ceil(size_of::<f64>()) + LINE;
        if self.buffer.len() < room {
            self.buffer = vec![0.0; room];
        }
        let logs = &mut aligned_mut::<f64>(self.scratch.get_mut())[..stride];
        logs.fill(f64::NEG_INFINITY);
        let entries = &mut aligned_mut::<T>(&mut self.buffer)[..self.shift.len() * stride];
        let mut i = 0;
        for block in entries.chunks_mut(BLOCK.next_multiple_of(stride)) {
            for row in block.chunks_exact_mut(stride) {
                costs.logs(i, self.temperature, &self.bias, &mut logs[..width]);
                let top = most(logs);
                for (entry, log) in row.iter_mut().zip(&*logs) {
                    *entry = T::narrow(log - top);
                }
                self.shift[i] = top;
                i += 1;
            }
            simd::exponentiate(isa, block);
        }
    }

    /// Sets `out` to `Kᵀy`, where `y[i] = weigh(i, (Kx)[i])`. Each row is fetched once for both.
    pub fn sweep(&self, x: &[f64], out: &mut [f64], weigh: impl FnMut(usize, f64) -> f64) {
        match self.narrow {
            true => vectorized!(isa => self.sweep_as::<f32, _>(isa, x, out, weigh)),
            false => vectorized!(isa => self.sweep_as::<f64, _>(isa, x, out, weigh)),
        }
    }

    #[inline(always)]
    fn sweep_as<T: Entry, S: Simd>(
        &self,
        isa: S,
        x: &[f64],
        out: &mut [f64],
        mut weigh: impl FnMut(usize, f64) -> f64,
    ) {
        /// Summing more rows than this at once would show `f32`'s rounding.
        const ROWS: usize = 64;
        let stride = self.stride;
        let mut scratch = self.scratch.borrow_mut();
        let (padded, sums) = aligned_mut::<T>(&mut scratch)[..2 * stride].split_at_mut(stride);
        padded[x.len()..].fill(T::default());
        (padded.iter_mut().zip(x)).for_each(|(to, &x)| *to = T::narrow(x));
        out.fill(0.0);
        let (entries, height) = (self.entries::<T>(), self.shift.len());
        let mut i = 0;
        while i < height {
            let end = height.min(i + ROWS);
            sums.fill(T::SEED);
            while i + 4 <= end {
                let rows = &entries[i * stride..];
                simd::sweep::<4, T, S>(isa, rows, padded, sums, |r, dot| weigh(i + r, dot));
                i += 4;
            }
            while i < end {
                let rows = &entries[i * stride..];
                simd::sweep::<1, T, S>(isa, rows, padded, sums, |_, dot| weigh(i, dot));
                i += 1;
            }
            (out.iter_mut().zip(&*sums)).for_each(|(out, &sum)| *out += sum.into());
        }
    }

    /// Sets `out[j]` to `factor · K[i][j] · x[j]`.
    #[inline(always)]
    pub fn scaled_row(&self, i: usize, factor: f64, x: &[f64], out: &mut [f64]) {
        #[inline(always)]
        fn scale<T: Entry>(row: &[T], factor: f64, x: &[f64], out: &mut [f64]) {
            for ((out, &entry), x) in out.iter_mut().zip(row).zip(x) {
                *out = factor * x * entry.into();
            }
        }
        match self.narrow {
            true => scale::<f32>(&self.entries()[i * self.stride..], factor, x, out),
            false => scale::<f64>(&self.entries()[i * self.stride..], factor, x, out),
        }
    }

    /// `F` and `G` such that `K = exp((F + G - C) / temperature)`.
    pub fn potentials(&self, costs: &Costs) -> [Vec<f64>; 2] {
        [(&costs.f, &self.shift, -1.0), (&costs.g, &self.bias, 1.0)].map(|(base, logs, sign)| {
            let pairs = base.iter().zip(logs);
            Vec::from_iter(pairs.map(|(base, log)| base + sign * self.temperature * log))
        })
    }

    #[inline(always)]
    fn entries<T: Entry>(&self) -> &[T] {
        cast_slice(&self.buffer[line_start(&self.buffer)..])
    }
}

#[inline(always)]
fn line_start(buffer: &[f64]) -> usize {
    (buffer.as_ptr().addr() / size_of::<f64>()).wrapping_neg() % LINE
}

#[inline(always)]
fn aligned_mut<T: Entry>(buffer: &mut [f64]) -> &mut [T] {
    let start = line_start(buffer);
    cast_slice_mut(&mut buffer[start..])
}
