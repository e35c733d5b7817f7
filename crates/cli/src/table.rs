//! Tables on standard output.

use std::io::IsTerminal;

use wasserbed::tsv_cell;

use crate::console::plain;

/// Aligned columns on a terminal, and otherwise TSV.
pub fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows = std::iter::once(header.map(String::from)).chain(rows);
    let rows = rows.map(|row| row.map(|cell| plain(&cell).into_owned()));
    if !std::io::stdout().is_terminal() {
        return rows
            .map(|row| row.map(|cell| tsv_cell(&cell)).join("\t") + "\n")
            .collect();
    }
    let rows: Vec<_> = rows.collect();
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    // One very long label should not push every other row off the screen.
    let widths: [usize; N] = std::array::from_fn(|column| width(column).min(40));
    let line = |row: &[String; N]| {
        let cells: String = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}  "))
            .collect();
        format!("{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}
