//! What the clouds of sets are trained on: the order of their mean vectors.

use ndarray::Array2;
use rayon::prelude::*;
use wasserbed_map::{Item, Point};

use crate::base::random;
use crate::input::vectors::{Rows, View};
use crate::model::Lists;
use crate::task::map::{Samples, search};
use crate::train::Setup;
use crate::{Error, Model, Result, Run};

const FREQUENCIES: usize = 64;
/// That of a Gaussian kernel that is much like 1 − cost.
const DEVIATION: f32 = 1.5;

/// A vector for each placed set.
pub(super) struct Means {
    pub rows: Rows,
    /// The number of first ones that can be neighbours: the base's, or else all.
    known: usize,
}

impl Means {
    /// The first `founders` of the `members` decide the origin and the unit.
    pub fn new(
        members: &Model,
        founders: usize,
        of_sets: &Lists,
        placed: &[usize],
        setup: &Setup,
    ) -> Result<Self> {
        let metric = members
            .training()
            .vectors()
            .map(|it| it.metric)
            .unwrap_or_default();
        let vectors = Rows::of_model(members)?;
        let own = |&set: &usize| {
            let all = of_sets.get(set).iter().map(|&member| member as usize);
            Vec::from_iter(all.filter(|&member| members.is_placed(member)))
        };
        let known = (setup.base).map_or(placed.len(), |base| {
            placed.partition_point(|&set| set < base.len())
        });
        if known == 0 {
            return Err(Error::data(
                "no set has a member on the map; check the input",
            ));
        }
        let means = (vectors.normalized(metric, founders)).means_of(placed.iter().map(own));
        let rows = means.normalized(metric, known);
        Ok(Self { rows, known })
    }

    /// For the new sets, whose clouds of `size` are `points`. The negatives are those that start near.
    pub fn samples(
        &self,
        points: &[Point],
        placed: &[usize],
        size: usize,
        setup: &Setup,
    ) -> Result<Samples> {
        let cloud = |&set: &usize| match setup.base.filter(|base| set < base.len()) {
            Some(base) => base.cloud(set).as_chunks().0,
            None => &points[(set - setup.frozen()) * size..][..size],
        };
        let first = if setup.base.is_some() { self.known } else { 0 };
        let index = self.rows.view().index(self.known, setup.run)?;
        let items = search::items(&index, first..placed.len(), f32::INFINITY, setup.run)?;
        let near = near_clouds(
            &Vec::from_iter(placed.iter().map(cloud)),
            self.known,
            first,
            setup.run,
        )?;
        let (rows, mut samples) = (
            Vec::from_iter(placed.iter().map(|&set| set as u32)),
            Samples::default(),
        );
        for ((item, near), own) in items.iter().zip(near).zip(first..) {
            samples.push(
                own,
                &item.neighbors,
                near.neighbors.first(wasserbed_map::Map::OVERLAPPING),
                &rows,
            );
        }
        Ok(samples)
    }
}

/// For each of `clouds` from `first` on, those of the first `known` that are likely to be nearest. They are
/// compared by their kernel means, in random Fourier features (Rahimi and Recht, 2007).
pub(super) fn near_clouds(
    clouds: &[&[Point]],
    known: usize,
    first: usize,
    run: &Run,
) -> Result<Vec<Item>> {
    let random = &mut random::stream(0, "frequencies", [0, 0]);
    let frequencies = random::normal(random, 2 * FREQUENCIES, DEVIATION.recip());
    let features = |cloud: &&[Point]| {
        let sums = frequencies.as_chunks::<2>().0.iter().flat_map(|[u, v]| {
            let waves = cloud.iter().map(|[x, y]| (u * x + v * y).sin_cos());
            waves.fold([0.0; 2], |sum, (sin, cos)| [sum[0] + sin, sum[1] + cos])
        });
        Vec::from_iter(sums)
    };
    let numbers = clouds.par_iter().flat_map_iter(features).collect();
    let mut table = Array2::from_shape_vec((clouds.len(), 2 * FREQUENCIES), numbers)
        .expect("each row is whole");
    wasserbed_stats::normalize_rows(&mut table);
    let index = View::Dense(table.view()).index(known, run)?;
    search::items(&index, first..clouds.len(), f32::INFINITY, run)
}
