//! The columns of a table that is being written. Cells are made on demand, so no table is copied.

/// A heading and its cells.
pub(super) type NamedCells<'n, 'a> = (&'n str, CellIter<'a>);

pub(super) enum CellIter<'a> {
    Text(Box<dyn Iterator<Item = &'a str> + 'a>),
    F32(Box<dyn Iterator<Item = f32> + 'a>),
    /// NaN is a missing value.
    F64(Box<dyn Iterator<Item = f64> + 'a>),
    I64(Box<dyn Iterator<Item = Option<i64>> + 'a>),
    Bool(Box<dyn Iterator<Item = bool> + 'a>),
}
