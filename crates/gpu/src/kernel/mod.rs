//! The solver's shader for one problem.

mod problem;

use wasserbed_ot::Shape;

pub use problem::Problem;

use crate::context::{Compiled, Stage};
use crate::job::Job;
use crate::work::Load;
use crate::{Error, Gpu, Result};

pub const COMMON: &str = include_str!("../shaders/common.wgsl");
/// A pair's outcomes, as in common.wgsl.
pub const CONVERGED: f32 = 0.0;
pub const NOT_ONE_SUBGROUP: f32 = 3.0;

/// The points of each cloud that one thread owns.
const LANES: usize = 4;
/// Threads in a workgroup that is not a subgroup. Its pairs wait for one another, so it is small.
pub const WORKGROUP: usize = 32;

/// A compiled solver. It binds the feed, both tables, and the results, gradients and plans.
#[derive(Clone)]
pub struct Kernel {
    pub shader: Compiled,
    pub problem: Problem,
    /// A note, if the solver with shuffles failed its self-test.
    pub fallback: Option<String>,
    pub group_pairs: usize,
}

/// How pairs share a workgroup.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub group_pairs: usize,
    /// Whether the workgroup must be one subgroup.
    pub shuffles: bool,
}

impl Layout {
    /// For subgroups of that width, or else for workgroup memory.
    pub fn new(gpu: &Gpu, problem: &Problem, subgroup: Option<usize>) -> Result<Self> {
        let Shape { left, right, .. } = problem.shape;
        let threads = problem.threads();
        let limits = gpu.limits();
        // A matrix and a line of vectors for each pair, and one maximum for all.
        let room = (limits.max_compute_workgroup_storage_size as usize - 16) / 16;
        let pairs_in_room = |threads: usize, right: usize| room / (right * threads + threads);
        let group_pairs = (subgroup.unwrap_or(WORKGROUP) / threads).max(1);
        let group_pairs = group_pairs.min(pairs_in_room(threads, right));
        if group_pairs == 0 || threads > limits.max_compute_workgroup_size_x as usize {
            let fits = |&points: &usize| pairs_in_room(points.div_ceil(LANES), points) > 0;
            let most = (1..).take_while(fits).count();
            let problem = format!(
                "must be at most {most} a cloud to fit the workgroup memory of {}, not {}; use fewer",
                gpu.adapter().name,
                left.max(right)
            );
            return Err(Error::unsupported("points", problem));
        }
        Ok(Self {
            group_pairs,
            shuffles: subgroup.is_some(),
        })
    }
}

impl Kernel {
    /// Compiles `source`, which is that of `problem` for `layout`.
    pub fn compile(gpu: &Gpu, problem: Problem, layout: Layout, source: String) -> Result<Self> {
        Ok(Self {
            shader: gpu.compile("the solver", source, &["solve"], 3, 3)?,
            problem,
            fallback: None,
            group_pairs: layout.group_pairs,
        })
    }

    pub fn stage<'a>(&'a self, buffers: &'a wgpu::BindGroup, job: Job) -> Stage<'a> {
        Stage {
            pipeline: &self.shader.pipelines[0],
            buffers,
            job,
            load: Load {
                groups: (job.pairs as usize).div_ceil(self.group_pairs),
                each: self.group_pairs as u64 * self.problem.work(),
            },
        }
    }
}
