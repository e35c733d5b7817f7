//! The results of a batch, put together chunk by chunk.

use wasserbed_ot::{Batch, Transport, transport};

use crate::Result;
use crate::chunk::{Input, copy};
use crate::kernel::{CONVERGED, Problem};

pub struct Output {
    problem: Problem,
    found: Transport<f32>,
    /// How many pairs have been added.
    pairs: usize,
    /// The pairs that did not converge on the device.
    pub missed: Vec<usize>,
}

impl Output {
    pub fn new(problem: Problem, pairs: usize) -> Self {
        Self {
            problem,
            found: Transport::zeros(pairs, problem.shape, &problem.request),
            pairs: 0,
            missed: Vec::new(),
        }
    }

    /// Takes the results of the next chunk.
    pub fn add(&mut self, numbers: &[f32]) {
        let (problem, found, first) = (self.problem, &mut self.found, self.pairs);
        let [results, gradients, plans] = problem.split_results(numbers);
        for &[distance, outcome] in results.as_chunks().0 {
            found.distance[self.pairs] = distance;
            self.missed
                .extend((outcome != CONVERGED).then_some(self.pairs));
            self.pairs += 1;
        }
        if let (Some(all_x), Some(all_y)) = (&mut found.grad_x, &mut found.grad_y) {
            let (x_len, y_len) = problem.shape.numbers();
            let task = copy::task_pairs(x_len + y_len);
            let tasks = (gradients.chunks(task * (x_len + y_len)))
                .zip(all_x[first * x_len..].chunks_mut(task * x_len))
                .zip(all_y[first * y_len..].chunks_mut(task * y_len));
            copy::in_parallel(tasks, problem.request.threads, |((pairs, xs), ys)| {
                let outs = xs.chunks_exact_mut(x_len).zip(ys.chunks_exact_mut(y_len));
                for (both, (x, y)) in pairs.chunks_exact(x_len + y_len).zip(outs) {
                    x.copy_from_slice(&both[..x_len]);
                    y.copy_from_slice(&both[x_len..]);
                }
            });
        }
        if let Some(all) = &mut found.plan {
            let len = problem.shape.left * problem.shape.right;
            let task = copy::task_pairs(len) * len;
            let outs = all[first * len..][..plans.len()].chunks_mut(task);
            let tasks = outs.zip(plans.chunks(task));
            copy::in_parallel(tasks, problem.request.threads, |(out, plans)| {
                out.copy_from_slice(plans);
            });
        }
    }

    /// Replaces the results of the missed pairs by the CPU's.
    pub fn finish_on_cpu(self, input: &Input) -> Result<Transport<f32>> {
        fn scatter<T: Copy>(all: &mut [T], missed: &[usize], solved: &[T]) {
            let len = solved.len() / missed.len();
            for (&pair, solved) in missed.iter().zip(solved.chunks_exact(len)) {
                all[pair * len..][..len].copy_from_slice(solved);
            }
        }
        let (mut found, missed) = (self.found, &self.missed);
        if missed.is_empty() {
            return Ok(found);
        }
        let [mut x, mut y, mut a, mut b] = [const { Vec::new() }; 4];
        for pair in missed.iter().map(|&pair| input.pair(pair)) {
            x.extend_from_slice(pair.x);
            y.extend_from_slice(pair.y);
            a.extend_from_slice(pair.a.unwrap_or_default());
            b.extend_from_slice(pair.b.unwrap_or_default());
        }
        let mut rest = Batch::new(self.problem.shape, &x, &y);
        rest.a = input.batch.a.and(Some(&a));
        rest.b = input.batch.b.and(Some(&b));
        let rest = transport(rest, &self.problem.request)?;
        scatter(&mut found.distance, missed, &rest.distance);
        scatter(&mut found.converged, missed, &rest.converged);
        for (all, solved) in [
            (&mut found.grad_x, rest.grad_x),
            (&mut found.grad_y, rest.grad_y),
            (&mut found.plan, rest.plan),
        ] {
            if let Some((all, solved)) = all.as_mut().zip(solved) {
                scatter(all, missed, &solved);
            }
        }
        Ok(found)
    }
}
