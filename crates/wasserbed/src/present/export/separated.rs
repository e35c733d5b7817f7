//! A table as CSV or TSV, in which text stays text in a spreadsheet.

use std::io::{self, Write};

use csv::{QuoteStyle, WriterBuilder};

use super::table::{Cells, Column, TableFormat};

pub(super) fn write(
    file: impl Write,
    format: TableFormat,
    rows: usize,
    columns: &mut [Column],
) -> io::Result<()> {
    let (delimiter, text_cell): (_, fn(&str) -> String) = match format {
        TableFormat::Tsv => (b'\t', tsv_cell),
        _ => (b',', csv_cell),
    };
    // Cells come quoted: the csv crate would leave `a;=b` bare, which some spreadsheets split.
    let mut writer = WriterBuilder::new()
        .delimiter(delimiter)
        .quote_style(QuoteStyle::Never)
        .from_writer(file);
    writer.write_record(columns.iter().map(|column| &column.name))?;
    for _ in 0..rows {
        writer.write_record(
            columns
                .iter_mut()
                .filter_map(|column| match &mut column.cells {
                    Cells::Text(cells) => cells.next().map(text_cell),
                    Cells::Singles(cells) => cells.next().map(|number| number.to_string()),
                    Cells::Doubles(cells) => cells.next().map(|number| number.to_string()),
                }),
        )?;
    }
    writer.flush()
}

/// A label as one cell of a TSV file, which a spreadsheet will not run as a formula.
///
/// A label that could be a formula gets a leading apostrophe, as does one that has an apostrophe there
/// already, so dropping one restores either. Tabs, line ends and quotes are quoted as in CSV.
pub fn tsv_cell(label: &str) -> String {
    cell(label, false, false)
}

/// As [`tsv_cell`], but `+1` keeps its sign too, and quotes keep what readers would trim or take
/// for a comment.
fn csv_cell(label: &str) -> String {
    let is_fragile = label.starts_with(['#', '%']) || label.trim() != label;
    cell(label, label.starts_with('+'), is_fragile)
}

fn cell(label: &str, always_guard: bool, always_quote: bool) -> String {
    let is_number = || label.parse::<f64>().is_ok_and(f64::is_finite);
    let is_formula = label.trim_start().starts_with(['=', '+', '-', '@']) && !is_number();
    let guard = if always_guard || is_formula || label.starts_with('\'') {
        "'"
    } else {
        ""
    };
    // Spreadsheets split on commas, semicolons or tabs, and `a,=b` would start a cell with a formula.
    if always_quote || label.contains(['\t', '\n', '\r', '"', ',', ';']) {
        format!("\"{guard}{}\"", label.replace('"', "\"\""))
    } else {
        format!("{guard}{label}")
    }
}
