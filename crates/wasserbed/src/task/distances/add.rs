//! New items, fitted against clouds that stay fixed.

use std::collections::BTreeMap;

use rand::Rng;
use rand::seq::index;
use rayon::prelude::*;
use wasserbed_io::Remedy;

use super::few_paths;
use super::fitter::{Fitter, Start, default_epochs, scored};
use super::sizes::Sizes;
use super::survey::{MOST_PAIRS_HELD, Survey};
use super::targets::{self, Target, Targets};
use crate::base::error::option;
use crate::base::memory;
use crate::base::random::{self, Random};
use crate::base::run::Run;
use crate::input::graph::{PathFinder, Source};
use crate::model::{Fit, TaskSettings};
use crate::query::distortion;
use crate::train::{Batch, Fingerprint, FitScore, Plan, Roster, Setup, Task};
use crate::{Diagnostic, Error, Model, Result, Trained};

/// Paths that leave the input go on, through the model, from at most this many known items.
const GATES: usize = 8;
/// The known items that a new one is measured against through the model.
const MOST_BEYOND: usize = 2048;
/// On a large model a new item has at most this many pairs, and all have this many for each old one,
/// which is less memory than training took.
const LARGE_MOST: usize = 768;
const LARGE_PAIRS_AN_OLD_ITEM: usize = 4;
/// An input with this share of the old edges is whole: a graph that has lost a few since is still
/// its own best measure.
const WHOLE: f64 = 0.9;
/// Old clouds are out of date once their distortion has grown by this factor.
const OUTDATED: f64 = 1.25;

pub(in crate::task) struct AddDistances<'a> {
    extension: Extension<'a>,
    /// The pairs that have a new item.
    pairs: Vec<Target>,
    fitter: Fitter<'a>,
}

/// The input's items among the model's.
struct Extension<'a> {
    model: &'a Model,
    survey: Survey<'a>,
    roster: Roster,
}

impl<'a> AddDistances<'a> {
    pub fn new(model: &'a Model, source: Source<'a>, setup: &Setup) -> Result<Self> {
        let (geometry, seed) = (model.geometry(), setup.options.seed);
        let survey = Survey::new(source, Some(geometry.scale))?;
        let roster = setup.roster(source.labels())?;
        if roster.new.len() == source.labels().len() {
            let problem = "no item is in the model, so nothing says where the new ones go; check that both use the same labels";
            return Err(Error::data(problem));
        }
        // A graph's pairs are estimated where they are chosen.
        let is_table = matches!(source, Source::Table(_));
        let pair_bytes = if is_table { survey.bytes() } else { 0.0 };
        setup.check_memory(roster.labels.len(), geometry, pair_bytes)?;
        let extension = Extension {
            model,
            survey,
            roster,
        };
        let pairs = extension.targets(seed, setup.run)?;
        if pairs.is_empty() {
            return Err(Error::data(
                "no new item is joined to any other item; give its edges or distances too",
            ));
        }
        // The sampler's copy and the score's, and the graph with the links that the model keeps.
        let bytes = 4 * size_of_val(&pairs[..]) + 40 * extension.survey.adjacency.arc_count();
        setup.check_memory(extension.roster.labels.len(), geometry, bytes as f64)?;
        let distances = (pairs.iter()).map(|target| f64::from(target.distance) * geometry.scale);
        let sizes = Sizes::of(extension.survey.sizes.near, distances);
        let typical = (sizes.typical / geometry.scale) as f32;
        let fitter = Fitter {
            sampler: Box::new(Targets::shuffled(pairs.clone(), typical, seed)),
            unit: geometry.scale,
            sizes,
            frozen: model.len(),
            is_grouped: false,
        };
        Ok(Self {
            extension,
            pairs,
            fitter,
        })
    }
}

impl Task for AddDistances<'_> {
    type Prepared = ();

    fn settings(&self) -> TaskSettings {
        self.extension
            .survey
            .source
            .settings(Fit::Distances, None, None)
    }

    fn fingerprint(&self) -> Fingerprint {
        self.extension.survey.source.fingerprint()
    }

    fn prepare(&mut self, _: &Setup) -> Result<()> {
        Ok(())
    }

    fn plan<'a>(&'a mut self, (): &'a (), setup: &Setup) -> Result<Plan<'a>> {
        let Setup { options, run, .. } = *setup;
        let start = (self.extension).starting_model(&self.fitter, options.seed, run)?;
        let epochs = default_epochs(self.extension.roster.new.len());
        Ok((self.fitter).plan(start, Start::Warm, options.epochs.unwrap_or(epochs)))
    }

    fn finish(self, (): (), trained: &mut Trained, setup: &Setup) -> Result<()> {
        let mut batch = Batch::default();
        targets::append(&mut batch, self.pairs.iter());
        let is_apart = self.pairs.into_iter().any(|pair| pair.distance > 0.0);
        let distortion = scored(self.fitter.distortion(&trained.model, &batch), setup.run);
        drop((batch, self.fitter));
        let distortion = distortion.filter(|_| is_apart);
        super::failure::tell(distortion, self.extension.survey.source, setup.run);
        trained.report.figures.fit = Some(FitScore {
            distortion,
            estimate: false,
        });
        (self.extension).note_outdated_clouds(setup.options.seed, setup.run);
        Ok(())
    }
}

impl Extension<'_> {
    fn is_known(&self, item: u32) -> bool {
        (self.roster.rows[item as usize] as usize) < self.model.len()
    }

    fn degree(&self, item: usize) -> u64 {
        self.survey.adjacency.neighbors(item as u32).len() as u64
    }

    /// Whether the input has the old graph too, and not just the new items' edges.
    fn is_whole(&self) -> bool {
        let known = (0..self.roster.rows.len()).filter(|&item| self.is_known(item as u32));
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
        arcs as f64 >= WHOLE * trained_arcs as f64
    }

    /// New nodes can fit no better than the old clouds, whose paths they may have shortened.
    fn note_outdated_clouds(&self, seed: u64, run: &Run) {
        let source = self.survey.source;
        if matches!(source, Source::Graph(_))
            && self.is_whole()
            && let Some(before) = self.model.training().distortion
            && let Ok(now) = distortion::measure(self.model, source, seed, run)
            && now.distortion > OUTDATED * before + 0.001
        {
            let text = format!(
                "the paths between old nodes have changed: their distortion was {before:.4} and is now {:.4}, \
                 which limits the new nodes too",
                now.distortion
            );
            let remedy = "to let every cloud move, train on the graph with {}";
            run.report(Diagnostic::note(text).with(Remedy::new(remedy, [option("init")])));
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
                        self.roster.rows[a as usize],
                        self.roster.rows[b as usize],
                        distance / unit,
                    )
                })
                .collect());
        }
        let whole = self.is_whole();
        if !whole {
            run.note("the input lacks the model's old edges, so paths go on through the model's distances; the whole graph gives a better fit");
        }
        let (new, old) = (&self.roster.new, self.model.len());
        let is_large = (old as u64).pow(2) / 2 > MOST_PAIRS_HELD;
        let most = match is_large {
            true => (LARGE_PAIRS_AN_OLD_ITEM * old / new.len()).clamp(128, LARGE_MOST),
            false => (MOST_PAIRS_HELD as usize / new.len()).clamp(128, 8192),
        };
        self.require_memory(most, whole)?;
        if is_large && whole && new.len() > most {
            let nodes = (&new[..], &self.roster.rows[..]);
            return few_paths::targets(&self.survey, nodes, most, unit, seed, run);
        }
        let targets = self.roster.new.par_iter().map_init(
            || PathFinder::new(&self.survey.adjacency),
            |finder, &item| {
                run.check()?;
                let row = self.roster.rows[item as usize];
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

    /// Room for two copies of up to `most` pairs a new item, and of those through the model.
    fn require_memory(&self, most: usize, whole: bool) -> Result<()> {
        let new = &self.roster.new;
        let beyond = if whole {
            0
        } else {
            most.min(MOST_BEYOND).min(self.model.len())
        };
        let pairs = |&item: &u32| most.min(self.survey.components.size_around(item)) + beyond;
        let bytes = 2.0 * size_of::<Target>() as f64 * new.iter().map(pairs).sum::<usize>() as f64;
        memory::require(
            bytes,
            &format!("adding {} items", new.len()),
            "add fewer items at a time".into(),
        )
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
            .map(|&(item, distance)| (self.roster.rows[item as usize], distance))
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
        let model = self.model;
        let geometry = model.geometry();
        let nearest = self
            .survey
            .adjacency
            .nearest_where(|item| self.is_known(item));
        let beside = (self.roster.new.iter()).map(|&item| {
            nearest[item as usize].map(|known| self.roster.rows[known as usize] as usize)
        });
        let adrift = beside.clone().filter(Option::is_none).count();
        let clouds = fitter.points_beside(model, beside, seed);
        if adrift > 0 {
            run.warn(format!("{adrift} new items are not joined to any known item, so their distances to those mean nothing"));
        }
        let mut counts = model
            .counts()
            .map_or_else(|| vec![0; model.len()], Vec::from);
        counts.resize(model.len() + self.roster.new.len(), 0);
        for (item, &row) in self.roster.rows.iter().enumerate() {
            counts[row as usize] = counts[row as usize].max(self.degree(item));
        }
        let labels = &self.roster.labels;
        Ok(Model::new(labels, [model.points(), &clouds].concat(), *geometry)?.with_counts(counts))
    }
}
