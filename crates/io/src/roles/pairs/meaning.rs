//! What the name of an edge's number says of it.

use crate::table::names::{self, WEIGHTS, is_noun_among};

/// What a larger weight says of an edge's two ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// They are farther apart.
    Length,
    /// They are closer.
    Strength,
}

const LENGTHS: &str = "length len distance dist dissimilarity divergence difference cost latency \
    delay resistance hop rank km kilometer kilometre meter metre mile mileage rmsd";
const STRENGTHS: &str = "strength similarity sim cosine jaccard correlation corr affinity \
    closeness proximity relatedness overlap shared common count cnt n num number times frequency \
    freq occurrence cooccurrence rating star vote like score confidence probability prob intensity \
    capacity flow volume traffic amount quantity qty call message email contact interaction visit \
    view click play purchase trip passenger citation mention";
/// A span of time is a length only if it is spent on the way: long calls are strong ties.
const SPANS: &str = "time duration hour minute min second sec";
const JOURNEYS: &str = "travel trip journey drive driving walk walking flight transit commute ride";

impl Meaning {
    /// What a column or an attribute called `name` holds, if that is plain: `Length (km)` and
    /// `travel_time` are lengths, `n_calls` is a strength, and `weight` or `value` may be either.
    pub fn of(name: &str) -> Option<Self> {
        let mut words = names::words(name);
        words.truncate(words.iter().take_while(|word| *word != "per").count());
        let has = |list| words.iter().any(|word| is_noun_among(word, list));
        let last = words.last()?;
        let is_length = if (has(JOURNEYS) && has(SPANS)) || last == "traveltime" {
            true
        } else if names::is_not_weight(last) || has("weight neg negative") {
            return None;
        } else if has(LENGTHS) || has(STRENGTHS) {
            // As in `cosine_distance` and `hop_count`.
            has(LENGTHS)
        } else {
            return None;
        };
        Some(
            match is_length != (has("inverse inv minus") || words[0] == "1") {
                true => Self::Length,
                false => Self::Strength,
            },
        )
    }
}

/// How good a name for the weight an attribute has: lower is better, and the usual names lead.
pub(crate) fn attribute_rank(name: &str) -> Option<usize> {
    // One letter is too little to go by: `d` and `r` are often a drawing's.
    let usual = (WEIGHTS.iter()).position(|usual| usual.eq_ignore_ascii_case(name));
    (usual.or_else(|| Meaning::of(name).map(|_| WEIGHTS.len()))).filter(|_| name.len() > 1)
}

/// Which of the edges' numeric attributes is the weight: one with a usual name, such as `weight` or
/// `length`, or else the first in the alphabet whose name has a [`Meaning`].
pub fn weight_attribute(names: &[&str]) -> Option<usize> {
    let rank = |at: usize| Some((attribute_rank(names[at])?, names[at].to_lowercase(), at));
    Some((0..names.len()).filter_map(rank).min()?.2)
}
