//! The columns of a table whose rows are pairs of items.

mod benchmarks;
mod ends;
mod header;
mod index;
pub(crate) mod kinds;
mod meaning;
mod other_layouts;
mod weights;

pub(crate) use benchmarks::CLASSES;
pub(crate) use meaning::attribute_rank;
pub use meaning::{Meaning, weight_attribute};
pub(crate) use weights::{OR_IGNORE_WEIGHTS, Weights};

use crate::error::{Error, Result, quoted};
use crate::table::number::is_number;

/// What Excel, LibreOffice and Google Sheets show for a formula that failed, in their commonest
/// languages.
const FAILED_FORMULAS: &str = "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! \
    #DATA! #ERROR! #NV #WERT! #BEZUG! #ZAHL! #N/D #N/B #VALEUR! #NOM? #¡VALOR! #¡REF! #Н/Д";

/// Refuses a cell that stands where an item should, and is none.
#[inline]
pub(crate) fn check_item(cell: &str) -> Result<()> {
    let (fault, remedy) = if matches!(cell.as_bytes(), [.., b']' | b'}' | b')']) && is_list(cell) {
        let remedy = "give each item a row, as explode does in pandas and Polars";
        ("a list", remedy)
    } else if cell.starts_with('#') && FAILED_FORMULAS.split(' ').any(|error| error == cell) {
        ("a spreadsheet's error", "correct or remove the row")
    } else {
        return Ok(());
    };
    Err(Error::new(format!("{} is {fault}, not an item", quoted(cell))).remedy(remedy))
}

/// Whether `cell` is a list or a set as Python, NumPy, JSON, Postgres or R write one. A tuple may be
/// a node, as in networkx's grids, and so may `[deleted]` or `[Na+].[Cl-]`.
fn is_list(cell: &str) -> bool {
    let inside = |open, close| cell.strip_prefix(open)?.strip_suffix(close);
    let items = inside("[", "]").or(inside("{", "}")).or(inside("c(", ")"));
    cell.starts_with("array([")
        || items.is_some_and(|items| {
            items.starts_with(['\'', '"'])
                || (items.contains(',') && (items.starts_with('[') || !items.contains(']')))
                || items.starts_with("np.")
                || items.split_whitespace().all(is_number)
        })
}
