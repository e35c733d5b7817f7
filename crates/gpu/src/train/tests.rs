//! Training gives the same bytes however the table and the submissions are cut.

use wasserbed_ot::Settings;

use super::*;
use crate::testing::{LOSS, gpu, numbers};

const ROWS: usize = 1500;
const PAIRS: usize = 300;
const BUFFER: u64 = 5 << 12;

/// Steps of different lengths. Between them they move every row.
fn steps(frozen: usize, moves_right: bool) -> Vec<Feed> {
    let step = |number: usize| {
        let pairs = PAIRS - number;
        let left = |pair: usize| ((number * 250 + pair) % ROWS) as u32;
        // Row 700 is in enough pairs to need two runs.
        let right = |pair: usize| [700, (number * 200 + pair * 3) % ROWS][pair % 2] as u32;
        let step = Step {
            left: (0..pairs).map(left).collect(),
            right: (0..pairs).map(right).collect(),
            targets: vec![0.2; pairs],
            weights: vec![1.0; pairs],
            rate: 0.1,
            scale_rate: 0.1,
            ..Step::default()
        };
        Feed::new(&step, frozen, moves_right)
    };
    (0..6).map(step).collect()
}

/// The loss and the final state, on a device that splits the table into this many `parts`.
fn train(gpu: &Gpu, mut program: Program, steps: &[Feed], parts: usize) -> impl PartialEq + use<> {
    program.learn_scale = true;
    let start = numbers(0, ROWS * program.numbers());
    let (mut points, mut scale) = (start.clone(), [0.0; 3]);
    let mut moments = vec![0.0; ROWS * program.state_numbers()];
    let mut trainer = Trainer::open(gpu, program, &points, &moments, scale).unwrap();
    assert_eq!(trainer.table.parts.len(), parts);
    for steps in steps.chunks(trainer.most_steps()) {
        trainer.submit(steps).unwrap();
    }
    let loss = trainer.finish().unwrap().loss;
    trainer.read(&mut points, &mut moments, &mut scale).unwrap();
    assert!(loss > 0.0 && points.last() != start.last());
    (loss, points, moments, scale)
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_table_in_parts_is_trained_to_the_same_bytes() {
    let (large, small) = (gpu(), gpu().with_largest_buffer(BUFFER));
    for (update, frozen, moves_right, parts) in [
        (Update::Adam, 0, true, 4),
        (Update::RowAdagrad, 900, true, 2),
        (Update::PointAdagrad, 0, false, 2),
    ] {
        // A row's 6 numbers do not divide a workgroup's threads.
        let mut program = Program::new(Settings::entropic(0.1), 2, 3, LOSS, PAIRS);
        program.update = update;
        let steps = steps(frozen, moves_right);
        let whole = train(&large, program, &steps, 1);
        assert!(whole == train(&small, program, &steps, parts), "{update:?}");
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_submission_for_each_workgroup_gives_the_same_bytes() {
    let program = Program::new(Settings::entropic(0.1), 5, 2, LOSS, PAIRS);
    let (whole, cut, steps) = (gpu(), gpu().with_most_work(1), &steps(0, true)[4..]);
    assert!(train(&whole, program, steps, 1) == train(&cut, program, steps, 1));
}
