//! Copies to and from the device. They pass through staging buffers, which are slow to allocate,
//! so long work reuses them.

use std::sync::mpsc;
use std::time::Duration;

use bytemuck::{Pod, cast_slice};
use wgpu::{BufferUsages as Usage, MapMode, SubmissionIndex, WriteOnly};

use super::Gpu;
use crate::Result;

/// A table passes in pieces of this many words, so that the host never holds a second copy of it.
const PIECE: usize = 1 << 22;

/// A buffer that the host can map, either to write or to read.
pub(crate) struct Staging {
    buffer: wgpu::Buffer,
    /// The submission that last copied to or from it, and that copy's bytes.
    pending: Option<(SubmissionIndex, u64)>,
}

/// Buffers, each with the number of words to take from its start.
pub(crate) type Prefixes<'a> = [(&'a wgpu::Buffer, usize)];

impl Gpu {
    pub(crate) fn staging(&self, mode: MapMode, words: usize) -> Result<Staging> {
        let usage = match mode {
            MapMode::Write => Usage::MAP_WRITE | Usage::COPY_SRC,
            MapMode::Read => Usage::MAP_READ | Usage::COPY_DST,
        };
        Ok(Staging {
            buffer: self.allocate(4 * words as u64, usage)?,
            pending: None,
        })
    }

    /// Has `fill` write the bytes of `targets`, end to end. They arrive after all work so far.
    pub(crate) fn send(
        &self,
        staging: &mut Staging,
        targets: &Prefixes,
        fill: impl FnOnce(WriteOnly<[u8]>),
    ) -> Result<()> {
        let mut encoder = self.encoder();
        let (buffer, mut bytes) = (&staging.buffer, 0);
        for &(target, words) in targets.iter().filter(|(_, words)| *words > 0) {
            encoder.copy_buffer_to_buffer(buffer, bytes, target, 0, 4 * words as u64);
            bytes += 4 * words as u64;
        }
        if bytes > 0 {
            let last_use = staging.pending.as_ref().map(|(submission, _)| submission);
            self.map(buffer, MapMode::Write, bytes, last_use)?;
            let view = buffer.get_mapped_range_mut(..bytes);
            fill(view.map_err(|cause| self.fail(cause))?.slice(..));
            buffer.unmap();
        }
        staging.pending = Some((self.submit(encoder)?, bytes));
        Ok(())
    }

    /// Submits `encoder`, and after it a copy of `wanted`, end to end.
    pub(super) fn fetch(
        &self,
        mut encoder: wgpu::CommandEncoder,
        wanted: &Prefixes,
        staging: &mut Staging,
    ) -> Result<()> {
        let mut bytes = 0;
        for &(source, words) in wanted.iter().filter(|(_, words)| *words > 0) {
            encoder.copy_buffer_to_buffer(source, 0, &staging.buffer, bytes, 4 * words as u64);
            bytes += 4 * words as u64;
        }
        staging.pending = Some((self.submit(encoder)?, bytes));
        Ok(())
    }

    /// Waits for the copy to `staging`, if there is one, and gives `take` its numbers.
    pub(crate) fn receive(&self, staging: &mut Staging, take: impl FnOnce(&[f32])) -> Result<()> {
        if let Some((submission, bytes)) = staging.pending.take() {
            self.map(&staging.buffer, MapMode::Read, bytes, Some(&submission))?;
            let view = staging.buffer.get_mapped_range(..bytes);
            take(cast_slice(&view.map_err(|cause| self.fail(cause))?));
            staging.buffer.unmap();
        }
        self.check()
    }

    /// A new [buffer](Self::buffer) that holds `values`.
    pub(crate) fn upload(&self, what: &str, values: &[f32]) -> Result<wgpu::Buffer> {
        let buffer = self.buffer(what, values.len())?;
        for (number, piece) in values.chunks(PIECE).enumerate() {
            if number > 0 {
                self.wait(Some(&self.submit(self.encoder())?))?;
            }
            self.write(&buffer, 4 * number * PIECE, piece);
        }
        Ok(buffer)
    }

    /// Fills `values` from the start of a buffer, after all work so far.
    pub(crate) fn download(&self, buffer: &wgpu::Buffer, values: &mut [f32]) -> Result<()> {
        let mut staging = self.staging(MapMode::Read, values.len().min(PIECE))?;
        for (number, piece) in values.chunks_mut(PIECE).enumerate() {
            let (first, bytes) = (4 * (number * PIECE) as u64, size_of_val(piece) as u64);
            let mut encoder = self.encoder();
            encoder.copy_buffer_to_buffer(buffer, first, &staging.buffer, 0, bytes);
            staging.pending = Some((self.submit(encoder)?, bytes));
            self.receive(&mut staging, |numbers| piece.copy_from_slice(numbers))?;
        }
        Ok(())
    }

    /// Writes after all work that has been submitted, and before any that has not.
    pub(crate) fn write<T: Pod>(&self, buffer: &wgpu::Buffer, first_byte: usize, values: &[T]) {
        let bytes = cast_slice(values);
        self.0.queue.write_buffer(buffer, first_byte as u64, bytes);
    }

    /// Gives the host the first `bytes` of a buffer, once the device has done with it.
    fn map(
        &self,
        buffer: &wgpu::Buffer,
        mode: MapMode,
        bytes: u64,
        last_use: Option<&SubmissionIndex>,
    ) -> Result<()> {
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(mode, ..bytes, move |result| drop(sender.send(result)));
        // The answer may come through another thread that is waiting for the same device.
        loop {
            self.wait(last_use)?;
            if let Ok(result) = mapped.recv_timeout(Duration::from_millis(1)) {
                return result.map_err(|cause| self.fail(cause));
            }
        }
    }
}

/// Writes `values` at the start of some outgoing bytes, and leaves `out` the rest.
pub(crate) fn put<T: Pod>(out: &mut WriteOnly<[u8]>, values: &[T]) {
    take_words(out, size_of_val(values) / 4).copy_from_slice(cast_slice(values));
}

/// Splits the first `words` off some outgoing bytes.
pub(crate) fn take_words<'a>(out: &mut WriteOnly<'a, [u8]>, words: usize) -> WriteOnly<'a, [u8]> {
    let (first, rest) = std::mem::take(out).split_at(4 * words);
    *out = rest;
    first
}

#[cfg(test)]
mod tests {
    #[test]
    #[ignore = "needs a GPU adapter"]
    fn a_table_of_several_pieces_comes_back_as_it_went() {
        let gpu = crate::testing::gpu();
        let table: Vec<_> = (0..2 * super::PIECE + 5).map(|at| at as f32).collect();
        let mut back = vec![0.0; table.len()];
        let buffer = gpu.upload("a table", &table).unwrap();
        gpu.download(&buffer, &mut back).unwrap();
        assert!(back == table);
    }
}
