//! A list of numbers in one cell, as Python, NumPy, PyTorch, R, JSON and Postgres write it.

use super::commonest;
use super::names::is_among;
use super::number::is_value;
use crate::error::{Error, Result, quoted};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];
/// What may come before a list's first bracket.
const MAKERS: &str = "array np.array numpy.array tensor c list";

/// What follows the brackets that open a list.
fn opened(cell: &str) -> Option<&str> {
    let (maker, rest) = cell.split_at(cell.find(OPENING)?);
    let is_gap = |letter: char| OPENING.contains(&letter) || letter.is_whitespace();
    (maker.is_empty() || is_among(maker, MAKERS)).then(|| rest.trim_start_matches(is_gap))
}

/// The list's items. NumPy 2 shows a number in a Python list as `np.float32(0.5)`.
fn items(inside: &str) -> impl Iterator<Item = &str> {
    let items = inside
        .split(|letter: char| matches!(letter, ',' | ';' | '|') || letter.is_ascii_whitespace());
    items.filter(|item| !item.is_empty()).map(|item| {
        let typed = item.strip_prefix("np.").and_then(|it| it.split_once('('));
        typed.map_or(item, |(_, number)| number)
    })
}

/// Whether `cell` starts as a list of numbers. Text such as `[1] a note` does not.
pub(crate) fn is_list(cell: &str) -> bool {
    let is_number = |item: &str| item.trim_end_matches(CLOSING).parse::<f64>().is_ok();
    opened(cell).is_some_and(|inside| {
        let mut first = items(inside).take(2);
        first.next().is_some_and(is_number) && first.all(|item| is_number(item) || item == "...")
    })
}

/// Whether `cell` is numbers with no brackets round them, and not one number with separators.
pub(crate) fn is_bare(cell: &str) -> bool {
    // A cell of the sample may be cut short.
    let first = || items(cell).take(4);
    first().count() >= if cell.contains('.') { 2 } else { 4 }
        && first().all(|item| item.parse::<f64>().is_ok())
        && !is_value(cell)
}

/// The length of most of the first lists, unless none can be read.
pub(crate) fn usual_length<'a>(cells: impl Iterator<Item = &'a str>) -> Option<usize> {
    let length = |cell| {
        let mut vector = Vec::new();
        parse(cell, &mut vector).ok().map(|()| vector.len())
    };
    let filled = cells.filter(|cell| !cell.is_empty());
    let lengths = filled.take(16).filter_map(length);
    Some(commonest(lengths).0).filter(|&length| length > 0)
}

/// Adds the numbers of `cell` to `vector`, with NaN for a missing one.
pub(crate) fn parse(cell: &str, vector: &mut Vec<f64>) -> Result<()> {
    let Some(inside) = opened(cell) else {
        return items(cell).try_for_each(|item| number(item).map(|it| vector.push(it)));
    };
    // The last item's own bracket is not the list's.
    let end = match inside.starts_with("np.") {
        true => inside.find([']', '}']).or_else(|| inside.rfind(')')),
        false => inside.find(CLOSING),
    };
    let Some(end) = end else {
        return Err(Error::new("the list of numbers is not closed")
            .remedy("save the table again, with whole cells and quotes round them"));
    };
    let (inside, after) = inside.split_at(end);
    for item in items(inside) {
        vector.push(number(item.trim_end_matches(')'))?);
    }
    // Such as `dtype=float32` may follow.
    let after = after.trim_start_matches(|letter: char| {
        CLOSING.contains(&letter) || letter == ',' || letter.is_whitespace()
    });
    if !after.is_empty() && (after.starts_with(OPENING) || !after.contains('=')) {
        let cause = format!("{} is more than one list of numbers", quoted(cell));
        return Err(Error::new(cause).remedy("give each row one flat list"));
    }
    Ok(())
}

fn number(item: &str) -> Result<f64> {
    match item.parse() {
        Ok(number) => Ok(number),
        Err(_) if is_value(item) && !item.contains(char::is_numeric) => Ok(f64::NAN),
        Err(_) if item.contains("...") || item.contains('…') => {
            let cause = "the vector was cut short with \"...\" when it was written, as NumPy does with long arrays";
            let remedy = "save the table as Parquet, or call tolist() on each array first";
            Err(Error::new(cause).remedy(remedy))
        }
        Err(_) => Err(Error::new(format!("{} is not a number", quoted(item)))),
    }
}

/// Whether `line` ends inside a quoted list, which NumPy wraps at 75 characters.
pub(crate) fn is_wrapped(line: &str) -> bool {
    line.rsplit_once('"').is_some_and(|(before, cell)| {
        !cell.contains(']') && is_list(cell) && before.matches('"').count() % 2 == 0
    })
}
