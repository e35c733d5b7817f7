//! What the name of an edge's number says of it.

use crate::table::names::{self, WEIGHTS, is_among, is_noun_among};

/// What a larger weight says of an edge's two ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// They are farther apart.
    Length,
    /// They are closer.
    Strength,
}

const LENGTHS: &str = "length len distance dist dissimilarity divergence difference cost fare \
    latency delay resistance hop step mismatch rank km kilometer kilometre meter metre mile \
    mileage euclidean hamming levenshtein rmsd entfernung distanz distancia";
const STRENGTHS: &str = "strength similarity sim cosine jaccard correlation corr affinity \
    closeness proximity relatedness overlap shared common count cnt times frequency freq pmi \
    occurrence cooccurrence rating star vote like score confidence probability prob intensity \
    capacity flow volume traffic amount quantity qty call message email contact interaction visit \
    view click play purchase trip proportion passenger citation mention anzahl";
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
        let (first, last) = (words.first()?, words.last()?);
        let is_strength = has(STRENGTHS) || is_among(first, "n num number") || name == "size";
        // A `call_length` is a tie's strength, but a `cosine_distance` and a `hop_count` are lengths.
        let is_unclear = (is_strength && has("length len")) || has("weight neg negative");
        let is_length = if (has(JOURNEYS) && has(SPANS)) || last == "traveltime" {
            true
        } else if is_unclear || names::is_not_weight(last) || !(is_strength || has(LENGTHS)) {
            return None;
        } else {
            has(LENGTHS)
        };
        Some(
            match is_length != (has("inverse inv minus") || first == "1") {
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
