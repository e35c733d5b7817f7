//! Training steps with a loss that the caller wrote.

use wasserbed_gpu::{Error, Feed, Gpu, LossShader, Program, Step, Trainer, Update};
use wasserbed_ot::reference::{self, Problem};
use wasserbed_ot::{Gradient, Settings};

use crate::support::{SQUARED_ERROR, gpu, numbers};

const POINTS: usize = 3;
const DIM: usize = 2;
const ROWS: usize = 4;
const NUMBERS: usize = POINTS * DIM;

fn program(source: &'static str) -> Program {
    let loss = LossShader::new(source, 1, [0.0, 0.0, 0.0, 0.7]);
    let mut program = Program::new(Settings::entropic(0.1), POINTS, DIM, loss, 2);
    program.update = Update::PointAdagrad;
    program
}

fn open(gpu: &Gpu, program: Program) -> Result<Trainer, Error> {
    Trainer::open(gpu, program, &[0.0; NUMBERS], &[0.0; POINTS], [0.0; 3])
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_written_loss_moves_each_point_by_its_own_adagrad() {
    let gpu = gpu();
    let mut program = program(SQUARED_ERROR);
    program.settings.bounded = true;
    let start = numbers(5, ROWS * NUMBERS, 1.0);
    let state: Vec<_> = (0..ROWS * POINTS).map(|at| 0.01 * at as f32).collect();
    let step = Step {
        left: vec![0, 2],
        right: vec![2, 1],
        targets: vec![0.1, 5.0],
        weights: vec![1.0, 0.5],
        rate: 0.3,
        ..Step::default()
    };
    let mut scale = [2.0_f32.ln(), 0.0, 0.0];
    let mut trainer = Trainer::open(&gpu, program, &start, &state, scale).unwrap();
    trainer.submit(&[Feed::new(&step, 0, true)]).unwrap();
    let totals = trainer.finish().unwrap();
    let (mut points, mut moments) = (start.clone(), state.clone());
    trainer.read(&mut points, &mut moments, &mut scale).unwrap();

    let wide: Vec<_> = start.iter().copied().map(f64::from).collect();
    let (mut loss, mut gradient) = (0.0, [0.0; ROWS * NUMBERS]);
    for pair in 0..2 {
        let firsts = [step.left[pair], step.right[pair]].map(|row| row as usize * NUMBERS);
        let [x, y] = firsts.map(|first| &wide[first..][..NUMBERS]);
        let problem = Problem::uniform(x, y, DIM);
        let rule = Some(Gradient::Implicit);
        let solved = reference::solve(&program.settings, problem, rule);
        let error = 2.0 * solved.distance - f64::from(step.targets[pair]);
        let weight = 0.7 * f64::from(step.weights[pair]);
        loss += weight * error * error;
        for (first, found) in firsts.into_iter().zip([solved.grad_x, solved.grad_y]) {
            for (sum, grad) in gradient[first..].iter_mut().zip(found) {
                *sum += weight * 4.0 * error * grad;
            }
        }
    }
    assert!((totals.loss / loss - 1.0).abs() < 5e-3, "{totals:?}");
    for (point, grads) in gradient.chunks(DIM).enumerate() {
        let squares = grads.iter().map(|grad| grad * grad).sum::<f64>();
        let expected = f64::from(state[point]) + squares / DIM as f64;
        let found = f64::from(moments[point]);
        assert!((found / expected - 1.0).abs() < 0.02, "{found} {expected}");
        for (at, grad) in (point * DIM..).zip(grads) {
            let moved = wide[at] - 0.3 / expected.sqrt() * grad;
            assert!((f64::from(points[at]) - moved).abs() < 5e-3, "number {at}");
        }
    }
    assert_eq!(points[3 * NUMBERS..], start[3 * NUMBERS..]);
    assert_eq!(moments[3 * POINTS..], state[3 * POINTS..]);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_bad_program_is_an_error_and_leaves_the_device_usable() {
    let gpu = gpu();
    let with = |change: fn(&mut Program)| {
        let mut program = program(SQUARED_ERROR);
        change(&mut program);
        program
    };
    for (name, program) in [
        ("loss", program("")),
        ("loss", program("@unroll( oops")),
        ("loss", program("fn loss(pair: u32) -> f32 { return 1.0; }")),
        ("group", with(|program| program.loss.group = 0)),
        ("dim", with(|program| program.dim = 0)),
        ("step_pairs", with(|program| program.step_pairs = 0)),
        ("moments", with(|program| program.update = Update::Adam)),
    ] {
        let error = open(&gpu, program).err().unwrap();
        assert!(
            matches!(error, Error::Unsupported { argument, .. } if argument == name),
            "{error}"
        );
    }
    assert!(open(&gpu, program(SQUARED_ERROR)).is_ok());
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_loss_may_use_every_documented_name() {
    let gpu = gpu();
    let source = "fn loss(pair: u32) -> vec2f {
        let first = pair / GROUP * GROUP;
        let terms = pair_distance(first) * pair_target(pair) + f32(job.pairs) * job.smoothing;
        return vec2f(terms + parameter(1u) * min(FLAT, HUGE), 0.0);
    }";
    // Distances of 1, 3 and 2.
    let table = [0.0, 1.0, 3.0];
    let step = Step {
        left: vec![0, 0, 1],
        right: vec![1, 2, 2],
        targets: vec![10.0, 100.0, 1000.0],
        weights: vec![1.0; 3],
        smoothing: 0.5,
        ..Step::default()
    };
    let loss = LossShader::new(source, 2, [0.0, 2.0, 0.0, 0.0]);
    let program = Program::new(Settings::entropic(0.1), 1, 1, loss, 3);
    let mut trainer = Trainer::open(&gpu, program, &table, &[0.0; 6], [0.0; 3]).unwrap();
    trainer.submit(&[Feed::new(&step, 0, true)]).unwrap();
    let (found, expected) = (trainer.finish().unwrap().loss, 2110.0 + 3.0 * (1.5 + 60.0));
    assert!((found / expected - 1.0).abs() < 1e-5, "{found}");
}
