//! pandas turns a column of whole ids into floats once it has held a gap, and writes 2 as `2.0`.

use super::builder::Builder;
use super::nodes::Nodes;
use super::sides::Ends;
use crate::table::number::is_integer;

/// Drops the zeros if every id at one end of the edges is a whole float, some are at the other end
/// without their zeros, and no id is like a version. Returns the first end, as 0 or 1.
pub(super) fn merge(graph: &mut Builder) -> Option<usize> {
    let first = graph.edges.first()?;
    let labels = graph.labels();
    let is_float = |id: &str| whole(id).is_some();
    // The first edge settles nearly every file.
    if ![first.from, first.to]
        .iter()
        .any(|&node| is_float(&labels[node as usize]))
    {
        return None;
    }
    let ends = Ends::of(&graph.edges, labels.len());
    let floats = (0..2).find(|&end| ends.labels(end, labels).all(is_float))?;
    let is_split = |id| whole(id).is_some_and(|bare| graph.nodes.find(bare).is_some());
    let is_version = |id: &String| id.contains(['.', ',']) && !is_float(id);
    if !ends.labels(floats, labels).any(is_split) || labels.iter().any(is_version) {
        return None;
    }
    let mut nodes = Nodes::default();
    let places = (labels.iter())
        .map(|label| nodes.add(whole(label).unwrap_or(label)))
        .collect::<Option<Vec<_>>>()?;
    graph.renumber(nodes, &places);
    Some(floats)
}

/// `2` for `2.0`, `2.00` or `2,0`. No float is written as `007.0`.
fn whole(label: &str) -> Option<&str> {
    let (whole, zeros) = label.split_once(['.', ','])?;
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    let is_float = is_integer(digits) && (digits == "0" || !digits.starts_with('0'));
    (is_float && !zeros.is_empty() && zeros.bytes().all(|byte| byte == b'0')).then_some(whole)
}
