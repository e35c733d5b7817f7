//! The places of a map's items: which points form each, and how sure it is.

use serde::{Deserialize, Serialize};

use super::tensors::{Tensor, TensorFile};
use crate::Result;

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
        &self.evidence[self.offsets[row] as usize..self.offsets[row + 1] as usize]
    }

    /// How unlike every other item it is in the source space, from 0 to 1.
    pub fn novelty(&self, row: usize) -> f32 {
        self.novelty[row]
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
        let checks = [
            (OF_POINTS, file.shape::<u16>(OF_POINTS)? == [items, points]),
            (OFFSETS, ends && offsets.is_sorted()),
            (EVIDENCE, are_shares(&places.evidence)),
            (NOVELTY, are_shares(&places.novelty)),
        ];
        match checks.iter().find(|check| !check.1) {
            Some((name, _)) => Err(file.invalid(name)),
            None => Ok(Some(places)),
        }
    }
}
