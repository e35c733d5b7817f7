//! The time to find every vector's 128 nearest, and the share of the true ones that are found.
//!
//! `cargo bench -p wasserbed-stats -- DIM FILE.npy...`, for tables of `float32` in C order.

use std::convert::Infallible;
use std::time::Instant;

use ndarray::{Array2, Axis, s};
use wasserbed_stats::{NeighborIndex, normalize_rows};

const COUNT: usize = 128;
const SAMPLED: usize = 500;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1).filter(|arg| arg != "--bench");
    let dim: usize = args.next().ok_or("give DIM and the files")?.parse()?;
    let watch = &mut |_| Ok::<(), Infallible>(());
    for path in args {
        let bytes = std::fs::read(&path)?;
        let header = bytes
            .iter()
            .position(|&byte| byte == b'\n')
            .ok_or("no header")?;
        let numbers = bytes[header + 1..].as_chunks().0.iter();
        let numbers = Vec::from_iter(numbers.copied().map(f32::from_le_bytes));
        let mut vectors = Array2::from_shape_vec((numbers.len() / dim, dim), numbers)?;
        normalize_rows(&mut vectors);

        let began = Instant::now();
        let index = NeighborIndex::new(vectors.view(), watch)?;
        let order = Vec::from_iter(index.order().into_iter().map(|row| row as usize));
        for rows in order.chunks(1 << 13) {
            index.search(vectors.select(Axis(0), rows).view(), COUNT, watch)?;
        }
        let seconds = began.elapsed().as_secs_f64();

        let queries = vectors.slice(s![..; vectors.nrows().div_ceil(SAMPLED), ..]);
        let found = index.search(queries, COUNT, watch)?;
        let truths = NeighborIndex::exact(vectors.view()).search(queries, COUNT, watch)?;
        let [ten, all] = [10, COUNT].map(|count| {
            let hits = found.iter().zip(&truths).flat_map(|(found, truth)| {
                let wanted = truth.iter().take(count);
                wanted.filter(|near| found.iter().any(|other| other.row == near.row))
            });
            hits.count() as f64 / (count * truths.len()) as f64
        });
        let items = vectors.nrows();
        println!(
            "{path}: {items} vectors in {seconds:.1} s; recall {ten:.3} of 10, {all:.3} of {COUNT}"
        );
    }
    Ok(())
}
