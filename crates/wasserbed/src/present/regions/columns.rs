//! The columns of the vectors in which a region is higher or lower than the rest of the map.

use wasserbed_plot::RegionColumn;

use super::Members;
use crate::Result;
use crate::input::vectors::Rows;
use crate::query::regions::sample;

const MOST_COLUMNS: usize = 8;
/// A name has this many, since they tend to be long.
const COLUMNS_A_NAME: usize = 2;
/// The least of Cohen's d, the gap between the means over the pooled deviation, and of its t statistic.
const LEAST_EFFECT: f64 = 0.5;
const LEAST_T: f64 = 4.0;
/// A column is left out if its d is below this share of the first's.
const LEAST_OF_FIRST: f64 = 0.3;

struct Difference {
    column: usize,
    /// Cohen's d.
    effect: f64,
    /// Halfway between the region's mean and the others'.
    middle: f64,
}

pub(super) struct Columns<'a> {
    names: &'a [String],
    /// For each region, the largest first.
    differences: Vec<Vec<Difference>>,
}

impl<'a> Columns<'a> {
    /// `None` unless the columns have `names`, and the model has its vectors at hand.
    pub fn new(map: &Members, names: &'a [String]) -> Result<Option<Self>> {
        if names.is_empty() || map.stored.len() == 0 {
            return Ok(None);
        }
        let rows = sample(map.model, map.stored.founders as usize);
        let Some(vectors) = Rows::of_items(map.model, &rows)?.filter(|it| it.dim() == names.len())
        else {
            return Ok(None);
        };
        let sums = |members: &[u32]| {
            let mut sums = vec![[0.0; 2]; names.len()];
            for (column, x) in members.iter().flat_map(|&at| vectors.entries(at as usize)) {
                let (x, [sum, squares]) = (f64::from(x), sums[column as usize]);
                sums[column as usize] = [sum + x, squares + x * x];
            }
            sums
        };
        let (all, n) = (
            sums(&Vec::from_iter(0..rows.len() as u32)),
            rows.len() as f64,
        );
        let differences = |members: &Vec<u32>| {
            let (m, own) = (members.len() as f64, sums(members));
            let difference = |column: usize| {
                let ([sum, _], [total, squares]) = (own[column], all[column]);
                let (mean, others) = (sum / m, (total - sum) / (n - m));
                let within = (squares - m * mean * mean - (n - m) * others * others) / n;
                Difference {
                    column,
                    // The floor keeps a constant column's rounding from counting.
                    effect: (mean - others) / within.max(1e-9 * squares / n).sqrt(),
                    middle: mean.midpoint(others),
                }
            };
            let least = LEAST_EFFECT.max(LEAST_T * (m.recip() + (n - m).recip()).sqrt());
            let mut found = Vec::from_iter(
                (0..names.len())
                    .map(difference)
                    .filter(|it| it.effect.abs() >= least),
            );
            found.sort_by(|a, b| b.effect.abs().total_cmp(&a.effect.abs()));
            let least = found
                .first()
                .map_or(0.0, |first| LEAST_OF_FIRST * first.effect.abs());
            found.retain(|it| it.effect.abs() >= least);
            found.truncate(MOST_COLUMNS);
            found
        };
        let differences = map
            .among(rows.iter().copied())
            .iter()
            .map(differences)
            .collect();
        Ok(Some(Self { names, differences }))
    }

    pub fn of_region(&self, id: usize) -> impl Iterator<Item = RegionColumn> {
        self.differences[id].iter().map(|it| RegionColumn {
            name: self.names[it.column].clone(),
            is_higher: it.effect > 0.0,
        })
    }

    pub fn name(&self, id: usize) -> impl Iterator<Item = String> {
        let term =
            |it: RegionColumn| format!("{} {}", if it.is_higher { "high" } else { "low" }, it.name);
        self.of_region(id).take(COLUMNS_A_NAME).map(term)
    }

    /// An item's `(column, value)` that are not 0.
    pub fn vector(&self, map: &Members, row: usize) -> Result<Vec<(u32, f32)>> {
        let own = Rows::of_items(map.model, &[row])?;
        Ok(own.iter().flat_map(|own| own.entries(0)).collect())
    }

    /// The names of a region's columns in which a [`Self::vector`] is nearer to it than to the others.
    pub fn shared(&self, vector: &[(u32, f32)], id: usize) -> impl Iterator<Item = &'a str> {
        let is_shared = |it: &&Difference| {
            let found = vector.binary_search_by_key(&it.column, |entry| entry.0 as usize);
            (found.map_or(0.0, |at| f64::from(vector[at].1)) - it.middle) * it.effect > 0.0
        };
        self.differences[id]
            .iter()
            .filter(is_shared)
            .map(|it| &*self.names[it.column])
    }
}
