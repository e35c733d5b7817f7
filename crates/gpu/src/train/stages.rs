//! The shaders of a step with their buffers, and the dispatches that make up one step.

use wasserbed_ot::{Request, Shape};

use super::table::Table;
use super::{Feed, MOST_STEPS, Program};
use crate::context::{Compiled, Stage};
use crate::job::Job;
use crate::kernel::{COMMON, Kernel, Problem};
use crate::self_test::tested_kernel;
use crate::work::{Load, MOVE};
use crate::{Gpu, Result};

/// The threads in a workgroup of step.wgsl and gather.wgsl, a power of 4.
pub const WIDTH: usize = 64;
const ENTRY_POINTS: [&str; 4] = ["score", "sum_runs", "move_rows", "finish_step"];

/// The buffers that the host writes or reads.
pub struct Shared {
    pub jobs: wgpu::Buffer,
    pub feed: wgpu::Buffer,
    pub totals: wgpu::Buffer,
}

pub struct Stages {
    program: Program,
    pub solver: Kernel,
    solver_buffers: wgpu::BindGroup,
    update: Compiled,
    /// For each part of the table.
    update_buffers: Vec<wgpu::BindGroup>,
    /// Only a table in several parts needs this.
    gather: Option<Gather>,
}

/// Brings a step's clouds together for the solver.
struct Gather {
    shader: Compiled,
    /// For each part of the table.
    buffers: Vec<wgpu::BindGroup>,
}

impl Stages {
    pub fn new(gpu: &Gpu, program: Program, table: &Table, shared: &Shared) -> Result<Self> {
        let Shared { jobs, feed, totals } = shared;
        let (pairs, numbers) = (program.step_pairs, program.numbers());
        let gradients = gpu.buffer("a step's gradients", 2 * pairs * numbers)?;
        let results = gpu.buffer("a step's distances", 2 * pairs)?;
        let by_distance = gpu.buffer("the loss's gradients", pairs)?;
        let sums = Feed::most_runs(pairs, table.rows()) * (numbers + 1);
        let sums = gpu.buffer("a step's gradients", sums)?;
        let no_plans = gpu.buffer("plans", 0)?;

        let solver = tested_kernel(gpu, problem(&program))?;
        let update = gpu.compile("loss", step_source(&program), &ENTRY_POINTS, 1, 7)?;
        let (rows, clouds, gather) = match &table.parts[..] {
            [whole] => (feed.clone(), whole.points.clone(), None),
            parts => {
                let rows = gpu.buffer("the pairs", 2 * pairs)?;
                gpu.write(&rows, 0, &Vec::from_iter(0..2 * pairs as u32));
                let clouds = gpu.buffer("a step's clouds", 2 * pairs * numbers)?;
                let shader = gpu.compile("device", gather_source(&program), &["gather"], 2, 1)?;
                let buffers = (parts.iter())
                    .map(|part| gpu.bind(&shader, jobs, &[feed, &part.points, &clouds]))
                    .collect();
                (rows, clouds, Some(Gather { shader, buffers }))
            }
        };
        let solver_buffers = [&rows, &clouds, &clouds, &results, &gradients, &no_plans];
        let update_buffers = table.parts.iter().map(|part| {
            let (points, moments) = (&part.points, &part.moments);
            let buffers = [
                feed,
                points,
                moments,
                &results,
                &gradients,
                &sums,
                &by_distance,
                totals,
            ];
            gpu.bind(&update, jobs, &buffers)
        });
        Ok(Self {
            program,
            solver_buffers: gpu.bind(&solver.shader, jobs, &solver_buffers),
            update_buffers: update_buffers.collect(),
            solver,
            update,
            gather,
        })
    }

    /// Adds the stages of a step, whose job is `job`. Except in the solver, their work is
    /// mostly memory traffic.
    pub fn push<'a>(&'a self, step: &Feed, job: Job, table: &Table, stages: &mut Vec<Stage<'a>>) {
        let (pairs, numbers) = (job.pairs as usize, self.program.numbers());
        let mut solving = job;
        if let Some(Gather { shader, buffers }) = &self.gather {
            let groups = (2 * pairs * numbers).div_ceil(WIDTH);
            stages.extend(
                table
                    .parts
                    .iter()
                    .zip(buffers)
                    .map(|(part, buffers)| Stage {
                        pipeline: &shader.pipelines[0],
                        buffers,
                        job: part.job(job),
                        load: load(groups, 6 * pairs * numbers),
                    }),
            );
            (solving.left, solving.right) = (0, job.pairs);
        }
        stages.push(self.solver.stage(&self.solver_buffers, solving));

        let [score, sum_runs, move_rows, finish_step] = [0, 1, 2, 3];
        let mut push = |entry_point: usize, part: usize, job: Job, load: Load| {
            stages.push(Stage {
                pipeline: &self.update.pipelines[entry_point],
                buffers: &self.update_buffers[part],
                job,
                load,
            });
        };
        let scoring = pairs * (4 + 2 * self.program.loss.group.min(pairs));
        push(score, 0, job, load(pairs.div_ceil(WIDTH), scoring));
        for (number, part) in table.parts.iter().enumerate() {
            let span = step.span(&part.rows);
            let mut job = part.job(job);
            let first = span.runs.start * numbers / WIDTH;
            let groups = (span.runs.end * numbers).div_ceil(WIDTH) - first;
            (job.first_group, job.runs) = (first as u32, span.runs.end as u32);
            push(
                sum_runs,
                number,
                job,
                load(groups, 2 * span.entries * numbers),
            );
            let moved = (span.runs.len() + 4 * span.rows.len()) * numbers.max(WIDTH);
            job.first_group = span.rows.start as u32;
            push(move_rows, number, job, load(span.rows.len(), moved));
        }
        push(finish_step, 0, job, load(1, pairs));
    }
}

fn load(groups: usize, moved: usize) -> Load {
    Load {
        groups,
        each: (moved * MOVE).div_ceil(groups.max(1)) as u64,
    }
}

fn problem(program: &Program) -> Problem {
    let (left, right, dim) = (program.points, program.points, program.dim);
    let mut request = Request::default();
    (request.settings, request.gradient) = (program.settings, Some(program.gradient));
    Problem {
        request,
        shape: Shape { left, right, dim },
        weighted: false,
    }
}

pub(crate) fn step_source(program: &Program) -> String {
    let source = (program.template())
        .count("WIDTH", WIDTH)
        .count("SLOTS", MOST_STEPS)
        .fill(&[COMMON, include_str!("../shaders/step.wgsl")]);
    // The loss comes first, so that the compiler's line numbers are its own.
    format!("{}\n{source}", program.loss.source)
}

pub(crate) fn gather_source(program: &Program) -> String {
    (program.template())
        .count("WIDTH", WIDTH)
        .fill(&[COMMON, include_str!("../shaders/gather.wgsl")])
}
