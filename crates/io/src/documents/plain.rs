//! A file of plain text as one document, or as one for each line or paragraph.

use super::{Documents, markdown};
use crate::error::{Error, Result};
use crate::source::Text;

/// The widths at which people and programs wrap text.
const WRAPPED_WIDTHS: std::ops::RangeInclusive<usize> = 30..=132;
/// Longer runs of lines, on average, are lists and not paragraphs.
const PARAGRAPH_LINES: usize = 40;

fn lines(text: &mut Text) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    while let Some((_, line)) = text.next_line()? {
        lines.push(line.trim_end().into());
    }
    Ok(lines)
}

/// The file as one document.
pub(super) fn whole(mut text: Text, label: String) -> Result<Documents> {
    let mut lines = lines(&mut text)?;
    let title = markdown::is_ending(text.extension()).then(|| markdown::take_title(&mut lines));
    let texts = vec![lines.join("\n").trim().into()];
    Ok(Documents {
        labels: vec![label],
        is_numbered: false,
        titles: vec![title.unwrap_or_default()],
        ..Documents::unlabelled(texts, "text, a document a file", text.notes())
    })
}

/// A document for each line that is not blank or, if they are wrapped, for each paragraph.
pub(super) fn split(mut text: Text) -> Result<Documents> {
    let lines = lines(&mut text)?;
    let paragraphs = Vec::from_iter(lines.split(String::is_empty).filter(|it| !it.is_empty()));
    if paragraphs.is_empty() {
        return Err(Error::new("the file is empty"));
    }
    let join = |lines: &[String]| Vec::from_iter(lines.iter().map(|it| it.trim())).join(" ");
    let (format, lines_each) = match are_wrapped(&paragraphs) {
        true => ("text, a document a paragraph", usize::MAX),
        false => ("text, a document a line", 1),
    };
    let texts = paragraphs
        .iter()
        .flat_map(|it| it.chunks(lines_each))
        .map(join);
    Ok(Documents::unlabelled(texts.collect(), format, text.notes()))
}

/// Whether most lines that do not end a paragraph stop inside a sentence, and near one width.
fn are_wrapped(paragraphs: &[&[String]]) -> bool {
    let inner = Vec::from_iter(paragraphs.iter().flat_map(|it| &it[..it.len() - 1]));
    let mut lengths = Vec::from_iter(inner.iter().map(|line| line.chars().count()));
    lengths.sort_unstable();
    let width = lengths.get(lengths.len() * 9 / 10).copied().unwrap_or(0);
    let is_cut = |line: &str| {
        4 * line.chars().count() >= 3 * width && !line.ends_with(['.', '!', '?', '。'])
    };
    paragraphs.len() > 1
        && inner.len() <= PARAGRAPH_LINES * paragraphs.len()
        && WRAPPED_WIDTHS.contains(&width)
        && 3 * inner.iter().filter(|line| is_cut(line)).count() >= 2 * inner.len()
}
