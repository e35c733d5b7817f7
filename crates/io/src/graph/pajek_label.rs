//! A vertex's label in a Pajek file. The format has no way to write a quote within one, so each
//! program has its own: networkx leaves it as it is, and igraph writes `\"` or `&#34;`.

use super::declared::unescape;
use crate::error::{Error, Result};

/// The label at the start of `text`, which is the rest of a vertex's line. It may be empty.
pub(super) fn label(text: &str) -> Result<String> {
    let text = text.trim_start();
    let word = || text.split([' ', '\t']).next().unwrap_or("");
    let label = match text.chars().next() {
        Some('"') => quoted(&text[1..], '"')
            .or_else(|| Some(text[1..].split_once('"')?.0))
            .ok_or_else(|| Error::new("a quote opens here and is not closed"))?
            .replace("\\\"", "\"")
            .replace("\"\"", "\""),
        Some('\'') => quoted(&text[1..], '\'').unwrap_or_else(word).into(),
        _ if is_interval(text) => String::new(),
        _ => word().into(),
    };
    // Pajek pads labels to one width.
    let label = label.trim();
    Ok(match label.contains("&#") {
        true => unescape(label),
        false => label.into(),
    })
}

/// What comes before the closing `quote`: the first that ends a word and leaves the rest in pairs.
fn quoted(text: &str, quote: char) -> Option<&str> {
    let total = text.matches(quote).count();
    let closes = |&((end, _), seen): &((usize, &str), usize)| {
        let next = text[end + 1..].chars().next();
        (total - seen).is_multiple_of(2) && next.is_none_or(char::is_whitespace)
    };
    let ((end, _), _) = text.match_indices(quote).zip(1..).find(closes)?;
    Some(&text[..end])
}

/// Whether `text` starts with the times at which a vertex or an edge is there: `[1-3,7-*]`.
pub(super) fn is_interval(text: &str) -> bool {
    text.strip_prefix('[').is_some_and(|times| {
        let mut inside = times.bytes().take_while(|&byte| byte != b']');
        inside.all(|byte| b"0123456789-*,. ".contains(&byte))
    })
}
