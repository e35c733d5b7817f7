//! The items that stand for a region: well known, and between them near to all of its parts.

use ndarray::{Array1, Axis};
use wasserbed_stats::squared_distance;

use super::Members;
use super::terms::{TERMS_A_NAME, are_variants};
use crate::Result;
use crate::base::run::Run;
use crate::base::terms::stop_words;
use crate::query::regions::{item_vectors, sample};

/// Within a finest region, an item scores frequency^this × exp(−[`SHARPNESS`] d² / mean d²), where d is
/// its distance from the region's mean.
const FREQUENCY_POWER: f32 = 0.6;
/// Words, and many files of vectors, begin with their most frequent items: by Zipf's law, 1 / (row + this).
const FIRST_ROWS: f32 = 300.0;
const SHARPNESS: f32 = 2.0;
/// What is left of a finest region's weight once the name has one of its items.
const COVERED: f32 = 0.2;

/// For each region, a few of `labels`, which has one for each item.
pub(super) fn typical<'a>(map: &Members, labels: &[&'a str]) -> Result<Vec<Vec<&'a str>>> {
    let (model, count) = (map.model, map.stored.len());
    let with_region = |row: usize| Some((row, map.stored.of(&map.places, row, 0)?));
    let rows = sample(model, map.stored.founders as usize).into_iter();
    let (rows, finest): (Vec<_>, Vec<_>) = rows.filter_map(with_region).unzip();
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let vectors = Run::start(None, &mut (), |run| item_vectors(model, &rows, run))?;
    let vector = |at: usize| {
        vectors
            .index_axis(Axis(0), at)
            .to_slice()
            .expect("the layout is standard")
    };
    let (mut sums, mut sizes) = (
        vec![Array1::<f32>::zeros(vectors.ncols()); count],
        vec![0.0; count],
    );
    for (vector, &id) in vectors.rows().into_iter().zip(&finest) {
        sums[id] += &vector;
        sizes[id] += 1.0;
    }
    let means = Vec::from_iter(
        sums.iter()
            .zip(&sizes)
            .map(|(sum, &size)| (sum / size).to_vec()),
    );
    let squares =
        Vec::from_iter((0..rows.len()).map(|at| squared_distance(vector(at), &means[finest[at]])));
    let mut spreads = vec![f32::MIN_POSITIVE; count];
    (squares.iter().zip(&finest)).for_each(|(square, &id)| spreads[id] += square / sizes[id]);

    let (stop_words, _) = stop_words(rows.iter().map(|&row| labels[row]).take(200));
    // Words are in the order of their first counts, which adding changes.
    let degrees = model.counts().filter(|_| model.task() != Some("words"));
    let mut candidates = vec![Vec::new(); count];
    for (at, &row) in rows.iter().enumerate() {
        let frequency = degrees.map_or((row as f32 + FIRST_ROWS).recip(), |all| all[row] as f32);
        let score = frequency.powf(FREQUENCY_POWER)
            * (-SHARPNESS * squares[at] / spreads[finest[at]]).exp();
        if labels[row].len() > 1 && !stop_words.contains(labels[row]) {
            candidates[finest[at]].push((score, labels[row]));
        }
    }
    candidates
        .iter_mut()
        .for_each(|own| own.sort_by(|a, b| b.0.total_cmp(&a.0)));
    // A finest region has a turn for each of its candidates, at its size, then at COVERED of that, and so on.
    let mut turns = vec![Vec::new(); count];
    for (finest, own) in candidates.iter().enumerate() {
        let weights = std::iter::successors(Some(sizes[finest]), |weight| Some(weight * COVERED));
        let own = weights
            .zip(own.iter().map(|it| it.1))
            .take(4 * TERMS_A_NAME);
        map.stored
            .lineage(finest)
            .for_each(|id| turns[id].extend(own.clone()));
    }
    let name = |mut turns: Vec<(f32, &'a str)>| {
        turns.sort_by(|a, b| b.0.total_cmp(&a.0));
        turns.into_iter().fold(Vec::new(), |mut name, (_, label)| {
            if name.len() < TERMS_A_NAME && !name.iter().any(|&other| are_variants(other, label)) {
                name.push(label);
            }
            name
        })
    };
    Ok(turns.into_iter().map(name).collect())
}
