//! The words that are typical of a cluster of contexts, against a control: the corpus with its words
//! shuffled.
//!
//! There, a word with share f of the corpus would occur E = f · N times among the N words of all the
//! contexts. It is typical of a cluster if the cluster alone has it in O passages, and the
//! log-likelihood ratio G² = 2 (O ln(O / E) − O + E) is high. Since E is for all the contexts, no way
//! of clustering them can raise G², and a word that is merely used in many topics has none.

use super::clusters::Cluster;
use super::contexts::Context;

/// Chance gives this G² about once in a thousand times.
const LEAST_RATIO: f32 = 10.0;

pub(super) struct Collocates {
    /// The highest G² first.
    pub rows: Vec<u32>,
    /// The share of the cluster's contexts that hold one of them.
    pub support: f32,
}

/// For each cluster of `contexts`. `frequencies` are the words' shares of the corpus.
pub(super) fn of(
    clusters: &[Cluster],
    contexts: &[&Context],
    frequencies: &[f32],
) -> Vec<Collocates> {
    let total = contexts.iter().flat_map(|it| it.rows()).count() as f32;
    let mut seen = Vec::new();
    for (at, cluster) in clusters.iter().enumerate() {
        for context in cluster.members.iter().map(|&member| contexts[member]) {
            seen.extend(context.rows().map(|row| (row, at as u8, context.passage)));
        }
    }
    seen.sort_unstable();
    seen.dedup();
    let mut ranked = vec![Vec::new(); clusters.len()];
    for of_word in seen.chunk_by(|a, b| a.0 == b.0) {
        // A word describes only the cluster that has it most.
        let most = (of_word.chunk_by(|a, b| a.1 == b.1)).max_by_key(|passages| passages.len());
        let Some(passages @ &[(row, at, _), _, ..]) = most else {
            continue;
        };
        let (observed, expected) = (passages.len() as f32, frequencies[row as usize] * total);
        let ratio = 2.0 * (observed * (observed / expected).ln() - observed + expected);
        if observed > expected && ratio >= LEAST_RATIO {
            ranked[usize::from(at)].push((ratio, row));
        }
    }
    let collocates = |(cluster, mut ranked): (&Cluster, Vec<(f32, u32)>)| {
        // They are still in the order of their rows.
        let is_typical = |row| ranked.binary_search_by_key(&row, |it| it.1).is_ok();
        let members = cluster.members.iter();
        let holding = members.filter(|&&member| contexts[member].rows().any(is_typical));
        let support = holding.count() as f32 / cluster.members.len() as f32;
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let rows = ranked.into_iter().map(|(_, row)| row).collect();
        Collocates { rows, support }
    };
    clusters.iter().zip(ranked).map(collocates).collect()
}
