//! Which of an item's meanings a text uses.

use wasserbed_stats::dot;

use super::{Divider, Meaning};
use crate::model::grid::{Point, squared_distance};
use crate::model::senses::{Senses, WINDOW};
use crate::{Error, Model, Result};

impl Model {
    /// The one of an item's [`Self::meanings`] that `context` uses.
    pub fn meaning(&self, item: &str, context: &str, n: usize) -> Result<Meaning<'_>> {
        let index = self.meaning_index(item, context)?;
        Ok(self.meanings(item, n)?.swap_remove(index))
    }

    /// The index of [`Self::meaning`], which is far quicker to find than its neighbours.
    ///
    /// The ten known words on each side of the item count most. If the item is the only known word,
    /// the result is its largest meaning.
    pub fn meaning_index(&self, item: &str, context: &str) -> Result<usize> {
        let (divider, row) = (Divider::new(self)?, self.index(item)?);
        let rows = self.known_rows(context)?;
        let (near, far) = (0..rows.len())
            .filter(|&at| rows[at] != row)
            .partition::<Vec<_>, _>(|&at| {
                rows[at.saturating_sub(WINDOW)..rows.len().min(at + WINDOW + 1)].contains(&row)
            });
        let around: Vec<_> = [&near, &near, &far]
            .into_iter()
            .flatten()
            .map(|&at| rows[at])
            .collect();
        let places = divider.places(row);
        let point = match divider.senses {
            Some(senses) => point_by_uses(senses, row, &around),
            None => divider.point_by_places(row, &around),
        };
        let chosen = point.and_then(|point| places.iter().position(|place| place.contains(&point)));
        Ok(chosen.unwrap_or(0))
    }

    /// The items of a text that have several meanings, in order and each once.
    pub fn divided_in(&self, text: &str) -> Result<Vec<&str>> {
        let (divider, mut seen) = (Divider::new(self)?, foldhash::HashSet::default());
        let rows = self.known_rows(text)?.into_iter();
        let divided = rows.filter(|&row| seen.insert(row) && divider.places(row).len() > 1);
        Ok(divided.map(|row| &self.labels()[row]).collect())
    }

    fn known_rows(&self, text: &str) -> Result<Vec<usize>> {
        let rows: Vec<_> = self
            .words_of(text)
            .into_iter()
            .filter_map(|word| word.1)
            .collect();
        if rows.is_empty() {
            let start: String = text.chars().take(80).collect();
            return Err(Error::data(format!(
                "the model knows no word of the context {}; {}",
                wasserbed_io::quote(&start),
                self.advice_on_unknown(text)
            )));
        }
        Ok(rows)
    }
}

/// The first point of the use whose contexts are most like the words `around`.
fn point_by_uses(senses: &Senses, row: usize, around: &[usize]) -> Option<usize> {
    let mut context = vec![0.0; senses.dim()];
    senses
        .context(around.iter().copied(), &mut context)
        .then_some(())?;
    let uses = senses.uses(row);
    let likeness = |used: &usize| dot(&uses[*used].centre, &context);
    let best = (0..uses.len()).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    Some(
        uses[..best]
            .iter()
            .map(|used| usize::from(used.points))
            .sum(),
    )
}

impl Divider<'_> {
    /// The point that has most of the points of the items `around` near it.
    fn point_by_places(&self, row: usize, around: &[usize]) -> Option<usize> {
        let (others, reach) = (
            self.model.clouds(around),
            self.step.powi(2).max(f32::MIN_POSITIVE),
        );
        let crowd = |&own: &Point| {
            let others = others.as_chunks().0.iter();
            others
                .map(|&other| reach / (reach + squared_distance(own, other)))
                .sum::<f32>()
        };
        let crowds = self
            .model
            .cloud(row)
            .as_chunks()
            .0
            .iter()
            .map(crowd)
            .enumerate();
        let (point, crowd) = crowds.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (crowd > 0.0).then_some(point)
    }
}
