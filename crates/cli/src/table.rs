//! Labels, numbers and tables as text for a terminal.

use std::borrow::Cow;
use std::io::IsTerminal;

use comfy_table::{ColumnConstraint, Table, Width, presets};
use wasserbed::{Constant, Member, tsv_cell};

/// A longer cell wraps, so that one label cannot push every other row off the screen.
const WIDEST_CELL: u16 = 40;
const GAP: u16 = 2;

/// Text from a file with its control characters escaped, so that it cannot control a terminal.
pub fn plain(text: &str) -> Cow<'_, str> {
    let is_control = |letter: char| {
        letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_control) {
        return text.into();
    }
    let escape = |letter: char| match is_control(letter) {
        true => letter.escape_default().to_string(),
        false => letter.into(),
    };
    text.chars().map(escape).collect()
}

/// The start of a text, on one line.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 120;
    let words = text.split_whitespace().take(LONGEST);
    let line = Vec::from_iter(words).join(" ");
    match line.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

/// The first `n` members of a place, or its first passage, and how many more there are.
pub fn members(all: &[Member], n: usize) -> String {
    let n = if all.iter().any(|it| it.passage.is_some()) {
        1
    } else {
        n
    };
    let first = Vec::from_iter(all.iter().take(n).map(|it| excerpt(it.name()))).join(" · ");
    match all.len().saturating_sub(n) {
        0 => first,
        more => format!("{first} (and {more} more)"),
    }
}

/// A number to five significant digits, whatever its unit.
pub fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size @ 1e-4..1e9 => format!("{value:.*}", (4.0 - size.log10().floor()).max(0.0) as usize),
        _ => format!("{value:.4e}"),
    }
}

/// The distortion of the best single answer, and that answer.
pub fn constant(best: &Constant) -> String {
    let [distortion, answer] = [best.constant_distortion, best.constant].map(number);
    format!("{distortion} (always answering {answer})")
}

/// Rows of a name and a value, aligned.
pub fn fields(rows: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> String {
    let rows = rows.into_iter();
    let cells = rows.map(|(name, value)| [name.as_ref().into(), value.as_ref().into()]);
    aligned(cells, u16::MAX)
}

/// Aligned columns on a terminal, and otherwise TSV.
pub fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows = std::iter::once(header.map(String::from)).chain(rows);
    if std::io::stdout().is_terminal() {
        return aligned(rows, WIDEST_CELL + GAP);
    }
    rows.map(|row| row.map(|cell| tsv_cell(&plain(&cell))).join("\t") + "\n")
        .collect()
}

/// Lines of columns, none wider than `widest` with the gap after it.
fn aligned<const N: usize>(rows: impl Iterator<Item = [String; N]>, widest: u16) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.add_rows(rows.map(|row| row.map(|cell| plain(&cell).into_owned())));
    for column in table.column_iter_mut() {
        column.set_padding((0, GAP));
        column.set_constraint(ColumnConstraint::UpperBoundary(Width::Fixed(widest)));
    }
    table.trim_fmt() + "\n"
}
