//! Cells that hold several values, such as tags or authors.

use std::borrow::Cow;
use std::str::Chars;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use crate::normal_form;
use crate::table::number::is_integer;

/// `|` and `;` separate values if at least one value in this many is in cells that differ.
const ONE_IN: usize = 20;
const SEPARATORS: [char; 2] = ['|', ';'];
const GAPS: [&str; 9] = ["", "na", "n/a", "nan", "nat", "null", "none", "-", "?"];

/// Whether `cell` is empty, or a usual word for a missing value.
pub fn is_gap(cell: &str) -> bool {
    GAPS.iter().any(|gap| cell.eq_ignore_ascii_case(gap))
}

/// The values of each cell, in their order. `None` if the column has one value a cell.
/// Commas split nothing if the cells `are_numbers`.
pub fn lists_in_cells(cells: &[String], are_numbers: bool) -> Option<Vec<Vec<Cow<'_, str>>>> {
    let cells = || cells.iter().map(String::as_str);
    let distinct = HashSet::from_iter(cells().filter(|cell| !is_gap(cell)));
    if are_bracketed(&distinct) {
        let whole = |cell| Vec::from_iter((!is_gap(cell)).then_some(Cow::from(cell)));
        let values = |cell| in_brackets(cell).unwrap_or_else(|| whole(cell));
        return Some(cells().map(values).collect());
    }
    let comma = || (!are_numbers && follow_commas(&distinct, &distinct)).then_some(',');
    let separator = SEPARATORS.into_iter().find(|&it| recur(&distinct, it));
    let separator = separator.or_else(comma)?;
    let values = |cell| pieces(cell, separator).map(Cow::from).collect();
    Some(cells().map(values).collect())
}

/// The names of the sets that each cell of a column lists: trimmed, in normal form C and without
/// repeats. A cell is a list in brackets, or has `;` or `|` between its names. In a column with
/// neither, commas split if most names after one also start a cell.
/// `7.0` is the name `7`.
///
/// ```
/// let sets = wasserbed_io::sets_of_cells(&["Smith, J.; Wu, B.", "", "7.0"]);
/// assert_eq!(sets, [vec!["Smith, J.", "Wu, B."], vec![], vec!["7"]]);
/// ```
pub fn sets_of_cells(cells: &[impl AsRef<str>]) -> Vec<Vec<String>> {
    let cells = || cells.iter().map(|cell| cell.as_ref().trim());
    let distinct = HashSet::from_iter(cells().filter(|cell| !is_gap(cell)));
    let are_lists = are_bracketed(&distinct);
    let is_marked = |cell: &&str| cell.contains(SEPARATORS);
    let firsts = HashSet::from_iter(distinct.iter().flat_map(|cell| pieces(cell, ',').take(1)));
    let has_commas = !distinct.iter().any(is_marked) && follow_commas(&distinct, &firsts);
    let separators: &[char] = match has_commas {
        true => &[','],
        false => &SEPARATORS,
    };
    let name = |piece: &Cow<str>| {
        let piece = piece.trim();
        let whole = piece.strip_suffix(".0").filter(|it| is_integer(it));
        (!piece.is_empty()).then(|| normal_form(whole.unwrap_or(piece)).into_owned())
    };
    let sets = |cell: &str| {
        let list = in_brackets(cell).filter(|_| are_lists || cell.starts_with('['));
        let list = list.unwrap_or_else(|| cell.split(separators).map(Cow::from).collect());
        Vec::from_iter(IndexSet::<_>::from_iter(list.iter().filter_map(name)))
    };
    cells().map(sets).collect()
}

fn are_bracketed(distinct: &HashSet<&str>) -> bool {
    let lists = distinct.iter().filter(|cell| in_brackets(cell).is_some());
    2 * lists.count() > distinct.len()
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

/// Whether most of what follows a comma is among `values`. The "John" of "Smith, John" recurs, but
/// neither alone nor first.
fn follow_commas(distinct: &HashSet<&str>, values: &HashSet<&str>) -> bool {
    let later = || distinct.iter().flat_map(|cell| pieces(cell, ',').skip(1));
    2 * later().filter(|piece| values.contains(piece)).count() > later().count()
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
        let cells = Vec::from_iter(cells.iter().map(|&cell| cell.into()));
        Some(
            Vec::from_iter(
                lists_in_cells(&cells, false)?
                    .iter()
                    .map(|own| own.join("+")),
            )
            .join("/"),
        )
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
