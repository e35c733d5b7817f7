//! wasserbed's own CSV and TSV, in which an apostrophe keeps a label such as `=x` from being a formula.

use super::Table;

const HEADER_STARTS: &str = "item,point0_0 item,feature0 item,x,y,share,region item,neighbor,distance \
    item,share item,sureness id,level,parent,name";
/// A list of edges that has such apostrophes. Other programs quote all of a header, or none.
const EDGE_HEADER: &str = "source,\"target\"";

pub(super) fn is_header(line: &str) -> bool {
    let line = line.replacen('\t', ",", 4);
    let is_weight = |rest| ["", ",weight", ",length", ",strength"].contains(&rest);
    HEADER_STARTS.split(' ').any(|it| line.starts_with(it))
        || line.strip_prefix(EDGE_HEADER).is_some_and(is_weight)
}

impl Table {
    /// `cell` without the apostrophe that an export put before it.
    #[inline]
    pub fn unguarded<'a>(&self, cell: &'a str) -> &'a str {
        let is_guarded = |label: &&str| {
            label.starts_with('\'') || label.trim_start().starts_with(['=', '+', '-', '@'])
        };
        match self.comments.in_export {
            true => cell.strip_prefix('\'').filter(is_guarded).unwrap_or(cell),
            false => cell,
        }
    }
}
