//! Cells that hold several values, such as tags or authors.

use std::borrow::Cow;
use std::str::Chars;

use foldhash::{HashMap, HashSet};
use wasserbed_io::ItemColumn;

use super::scale::is_gap;

/// `|` and `;` separate values if at least one value in this many is in cells that differ.
const ONE_IN: usize = 20;

/// The values of each cell, in their order. `None` if the column has one value a cell.
pub fn values(column: &ItemColumn) -> Option<Vec<Vec<Cow<'_, str>>>> {
    let cells = || column.cells.iter().map(String::as_str);
    let distinct = HashSet::from_iter(cells().filter(|cell| !is_gap(cell)));
    let lists = distinct.iter().filter(|cell| in_brackets(cell).is_some());
    if 2 * lists.count() > distinct.len() {
        let whole = |cell| Vec::from_iter((!is_gap(cell)).then_some(Cow::from(cell)));
        let values = |cell| in_brackets(cell).unwrap_or_else(|| whole(cell));
        return Some(cells().map(values).collect());
    }
    let comma = || (column.numbers.is_none() && stand_alone(&distinct)).then_some(',');
    let separator = ['|', ';'].into_iter().find(|&it| recur(&distinct, it));
    let separator = separator.or_else(comma)?;
    let values = |cell| pieces(cell, separator).map(Cow::from).collect();
    Some(cells().map(values).collect())
}

fn pieces(cell: &str, separator: char) -> impl Iterator<Item = &str> {
    let pieces = cell.split(separator).map(str::trim);
    pieces.filter(|piece| !piece.is_empty())
}

/// Tags recur in other combinations. The halves of a title or of a class's name do not.
fn recur(distinct: &HashSet<&str>, separator: char) -> bool {
    if !distinct.iter().any(|cell| cell.contains(separator)) {
        return false;
    }
    let mut counts = HashMap::<&str, usize>::default();
    let all = distinct.iter().flat_map(|cell| pieces(cell, separator));
    all.for_each(|piece| *counts.entry(piece).or_default() += 1);
    let recurring = counts.values().filter(|&&count| count > 1).count();
    recurring > 0 && ONE_IN * recurring >= counts.len()
}

/// Whether most of what follows a comma is also a cell. The "John" of "Smith, John" recurs, but not alone.
fn stand_alone(distinct: &HashSet<&str>) -> bool {
    let later = || distinct.iter().flat_map(|cell| pieces(cell, ',').skip(1));
    2 * later().filter(|piece| distinct.contains(piece)).count() > later().count()
}

/// A flat list of texts or whole numbers, as JSON, Python, NumPy, R and Postgres write it.
fn in_brackets(cell: &str) -> Option<Vec<Cow<'_, str>>> {
    let inside = |(open, close)| cell.strip_prefix(open)?.strip_suffix(close);
    let brackets = [("[", ']'), ("{", '}'), ("(", ')'), ("c(", ')')];
    let mut rest = brackets.into_iter().find_map(inside)?;
    let mut values = Vec::new();
    loop {
        rest = rest.trim_start_matches(|letter: char| letter == ',' || letter.is_whitespace());
        let mut letters = rest.chars();
        match letters.next() {
            None => return Some(values),
            Some(mark @ ('"' | '\'')) => {
                values.push(quoted(&mut letters, mark)?.into());
                rest = letters.as_str();
            }
            Some(_) => {
                let (value, after) = rest.split_once(',').unwrap_or((rest, ""));
                // A fraction shows a vector or an interval, and a colon or a bracket a record.
                let is_fraction = |it: &str| it.parse::<f64>().is_ok_and(|x| x.fract().abs() > 0.0);
                let is_nested = value.starts_with(':') || value.contains(['[', ']', '{', '}', '(']);
                if is_nested || value.split_whitespace().any(is_fraction) {
                    return None;
                }
                values.extend((!is_gap(value.trim())).then_some(value.trim().into()));
                rest = after;
            }
        }
    }
}

/// The text up to the closing `mark`.
fn quoted(letters: &mut Chars, mark: char) -> Option<String> {
    let mut json = String::from('"');
    loop {
        match letters.next()? {
            letter if letter == mark => break,
            '\\' => match letters.next()? {
                '\'' => json.push('\''),
                'x' => json.push_str("\\u00"),
                letter => json.extend(['\\', letter]),
            },
            '"' => json.push_str("\\\""),
            letter => json.push(letter),
        }
    }
    let text = serde_json::from_str(&format!("{json}\""));
    Some(text.unwrap_or_else(|_| json.split_off(1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With `+` between values, and `/` between cells.
    fn split(cells: &[&str]) -> Option<String> {
        let column = ItemColumn {
            at: 0,
            name: "it".into(),
            is_named_as_classes: false,
            cells: cells.iter().map(|&cell| cell.into()).collect(),
            numbers: None,
        };
        Some(Vec::from_iter(values(&column)?.iter().map(|own| own.join("+"))).join("/"))
    }

    #[test]
    fn lists_and_separated_values_are_cut() {
        for (cells, expected) in [
            (&["a|b", "b", "", "c | a|"][..], "a+b/b//c+a"),
            (&["Li, A; Wu, B", "Wu, B; Ng, C"], "Li, A+Wu, B/Wu, B+Ng, C"),
            (
                &["war, drama", "drama", "war,crime,drama"],
                "war+drama/drama/war+crime+drama",
            ),
            (
                &[r#"["a, b", "\"c\"", null]"#, r#"["\u00e9"]"#, "d"],
                "a, b+\"c\"/é/d",
            ),
            (
                &[r#"['it\'s', "o'er", 'a"\xe9']"#, "[]", "nan"],
                "it's+o'er+a\"é//",
            ),
            (
                &["['a' 'b'\n 'c']", "('a',)", "{a,b c}", "c(\"a\")"],
                "a+b+c/a/a+b c/a",
            ),
            (&["[1, 5]", "[5]"], "1+5/5"),
        ] {
            assert_eq!(split(cells).as_deref(), Some(expected));
        }
    }

    #[test]
    fn names_titles_intervals_and_records_stay_whole() {
        let pages = Vec::from_iter((0..30).map(|page| format!("Page {page} | The site")));
        for cells in [
            &["Smith, John", "Smith, Mary", "John, Mary", "Jones, John"][..],
            &["Food, drink", "Food", "Tools", "Food, drink"],
            &["Food; drink", "Tools", "Food; drink"],
            &[
                "Veni; vidi",
                "Matrix, The (1999)",
                "[REC] (2007)",
                "(500) Days (2009)",
            ],
            &Vec::from_iter(pages.iter().map(String::as_str)),
            &["(0, 10]", "(10, 20]", "[0, 10]"],
            &["[0.5, 1]", "[2, 0.25]", "[0.5 0.25]"],
            &[r#"{"name": "a"}"#, r#"[{"name": "b"}]"#, "[[1, 2]]", "['a]"],
            &["", "|"],
        ] {
            assert_eq!(split(cells), None, "{cells:?}");
        }
    }
}
