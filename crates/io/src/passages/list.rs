//! Cells that hold a list of tokens, as JSON or as Python and NumPy print one.

use serde_json::Value;

/// What a cell holds.
pub(super) enum Cell {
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
        let sentences = match serde_json::from_str(cell) {
            Ok(Value::Array(lists)) if lists.iter().all(Value::is_array) => {
                lists.into_iter().map(json_tokens).collect()
            }
            Ok(value) => json_tokens(value).map(|tokens| vec![tokens]),
            Err(_) => match printed_tokens(cell) {
                Some(tokens) => Some(vec![tokens]),
                None => return Self::Text,
            },
        };
        sentences.map_or(Self::Nested, Self::Sentences)
    }
}

fn json_tokens(list: Value) -> Option<Vec<String>> {
    let Value::Array(values) = list else {
        return None;
    };
    let mut tokens = Vec::with_capacity(values.len());
    for value in values {
        match value {
            Value::Array(_) | Value::Object(_) => return None,
            Value::Null => {}
            Value::String(token) => tokens.extend((!token.is_empty()).then_some(token)),
            other => tokens.push(other.to_string()),
        }
    }
    Some(tokens)
}

/// `['a', "it's"]` or, from NumPy, `['a' 'b']`.
fn printed_tokens(cell: &str) -> Option<Vec<String>> {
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
    Some(tokens)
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
