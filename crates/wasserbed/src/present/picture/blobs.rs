//! Names the separate blobs of a cloud that is on no map, after the items that share them.

use std::collections::HashSet;

use wasserbed_plot::{Blob, Tag};

use super::moves::widen;
use super::plotter::Plotter;
use crate::query::meanings::FAMILIAR;
use crate::{Geometry, Result};

/// A place holds many unrelated items by chance, so only this many neighbours may name a blob.
const CANDIDATES: usize = 30;
/// An item names a blob only if it has at least this much of one point's mass there.
const LEAST_POINTS: f64 = 0.25;

impl Plotter<'_> {
    /// A tag for each blob of a row, with up to `count` items. No item names two blobs.
    pub(super) fn blob_tags(&self, row: usize, count: usize) -> Result<Vec<Tag>> {
        let blobs = self.kernel.blobs(&self.cloud(row));
        let model = self.model;
        let familiar = model.most_frequent(model.counts().map_or(model.len(), |_| FAMILIAR));
        let pool = model.clouds_alone(&familiar)?;
        let nearest = pool.neighbors(model.cloud(row), CANDIDATES.max(count))?;
        let mut candidates = Vec::new();
        let paths = model.paths(row as u32)?;
        let is_related = |other: usize| other != row && paths.joins(other as u32);
        for other in nearest
            .iter()
            .filter(|other| is_related(familiar[other.row]))
        {
            let masses = self.points_in_blobs(row, &blobs, familiar[other.row]);
            candidates
                .extend((masses.into_iter().zip(0..)).map(|(mass, at)| (mass, at, other.item)));
        }
        candidates.retain(|&(mass, ..)| mass >= LEAST_POINTS);
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut tags = Vec::from_iter(blobs.iter().map(|blob| Tag::new(blob.peak, "")));
        let mut used = HashSet::new();
        for (_, blob, item) in candidates {
            if tags[blob].lines.len() < count && used.insert(item) {
                tags[blob].lines.push(item.into());
            }
        }
        tags.retain(|tag| !tag.lines.is_empty());
        Ok(tags)
    }

    /// How many points of `other` lie in each blob of `row`. A point adds exp(−d² / 2h²) to the nearest
    /// blob, where d is its distance in the model's own space, not in the projection.
    fn points_in_blobs(&self, row: usize, blobs: &[Blob], other: usize) -> Vec<f64> {
        let Geometry { dim, ground, .. } = *self.model.geometry();
        let [own, other] = [row, other].map(|row| widen(self.model.cloud(row)));
        // Distances grow with √dim, and the bandwidth was chosen in two dimensions.
        let bandwidth = self.kernel.bandwidth * (dim as f64 / 2.0).max(1.0).sqrt();
        let mut masses = vec![0.0; blobs.len()];
        for point in other.chunks(dim) {
            let gap = |member: usize| ground.distance(point, &own[member * dim..][..dim]);
            let gaps = blobs.iter().enumerate().flat_map(|(index, blob)| {
                blob.members.iter().map(move |&member| (gap(member), index))
            });
            if let Some((gap, blob)) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)) {
                masses[blob] += (-0.5 * (gap / bandwidth).powi(2)).exp();
            }
        }
        masses
    }
}
