//! The pairs of the self-test, and what it asks of their results.

use wasserbed_ot::{Accuracy, Batch, Settings, Shape, reference};

use crate::chunk::{ChunkBuffers, Input};
use crate::kernel::{CONVERGED, Kernel, NOT_ONE_SUBGROUP, Problem};
use crate::{Gpu, Result};

/// The radii of the clouds, in turn. With `REG`, some plans are smooth and some need Newton's steps.
const SIZES: [f32; 3] = [0.2, 1.0, 0.5];
const REG: f64 = 0.1;
/// The last pairs have these for a first coordinate, and the opposite in the other cloud.
const UNSOLVABLE: [f32; 2] = [f32::NAN, 3e38];

/// Solves the pairs. The inner error says what was wrong with the results.
pub fn run(gpu: &Gpu, mut kernel: Kernel) -> Result<Result<(), String>> {
    // These are arguments of the same shader. The user's may be beyond `f32`, which is no fault.
    let settings = &mut kernel.problem.request.settings;
    *settings = Settings {
        p: if settings.p == 1.0 { 1.0 } else { 1.5 },
        reg: REG,
        iterations: None,
        softness: 0.3,
        ..*settings
    };
    // The pairs fill a workgroup, and start a second.
    let (problem, solvable) = (kernel.problem, SIZES.len().max(kernel.group_pairs + 1));
    let pairs = solvable + UNSOLVABLE.len();
    let [(x, a), (y, b)] = clouds(problem.shape, solvable);
    let mut batch = Batch::new(problem.shape, &x, &y);
    (batch.a, batch.b) = problem.weighted.then_some((&a[..], &b[..])).unzip();
    let input = Input::new(gpu, batch, pairs, [None; 2])?;
    let (mut buffers, mut found) = (ChunkBuffers::new(gpu, &kernel, &input, pairs)?, Vec::new());
    buffers.start(0..pairs)?;
    gpu.receive(&mut buffers.download, |numbers| found.extend(numbers))?;
    Ok(judge(&problem, batch, solvable, &found))
}

/// Each side's points, and masses that have yet to be normalised.
fn clouds(shape: Shape, solvable: usize) -> [(Vec<f32>, Vec<f32>); 2] {
    // A linear congruential generator, for numbers from -1 to 1.
    let mut state = 1_u32;
    let mut random = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as f32 / (1 << 23) as f32 - 1.0
    };
    let (Shape { left, right, dim }, mut sides) = (shape, [(); 2].map(|()| (vec![], vec![])));
    for pair in 0..solvable + UNSOLVABLE.len() {
        let radius = SIZES[pair % SIZES.len()] / (dim as f32).sqrt();
        for ((table, masses), (points, sign)) in sides.iter_mut().zip([(left, 1.0), (right, -1.0)])
        {
            // The clouds are set apart, so that no distance or gradient is near zero.
            table.extend((0..points * dim).map(|_| radius * (random() + 0.3 * sign)));
            if let Some(extra) = pair.checked_sub(solvable) {
                table[pair * points * dim] = sign * UNSOLVABLE[extra];
            }
            masses.extend((0..points).map(|_| 1.0 + 0.5 * random()));
        }
    }
    sides
}

fn judge(
    problem: &Problem,
    batch: Batch<f32>,
    solvable: usize,
    found: &[f32],
) -> Result<(), String> {
    let (found, words) = (problem.split_results(found), problem.result_words());
    let outcomes = Vec::from_iter(found[0].chunks(2).map(|result| result[1]));
    if outcomes.contains(&NOT_ONE_SUBGROUP) {
        return Err("a workgroup is not one subgroup".into());
    }
    // Several times the errors of a correct device.
    let (for_distance, for_arrays) = match problem.request.settings.accuracy {
        Accuracy::Reported => (3e-3, 0.03),
        Accuracy::Training => (0.1, 0.25),
    };
    let solved = Vec::from_iter((0..solvable).filter(|&pair| outcomes[pair] == CONVERGED));
    for &pair in &solved {
        let truth = reference::solve_pair(batch.part(pair..pair + 1), &problem.request);
        let [result, gradients, plan] =
            [0, 1, 2].map(|at| &found[at][pair * words[at]..][..words[at]]);
        let true_gradients = [truth.grad_x, truth.grad_y].concat();
        for (part, found, truth, tolerance) in [
            ("distance", &result[..1], vec![truth.distance], for_distance),
            ("gradient", gradients, true_gradients, for_arrays),
            ("plan", plan, truth.plan, for_arrays),
        ] {
            let error = relative_error(found, &truth);
            if error.is_nan() || error > tolerance {
                let percent = 100.0 * error;
                return Err(format!("the {part} of a test pair is off by {percent:.1}%"));
            }
        }
    }
    // A pair that is reported as unconverged is not wrong, but it proves nothing.
    let solved = solved.len();
    if 2 * solved < solvable {
        return Err(format!("it solves only {solved} of {solvable} test pairs"));
    }
    if outcomes[solvable..].contains(&CONVERGED) {
        return Err("it takes a NaN or an overflow for a number".into());
    }
    Ok(())
}

/// Zero where nothing was asked for.
fn relative_error(found: &[f32], truth: &[f64]) -> f64 {
    let gaps = (found.iter().zip(truth)).map(|(&found, truth)| (f64::from(found) - truth).powi(2));
    let size: f64 = truth.iter().map(|value| value * value).sum();
    (gaps.sum::<f64>() / size.max(f64::MIN_POSITIVE)).sqrt()
}
