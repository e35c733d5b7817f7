//! Names the separate blobs of a cloud that is on no map, after the items that share them.

use wasserbed_plot::{Blob, Tag};

use super::view::View;
use crate::Result;
use crate::query::meanings::FAMILIAR;

/// A place holds many unrelated items by chance, so only this many neighbours may name a blob.
const CANDIDATES: usize = 30;
/// An item names a blob only if it has at least this much of one point's mass there.
const LEAST_POINTS: f64 = 0.25;

impl View<'_> {
    /// A tag for each blob of a row, with up to `count` items. No item names two blobs.
    pub(super) fn blob_tags(&self, row: usize, count: usize) -> Result<Vec<Tag>> {
        let blobs = self.kernel.blobs(&self.cloud(row));
        let model = self.model;
        let familiar = model.most_frequent(model.counts().map_or(model.len(), |_| FAMILIAR));
        let pool = model.clouds_alone(&familiar)?;
        let nearest = pool.neighbors(model.cloud(row), CANDIDATES.max(count))?;
        let mut claims = Vec::new();
        for other in nearest.iter().filter(|other| familiar[other.row] != row) {
            let masses = self
                .points_in_blobs(row, &blobs, familiar[other.row])
                .into_iter()
                .enumerate();
            claims.extend(
                masses
                    .filter(|&(_, mass)| mass >= LEAST_POINTS)
                    .map(|(blob, mass)| (mass, blob, other.item)),
            );
        }
        claims.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut tags: Vec<Tag> = blobs
            .iter()
            .map(|blob| Tag {
                at: blob.peak,
                ..Tag::default()
            })
            .collect();
        for (_, blob, item) in claims {
            if tags[blob].lines.len() < count
                && tags
                    .iter()
                    .flat_map(|tag| &tag.lines)
                    .all(|line| line != item)
            {
                tags[blob].lines.push(item.into());
            }
        }
        tags.retain(|tag| !tag.lines.is_empty());
        Ok(tags)
    }

    /// How many points of `other` lie in each blob of `row`. A point counts towards the nearest blob, by
    /// the kernel's weight at its distance in the model's own space, which no projection has flattened.
    fn points_in_blobs(&self, row: usize, blobs: &[Blob], other: usize) -> Vec<f64> {
        let geometry = self.model.geometry();
        let widen = |row| {
            self.model
                .cloud(row)
                .iter()
                .map(|&x| f64::from(x))
                .collect::<Vec<_>>()
        };
        let own = widen(row);
        // Gaps grow with the root of the dimension, and the bandwidth was chosen in two.
        let reach = self.kernel.bandwidth * (geometry.dim as f64 / 2.0).max(1.0).sqrt();
        let mut masses = vec![0.0; blobs.len()];
        for point in widen(other).chunks(geometry.dim) {
            let gap = |member: usize| {
                geometry
                    .ground
                    .distance(point, &own[member * geometry.dim..][..geometry.dim])
            };
            let gaps = blobs.iter().enumerate().flat_map(|(index, blob)| {
                blob.members.iter().map(move |&member| (gap(member), index))
            });
            if let Some((gap, blob)) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)) {
                masses[blob] += (-0.5 * (gap / reach).powi(2)).exp();
            }
        }
        masses
    }
}
