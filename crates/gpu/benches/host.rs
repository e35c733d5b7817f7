//! The host's side alone: `cargo bench -p wasserbed-gpu`. Every dispatch is recorded and submitted
//! with no workgroups, so these are the rates that a device of any speed cannot pass.

use std::time::Instant;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wasserbed_gpu::{Feed, Gpu, LossShader, Program, Result, Step, Trainer, Update};
use wasserbed_ot::{Accuracy, Batch, Gradient, Request, Settings, Shape};

const POINTS: usize = 16;
const DIM: usize = 4;
const NUMBERS: usize = POINTS * DIM;
const BATCH_PAIRS: usize = 1 << 18;
/// The sizes of a run on words.
const ROWS: usize = 60_000;
const STEP_PAIRS: usize = 8192;
const GROUP: usize = 8;
const RUNS: usize = 9;

fn main() -> Result<()> {
    let gpu = Gpu::open()?;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut clouds = |count: usize| -> Vec<f32> {
        let numbers = (0..count * NUMBERS).map(|_| random.random_range(-1.0..1.0));
        numbers.collect()
    };
    let (x, y, table) = (clouds(BATCH_PAIRS), clouds(BATCH_PAIRS), clouds(ROWS));
    let shape = Shape {
        left: POINTS,
        right: POINTS,
        dim: DIM,
    };
    let batch = Batch::new(shape, &x, &y);
    let request = |threads| Request {
        settings: Settings::entropic(0.1),
        gradient: Some(Gradient::Implicit),
        threads,
        ..Request::default()
    };

    // The solvers' self-tests need their dispatches.
    let began = Instant::now();
    gpu.transport(batch.part(0..1), &request(Some(1)))?;
    let first_use = began.elapsed().as_secs_f64();
    let mut trainer = Trainer::open(&gpu, program(), &table, &[0.0; ROWS], [0.0; 3])?;
    gpu.leave_out_dispatches();
    println!(
        "On {}, a first use takes {first_use:.2} s.\n",
        gpu.adapter().name
    );
    println!("| Work | Million pairs a second | Million a second of the host's CPU time |");
    println!("|---|--:|--:|");

    for (name, threads) in [("one thread", Some(1)), ("all cores", None)] {
        report(&format!("`transport`, {name}"), BATCH_PAIRS, || {
            gpu.transport(batch, &request(threads)).map(drop)
        })?;
    }
    let steps: Vec<_> = (0..trainer.most_steps())
        .map(|_| step(&mut random))
        .collect();
    let (sets, mut feeds) = (8, vec![Feed::default(); steps.len()]);
    let pairs = sets * steps.len() * STEP_PAIRS;
    report("Indexing steps, one thread", pairs, || {
        for _ in 0..sets {
            for (feed, step) in feeds.iter_mut().zip(&steps) {
                feed.renew(step, 0, true);
            }
        }
        Ok(())
    })?;
    report("Sending steps", pairs, || {
        (0..sets).try_for_each(|_| trainer.submit(&feeds))?;
        trainer.finish().map(drop)
    })
}

fn program() -> Program {
    let settings = Settings {
        accuracy: Accuracy::Training,
        ..Settings::entropic(0.1)
    };
    let source = "fn loss(pair: u32) -> vec2f { return vec2f(pair_distance(pair), 1.0); }";
    let loss = LossShader::new(source, 1, [0.0; 4]);
    let mut program = Program::new(settings, POINTS, DIM, loss, STEP_PAIRS);
    program.update = Update::RowAdagrad;
    program
}

/// Groups of one row against others.
fn step(random: &mut ChaCha8Rng) -> Step {
    let mut row = || random.random_range(0..ROWS as u32);
    Step {
        left: (0..STEP_PAIRS / GROUP)
            .flat_map(|_| [row(); GROUP])
            .collect(),
        right: (0..STEP_PAIRS).map(|_| row()).collect(),
        targets: vec![0.5; STEP_PAIRS],
        weights: vec![1.0; STEP_PAIRS],
        ..Step::default()
    }
}

/// Prints the median rate by the clock, and the mean by CPU time, after a run that warms up.
fn report(name: &str, pairs: usize, mut work: impl FnMut() -> Result<()>) -> Result<()> {
    work()?;
    let (before, mut seconds) = (host_seconds(), [0.0; RUNS]);
    for seconds in &mut seconds {
        let began = Instant::now();
        work()?;
        *seconds = began.elapsed().as_secs_f64();
    }
    let spent = host_seconds().zip(before).map(|(now, then)| now - then);
    seconds.sort_by(f64::total_cmp);
    let rate = |seconds: f64| format!("{:.1}", pairs as f64 / seconds / 1e6);
    let by_cpu = spent.map(|spent| rate(spent / RUNS as f64));
    let by_cpu = by_cpu.unwrap_or_default();
    println!("| {name} | {} | {by_cpu} |", rate(seconds[RUNS / 2]));
    Ok(())
}

/// On Linux, the CPU time of this thread and of those that have ended. The others are the driver's,
/// where a software adapter makes the copies that a card would make itself.
fn host_seconds() -> Option<f64> {
    let ticks = |folder: &str| -> Option<f64> {
        let status = std::fs::read_to_string(format!("{folder}/stat")).ok()?;
        let times = status.rsplit_once(") ")?.1.split(' ').skip(11).take(2);
        times.map(|ticks| ticks.parse::<f64>().ok()).sum()
    };
    let mut own = ticks("/proc/self")? + ticks("/proc/thread-self")?;
    for thread in std::fs::read_dir("/proc/self/task").ok()? {
        own -= ticks(thread.ok()?.path().to_str()?).unwrap_or_default();
    }
    Some(own / 100.0)
}
