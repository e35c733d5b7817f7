//! What a solver is specialised on, and the WGSL and the work that follow from it.

use wasserbed_ot::{Accuracy, Gradient, Ground, Request, Settings, Shape};

use super::{COMMON, LANES, Layout};
use crate::job::Job;
use crate::template::Template;
use crate::work::MOVE;
use crate::{Error, Result};

/// Up to this many points, a thread's part of the matrices fits in registers.
const MOST_UNROLLED_POINTS: usize = 16;
/// A thread holds its points of a cloud in registers, up to this many numbers.
const MOST_OWN_NUMBERS: usize = 128;
const MOST_P: f64 = 64.0;
/// What the estimate of work allows a pair: several times what ordinary clouds take.
const SWEEPS: usize = 64;
const NEWTON_STEPS: usize = 32;

/// What a shader is specialised on.
#[derive(Clone, Copy, Debug)]
pub struct Problem {
    pub request: Request,
    pub shape: Shape,
    /// Whether the feed gives masses.
    pub weighted: bool,
}

impl Problem {
    /// Whether the plan has a closed form.
    fn direct(&self) -> bool {
        let Shape { left, right, .. } = self.shape;
        left == right && (left == 1 || left == 2 && !self.weighted)
    }

    fn own_points(&self) -> usize {
        self.shape.left.max(self.shape.right).min(LANES)
    }

    /// A job for `pairs` pairs, without its offsets.
    pub fn job(&self, pairs: usize) -> Job {
        let mut job = Job {
            pairs: pairs as u32,
            softness: self.request.settings.softness,
            ..Job::default()
        };
        job.set_cost(&self.request.settings);
        job
    }

    /// A pair's words in each buffer of results: its distance and outcome, gradients, and plan.
    pub fn result_words(&self) -> [usize; 3] {
        let Shape { left, right, dim } = self.shape;
        [
            2,
            usize::from(self.request.gradient.is_some()) * (left + right) * dim,
            usize::from(self.request.plan) * left * right,
        ]
    }

    /// Those three buffers, from a copy of them end to end.
    pub fn split_results<'a>(&self, numbers: &'a [f32]) -> [&'a [f32]; 3] {
        let words = self.result_words();
        let pairs = numbers.len() / words.iter().sum::<usize>();
        let (results, rest) = numbers.split_at(pairs * words[0]);
        let (gradients, plans) = rest.split_at(pairs * words[1]);
        [results, gradients, plans]
    }

    /// The threads of one pair.
    pub fn threads(&self) -> usize {
        self.shape.left.max(self.shape.right).div_ceil(LANES)
    }

    /// An estimate of one pair's [work](crate::work).
    pub fn work(&self) -> u64 {
        let Shape { left, right, dim } = self.shape;
        let rows = self.threads() * self.own_points();
        // The cost, and then each side's gradient.
        let passes = self.request.gradient.map_or(1, |_| 3);
        let each_entry = match self.request.settings.ground {
            Ground::Hyperbolic => 12 * dim + 128,
            _ => 4 * dim + 16,
        };
        let measuring = passes * (rows * right * each_entry + (left + right) * dim * MOVE);
        let coupling = 2 * rows * right * (SWEEPS + NEWTON_STEPS * rows);
        (measuring + if self.direct() { 0 } else { coupling }) as u64
    }

    pub fn check_support(&self) -> Result<()> {
        let Shape { left, right, dim } = self.shape;
        let Settings {
            p, reg, iterations, ..
        } = self.request.settings;
        let most_dim = MOST_OWN_NUMBERS / self.own_points();
        let (argument, problem) = if self.request.debias {
            let problem = "needs 64-bit numbers, which the GPU solver lacks; leave it out";
            ("debias", problem.into())
        } else if iterations.is_some() && left * right > 1 {
            let problem = "cannot be set on a GPU, which always converges; leave it out";
            ("iterations", problem.into())
        } else if reg == 0.0 && !self.direct() {
            let problem =
                "must be above 0 on a GPU, which has no exact solver for these clouds; give one";
            ("reg", problem.into())
        } else if reg != 0.0 && !(1e-25..1e25).contains(&reg) {
            let problem = format!("must be from 1e-25 to 1e25 on a GPU, not {reg:e}; change it");
            ("reg", problem)
        } else if p > MOST_P {
            let problem = format!("must be at most {MOST_P} on a GPU, not {p}; lower it");
            ("p", problem)
        } else if dim > most_dim {
            let problem = format!(
                "must be at most {most_dim} on a GPU for clouds of this size, not {dim}; lower it"
            );
            ("dim", problem)
        } else {
            return Ok(());
        };
        Err(Error::Unsupported { argument, problem })
    }

    pub fn source(&self, layout: Layout) -> String {
        let (threads, settings) = (self.threads(), self.request.settings);
        let gradient = self.request.gradient;
        let Shape { left, right, dim } = self.shape;
        let through_plan = gradient.is_some_and(|rule| rule != Gradient::Plan);
        let template = Template::default()
            .count("M", left)
            .count("N", right)
            .count("K", dim)
            .count("THREADS", threads)
            .count("PAIRS", layout.group_pairs)
            .count("OWN", self.own_points())
            .count("QUADS", right.div_ceil(LANES))
            .count("SMALL", MOST_UNROLLED_POINTS)
            .count("SINGLE", if threads == 1 { LANES } else { 0 })
            .flag("LINEAR", settings.p == 1.0)
            .flag("BOUNDED", settings.bounded)
            .flag("TRAINING", settings.accuracy == Accuracy::Training)
            .flag("WEIGHTED", self.weighted)
            .flag("GRADIENT", gradient.is_some())
            .flag("THROUGH_PLAN", through_plan && left.min(right) > 1)
            .flag("PLAN", self.request.plan);
        let indexing = include_str!("../shaders/exchange/interleaved.wgsl");
        let (indexing, exchange) = match (threads, layout.shuffles) {
            (1, _) => ("", include_str!("../shaders/exchange/single.wgsl")),
            (_, true) => (indexing, include_str!("../shaders/exchange/subgroup.wgsl")),
            (_, false) => (indexing, include_str!("../shaders/exchange/workgroup.wgsl")),
        };
        let ground = match settings.ground {
            Ground::Euclidean => include_str!("../shaders/ground/euclidean.wgsl"),
            Ground::Manhattan => include_str!("../shaders/ground/manhattan.wgsl"),
            Ground::Chebyshev => include_str!("../shaders/ground/chebyshev.wgsl"),
            Ground::Hyperbolic => include_str!("../shaders/ground/hyperbolic.wgsl"),
        };
        let coupling = match self.direct() {
            true => include_str!("../shaders/direct.wgsl"),
            false => concat!(
                include_str!("../shaders/entropic.wgsl"),
                include_str!("../shaders/laplacian.wgsl")
            ),
        };
        let cost = include_str!("../shaders/cost.wgsl");
        let pair = include_str!("../shaders/pair.wgsl");
        template.fill(&[COMMON, indexing, exchange, ground, cost, coupling, pair])
    }
}

#[test]
fn the_estimate_of_work_grows_with_the_cube_of_the_points() {
    let work = |points| crate::testing::problem(points, 2).work() as f64;
    assert!((7.0..=8.0).contains(&(work(64) / work(32))));
}
