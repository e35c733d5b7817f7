//! The names that an overview shows, where there is room for them.

use std::collections::HashSet;

use serde::Serialize;

use super::Overview;
use crate::Point;
use crate::text::visible;

/// A region is large from one in this many spots, at level 0 and at level 1.
const BOLD_ONE_IN: usize = 200;
const NAMED_ONE_IN: usize = 250;
/// Items are labelled on a map of up to this many spots, and on what has no regions.
const MOST_LABELLED_SPOTS: usize = 300;
const MOST_LABELS: usize = 150;

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Prominence {
    /// A large region of level 0.
    Major,
    /// The first term of another region.
    Minor,
    Item,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Name {
    /// Its terms are joined by ` · `, and the last may be left out.
    pub text: String,
    pub at: Point,
    pub prominence: Prominence,
}

impl Overview {
    /// In order of priority.
    pub(crate) fn names(&self) -> Vec<Name> {
        let (mut names, mut named) = (Vec::new(), HashSet::new());
        if self.hides_names {
            return names;
        }
        let mut put = |text: &str, at, prominence| {
            names.push(Name {
                text: visible(text),
                at,
                prominence,
            })
        };
        for region in self.regions.iter().filter(|region| region.level < 2) {
            let is_large = |one_in: usize| region.items * one_in >= self.spots.len();
            let mut terms = region.name.split(" · ");
            if region.level == 0 && is_large(BOLD_ONE_IN) {
                put(&region.name, region.at, Prominence::Major);
                named.extend(terms);
            } else if let Some(term) = terms.next().filter(|_| region.level == 0 || is_large(NAMED_ONE_IN))
                // A region that is called by its number alone has nothing to add.
                && term != format!("region {}", region.id)
                && named.insert(term)
            {
                put(term, region.at, Prominence::Minor);
            }
        }
        if self.regions.is_empty() || self.spots.len() <= MOST_LABELLED_SPOTS {
            for (item, text) in self.labels.iter().take(MOST_LABELS) {
                let from = &self.spots[self.spots.partition_point(|spot| spot.item < *item)..];
                let own = from
                    .iter()
                    .take_while(|it| it.item == *item && !it.is_overflow);
                own.for_each(|spot| put(text, spot.at, Prominence::Item));
            }
        }
        names
    }
}
