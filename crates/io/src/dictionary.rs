//! Python dictionaries, as networkx writes after an edge and NumPy above an array.

/// The keys and values of a Python dictionary or a JSON object; `None` if `cell` is neither.
pub(crate) fn entries(cell: &str) -> Option<Vec<(&str, &str)>> {
    let inside = cell.strip_prefix('{')?.strip_suffix('}')?;
    let mut entries = Vec::new();
    let (mut start, mut colon, mut depth) = (0, None, 0_usize);
    let (mut quote, mut escaped) = (None, false);
    for (index, byte) in inside.bytes().chain([b',']).enumerate() {
        match (quote, byte) {
            _ if std::mem::take(&mut escaped) => {}
            (Some(_), b'\\') => escaped = true,
            (Some(open), _) if open == byte => quote = None,
            (Some(_), _) => {}
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') => depth = depth.checked_sub(1)?,
            (None, b':') if depth == 0 => _ = colon.get_or_insert(index),
            (None, b',') if depth == 0 => {
                if let Some(colon) = colon.take() {
                    let (key, value) = (&inside[start..colon], &inside[colon + 1..index]);
                    entries.push((plain(key), plain(value)));
                } else if !inside[start..index].trim().is_empty() {
                    return None;
                }
                start = index + 1;
            }
            (None, _) => {}
        }
    }
    (quote.is_none() && depth == 0).then_some(entries)
}

fn plain(value: &str) -> &str {
    without_numpy_type(value.trim()).trim_matches(['\'', '"'])
}

/// `1.5` for `np.float64(1.5)`, which is how NumPy 2 prints it. networkx's GML has that in capitals.
pub(crate) fn without_numpy_type(value: &str) -> &str {
    let call = value.strip_suffix(')').unwrap_or("");
    match call.split_once('(') {
        Some((name, inside)) if name.starts_with("np.") || name.starts_with("NP.") => {
            inside.trim_matches('\'')
        }
        _ => value,
    }
}
