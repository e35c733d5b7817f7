//! New items, fitted against clouds that stay fixed.

use std::collections::BTreeMap;

use rand::Rng;
use rand::seq::index;
use rayon::prelude::*;

use super::fitter::{Fitter, Start, default_epochs};
use super::scored;
use super::sizes::Sizes;
use super::source::{MOST_PAIRS_HELD, Source, Survey};
use super::targets::{self, Target, Targets};
use crate::graph::PathFinder;
use crate::random::{self, Random};
use crate::run::Run;
use crate::train::{self, Batch, Role};
use crate::{Error, Model, Result, TrainOptions, Trained, eval};

/// Paths that leave the input go on, through the model, from at most this many known items.
const GATES: usize = 8;
/// The known items that a new one is measured against through the model.
const MOST_BEYOND: usize = 2048;

/// The input's items among the model's.
struct Extension<'a> {
    model: &'a Model,
    survey: &'a Survey<'a>,
    /// Each input item's row; new items follow the model's.
    rows: Vec<u32>,
    /// The input items that are new.
    new: Vec<u32>,
}

pub(crate) fn add(
    model: &Model,
    source: Source,
    options: &TrainOptions,
    run: &Run,
) -> Result<Trained> {
    let options = &options.extending(model)?;
    let geometry = options.geometry(*model.geometry())?;
    let survey = Survey::new(source, Some(geometry.scale))?;
    let mut extension = Extension {
        model,
        survey: &survey,
        rows: Vec::new(),
        new: Vec::new(),
    };
    for (item, label) in (0..).zip(source.labels()) {
        let row = model.labels().find(label).unwrap_or_else(|| {
            extension.new.push(item);
            model.len() + extension.new.len() - 1
        });
        extension.rows.push(row as u32);
    }
    let added = extension.new.len();
    if added == 0 || added == source.labels().len() {
        return Err(Error::Data(match added {
            0 => "every item is in the model already, so there is nothing to add; to train on, use --init".into(),
            _ => "no item is in the model, so nothing says where the new ones go; check that both use the same labels".into(),
        }));
    }
    train::check_memory(model.len() + added, &geometry, survey.bytes())?;

    let pairs = extension.targets(options.seed, run)?;
    if pairs.is_empty() {
        return Err(Error::Data(
            "no new item is joined to any other item; give its edges or distances too".into(),
        ));
    }
    let distances = pairs
        .iter()
        .map(|target| f64::from(target.distance) * geometry.scale);
    let sizes = Sizes::of(survey.sizes.near, distances);
    let mut fitter = Fitter {
        sampler: Box::new(Targets::shuffled(
            pairs.clone(),
            (sizes.typical / geometry.scale) as f32,
            options.seed,
        )),
        unit: geometry.scale,
        sizes,
        frozen: model.len(),
    };
    let start = extension.starting_model(&fitter, options.seed, run)?;
    let epochs = options.epochs.unwrap_or(default_epochs(added));
    let settings = source.settings();
    let role = Role::Main {
        settings,
        input: source.fingerprint(),
    };
    let mut trained = fitter.train(&start, Start::Warm, epochs, role, options, run)?;

    let mut batch = Batch::default();
    targets::append(&mut batch, pairs.iter());
    let is_apart = pairs.iter().any(|pair| pair.distance > 0.0);
    let distortion = scored(fitter.distortion(&trained.model, &batch), run);
    (trained.report).add("distortion", distortion.filter(|_| is_apart));
    extension.note_outdated_clouds(options.seed, run);
    trained.report.add("added", added);
    Ok(trained)
}

impl Extension<'_> {
    fn is_known(&self, item: u32) -> bool {
        (self.rows[item as usize] as usize) < self.model.len()
    }

    fn degree(&self, item: usize) -> u64 {
        self.survey.adjacency.neighbors(item as u32).len() as u64
    }

    /// Whether the input has the old graph too, and not just the new items' edges.
    fn is_whole(&self) -> bool {
        let known = (0..self.rows.len()).filter(|&item| self.is_known(item as u32));
        let old_arcs = |item: usize| {
            self.survey
                .adjacency
                .neighbors(item as u32)
                .iter()
                .filter(|&&to| self.is_known(to))
                .count()
        };
        let arcs = known.map(old_arcs).sum::<usize>() as u64;
        let trained_arcs = self
            .model
            .counts()
            .map_or(self.model.len() as u64, |degrees| {
                degrees
                    .iter()
                    .fold(0, |sum, &degree| degree.saturating_add(sum))
            });
        // A graph that has lost a few edges since is still its own best measure.
        arcs as f64 >= 0.9 * trained_arcs as f64
    }

    /// New nodes can fit no better than the old clouds, whose paths they may have shortened.
    fn note_outdated_clouds(&self, seed: u64, run: &Run) {
        let source = self.survey.source;
        let before = self.model.training().get("distortion");
        if matches!(source, Source::Graph(_))
            && self.is_whole()
            && let Some(before) = before.and_then(|before| before.as_f64())
            && let Ok(now) = eval::distortion::measure(self.model, source, seed, run)
            && now.distortion > 1.25 * before + 0.001
        {
            run.note(format!(
                "the paths between old nodes have changed: their distortion was {before:.4} and is now {:.4}, \
                 which limits the new nodes too; to let every cloud move, use train graph with --init",
                now.distortion
            ));
        }
    }

    /// Pairs that have a new item, in the model's units.
    fn targets(&self, seed: u64, run: &Run) -> Result<Vec<Target>> {
        let unit = self.model.geometry().scale;
        if let Source::Table(table) = self.survey.source {
            let rows = table
                .rows()
                .iter()
                .filter(|&&(a, b, _)| !(self.is_known(a) && self.is_known(b)));
            return Ok(rows
                .map(|&(a, b, distance)| {
                    Target::new(
                        self.rows[a as usize],
                        self.rows[b as usize],
                        distance / unit,
                    )
                })
                .collect());
        }
        let whole = self.is_whole();
        if !whole {
            run.note("the input lacks the model's old edges, so paths go on through the model's distances; the whole graph gives a better fit");
        }
        let most = (MOST_PAIRS_HELD as usize / self.new.len()).clamp(128, 8192);
        let targets = self.new.par_iter().map_init(
            || PathFinder::new(&self.survey.adjacency),
            |finder, &item| {
                run.check()?;
                let row = self.rows[item as usize];
                let mut random = random::stream(seed, "added pairs", [item.into(), 0]);
                let reached = &finder.from(item, usize::MAX)[1..];
                let mut paths = self.thin(reached, most, &mut random);
                if !whole {
                    paths = self.through_model(paths, most, &mut random)?;
                }
                // A pair of new items is found from both ends, and kept from one.
                let paths = paths.into_iter().filter(|&(other, _)| other < row);
                Ok(paths
                    .map(|(other, distance)| Target::new(row, other, distance / unit))
                    .collect())
            },
        );
        Ok(targets.collect::<Result<Vec<Vec<_>>>>()?.concat())
    }

    /// The rows of at most `most` reached items: the nearest, and others at random.
    fn thin(&self, reached: &[(u32, f64)], most: usize, random: &mut Random) -> Vec<(u32, f64)> {
        let nearest = if reached.len() <= most {
            reached.len()
        } else {
            most / 8
        };
        let others = (nearest..most.min(reached.len()))
            .map(|_| &reached[random.random_range(nearest..reached.len())]);
        reached[..nearest]
            .iter()
            .chain(others)
            .map(|&(item, distance)| (self.rows[item as usize], distance))
            .collect()
    }

    /// Adds paths that go to a near known item in the input, and on from there in the model.
    fn through_model(
        &self,
        paths: Vec<(u32, f64)>,
        most: usize,
        random: &mut Random,
    ) -> Result<Vec<(u32, f64)>> {
        let known = self.model.len();
        let gates: Vec<_> = paths
            .iter()
            .copied()
            .filter(|&(row, _)| (row as usize) < known)
            .take(GATES)
            .collect();
        let Some(&(_, nearest)) = gates.first() else {
            return Ok(paths);
        };
        // A far path in a part of a graph has probably missed a short cut in the rest of it.
        let mut shortest: BTreeMap<_, _> = paths
            .into_iter()
            .filter(|&(row, distance)| (row as usize) < known || distance <= 2.0 * nearest)
            .collect();
        let sample = index::sample(random, known, known.min(most).min(MOST_BEYOND))
            .into_iter()
            .map(|row| row as u32);
        let others: Vec<_> = sample
            .chain(
                shortest
                    .keys()
                    .copied()
                    .filter(|&row| (row as usize) < known),
            )
            .collect();
        let mut solver = self.model.geometry().solver()?;
        for (gate, to_gate) in gates {
            let pairs: Vec<_> = others.iter().map(|&other| (gate, other)).collect();
            for (&other, onward) in others.iter().zip(self.model.solve(&mut solver, &pairs)?) {
                let distance = shortest.entry(other).or_insert(f64::INFINITY);
                *distance = distance.min(to_gate + onward);
            }
        }
        Ok(shortest.into_iter().collect())
    }

    /// The model with the new items, each next to its nearest known one.
    fn starting_model(&self, fitter: &Fitter, seed: u64, run: &Run) -> Result<Model> {
        let (model, labels) = (self.model, self.survey.source.labels());
        let geometry = model.geometry();
        let nearest = self
            .survey
            .adjacency
            .nearest_where(|item| self.is_known(item));
        let beside = (self.new.iter())
            .map(|&item| nearest[item as usize].map(|known| self.rows[known as usize] as usize));
        let adrift = beside.clone().filter(Option::is_none).count();
        let clouds = fitter.points_beside(model, beside, seed);
        if adrift > 0 {
            run.note(format!("{adrift} new items are not joined to any known item, so their distances to those mean nothing"));
        }
        let mut counts = model
            .counts()
            .map_or_else(|| vec![0; model.len()], Vec::from);
        counts.resize(model.len() + self.new.len(), 0);
        for (item, &row) in self.rows.iter().enumerate() {
            counts[row as usize] = counts[row as usize].max(self.degree(item));
        }
        let labels = model
            .labels()
            .iter()
            .chain(self.new.iter().map(|&item| labels[item as usize].as_str()));
        Ok(Model::new(labels, [model.points(), &clouds].concat(), *geometry)?.with_counts(counts))
    }
}
