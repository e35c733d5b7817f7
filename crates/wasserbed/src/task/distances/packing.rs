//! Where the loss leaves clouds free: it has no pair across components, and none for some roles.

use crate::input::graph::{Adjacency, Components};
use crate::{Ground, Model, Result, Run};

/// A node's role that has no edge takes the cloud of its other role, which is where an edge that is added
/// later must start or end. `rows` are the nodes' in `model`, whose first `frozen` stay.
pub(super) fn join_unfitted(
    model: &mut Model,
    graph: &Adjacency,
    rows: &[u32],
    frozen: usize,
) -> Result<()> {
    if !graph.is_directed() {
        return Ok(());
    }
    let (mut points, size) = (model.points().to_vec(), model.geometry().numbers());
    for node in graph.nodes().filter(|&node| graph.degree(node) == 0) {
        let row = rows[node as usize] as usize;
        if let Some(twin) = graph.twin(node).filter(|_| row >= frozen) {
            points[row * size..][..size].copy_from_slice(model.cloud(rows[twin as usize] as usize));
        }
    }
    *model = model.with_clouds(points, *model.geometry())?;
    Ok(())
}

/// Packs the components side by side on the first two axes. Each gets a square whose side is twice
/// the span of its clouds' centres plus `near` (2 + log₂ items). W is at least the distance between
/// two centres. No distance within a component changes, and pictures and features keep them apart.
pub(super) fn separate(model: &mut Model, parts: &Components, near: f64, run: &Run) -> Result<()> {
    let (geometry, count) = (*model.geometry(), parts.sizes.len());
    if count == 1 {
        return Ok(());
    }
    // A translation of tangent vectors is no isometry of hyperbolic space.
    if geometry.ground == Ground::Hyperbolic {
        run.warn("hyperbolic components overlap in pictures and in features");
        return Ok(());
    }
    let (dim, gap) = (geometry.dim, (near / geometry.scale) as f32);
    let mut boxes = vec![([f32::MAX; 2], [f32::MIN; 2]); count];
    for (row, &part) in parts.of_node.iter().enumerate() {
        let (low, high) = &mut boxes[part as usize];
        for axis in 0..2 {
            let coordinates = model.cloud(row)[axis % dim..].iter().step_by(dim);
            let centre = coordinates.sum::<f32>() / geometry.points as f32;
            (low[axis], high[axis]) = (low[axis].min(centre), high[axis].max(centre));
        }
    }
    let sides = Vec::from_iter(boxes.iter().zip(&parts.sizes).map(|((low, high), &size)| {
        let span = (high[0] - low[0]).max(high[1] - low[1]);
        2.0 * span + gap * (2.0 + (size as f32).log2())
    }));
    let mut order = Vec::from_iter(0..count);
    order.sort_by(|&a, &b| sides[b].total_cmp(&sides[a]));
    let width = match dim {
        1 => f32::INFINITY,
        _ => sides.iter().map(|side| side * side).sum::<f32>().sqrt(),
    };

    // Shelf packing, largest first. That one stays at the origin, where numbers are most precise.
    let (mut shifts, origin) = (vec![[0.0; 2]; count], -sides[order[0]] / 2.0);
    let (mut corner, mut shelf_height) = ([origin; 2], sides[order[0]]);
    for part in order {
        let (side, (low, high)) = (sides[part], boxes[part]);
        if corner[0] - origin >= width {
            (corner, shelf_height) = ([origin, corner[1] + shelf_height], side);
        }
        shifts[part] = [0, 1].map(|axis| corner[axis] + (side - low[axis] - high[axis]) / 2.0);
        corner[0] += side;
    }
    let mut points = model.points().to_vec();
    for (at, point) in points.chunks_exact_mut(dim).enumerate() {
        let shift = shifts[parts.of_node[at / geometry.points] as usize];
        (point.iter_mut().zip(shift)).for_each(|(number, shift)| *number += shift);
    }
    *model = model.with_clouds(points, geometry)?;
    Ok(())
}
