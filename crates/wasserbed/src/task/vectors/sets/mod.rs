//! A map of sets. The members are mapped as vectors, each set gets a cloud over its members' places,
//! and training moves those points a little, to put the sets in the order of their mean vectors.

mod clouds;
mod dots;
mod groups;
mod ranking;
mod reach;

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use dots::dot_map;
pub(super) use groups::collect;

use super::{Input, Mapped, distinct_from};
use crate::base::error::option;
use crate::model::{Corpus, Lists, Sets, SourceData, TaskSettings, VectorsSettings};
use crate::query::regions;
use crate::task::map::{Mapping, Start};
use crate::train::{Fingerprint, Identity, Plan, Setup, Task, drive};
use crate::{Error, Model, Result, TrainOptions, Trained, VectorTable, warn_about};
use clouds::Clouds;
use ranking::Means;

/// Points that lie as members do need sharper plans than those of single vectors.
const REG: f64 = 0.04;
/// Training moves a point up to this share of the reach, and of the map's width.
const SLACK: [f32; 2] = [1.0 / 3.0, 1.0 / 30.0];
/// The rate of training, in units of how far a point may move.
const RATE: f32 = 1.5;

/// More members than this add time to a layout, and nothing that 16 points a set could show.
const MOST_LAID_OUT: usize = 200_000;

/// The sets that a run maps or adds.
pub(crate) struct Collection {
    /// None is the base's.
    pub labels: Vec<String>,
    /// Each one's members, as rows of `table`.
    pub of_sets: Lists,
    pub table: VectorTable,
    /// Each member's row in the input, and its weight in its sets.
    pub rows: Vec<u64>,
    pub weights: Vec<f32>,
    /// With those that were left out.
    pub input_rows: u64,
    pub vectors: VectorsSettings,
    pub task: TaskSettings,
    /// Of the base's documents too.
    pub corpus: Option<Arc<Corpus>>,
}

/// The map of a run on sets or documents, or an error for an option that it cannot follow.
pub(crate) fn mapping(setup: &Setup) -> Result<Mapping> {
    if setup.options.init.is_some() && setup.base.is_none() {
        let problem = "cannot start a map of sets or documents";
        return Err(Error::option("init", problem).with("add the new ones to that model instead"));
    }
    if setup.options.spread.is_some_and(|spread| spread != 0.0) {
        let problem = "is not for sets or documents, whose places are those of their members";
        return Err(Error::option("spread", problem).advise("leave {} out", [option("spread")]));
    }
    Mapping::new(setup)
}

pub(crate) fn fit(sets: Collection, setup: &Setup) -> Result<Trained> {
    let (mut mapping, base) = (mapping(setup)?, setup.base.map(Model::sets).transpose()?);
    let members_have_clouds = match base {
        Some(base) => base.members.geometry().points > 1,
        // Most passages are whole documents, which are then mapped as any vectors are.
        None => {
            let single = (0..sets.labels.len()).filter(|&set| sets.of_sets.get(set).len() == 1);
            sets.corpus.is_some() && 2 * single.count() >= sets.rows.len()
        }
    };
    if base.is_none() && !members_have_clouds {
        mapping.geometry.reg = setup.options.reg.unwrap_or(REG);
    }
    let labels = setup.map_rows(&sets.labels)?.labels;
    setup.check_memory(
        labels.len(),
        &mapping.geometry,
        2.0 * sets.table.rows.bytes(),
    )?;
    let mut input = Fingerprint::default();
    (sets.table.rows).add_to(input.add_labels(labels.iter().map(String::as_str)));
    sets.of_sets
        .pairs()
        .for_each(|(set, member)| _ = input.add(&[set, member]));
    let task = SetMap {
        identity: (sets.task.clone(), input),
        labels,
        sets,
        base,
        mapping,
        members_have_clouds,
    };
    drive(task, setup)
}

struct SetMap<'a> {
    identity: Identity,
    /// The base's, and then those of `sets`.
    labels: Vec<String>,
    sets: Collection,
    base: Option<&'a Sets>,
    mapping: Mapping,
    /// If so, the sets' clouds are in the members' units, and are not trained.
    members_have_clouds: bool,
}

#[derive(Serialize, Deserialize)]
struct Prepared {
    #[serde(serialize_with = "write_model", deserialize_with = "read_model")]
    members: Model,
    reach: f32,
    /// See [`Sets`]. These two are of the base's sets too.
    of_sets: Lists,
    places: Vec<u16>,
    /// That of each meaning of the new sets.
    regions: Vec<u16>,
    start: Start,
}

fn write_model<S: Serializer>(model: &Model, serializer: S) -> Result<S::Ok, S::Error> {
    model.to_bytes().serialize(serializer)
}

fn read_model<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Model, D::Error> {
    Model::from_bytes(&Vec::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

impl SetMap<'_> {
    /// Those of the new members, counted on from the base's input.
    fn new_rows(&self) -> impl Iterator<Item = u64> {
        let before = self.base.map_or(0, |base| base.input_rows);
        self.sets.rows.iter().map(move |row| before + row)
    }

    /// The members of the base's sets and then of the new ones, of which the first is `first`.
    fn lists(&self, first: u32) -> Lists {
        let old = self.base.map(|base| (&base.of_sets, 0));
        let parts = old.into_iter().chain([(&self.sets.of_sets, first)]);
        let lists = parts.flat_map(|(lists, first)| {
            (0..lists.len()).map(move |set| lists.get(set).iter().map(move |row| first + row))
        });
        lists.collect()
    }

    /// The base's members, and then every row of the table.
    fn map_members(&mut self, setup: &Setup) -> Result<Model> {
        let (given, base) = (setup.options, self.base.map(|base| &base.members));
        let own = match self.members_have_clouds {
            true => given.clone(),
            false => TrainOptions {
                points: Some(1),
                reg: None,
                epochs: None,
                rate: None,
                ..given.clone()
            },
        };
        let options = &TrainOptions {
            init: base.cloned(),
            ..own.without_checkpoint()
        };
        let (run, mut table) = (setup.run, self.sets.table.take());
        if let Some(base) = base {
            if std::mem::take(&mut table.is_numbered) {
                table.labels = self.new_rows().map(|row| row.to_string()).collect();
            }
            // A row with an old member's label would otherwise be left out.
            distinct_from(base, &mut table.labels);
        }
        let setup = &Setup { options, base, run };
        let input = Input::new(table, self.sets.vectors.clone(), setup)?;
        if self.sets.corpus.is_none() {
            input.warn(true, setup);
        }
        let mut mapping = Mapping::new(setup)?;
        if !self.members_have_clouds {
            (mapping.most_laid_out, mapping.is_trained) = (MOST_LAID_OUT, false);
        }
        let has_own_regions = self.sets.corpus.is_some() && base.is_none();
        let task = Mapped::new(input, mapping, has_own_regions, setup)?;
        let mut members = drive(task, setup)?.model;
        if has_own_regions {
            members.set_membership(regions::of_passages(&members, run)?);
        }
        Ok(members)
    }
}

impl Task for SetMap<'_> {
    type Prepared = Prepared;

    fn identity(&self) -> Identity {
        self.identity.clone()
    }

    fn prepare(&mut self, setup: &Setup) -> Result<Prepared> {
        let (members, base, run) = (self.map_members(setup)?, self.base, setup.run);
        // A new set depends on the old members alone.
        let old = base.map_or(&members, |base| &base.members);
        let (geometry, width, frozen) =
            (self.mapping.geometry, old.width().max(1.0), setup.frozen());
        let Clouds {
            mut points,
            places,
            regions,
            of_members,
        } = Clouds::new(&members, old, &self.sets, geometry.points, run)?;
        let of_sets = self.lists((members.len() - self.sets.rows.len()) as u32);
        let is_placed = |&set: &usize| match setup.base.filter(|_| set < frozen) {
            Some(base) => base.is_placed(set),
            None => !places.evidence(set - frozen).is_empty(),
        };
        let (placed, unplaced): (Vec<_>, Vec<_>) = (0..self.labels.len()).partition(is_placed);
        if self.sets.corpus.is_none() {
            let new = unplaced.into_iter().filter(|&set| set >= frozen);
            let what = "sets with no member on the map, which are unplaced";
            warn_about(
                &mut { run },
                what,
                &Vec::from_iter(new.map(|set| &self.labels[set])),
            );
        }

        let (mut reach, mut samples) = (1.0, None);
        if !self.members_have_clouds {
            let means = Means::new(&members, old.len(), &of_sets, &placed, setup)?;
            reach = match base {
                Some(base) => base.reach,
                None => reach::choose(&points, &placed, &means, width, geometry, run)?,
            };
            (points.as_flattened_mut().iter_mut()).for_each(|x| *x /= reach);
            samples = Some(means.samples(&points, &placed, geometry.points, setup)?);
        }
        let slack = SLACK[0].min(SLACK[1] * width / reach);
        Ok(Prepared {
            start: Start::of_clouds(&self.labels, points, &places, samples, slack, setup),
            places: [base.map_or(&[][..], |it| &it.places), &of_members].concat(),
            regions,
            members,
            reach,
            of_sets,
        })
    }

    fn plan<'a>(&'a mut self, prepared: &'a Prepared, setup: &Setup) -> Result<Plan<'a>> {
        let mut plan = prepared.start.plan(&self.labels, self.mapping, setup)?;
        if self.mapping.geometry.points > 1 {
            plan.schedule.rate = RATE * prepared.start.slack;
        }
        let (old, before) = (self.base).map_or((&[][..], 0), |base| (&base.rows, base.input_rows));
        let rows = old.iter().copied().chain(self.new_rows());
        let (members, of_sets) = (prepared.members.clone(), prepared.of_sets.clone());
        let sets = Sets::new(
            members,
            (rows.collect(), before + self.sets.input_rows),
            of_sets,
            prepared.places.clone(),
            prepared.reach,
        );
        plan.start.set_source(SourceData {
            sets: Some(sets.into()),
            corpus: self.sets.corpus.clone(),
            ..SourceData::default()
        });
        Ok(plan)
    }

    fn finish(self, prepared: Prepared, trained: &mut Trained, setup: &Setup) -> Result<()> {
        let model = &mut trained.model;
        prepared.start.settle(model)?;
        let mut membership = match setup.base {
            Some(base) => Arc::unwrap_or_clone(base.membership()?),
            None => prepared.members.membership()?.without_items(model.len()),
        };
        if membership.len() > 0 {
            membership.of_meanings.extend(prepared.regions);
        }
        model.set_membership(membership);
        Ok(())
    }
}
