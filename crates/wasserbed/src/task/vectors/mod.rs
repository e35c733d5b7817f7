//! Clouds that keep the neighbours of existing vectors.

mod kept;

use serde_json::json;
use wasserbed_stats::ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use wasserbed_stats::normalize_rows;

use super::affinity::{self, Affinities, Goal};
use crate::choice::choice;
use crate::run::Run;
use crate::train::{self, Fingerprint, Role};
use crate::{Error, Geometry, Model, Observer, Result, TrainOptions, Trained};

choice! {
    /// What makes two vectors neighbours.
    #[derive(Default)]
    Metric, "metric" {
        /// A small angle.
        #[default]
        Cosine = "cosine",
        /// A short straight line.
        Euclidean = "euclidean",
    }
}

impl Metric {
    /// The metric that a model was trained with, or else the default.
    pub(crate) fn of(model: &Model) -> Self {
        let name = model
            .training()
            .get("metric")
            .and_then(|name| name.as_str());
        name.and_then(|name| name.parse().ok()).unwrap_or_default()
    }

    /// Changes vectors so that Euclidean distance ranks them as this metric does.
    pub(crate) fn flatten(self, vectors: &mut Array2<f32>) {
        if self == Self::Cosine {
            normalize_rows(vectors);
        }
        // Distances come from inner products, which a common offset would drown.
        let mean = mean_row(vectors.view());
        let offsets = |row: ArrayView1<f32>| row.mapv(f64::from) - &mean;
        let largest = vectors
            .rows()
            .into_iter()
            .flat_map(offsets)
            .fold(f64::MIN_POSITIVE, |most, x| most.max(x.abs()));
        for mut row in vectors.rows_mut() {
            row.zip_mut_with(&mean, |x, mean| {
                *x = ((f64::from(*x) - mean) / largest) as f32
            });
        }
    }
}

fn mean_row(vectors: ArrayView2<f32>) -> Array1<f64> {
    vectors.fold_axis(Axis(0), 0.0, |sum, &x| sum + f64::from(x)) / vectors.nrows() as f64
}

/// The options of [`train_vectors`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VectorsOptions {
    /// What makes two vectors neighbours.
    pub metric: Metric,
}

impl VectorsOptions {
    /// The default points in a cloud.
    pub const POINTS: usize = 16;
    /// The default coordinates of a point: the plane, where clouds can be drawn.
    pub const DIM: usize = 2;
}

/// Learns a cloud for each vector, such that near vectors have near clouds. `values` is
/// `[labels, any size]`. The model keeps the vectors at a byte a number, for [`add_vectors`].
pub fn train_vectors(
    labels: Vec<String>,
    values: Vec<f32>,
    vectors: &VectorsOptions,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    options.validate()?;
    let geometry = options.geometry(Geometry {
        reg: affinity::MAP_REG,
        ..Geometry::new(VectorsOptions::POINTS, VectorsOptions::DIM)
    })?;
    let table = table(&labels, values)?;
    if labels.len() < 2 {
        return Err(Error::Data(
            "there is only one vector, and it takes two to be neighbours".into(),
        ));
    }
    options.run(observer, |run| {
        run.note(format!("training {} items, each {geometry}", labels.len()));
        fit(&labels, table, vectors.metric, None, geometry, options, run)
    })
}

/// Adds the vectors that `model` lacks, and leaves its own clouds as they are. They must come from
/// the same space as those that it was trained on.
///
/// The report adds `added`, the number of new items.
pub fn add_vectors(
    model: &Model,
    labels: Vec<String>,
    values: Vec<f32>,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    let options = &options.extending(model)?;
    options.validate()?;
    let geometry = options.geometry(*model.geometry())?;
    let given = table(&labels, values)?;
    let mut table = model.task_data().and_then(|bytes| kept::decode(bytes, model.len())).ok_or_else(|| {
        Error::Data("the model was not trained on vectors, so new vectors cannot be compared with its items".into())
    })?;
    if table.ncols() != given.ncols() {
        let (old, new) = (table.ncols(), given.ncols());
        return Err(Error::Data(format!(
            "the model was trained on vectors of {old} numbers, but the new ones have {new}"
        )));
    }
    let mut all: Vec<_> = model.labels().iter().map(String::from).collect();
    for (label, vector) in labels
        .into_iter()
        .zip(given.rows())
        .filter(|(label, _)| model.labels().find(label).is_none())
    {
        table.push_row(vector).expect("the sizes agree");
        all.push(label);
    }
    let added = all.len() - model.len();
    if added == 0 {
        let cause = "the model already has every label, so there is nothing to add; new vectors need labels of their own";
        return Err(Error::Data(cause.into()));
    }
    options.run(observer, |run| {
        run.note(format!("adding {added} items to {}", model.len()));
        if added < given.nrows() {
            run.note(format!(
                "{} labels are already in the model, and keep their clouds",
                given.nrows() - added
            ));
        }
        fit(
            &all,
            table,
            Metric::of(model),
            Some(model),
            geometry,
            options,
            run,
        )
    })
}

fn fit(
    labels: &[String],
    mut vectors: Array2<f32>,
    metric: Metric,
    existing: Option<&Model>,
    geometry: Geometry,
    options: &TrainOptions,
    run: &Run,
) -> Result<Trained> {
    // The search holds a copy of the vectors, and the model a quarter of one.
    train::check_memory(
        labels.len(),
        &geometry,
        6.0 * vectors.len() as f64 + 300.0 * labels.len() as f64,
    )?;
    let mut input = Fingerprint::default();
    input
        .add_labels(labels.iter().map(String::as_str))
        .add(vectors.as_slice().expect("the rows are contiguous"));
    let frozen = existing.map_or(0, Model::len);
    if metric == Metric::Cosine {
        let mut zeros = labels
            .iter()
            .zip(vectors.rows())
            .skip(frozen)
            .filter(|(_, row)| row.iter().all(|&x| x == 0.0));
        if let Some((label, _)) = zeros.next() {
            let count = 1 + zeros.count();
            run.note(format!("{count} vectors, such as {label:?}, are all zeros and have no direction, so their places mean nothing"));
        }
    }
    let kept = kept::encode(
        vectors.view(),
        metric,
        existing.and_then(Model::task_data),
        frozen,
    );
    metric.flatten(&mut vectors);
    let role = Role::Main {
        settings: json!({ "task": "vectors", "metric": metric }),
        input,
    };
    let affinities = Affinities {
        labels,
        vectors: vectors.view(),
        counts: None,
        goal: Goal::Neighbors,
        frozen,
    };
    affinities.fit(geometry, role, Some(kept), options, run)
}

/// Checks that there is one finite vector for each label, and that no label is repeated.
pub(crate) fn table(labels: &[String], values: Vec<f32>) -> Result<Array2<f32>> {
    let (items, numbers) = (labels.len(), values.len());
    if items == 0 || numbers == 0 {
        return Err(Error::Data("there are no vectors".into()));
    }
    let table = Array2::from_shape_vec((items, numbers / items), values).map_err(|_| {
        Error::Data(format!(
            "{numbers} numbers do not make {items} vectors of one size, one for each label"
        ))
    })?;
    if let Some(((row, column), value)) = table.indexed_iter().find(|(_, value)| !value.is_finite())
    {
        let (label, place) = (&labels[row], column + 1);
        return Err(Error::Data(format!(
            "number {place} of the vector of {label:?} is {value}; every number must be finite"
        )));
    }
    let mut seen = foldhash::HashSet::default();
    match labels.iter().find(|label| !seen.insert(*label)) {
        Some(label) => Err(Error::Data(format!(
            "the label {label:?} is repeated; each vector needs its own"
        ))),
        None => Ok(table),
    }
}
