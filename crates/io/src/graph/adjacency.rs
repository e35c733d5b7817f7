//! A node and its neighbours on each line.

use std::collections::HashSet;

use super::builder::Builder;
use super::{Relations, sides};
use crate::error::Result;
use crate::roles::pairs::check_item;
use crate::table::number::{Numbers, is_integer};
use crate::table::{Row, Table, commonest};
use crate::{ReadOptions, Sides};

/// Whether the rows are an adjacency list beyond doubt. An edge list with a damaged row, or with
/// spaces in its names, is uneven too, and must not pass for one.
pub(super) fn is_evident(table: &Table) -> bool {
    let rows = &table.sample;
    let widths: HashSet<_> = rows.iter().map(Row::width).collect();
    let (_, usual) = commonest(rows.iter().map(Row::width));
    let heads: HashSet<_> = rows.iter().map(head).collect();
    if heads.len() < rows.len() {
        return false;
    }
    let is_numbered = |row: &Row| is_integer(head(row)) && row.filled().skip(1).all(is_integer);
    // networkx gives every node a line of its own, under a comment with the time.
    let names_heads = |row: &Row| row.filled().skip(1).all(|node| heads.contains(node));
    let stamped = table.preamble.iter().any(|line| line.starts_with("GMT "));
    let colons = rows.iter().all(|row| row.cell(0).ends_with(':'));
    let uneven = widths.len() > 2 && usual * 10 < rows.len() * 9;
    let is_regular =
        rows.iter().all(names_heads) || (rows.len() > 4 && rows.iter().all(is_numbered));
    stamped || (colons && table.dialect.is_spaces()) || (uneven && is_regular)
}

fn head(row: &Row) -> &str {
    row.cell(0).strip_suffix(':').unwrap_or(row.cell(0))
}

pub(super) fn read(mut table: Table, options: &ReadOptions) -> Result<Relations> {
    table.refuse_lists(0..table.sample[0].len())?;
    if options.header == Some(true) {
        table.header = table.sample.pop_front();
    }
    let colons = table.sample.iter().all(|row| row.cell(0).ends_with(':'));
    let mut graph = Builder::default();
    let mut row = Row::default();
    while table.next_row(&mut row)? {
        let node = table.label(&row, 0)?;
        let node = if colons { head(&row) } else { node };
        check_item(node).map_err(|error| error.on_line(row.line))?;
        graph.node(node)?;
        for neighbour in row.cells().skip(1).filter(|cell| !cell.is_empty()) {
            let without_comma = neighbour.strip_suffix(',').filter(|_| colons);
            graph.row(node, without_comma.unwrap_or(neighbour), 1.0, row.line)?;
        }
    }
    graph.directed = options.sides == Sides::Roles;
    let relations = graph.finish("adjacency list", table.notes(Numbers::default()))?;
    Ok(match options.sides {
        Sides::Two => relations.keep_sides_apart(sides::UNNAMED),
        _ => relations,
    })
}
