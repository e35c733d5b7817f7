//! Clouds that keep the neighbours of existing vectors.

mod input;
mod mapped;
mod metric;
mod neighbors;
mod new_labels;
pub(super) mod sets;

use std::fmt::Display;

use input::Input;
use mapped::Mapped;
use neighbors::Neighbors;
pub(super) use new_labels::{distinct_from, numbered};

use super::map::Mapping;
use crate::model::{Metric, VectorsSettings};
use crate::train::{Setup, drive, with_setup};
use crate::{Geometry, Model, Observer, Result, TrainOptions, Trained, VectorTable};

/// The options of [`train_vectors`].
#[derive(Clone, Debug, Default)]
pub struct VectorsOptions {
    /// What makes two vectors neighbours. If `None`, that of [`TrainOptions::init`]. Or else it is the
    /// cosine for word vectors, sparse rows, and 16 or more numbers without different names that are
    /// not an AnnData's, and Euclidean for all others.
    pub metric: Option<Metric>,
    /// Whether each column is scaled to a variance of 1. If `None`, as in [`TrainOptions::init`], or
    /// else only for columns with different names and no `metric`.
    pub standardize: Option<bool>,
}

/// Learns a cloud for each vector, such that near vectors have near clouds. In the plane, which is the
/// default, they make a map. The model keeps the vectors, for [`add_vectors`].
///
/// If the table has [groups](VectorTable::with_groups), the items are its sets, and each has a cloud over
/// the places of its members.
pub fn train_vectors(
    table: VectorTable,
    vectors: &VectorsOptions,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    let (settings, note) = metric::choose(&table, vectors, options);
    observer.note(note);
    with_setup(None, options, observer, |setup| {
        fit(table, settings, false, setup)
    })
}

/// Adds the vectors that `model` lacks, numbered on from its length if they have no labels, and leaves its own clouds as they are. They must come from
/// the same space as those that it was trained on. On a map, each gets the cloud of [`place`].
pub fn add_vectors(
    model: &Model,
    table: VectorTable,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    with_setup(Some(model), options, observer, |setup| {
        fit(table, settings_of(model), false, setup)
    })
}

/// A cloud for each vector, `[vectors, points, dim]`, among those of a model that was trained on
/// vectors. It depends neither on the vector's label nor on the other vectors.
///
/// On a map of sets there is one for each group, in the order of their first rows. Without groups, each
/// row is a set.
pub fn place(
    model: &Model,
    table: VectorTable,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Vec<f32>> {
    Ok(place_with_novelty(model, table, options, observer)?.0)
}

/// [`place`], and each vector's [novelty](Model::novelty). That is empty unless the model is a map.
pub fn place_with_novelty(
    model: &Model,
    table: VectorTable,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<(Vec<f32>, Vec<f32>)> {
    let grown = with_placed(model, table, options, observer)?;
    Ok(placed_clouds(model, &grown))
}

/// The items of `model`, and then the clouds of [`place`], as for [`Model::positions_of_added`].
pub fn with_placed(
    model: &Model,
    mut table: VectorTable,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Model> {
    table.is_numbered = false;
    table.labels = (0..table.labels.len())
        .map(unused_label(model, "row"))
        .collect();
    let unused = unused_label(model, "set");
    for names in &mut table.groups {
        *names = names.drain(..).map(&unused).collect();
    }
    if table.groups.is_empty() && model.task() == Some("sets") {
        table.groups = table.labels.iter().map(|it| vec![it.clone()]).collect();
    }
    let work = |setup: &Setup| fit(table, settings_of(model), true, setup);
    Ok(with_setup(Some(model), options, observer, work)?.model)
}

/// Makes labels such as "row 3" that `model` lacks. What is placed must count as new, and a warning names it.
pub(super) fn unused_label<T: Display>(
    model: &Model,
    kind: &'static str,
) -> impl Fn(T) -> String + use<T> {
    let taken = model
        .labels()
        .iter()
        .filter(|label| label.starts_with(kind));
    let padding = " ".repeat(taken.map(str::len).max().unwrap_or(0));
    move |name| format!("{kind} {name}{padding}")
}

/// The clouds and the novelty of the items that `grown` has after those of `model`.
pub(super) fn placed_clouds(model: &Model, grown: &Model) -> (Vec<f32>, Vec<f32>) {
    let novelty = (grown.places.iter())
        .flat_map(|places| (model.len()..grown.len()).map(|row| places.novelty(row)));
    (
        grown.points()[model.points().len()..].into(),
        novelty.collect(),
    )
}

fn settings_of(model: &Model) -> VectorsSettings {
    model
        .training()
        .vectors_or_members()
        .cloned()
        .unwrap_or_default()
}

fn fit(
    table: VectorTable,
    settings: VectorsSettings,
    is_placing: bool,
    setup: &Setup,
) -> Result<Trained> {
    if !table.groups.is_empty() || setup.base.is_some_and(|base| base.task() == Some("sets")) {
        sets::mapping(setup)?;
        let sets = sets::collect(table, settings, setup)?;
        if !is_placing {
            let (count, members) = (sets.labels.len(), sets.rows.len());
            (setup.run).note(format!("sets to map: {count}; their members: {members}"));
        }
        return sets::fit(sets, setup);
    }
    let map = Mapping::resolve(Geometry::MAP.dim, setup)?;
    let default = Geometry {
        // Sharper plans than the words' keep a cloud's points from merging.
        reg: 0.05,
        ..Geometry::new(Geometry::MAP.points, Geometry::MAP.dim)
    };
    let geometry = map.map_or_else(|| setup.geometry(default), |map| Ok(map.geometry))?;
    let input = Input::new(table, settings, setup)?;
    let (frozen, items) = (setup.frozen(), input.labels.len());
    match frozen {
        _ if is_placing => {}
        0 => (setup.run).note(format!("training {items} items, each {geometry}")),
        _ => (setup.run).note(format!("adding {} items to {frozen}", items - frozen)),
    }
    input.warn(map.is_some(), setup);
    match map {
        Some(map) => drive(Mapped::new(input, map, is_placing, setup)?, setup),
        None => drive(Neighbors::new(input, geometry, is_placing, setup)?, setup),
    }
}
