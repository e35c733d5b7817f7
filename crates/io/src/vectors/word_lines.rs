//! A word and its numbers on each line: word2vec text, GloVe and fastText `.vec`.
//!
//! Nothing here is a quote or a comment, since `"` and `#` are words.

use super::Vectors;
use super::builder::{Builder, wrong_length};
use crate::ReadOptions;
use crate::error::{Error, Result, quoted};
use crate::notes::count;
use crate::source::Text;
use crate::table::number::is_integer;
use crate::table::{commonest, list};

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
    let filled = sample.lines().filter(|line| !line.trim().is_empty());
    filled.take(100).collect()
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
    // In CSV, a cell may hold a vector with spaces in it.
    let ends_in_number = |cell: &str| {
        cell.rsplit_once([',', ';'])
            .is_some_and(|it| it.1.contains('.') && is_number(it.1))
    };
    let is_word = |cell: &str| (!is_number(cell) || is_integer(cell)) && !ends_in_number(cell);
    let starts_with_word = |line: &&str| cells(line).next().is_some_and(is_word);
    let only_numbers = lines.iter().all(|line| cells(line).all(is_number));
    let all_quoted = lines.iter().filter(|line| line.starts_with('"')).count() * 2 > lines.len();
    let is_labelled_vector =
        |line: &&str| is_vector(&line) && starts_with_word(line) && !list::is_wrapped(line);
    let are_mostly_vectors = lines.iter().filter(is_vector).count() * 2 > lines.len();
    header(&lines).is_some()
        || (lines.first().is_some_and(is_labelled_vector)
            && are_mostly_vectors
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
        (None, _) => usual_size(&lines),
    };
    let has_fractions = lines
        .iter()
        .any(|line| cells(line).rev().take(dim).any(|cell| cell.contains('.')));
    let mut vectors = Builder::new(dim)?;
    let (mut vector, mut numbered, mut first_numbered) = (Vec::new(), 0_u64, None);
    while let Some((number, line)) = text.next_line()? {
        if line.trim().is_empty() || std::mem::take(&mut in_header) {
            continue;
        }
        let mut label = split(line, dim, &mut vector).map_err(|error| error.on_line(number))?;
        if vector.len() > dim {
            let extra = vector.len() - dim;
            let Some(longer) = numbered_label(line, dim, extra, has_fractions) else {
                let remedy =
                    "correct or remove it, or put a tab after a label that ends in a number";
                return Err(wrong_length(Some(label), vector.len(), dim)
                    .on_line(number)
                    .remedy(remedy));
            };
            label = longer;
            vector.drain(..extra);
            numbered += 1;
            first_numbered.get_or_insert_with(|| quoted(label));
        }
        vectors.push(Some(label), &vector, number)?;
    }
    if let Some((declared, _)) = declared
        && declared != vectors.rows()
    {
        let (declared, rows) = (count(declared, "vector"), vectors.rows());
        let cause = format!("the first line declares {declared}, and the file holds {rows}");
        return Err(Error::new(cause).remedy("if the file is whole, correct that line"));
    }
    let mut notes = text.notes();
    if let Some(first) = first_numbered {
        let fate = format!("taken to end in a number, such as {first}");
        notes.warn_of(numbered, "label", &fate);
    }
    let format = declared.map_or("GloVe text", |_| "word2vec text");
    vectors.keep_first_of_each_word(&mut notes);
    vectors.finish(format, notes, options)
}

/// The numbers in a vector, where no line declares it. Most labels may end in a number.
fn usual_size(lines: &[&str]) -> usize {
    let sizes = || lines.iter().map(|line| trailing_numbers(line));
    let least = sizes().min().unwrap_or(0);
    let explains = |(line, size): (&&str, usize)| match size - least {
        // A line that was cut short would start as the others do.
        0 => (cells(line).rev().take(least).last()).is_some_and(|cell| !is_integer(cell)),
        extra => numbered_label(line, least, extra, true).is_some(),
    };
    match commonest(sizes()).0 {
        usual if usual > least + 2 || !lines.iter().zip(sizes()).all(explains) => usual,
        _ => least,
    }
}

/// The label of `line`, if the `extra` numbers before its last `dim` are written unlike those:
/// `route 66` among fractions, or `web 2.0` among numbers with many more digits.
fn numbered_label(line: &str, dim: usize, extra: usize, has_fractions: bool) -> Option<&str> {
    let decimals = |cell: &str| cell.split_once('.').map_or(0, |(_, digits)| digits.len());
    let (usual, _) = commonest(cells(line).rev().take(dim).map(decimals));
    let is_unlike = |cell: &str| match cell.split_once('.') {
        None => has_fractions && is_integer(cell),
        Some((whole, _)) => is_integer(whole) && whole != "0" && decimals(cell) + 2 <= usual,
    };
    let mut label = line.trim_matches(GAPS);
    for _ in 0..dim {
        label = label.rsplit_once(GAPS)?.0.trim_end_matches(GAPS);
    }
    // A tab after the label would have settled it.
    (!label.contains('\t') && cells(label).rev().take(extra).all(is_unlike)).then_some(label)
}

/// Fills `vector` from the end of `line`, since a label may hold spaces, and returns the label.
fn split<'a>(line: &'a str, dim: usize, vector: &mut Vec<f32>) -> Result<&'a str> {
    vector.clear();
    let mut label = line.trim_matches(GAPS);
    while let Some(gap) = label.bytes().rposition(|byte| matches!(byte, b' ' | b'\t')) {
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
