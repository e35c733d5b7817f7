//! The column of a table that holds a whole vector in each cell, if there is one.

use crate::error::{Error, Result};
use crate::table::number::is_integer;
use crate::table::{Table, list, names};
use crate::{ReadOptions, settings};

const VECTORS: &[&str] = &[
    "embedding",
    "embeddings",
    "vector",
    "vectors",
    "emb",
    "vec",
    "features",
];

pub(super) fn find(table: &Table, options: &ReadOptions) -> Result<Option<usize>> {
    let labels = options.source.as_deref().filter(|&name| name != "none");
    let labels = table.chosen(settings::SOURCE, labels)?;
    let mut lists: Vec<_> = (0..table.width)
        .filter(|&column| Some(column) != labels && table.holds_lists(column))
        .collect();
    if lists.is_empty() {
        return Ok(None);
    }
    if let Some(column) = table.chosen(settings::TARGET, options.target.as_deref())? {
        return Ok(Some(column));
    }
    // A first column of whole numbers may be the labels.
    let is_id = |column| column == 0 && table.cells(column).all(is_integer);
    let numbers = (0..table.width)
        .filter(|&column| table.measures(column) && !is_id(column))
        .count();
    let is_named =
        |&column: &usize| names::find(&[(column, table.name(column))], VECTORS).is_some();
    // A list of whole numbers may be tags or a grid's node, and a short one a place.
    let outweighs_others = |&column: &usize| {
        let mut cells = table.cells(column).take(100);
        let mut vector = Vec::new();
        cells.any(|cell| {
            vector.clear();
            let is_cut = list::parse(cell, &mut vector).is_err() && cell.contains("...");
            cell.contains('.') && (is_cut || (vector.len() > 1 && 2 * vector.len() >= numbers))
        })
    };
    if lists.iter().any(is_named) {
        lists.retain(is_named);
    } else if numbers > 0 || lists.iter().any(outweighs_others) {
        lists.retain(outweighs_others);
    }
    match lists[..] {
        [first, second, ..] => Err(Error::new(format!(
            "the vectors may be in {} or in {}",
            table.column_name(first),
            table.column_name(second)
        ))
        .advise("choose with {}", &[settings::TARGET])),
        _ => Ok(lists.pop()),
    }
}
