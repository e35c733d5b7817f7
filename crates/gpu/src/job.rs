use bytemuck::{Pod, Zeroable};
use wasserbed_ot::Settings;

/// The arguments of a dispatch; `Job` in common.wgsl. Lists are given by their offsets in the
/// feed, the one buffer of 32-bit words that the host fills.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Job {
    /// The parameters of the loss.
    pub parameters: [f32; 4],
    pub pairs: u32,
    /// The offsets of each pair's rows, and of its masses, `[pairs, left + right]`.
    pub left: u32,
    pub right: u32,
    pub masses: u32,
    pub reg: f32,
    pub softness: f32,
    pub p: f32,
    /// Near zero, errors count relative to this share of the largest cost.
    pub near_zero: f32,
    /// The offsets of each pair's target and weight.
    pub targets: u32,
    pub weights: u32,
    /// The offset of the gradients' numbers, `2 × pair + side`, sorted by row.
    pub entries: u32,
    /// A run is some entries of one row: the count, and the offsets of their bounds and rows.
    pub runs: u32,
    pub run_starts: u32,
    pub run_rows: u32,
    /// The count of the rows that have runs, and the offset of their bounds among the runs.
    pub rows: u32,
    pub row_starts: u32,
    /// The step's number among those that were sent together.
    pub slot: u32,
    pub rate: f32,
    pub scale_rate: f32,
    pub smoothing: f32,
    /// The number of this dispatch's first workgroup.
    pub first_group: u32,
    /// The rows of the part of the table that is bound: the first, and the count.
    pub first_row: u32,
    pub part_rows: u32,
}

impl Job {
    /// The bytes from one job to the next in a buffer: the widest alignment that any adapter asks.
    pub const STRIDE: usize = 256;

    pub fn set_cost(&mut self, settings: &Settings) {
        (self.reg, self.p) = (settings.reg as f32, settings.p as f32);
        self.near_zero = 1e-3_f32.powf(self.p);
    }
}

/// Appends a list to a feed, and returns its offset.
pub fn append<T: Pod>(feed: &mut Vec<u32>, list: &[T]) -> u32 {
    let offset = feed.len() as u32;
    feed.extend_from_slice(bytemuck::cast_slice(list));
    offset
}
