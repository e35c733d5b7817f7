//! Batches of pairs. The device solves them a chunk at a time while the host prepares the next,
//! and the CPU finishes the pairs that the device could not.

mod output;
#[cfg(test)]
mod tests;

use wasserbed_ot::{Batch, Pairs, Request, Shape, Transport};

use output::Output;

use crate::chunk::{ChunkBuffers, Input};
use crate::kernel::Problem;
use crate::self_test::tested_kernel;
use crate::{Error, Gpu, Result};

/// A chunk has at most this many numbers on its way in, or out.
const CHUNK_NUMBERS: usize = 1 << 22;
/// Double buffering: the device works in one set while the host empties and fills the other.
const BUFFER_SETS: usize = 2;

/// The results of a batch.
#[derive(Clone, Debug)]
pub struct Solved {
    /// What [`wasserbed_ot::transport`] would give, to the same tolerance.
    pub transport: Transport<f32>,
    /// How many pairs missed the tolerance on the device, and were solved again on the CPU.
    pub finished_on_cpu: usize,
    /// A note for the user, if the faster shader failed its self-test and the plain one was used.
    pub fallback: Option<String>,
}

impl Gpu {
    /// [`wasserbed_ot::transport`] on this device. It has no `debias`, no fixed `iterations`, and
    /// no exact transport beyond two points.
    pub fn transport(&self, batch: Batch<f32>, request: &Request) -> Result<Solved> {
        let input = Input::new(self, batch, batch.count_pairs(request)?, [None; 2])?;
        match self.solve(&input, *request) {
            // That error numbers its pair among those left to the CPU, not in the whole batch.
            Err(Error::Argument(error)) => {
                batch.check_points()?;
                wasserbed_ot::transport(batch, request)?;
                Err(error.into())
            }
            solved => solved,
        }
    }

    /// The distance of each pair of clouds with equal masses and finite points. Only the settings
    /// and the threads of `request` count. The tables may be of any size. Panics if an index is
    /// outside its table.
    pub fn distances(&self, pairs: Pairs, shape: Shape, request: &Request) -> Result<Solved> {
        let request = Request {
            settings: request.settings,
            threads: request.threads,
            ..Request::default()
        };
        Batch::<f32>::new(shape, &[], &[]).count_pairs(&request)?;
        let (Pairs { x, y, left, right }, (x_len, y_len)) = (pairs, shape.numbers());
        for (rows, clouds) in [(left, x.len() / x_len), (right, y.len() / y_len)] {
            assert!(rows.iter().all(|&row| (row as usize) < clouds));
        }
        let (tables, rows) = (Batch::new(shape, x, y), [Some(left), Some(right)]);
        self.solve(&Input::new(self, tables, left.len(), rows)?, request)
    }

    fn solve(&self, input: &Input, request: Request) -> Result<Solved> {
        let problem = Problem {
            request,
            shape: input.batch.shape,
            weighted: input.batch.is_weighted(),
        };
        let kernel = tested_kernel(self, problem)?;
        let (Shape { left, right, dim }, pairs) = (problem.shape, input.pairs);
        let numbers = (left + right) * (dim + 1) + usize::from(request.plan) * left * right;
        let chunk = (CHUNK_NUMBERS.min(self.most_words()) / numbers).clamp(1, pairs.max(1));
        let sets = (0..pairs.div_ceil(chunk).min(BUFFER_SETS))
            .map(|_| ChunkBuffers::new(self, &kernel, input, chunk));
        let mut sets = sets.collect::<Result<Vec<_>>>()?;
        let mut output = Output::new(problem, pairs);
        for first in (0..pairs).step_by(chunk) {
            sets[0].start(first..pairs.min(first + chunk))?;
            sets.rotate_left(1);
            self.receive(&mut sets[0].download, |numbers| output.add(numbers))?;
        }
        if let Some(last) = sets.last_mut() {
            self.receive(&mut last.download, |numbers| output.add(numbers))?;
        }
        Ok(Solved {
            finished_on_cpu: output.missed.len(),
            transport: output.finish_on_cpu(input)?,
            fallback: kernel.fallback.clone(),
        })
    }
}
