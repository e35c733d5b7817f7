//! Training says nothing about items that no path joins, and leaves them mixed. Moving each
//! component whole changes no distance within it, and keeps strangers out of an item's neighbours.

use wasserbed_ot::Ground;

use crate::input::graph::Components;
use crate::{Model, Result};

/// A rectangle on the first two axes.
#[derive(Clone, Copy)]
struct Extent {
    low: [f32; 2],
    high: [f32; 2],
}

/// Packs the components side by side, each with a margin of `gap` and half its own size. The
/// distance between two clouds is at least that between their centres.
pub(super) fn set_apart(model: &Model, components: &Components, gap: f32) -> Result<Model> {
    let geometry = *model.geometry();
    // A shift of tangent vectors is no isometry of hyperbolic space.
    if components.sizes.len() == 1 || geometry.ground == Ground::Hyperbolic {
        return Ok(model.clone());
    }
    let (dim, axes) = (geometry.dim, geometry.dim.min(2));
    let mut extents = vec![
        Extent {
            low: [f32::MAX; 2],
            high: [f32::MIN; 2]
        };
        components.sizes.len()
    ];
    for (row, &component) in components.of_node.iter().enumerate() {
        let Extent { low, high } = &mut extents[component as usize];
        for axis in 0..2 {
            let centre = model.cloud(row)[axis % axes..]
                .iter()
                .step_by(dim)
                .sum::<f32>()
                / geometry.points as f32;
            (low[axis], high[axis]) = (low[axis].min(centre), high[axis].max(centre));
        }
    }
    let sides: Vec<f32> = (extents.iter().zip(&components.sizes))
        .map(|(Extent { low, high }, &size)| {
            let span = (high[0] - low[0]).max(high[1] - low[1]);
            2.0 * span + gap * (2.0 + (size as f32).log2())
        })
        .collect();
    let mut order: Vec<_> = (0..sides.len()).collect();
    order.sort_by(|&a, &b| sides[b].total_cmp(&sides[a]));
    let width = match axes {
        1 => f32::INFINITY,
        _ => sides.iter().map(|side| side * side).sum::<f32>().sqrt(),
    };

    // Shelves, largest first; the largest stays at the origin, where numbers are most precise.
    let mut shifts = vec![[0.0; 2]; sides.len()];
    let origin = -sides[order[0]] / 2.0;
    let (mut corner, mut shelf_height) = ([origin; 2], sides[order[0]]);
    for component in order {
        let (side, Extent { low, high }) = (sides[component], extents[component]);
        if corner[0] - origin >= width {
            (corner, shelf_height) = ([origin, corner[1] + shelf_height], side);
        }
        shifts[component] = [0, 1].map(|axis| corner[axis] + (side - low[axis] - high[axis]) / 2.0);
        corner[0] += side;
    }
    let mut points = model.points().to_vec();
    for (cloud, &component) in points
        .chunks_exact_mut(geometry.numbers())
        .zip(&components.of_node)
    {
        for point in cloud.chunks_exact_mut(dim) {
            point
                .iter_mut()
                .zip(shifts[component as usize])
                .for_each(|(number, shift)| *number += shift);
        }
    }
    model.with_clouds(points, geometry)
}
