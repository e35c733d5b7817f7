//! A word and its numbers on each line: word2vec text, GloVe and fastText `.vec`.
//!
//! Nothing here is a quote or a comment, since `"` and `#` are words.

use super::Vectors;
use super::builder::Builder;
use crate::ReadOptions;
use crate::error::{Error, Result, quoted};
use crate::source::Text;
use crate::table::commonest;
use crate::table::number::is_integer;

const GAPS: [char; 2] = [' ', '\t'];

/// The count and the size of the vectors, if `line` is just those two.
pub(super) fn declared_shape(line: &str) -> Option<(u64, usize)> {
    let (count, dim) = line.trim().split_once(GAPS)?;
    Some((count.parse().ok()?, dim.trim_start().parse().ok()?))
}

fn cells(line: &str) -> impl DoubleEndedIterator<Item = &str> {
    line.split(GAPS).filter(|cell| !cell.is_empty())
}

fn is_number(cell: &str) -> bool {
    cell.parse::<f32>().is_ok()
}

/// How many numbers end the line, its first cell apart.
fn trailing_numbers(line: &str) -> usize {
    let mut cells = cells(line);
    cells.next();
    cells.rev().take_while(|cell| is_number(cell)).count()
}

fn top_lines(sample: &str) -> Vec<&str> {
    sample
        .lines()
        .filter(|line| !line.trim().is_empty())
        .take(100)
        .collect()
}

/// The shape that the first line declares, unless that line is a vector like the others.
fn header(lines: &[&str]) -> Option<(u64, usize)> {
    let (count, dim) = declared_shape(lines.first()?)?;
    (dim == 1 || lines.get(1).is_none_or(|line| cells(line).count() != 2)).then_some((count, dim))
}

/// Whether `sample` is in this format. A table of numbers alone, or with a header, is not.
pub(super) fn is_evident(sample: &str) -> bool {
    let lines = top_lines(sample);
    let is_vector = |line: &&&str| {
        let vector = line.split_once('\t').map_or(**line, |(_, vector)| vector);
        trailing_numbers(line) > 1 && !vector.trim_end().contains('\t')
    };
    let has_word = |line: &&str| {
        cells(line)
            .next()
            .is_some_and(|first| !is_number(first) || is_integer(first))
    };
    let only_numbers = lines.iter().all(|line| cells(line).all(is_number));
    let all_quoted = lines.iter().filter(|line| line.starts_with('"')).count() * 2 > lines.len();
    header(&lines).is_some()
        || (lines
            .first()
            .is_some_and(|first| is_vector(&first) && has_word(first))
            && lines.iter().filter(is_vector).count() * 2 > lines.len()
            && !only_numbers
            && !all_quoted)
}

pub(super) fn read(mut text: Text, options: &ReadOptions) -> Result<Vectors> {
    let lines = top_lines(text.sample()?);
    let declared = header(&lines).filter(|_| options.header != Some(false));
    let mut in_header = declared.is_some() || options.header == Some(true);
    let dim = match (declared, &lines[..]) {
        (Some((_, dim)), _) => dim,
        (None, []) => return Err(Error::new("the file is empty")),
        (None, _) => commonest(lines.iter().map(|line| trailing_numbers(line))).0,
    };
    let mut vectors = Builder::new(dim)?;
    let mut vector = Vec::new();
    while let Some((number, line)) = text.next_line()? {
        if line.trim().is_empty() || std::mem::take(&mut in_header) {
            continue;
        }
        let label = split(line, dim, &mut vector).map_err(|error| error.on_line(number))?;
        vectors.push(Some(label), &vector, Some(number))?;
    }
    vectors.check_damage(text.invalid_bytes())?;
    if let Some((count, _)) = declared {
        vectors.check_count(count)?;
    }
    vectors.finish(
        if declared.is_some() {
            "word2vec text"
        } else {
            "GloVe text"
        },
        text.notes(),
    )
}

/// Fills `vector` from the end of `line`, since a label may hold spaces, and returns the label.
fn split<'a>(line: &'a str, dim: usize, vector: &mut Vec<f32>) -> Result<&'a str> {
    vector.clear();
    let mut label = line.trim_matches(GAPS);
    while let Some(gap) = label
        .bytes()
        .rposition(|byte| byte == b' ' || byte == b'\t')
    {
        let cell = &label[gap + 1..];
        // Before a tab, a label may end in a number: "Apollo 11".
        if vector.len() == dim && line.trim_start_matches(GAPS)[label.len()..].starts_with('\t') {
            break;
        }
        match cell.parse() {
            Ok(value) if vector.len() < dim || cell.bytes().any(|byte| byte.is_ascii_digit()) => {
                vector.push(value)
            }
            _ if vector.len() >= dim => break,
            _ => {
                return Err(Error::new(format!("{} is not a number", quoted(cell)))
                    .remedy("correct or remove the line"));
            }
        }
        label = label[..gap].trim_end_matches(GAPS);
    }
    vector.reverse();
    Ok(label)
}
