//! A table as CSV or TSV, in which text stays text in a spreadsheet.

use std::io::{self, Write};

use csv::{QuoteStyle, WriterBuilder};

use super::column::{CellIter, NamedCells};
pub(super) use crate::base::output::is_guarded;

pub(super) fn write(
    file: impl Write,
    delimiter: u8,
    rows: usize,
    columns: &mut [NamedCells],
) -> io::Result<()> {
    // Cells come quoted: the csv crate would leave `a;=b` bare, which some spreadsheets split.
    let mut writer = WriterBuilder::new()
        .delimiter(delimiter)
        .quote_style(QuoteStyle::Never)
        .from_writer(file);
    writer.write_record(
        columns
            .iter()
            .map(|column| cell(column.0, delimiter == b',')),
    )?;
    for _ in 0..rows {
        writer.write_record(columns.iter_mut().filter_map(|(_, cells)| {
            match cells {
                CellIter::Text(cells) => cells.next().map(|text| cell(text, delimiter == b',')),
                CellIter::F32(cells) => cells.next().map(|number| number.to_string()),
                CellIter::F64(cells) => cells.next().map(|number| match number.is_nan() {
                    true => String::new(),
                    false => number.to_string(),
                }),
                CellIter::I64(cells) => cells
                    .next()
                    .map(|whole| whole.map_or(String::new(), |it| it.to_string())),
                CellIter::Bool(cells) => cells.next().map(|is| is.to_string()),
            }
        }))?;
    }
    writer.flush()
}

/// A label as one cell of a TSV file, which a spreadsheet will not run as a formula.
///
/// A label that could be a formula gets a leading apostrophe, as does one that has an apostrophe there
/// already, so dropping one restores either. Tabs, line ends and quotes are quoted as in CSV.
pub fn tsv_cell(label: &str) -> String {
    cell(label, false)
}

fn cell(label: &str, is_csv: bool) -> String {
    let guard = if is_guarded(label, is_csv) { "'" } else { "" };
    // Readers of CSV would trim these, or take them for comments.
    let is_fragile = is_csv && (label.starts_with(['#', '%']) || label.trim() != label);
    // Spreadsheets split on commas, semicolons or tabs, and `a,=b` would start a cell with a formula.
    if is_fragile || label.contains(['\t', '\n', '\r', '"', ',', ';']) {
        format!("\"{guard}{}\"", label.replace('"', "\"\""))
    } else {
        format!("{guard}{label}")
    }
}
