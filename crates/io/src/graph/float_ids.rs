//! pandas turns a column of whole ids into floats once it has held a gap, and writes 2 as `2.0`.

use super::builder::Builder;
use super::sides;
use crate::table::number::is_integer;

/// Drops the zeros if every id at one end of the edges is a whole float, some are at the other end
/// without their zeros, and no id is like a version. Returns the first end, as 0 or 1.
pub(super) fn merge(graph: &mut Builder) -> Option<usize> {
    let first = graph.edges.first()?;
    let labels = graph.labels();
    let is_float = |id: &str| whole(id).is_some();
    // The first edge settles nearly every file.
    if !is_float(&labels[first.from as usize]) && !is_float(&labels[first.to as usize]) {
        return None;
    }
    let ends = sides::ends(&graph.edges, labels.len());
    let ids_at = |end: usize| {
        let nodes = labels.iter().zip(&ends);
        nodes.filter_map(move |(id, ends)| ends[end].then_some(id.as_str()))
    };
    let floats = (0..2).find(|&end| ids_at(end).all(is_float))?;
    let is_split = |id| whole(id).is_some_and(|bare| graph.nodes.find(bare).is_some());
    let is_version = |id: &String| id.contains(['.', ',']) && !is_float(id);
    if !ids_at(floats).any(is_split) || labels.iter().any(is_version) {
        return None;
    }
    graph.relabel(|_, label| whole(label).or(Some(label)));
    Some(floats)
}

/// `2` for `2.0`, `2.00` or `2,0`. No float is written as `007.0`.
fn whole(label: &str) -> Option<&str> {
    let (whole, zeros) = label.split_once(['.', ','])?;
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    let is_float = is_integer(digits) && (digits == "0" || !digits.starts_with('0'));
    (is_float && !zeros.is_empty() && zeros.bytes().all(|byte| byte == b'0')).then_some(whole)
}
