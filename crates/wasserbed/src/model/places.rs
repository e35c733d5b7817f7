//! The places of a map's items: which points form each, and how sure it is.

use serde::{Deserialize, Serialize};
use wasserbed_io::quote;
use wasserbed_map::Point;

use super::Model;
use super::tensors::{Tensor, TensorFile};
use crate::{Error, Result};

const OF_POINTS: &str = "point_places";
const OFFSETS: &str = "evidence_offsets";
const EVIDENCE: &str = "evidence";
const NOVELTY: &str = "novelty";

/// An item's meanings are its places `0..evidence.len()`, the largest first. A place with a higher
/// number is overflow, which only keeps neighbours. An item with no meaning is unplaced.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Places {
    points: usize,
    /// `[items, points]`.
    of_points: Vec<u16>,
    /// Item `i` has `evidence[offsets[i]..offsets[i + 1]]`.
    offsets: Vec<u64>,
    evidence: Vec<f32>,
    novelty: Vec<f32>,
}

/// One place of one item.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub number: u16,
    /// Indices into the item's cloud.
    pub points: Vec<usize>,
    /// Of all the item's points.
    pub share: f64,
    /// 0 for overflow.
    pub evidence: f32,
    pub is_overflow: bool,
}

impl Place {
    /// (Σ share)² / Σ share², or 0 for no places.
    pub fn effective_count(places: &[Self]) -> f64 {
        let sizes = places.iter().map(|place| place.points.len() as f64);
        sizes.clone().sum::<f64>().powi(2) / sizes.map(|size| size * size).sum::<f64>().max(1.0)
    }
}

impl Places {
    /// With no items, for clouds of this many points.
    pub fn new(points: usize) -> Self {
        Self {
            points,
            of_points: Vec::new(),
            offsets: vec![0],
            evidence: Vec::new(),
            novelty: Vec::new(),
        }
    }

    /// Adds the next item.
    pub fn push(&mut self, place_of_point: &[u16], evidence: &[f32], novelty: f32) {
        assert_eq!(place_of_point.len(), self.points);
        self.of_points.extend(place_of_point);
        self.evidence.extend(evidence);
        self.offsets.push(self.evidence.len() as u64);
        self.novelty.push(novelty);
    }

    pub fn push_from(&mut self, other: &Self, row: usize) {
        self.push(
            other.of_points(row),
            other.evidence(row),
            other.novelty(row),
        );
    }

    pub fn len(&self) -> usize {
        self.novelty.len()
    }

    /// The number of the place that each of an item's points is in.
    pub fn of_points(&self, row: usize) -> &[u16] {
        &self.of_points[row * self.points..][..self.points]
    }

    /// For each meaning, from 0 to 1: 1 for the only one of an item, and 0 if it was never tested.
    pub fn evidence(&self, row: usize) -> &[f32] {
        &self.evidence[self.span(row)]
    }

    /// Where an item's meanings are among those of all items.
    pub fn span(&self, row: usize) -> std::ops::Range<usize> {
        self.offsets[row] as usize..self.offsets[row + 1] as usize
    }

    /// How unlike every other item it is in the source space, from 0 to 1.
    pub fn novelty(&self, row: usize) -> f32 {
        self.novelty[row]
    }

    /// An item's meanings and then its overflow places; none if it is unplaced.
    pub fn of(&self, row: usize) -> Vec<Place> {
        let (numbers, evidence) = (self.of_points(row), self.evidence(row));
        let mut points = Vec::from_iter((0..self.points).filter(|_| !evidence.is_empty()));
        points.sort_by_key(|&point| numbers[point]);
        let place = |points: &[usize]| {
            let number = numbers[points[0]];
            let evidence = evidence.get(usize::from(number));
            Place {
                number,
                points: points.into(),
                share: points.len() as f64 / self.points as f64,
                evidence: evidence.copied().unwrap_or(0.0),
                is_overflow: evidence.is_none(),
            }
        };
        let groups = points.chunk_by(|&a, &b| numbers[a] == numbers[b]);
        groups.map(place).collect()
    }

    pub fn meanings(&self, row: usize) -> Vec<Place> {
        let mut places = self.of(row);
        places.retain(|place| !place.is_overflow);
        places
    }

    pub(super) fn select(&self, rows: &[usize]) -> Self {
        let mut selected = Self::new(self.points);
        rows.iter().for_each(|&row| selected.push_from(self, row));
        selected
    }

    pub(super) fn tensors(&self) -> [Tensor<'_>; 4] {
        [
            Tensor::new(OF_POINTS, &[self.len(), self.points], &self.of_points),
            Tensor::flat(OFFSETS, &self.offsets),
            Tensor::flat(EVIDENCE, &self.evidence),
            Tensor::flat(NOVELTY, &self.novelty),
        ]
    }

    pub(super) fn read(file: &TensorFile, items: usize, points: usize) -> Result<Option<Self>> {
        if !file.has(OF_POINTS) {
            return Ok(None);
        }
        let places = Self {
            points,
            of_points: file.values(OF_POINTS)?,
            offsets: file.vector(OFFSETS, items + 1)?,
            evidence: file.values(EVIDENCE)?,
            novelty: file.vector(NOVELTY, items)?,
        };
        let offsets = &places.offsets;
        let ends = [offsets[0], offsets[items]] == [0, places.evidence.len() as u64];
        let are_shares = |values: &[f32]| values.iter().all(|value| (0.0..=1.0).contains(value));
        let require = |name, holds: bool| holds.then_some(()).ok_or_else(|| file.invalid(name));
        require(OF_POINTS, file.shape::<u16>(OF_POINTS)? == [items, points])?;
        require(OFFSETS, ends && offsets.is_sorted())?;
        require(EVIDENCE, are_shares(&places.evidence))?;
        require(NOVELTY, are_shares(&places.novelty))?;
        let has_meaning = |row: usize| match places.evidence(row).len() {
            0 => true,
            count => (places.of_points(row).iter()).any(|&place| usize::from(place) < count),
        };
        require(OF_POINTS, (0..items).all(has_meaning))?;
        Ok(Some(places))
    }
}

impl Model {
    /// For each item of a map, how unlike every other it is in the source space, from 0 to 1. It is 0
    /// where it was never measured.
    pub fn novelty(&self) -> Vec<f32> {
        (self.places.as_ref()).map_or_else(|| vec![0.0; self.len()], |it| it.novelty.clone())
    }

    /// The items that have no place on the map, as their source is like nothing at all: a row of zeros
    /// under the cosine, or a node with no edge. Pictures and neighbours leave them out.
    pub fn unplaced(&self) -> Vec<&str> {
        let rows = (0..self.len()).filter(|&row| !self.is_placed(row));
        rows.map(|row| &self.labels()[row]).collect()
    }

    /// The mean of the points of each of an item's meanings. One that has none is at the first point.
    pub(crate) fn centres(&self, places: &Places, row: usize) -> impl Iterator<Item = Point> {
        let (cloud, numbers) = (self.cloud(row).as_chunks::<2>().0, places.of_points(row));
        (0..places.evidence(row).len()).map(move |meaning| {
            let own = cloud
                .iter()
                .zip(numbers)
                .filter(|it| usize::from(*it.1) == meaning);
            own.zip(1_u32..).fold(cloud[0], |mean, ((at, _), count)| {
                [0, 1].map(|axis| mean[axis] + (at[axis] - mean[axis]) / count as f32)
            })
        })
    }

    pub(crate) fn is_placed(&self, row: usize) -> bool {
        (self.places.as_ref()).is_none_or(|places| !places.evidence(row).is_empty())
    }

    /// [`Self::index`], which refuses an unplaced item. A directed model's node is taken as a source.
    pub(crate) fn placed_index(&self, label: &str) -> Result<usize> {
        match self.index_in_role(label, 0)? {
            row if self.is_placed(row) => Ok(row),
            _ => Err(Error::data(format!(
                "{} is unplaced: its input, such as a row of zeros or a node with no edge, gives it no place on the map",
                quote(label)
            ))),
        }
    }
}
