//! A task with its own sampler and loss: the hours of a clock, each as far from another as the
//! shorter way round. Run it with `cargo run --release -p wasserbed --example own_task`.

use rand::Rng;
use wasserbed::train::loss::Scored;
use wasserbed::train::{
    self, Batch, Batching, Draw, Fingerprint, Identity, Loss, Plan, Sampler, Setup, Task,
};
use wasserbed::{Geometry, Model, Result, TaskSettings, TrainOptions};

/// The squared error. It has no shader, so a GPU would refuse it.
#[derive(Debug)]
struct Squared;

impl Loss for Squared {
    fn evaluate(&self, pairs: Scored, losses: &mut [f32], derivatives: &mut [f32]) {
        for (pair, (distance, target)) in pairs.iter().enumerate() {
            losses[pair] = (distance - target).powi(2);
            derivatives[pair] = 2.0 * (distance - target);
        }
    }
}

/// Two hours at random, and the share of half a turn between them.
struct Hours(u32);

impl Sampler for Hours {
    fn sample(&self, mut draw: Draw, batch: &mut Batch) {
        for _ in 0..draw.pairs {
            let first = draw.random.random_range(0..self.0);
            let onward = draw.random.random_range(1..self.0);
            let apart = 2.0 * onward.min(self.0 - onward) as f32 / self.0 as f32;
            batch.push(first, (first + onward) % self.0, apart);
        }
    }
}

/// A clock of this many hours.
pub struct Clock(pub u32);

impl Task for Clock {
    /// The hours' names. A real task keeps what is slow to work out here.
    type Prepared = Vec<String>;

    fn identity(&self) -> Identity {
        let name = "clock".into();
        (
            TaskSettings::Custom { name },
            Fingerprint::default().add(&[self.0]).clone(),
        )
    }

    fn prepare(&mut self, setup: &Setup) -> Result<Vec<String>> {
        setup.run.note("naming the hours");
        Ok((1..=self.0).map(|hour| hour.to_string()).collect())
    }

    fn plan<'a>(&'a mut self, names: &'a Vec<String>, setup: &Setup) -> Result<Plan<'a>> {
        let geometry = setup.geometry(Geometry::new(4, 3))?;
        let labels = setup.map_rows(names)?.labels;
        let numbers = 0..labels.len() * geometry.numbers();
        let mut points: Vec<_> = numbers.map(|at| 0.3 * ((at * at) as f32).sin()).collect();
        setup.copy_known_clouds(&labels, &mut points)?;
        let epochs = setup.options.epochs.unwrap_or(50);
        let batching = Batching::new(epochs, 2048, 256, 1, geometry.numbers());
        let start = Model::new(labels, points, geometry)?;
        Ok(Plan::new(start, Hours(self.0), Squared, batching, 0.03))
    }
}

fn main() -> Result<()> {
    let model = train::fit(Clock(12), &TrainOptions::default(), &mut ())?.model;
    for hour in ["1", "3", "6", "11"] {
        println!("12 to {hour}: {:.2}", model.distance("12", hour)?);
    }
    Ok(())
}
