use ndarray::Array2;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wasserbed_stats::{Alone, BREAK, Cooccurrence, SparseMatrix, Window};

pub fn unwatched(_: f64) -> Result<(), ()> {
    Ok(())
}

pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.unwrap().install(work)
}

pub fn random_matrix(rows: usize, columns: usize, seed: u64) -> Array2<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    Array2::from_shape_simple_fn((rows, columns), || rng.random::<f32>() - 0.5)
}

/// Sentences of about twenty words, in which low numbers are the common words.
pub fn text(words: usize, length: usize) -> Vec<u32> {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    let token = |_| match rng.random_range(0..20) {
        0 => BREAK,
        _ => (rng.random::<f32>().powi(3) * words as f32) as u32,
    };
    (0..length).map(token).collect()
}

pub fn window(ordered: bool, contexts: usize) -> Window {
    Window {
        weights: vec![2.0, 1.0],
        ordered,
        contexts,
    }
}

pub fn counts(tokens: &[u32], words: usize, window: Window) -> SparseMatrix {
    let mut table = Cooccurrence::new(words, window, usize::MAX);
    table.add::<()>(tokens, 0..words, &Alone).unwrap();
    table.into_counts::<()>(0..words, &Alone).unwrap()
}

pub fn dense(matrix: &SparseMatrix) -> Array2<f32> {
    let mut out = Array2::zeros(matrix.shape());
    for row in 0..out.nrows() {
        for &(column, value) in matrix.row(row) {
            out[[row, column as usize]] = value;
        }
    }
    out
}
