//! Sends a batch to a kernel, a chunk of pairs at a time.

pub mod copy;
mod input;

use std::ops::Range;

use wgpu::MapMode;

pub use input::Input;

use crate::context::{Staging, put, take_words};
use crate::kernel::Kernel;
use crate::{Gpu, Result};

/// The buffers for one chunk at a time.
pub struct ChunkBuffers<'a> {
    gpu: &'a Gpu,
    kernel: &'a Kernel,
    input: &'a Input<'a>,
    jobs: wgpu::Buffer,
    /// The feed and both sides' clouds, each with the words that a pair sends to it.
    inputs: [(wgpu::Buffer, usize); 3],
    /// The same for the [results](crate::kernel::Problem::result_words).
    outputs: [(wgpu::Buffer, usize); 3],
    bound: wgpu::BindGroup,
    upload: Staging,
    /// Receives a chunk's distances with their outcomes, then its gradients, then its plans.
    pub download: Staging,
}

impl<'a> ChunkBuffers<'a> {
    /// For chunks of up to `pairs` pairs.
    pub fn new(gpu: &'a Gpu, kernel: &'a Kernel, input: &'a Input, pairs: usize) -> Result<Self> {
        let room = |what, words: usize| gpu.buffer(what, pairs * words).map(|room| (room, words));
        let shape = kernel.problem.shape;
        let masses = usize::from(kernel.problem.weighted) * (shape.left + shape.right);
        let [x, y] = input.sides.each_ref().map(|side| match &side.resident {
            Some(table) => Ok((table.clone(), 0)),
            None => room("the clouds", side.len),
        });
        let inputs = [room("the pairs", 2 + masses)?, x?, y?];
        let [results, gradients, plans] =
            (kernel.problem.result_words()).map(|words| room("the results", words));
        let outputs = [results?, gradients?, plans?];
        let jobs = gpu.job_buffer()?;
        let buffers: Vec<_> = inputs.iter().chain(&outputs).map(|(all, _)| all).collect();
        Ok(Self {
            gpu,
            kernel,
            input,
            bound: gpu.bind(&kernel.shader, &jobs, &buffers),
            upload: gpu.staging(MapMode::Write, pairs * words_a_pair(&inputs))?,
            download: gpu.staging(MapMode::Read, pairs * words_a_pair(&outputs))?,
            jobs,
            inputs,
            outputs,
        })
    }

    /// Starts a chunk, once the last has been received.
    pub fn start(&mut self, chunk: Range<usize>) -> Result<()> {
        let (count, input, problem) = (chunk.len(), self.input, self.kernel.problem);
        let [feed, x, y] = self.inputs.each_ref().map(|&(_, words)| words);
        // Left rows, right rows and masses make up the feed.
        let lists = [1, 1, feed - 2, x, y];
        let task = copy::task_pairs(words_a_pair(&self.inputs));
        let targets = prefixes(&self.inputs, count);
        self.gpu.send(&mut self.upload, &targets, |mut all| {
            let mut rests = lists.map(|words| (take_words(&mut all, count * words), words));
            let tasks = chunk.clone().step_by(task).map(|first| {
                let pairs = first..chunk.end.min(first + task);
                let outs =
                    (rests.each_mut()).map(|(rest, words)| take_words(rest, pairs.len() * *words));
                (pairs, outs)
            });
            let fill = |(pairs, [left, right, mut masses, x, y]): (Range<usize>, [_; 5])| {
                for (side, (rows, clouds)) in input.sides.iter().zip([(left, x), (right, y)]) {
                    side.put_rows(pairs.clone(), chunk.start, rows);
                    side.put_clouds(pairs.clone(), clouds);
                }
                if problem.weighted {
                    put(&mut masses, &input.masses(pairs));
                }
            };
            copy::in_parallel(tasks, problem.request.threads, fill);
        })?;
        let mut job = problem.job(count);
        (job.left, job.right, job.masses) = (0, count as u32, 2 * count as u32);
        let stages = [self.kernel.stage(&self.bound, job)];
        let wanted = prefixes(&self.outputs, count);
        self.gpu
            .run(&self.jobs, &stages, &wanted, &mut self.download)
    }
}

fn words_a_pair(buffers: &[(wgpu::Buffer, usize)]) -> usize {
    buffers.iter().map(|(_, words)| words).sum()
}

fn prefixes(buffers: &[(wgpu::Buffer, usize); 3], pairs: usize) -> [(&wgpu::Buffer, usize); 3] {
    (buffers.each_ref()).map(|(buffer, words)| (buffer, pairs * words))
}
