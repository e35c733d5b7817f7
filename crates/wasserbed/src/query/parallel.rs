//! Many queries on a run's threads, with progress.

use rayon::prelude::*;

use crate::{Result, Run};

/// About how many pairs a thread solves between two reports of progress.
const PAIRS_A_ROUND: usize = 1 << 18;

/// Does `work`, which costs about `pairs` pairs, for each of `inputs`, and keeps their order.
pub(crate) fn par_map<I: Sync, T: Send>(
    run: &Run,
    stage: &str,
    inputs: &[I],
    pairs: usize,
    work: impl Fn(&I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let round = (PAIRS_A_ROUND / pairs.max(1)).max(4) * rayon::current_num_threads();
    let work = |input| run.check().and_then(|()| work(input));
    let mut results = Vec::with_capacity(inputs.len());
    for part in inputs.chunks(round) {
        run.progress(stage, results.len() as f64 / inputs.len() as f64)?;
        results.extend(part.par_iter().map(work).collect::<Result<Vec<T>>>()?);
    }
    Ok(results)
}
