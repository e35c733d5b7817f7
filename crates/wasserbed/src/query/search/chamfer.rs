//! The Chamfer bound, W₁(x, y) ≥ meanᵢ minⱼ |xᵢ − yⱼ|. W grows with p, so it holds for every p. It is
//! several times cheaper than the solver's own bound, and rules out most items.

use multiversion::multiversion;
use multiversion::target::target_cfg_f;

use crate::base::stop;
use crate::{Ground, Model, Result};

/// Points of the query that are handled at once.
const LANES: usize = 8;
/// Leaves room for rounding, here and in the solver.
const MARGIN: f32 = 0.998;
/// Multiplications between two checks for a stop.
const PRODUCTS: usize = 1 << 24;

/// A bound on W for every row, before the model's scale. `None` if the geometry has no such kernel.
pub(super) fn lower_bounds(model: &Model, query: &[f32]) -> Result<Option<Vec<f32>>> {
    let geometry = model.geometry();
    let kernel = match (geometry.ground, geometry.dim) {
        _ if geometry.bounded || query.len() < LANES * geometry.dim => return Ok(None),
        (Ground::Euclidean, 2) => mean_gaps::<2>,
        (Ground::Euclidean, 3) => mean_gaps::<3>,
        (Ground::Euclidean, 4) => mean_gaps::<4>,
        _ => return Ok(None),
    };
    let rows = PRODUCTS.div_ceil(query.len() * geometry.points);
    let mut bounds = Vec::with_capacity(model.len());
    for table in model.points().chunks(rows * geometry.numbers()) {
        stop::check()?;
        bounds.extend(kernel(query, table, geometry.points));
    }
    Ok(Some(bounds))
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn mean_gaps<const DIM: usize>(query: &[f32], table: &[f32], points: usize) -> Vec<f32> {
    let (query, table) = (query.as_chunks::<DIM>().0, table.as_chunks::<DIM>().0);
    // Points that do not fill a block count as 0, which keeps this a lower bound.
    let blocks: Vec<[[f32; LANES]; DIM]> = query
        .chunks_exact(LANES)
        .map(|block| std::array::from_fn(|axis| std::array::from_fn(|lane| block[lane][axis])))
        .collect();
    let fused = target_cfg_f!(target_feature = "fma");
    let mut bounds = vec![0.0; table.len() / points];
    for (cloud, bound) in table.chunks_exact(points).zip(&mut bounds) {
        let mut gaps = [0.0_f32; LANES];
        for block in &blocks {
            let least = nearest_squares(block, cloud, fused);
            for lane in 0..LANES {
                gaps[lane] += least[lane].sqrt();
            }
        }
        let mean = MARGIN * gaps.iter().sum::<f32>() / query.len() as f32;
        // Outside this range, squares have overflowed or lost their digits.
        if (1e-15..1e18).contains(&mean) {
            *bound = mean;
        }
    }
    bounds
}

/// Plain loops, because iterator adapters are not always inlined, and then nothing is vectorised.
#[inline(always)]
fn nearest_squares<const DIM: usize>(
    block: &[[f32; LANES]; DIM],
    cloud: &[[f32; DIM]],
    fused: bool,
) -> [f32; LANES] {
    let mut least = [f32::INFINITY; LANES];
    for point in cloud {
        let mut squares = [0.0; LANES];
        for axis in 0..DIM {
            for lane in 0..LANES {
                let gap = block[axis][lane] - point[axis];
                squares[lane] = if fused {
                    gap.mul_add(gap, squares[lane])
                } else {
                    gap * gap + squares[lane]
                };
            }
        }
        for lane in 0..LANES {
            // Unlike `f32::min`, this is one instruction.
            least[lane] = if least[lane] < squares[lane] {
                least[lane]
            } else {
                squares[lane]
            };
        }
    }
    least
}
