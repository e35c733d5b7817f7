//! Both back ends take the same steps from the same start.

use rand::Rng;
use wasserbed_ot::{Gradient, Ground};

use super::super::cpu::Cpu;
use super::super::loss::{
    Contrastive, Distortion, Logistic, NearAndFar, Ranking, Scored, SquaredRanking,
};
use super::super::{Anneal, Batch, Batching, Decay, Draw, Loss, Schedule};
use super::*;
use crate::Geometry;
use crate::base::random;

const ROWS: usize = 40;
const STEPS: u64 = 6;
const GROUP: usize = 4;

/// Row 5 is in half of the pairs, which takes several runs to sum, and the last row is in none.
struct Uneven;

impl Sampler for Uneven {
    fn sample(&self, mut draw: Draw, batch: &mut Batch) {
        for pair in 0..draw.pairs {
            let left = [5, draw.random.random_range(0..20)][pair % 2];
            let right = draw.random.random_range(20..ROWS as u32 - 1);
            batch.push(left, right, [0.5, 0.0, 0.3, 0.2][pair % GROUP]);
            batch.weights.push(1.0 + (pair / GROUP % 3) as f32);
        }
    }
}

fn config(points: usize, ground: Ground, loss: &dyn Loss, optimizer: Optimizer) -> StepConfig<'_> {
    let mut geometry = Geometry::new(points, 3);
    geometry.ground = ground;
    StepConfig {
        geometry,
        // The reported tolerance, so that the two solvers agree closely.
        settings: geometry.settings(),
        gradient: Gradient::Implicit,
        batching: Batching::new(1, 512 * STEPS, 512, GROUP, geometry.numbers()),
        loss,
        optimizer,
        schedule: Schedule {
            smoothing: Anneal(0.3, 0.1),
            softness: Anneal(0.3, 0.1),
            ..Schedule::new(0.02, Decay::Linear)
        },
        moves_right: true,
        frozen: 0,
        learn_scale: false,
        seed: 1,
    }
}

fn start(config: &StepConfig) -> State {
    let numbers = config.geometry.numbers();
    State {
        points: random::normal(&mut random::stream(2, "start", [0, 0]), ROWS * numbers, 0.4),
        moments: vec![0.0; ROWS * config.optimizer.state_size(&config.geometry)],
        scale: [0.0; 3],
    }
}

fn apart(first: &[f32], second: &[f32]) -> f32 {
    let squares = first.iter().zip(second).map(|(a, b)| (a - b).powi(2));
    squares.sum::<f32>().sqrt()
}

#[test]
#[ignore = "needs a GPU adapter"]
fn every_loss_and_optimizer_takes_the_steps_of_the_cpu() {
    let device = gpu::Gpu::shared().unwrap();
    let (margin, steepness, group) = (1.0, 3.0, GROUP);
    let distortion = &Distortion { zero: 0.5 };
    let near_and_far = &NearAndFar::new(0.5, 9.0);
    let logistic = &Logistic { margin, steepness };
    let ranking = &Ranking { group, steepness };
    let contrastive = &Contrastive { margin };
    let squared = &SquaredRanking { group, steepness };
    let mut map = config(4, Ground::Euclidean, squared, Optimizer::PointAdagrad);
    (map.settings.bounded, map.settings.p) = (true, 2.0);
    for config in [
        map,
        config(1, Ground::Euclidean, near_and_far, Optimizer::Adam),
        StepConfig {
            moves_right: false,
            ..config(2, Ground::Chebyshev, distortion, Optimizer::Adam)
        },
        StepConfig {
            learn_scale: true,
            ..config(1, Ground::Hyperbolic, logistic, Optimizer::Adam)
        },
        StepConfig {
            frozen: 3,
            ..config(1, Ground::Manhattan, contrastive, Optimizer::RowAdagrad)
        },
        config(5, Ground::Euclidean, ranking, Optimizer::RowAdagrad),
    ] {
        let start = start(&config);
        let mut cpu = Cpu::new(config, start.clone()).unwrap();
        let mut gpu = Gpu::new(&device, config, start.clone()).unwrap();
        let expected = cpu.advance(&mut Uneven, 0..STEPS).unwrap();
        let found = gpu.advance(&mut Uneven, 0..STEPS).unwrap();
        assert!(
            (found.loss / expected.loss - 1.0).abs() < 1e-3,
            "{config:?}"
        );
        assert_eq!((found.weight, found.unconverged), (expected.weight, 0));

        let (expected, found) = (cpu.state().unwrap(), gpu.state().unwrap());
        for (name, start, expected, found) in [
            (
                "points",
                &start.points[..],
                &expected.points[..],
                &found.points[..],
            ),
            ("moments", &start.moments, &expected.moments, &found.moments),
            ("scale", &start.scale, &expected.scale, &found.scale),
        ] {
            let (error, moved) = (apart(found, expected), apart(start, expected));
            assert!(
                error <= 0.01 * moved,
                "{name}: {error} of {moved}, {config:?}"
            );
        }
        let numbers = config.geometry.numbers();
        for still in [
            0..config.frozen * numbers,
            (ROWS - 1) * numbers..ROWS * numbers,
        ] {
            assert_eq!(found.points[still.clone()], start.points[still]);
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_run_ends_the_same_however_it_is_cut() {
    let device = gpu::Gpu::shared().unwrap();
    let loss = &Distortion { zero: 0.5 };
    let mut config = config(2, Ground::Chebyshev, loss, Optimizer::Adam);
    config.learn_scale = true;
    let run = |state: State, steps: Range<u64>| {
        let mut gpu = Gpu::new(&device, config, state).unwrap();
        gpu.advance(&mut Uneven, steps).unwrap();
        gpu.state().unwrap().clone()
    };
    let whole = run(start(&config), 0..STEPS);
    let resumed = run(run(start(&config), 0..2), 2..STEPS);
    assert_eq!(
        (whole.points, whole.moments, whole.scale),
        (resumed.points, resumed.moments, resumed.scale)
    );
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_run_that_its_sampler_stops_knows_the_steps_that_it_took() {
    /// Stops at this position.
    struct Stopping(u64);
    impl Sampler for Stopping {
        fn prepare(&mut self, position: u64) -> Result<()> {
            match position < self.0 {
                true => Ok(()),
                false => Err(Error::interrupted(None)),
            }
        }

        fn sample(&self, draw: Draw, batch: &mut Batch) {
            Uneven.sample(draw, batch);
        }
    }
    let device = gpu::Gpu::shared().unwrap();
    let loss = &Distortion { zero: 0.5 };
    let config = config(2, Ground::Chebyshev, loss, Optimizer::Adam);
    let open = || Gpu::new(&device, config, start(&config)).unwrap();
    let (mut whole, mut stopped) = (open(), open());
    let expected = whole.advance(&mut Uneven, 0..STEPS).unwrap();
    let mut sampler = Stopping(config.batching.position(4, 0));
    stopped.advance(&mut sampler, 0..STEPS).unwrap_err();
    let (taken, mut totals) = stopped.taken_before_stop();
    totals += stopped.advance(&mut Uneven, taken..STEPS).unwrap();
    assert_eq!(totals.weight, expected.weight);
    assert_eq!(
        stopped.state().unwrap().points,
        whole.state().unwrap().points
    );
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_point_that_is_not_finite_shows_in_the_loss() {
    let device = gpu::Gpu::shared().unwrap();
    let loss = &Contrastive { margin: 1.0 };
    for (ground, points, bad) in [
        (Ground::Manhattan, 1, f32::INFINITY),
        (Ground::Chebyshev, 2, f32::NAN),
    ] {
        let config = config(points, ground, loss, Optimizer::RowAdagrad);
        let mut state = start(&config);
        state.points[0] = bad;
        let mut gpu = Gpu::new(&device, config, state).unwrap();
        assert!(!gpu.advance(&mut Uneven, 0..1).unwrap().loss.is_finite());
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_loss_without_a_shader_is_refused() {
    #[derive(Debug)]
    struct Unknown;
    impl Loss for Unknown {
        fn evaluate(&self, _: Scored, _: &mut [f32], _: &mut [f32]) {}
    }
    let refusal = translate(config(1, Ground::Euclidean, &Unknown, Optimizer::Adam)).unwrap_err();
    assert!(
        refusal
            .to_string()
            .contains("no shader for the loss Unknown")
    );
}
