//! Cells that hold a list of tokens, as JSON or as Python and NumPy print one.

use serde_json::Value;

/// What a cell holds.
pub(crate) enum Cell {
    Text,
    /// A list of tokens, or several in a list.
    Sentences(Vec<Vec<String>>),
    /// JSON with keys.
    Nested,
}

impl Cell {
    pub fn of(cell: &str) -> Self {
        if !cell.starts_with(['[', '{']) || !cell.ends_with([']', '}']) {
            return Self::Text;
        }
        let lists = match serde_json::from_str(cell) {
            Ok(Value::Array(lists)) if lists.iter().all(Value::is_array) => lists,
            Ok(value) => vec![value],
            Err(_) => return printed_tokens(cell).map_or(Self::Text, Self::Sentences),
        };
        let sentences: Option<_> = lists.into_iter().map(json_tokens).collect();
        sentences.map_or(Self::Nested, Self::Sentences)
    }
}

fn json_tokens(list: Value) -> Option<Vec<String>> {
    let Value::Array(values) = list else {
        return None;
    };
    let is_filled = |value: &Value| !value.is_null() && value != "";
    let token = |value| match value {
        Value::Array(_) | Value::Object(_) => None,
        Value::String(token) => Some(token),
        other => Some(other.to_string()),
    };
    values.into_iter().filter(is_filled).map(token).collect()
}

/// The one sentence in `['a', "it's"]` or, from NumPy, `['a' 'b']`.
fn printed_tokens(cell: &str) -> Option<Vec<Vec<String>>> {
    let mut letters = cell.strip_prefix('[')?.strip_suffix(']')?.chars();
    let mut tokens = Vec::new();
    while let Some(quote) = letters.find(|&letter| letter != ',' && !letter.is_whitespace()) {
        matches!(quote, '\'' | '"').then_some(())?;
        let mut token = String::new();
        loop {
            token.push(match letters.next()? {
                letter if letter == quote => break,
                '\\' => unescape(&mut letters)?,
                letter => letter,
            });
        }
        tokens.extend((!token.is_empty()).then_some(token));
    }
    Some(vec![tokens])
}

fn unescape(letters: &mut std::str::Chars) -> Option<char> {
    let digits = match letters.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        'x' => 2,
        'u' => 4,
        'U' => 8,
        letter => return Some(letter),
    };
    let code = u32::from_str_radix(&String::from_iter(letters.take(digits)), 16);
    char::from_u32(code.ok()?)
}
