//! The title of a Markdown file.

pub(super) fn is_ending(ending: &str) -> bool {
    ["md", "markdown"].contains(&ending)
}

/// Removes the front matter, and the first heading if that is the title. Returns the title, or "".
pub(super) fn take_title(lines: &mut Vec<String>) -> String {
    let declared = take_front_matter(lines);
    match first_heading(lines) {
        // A lesser heading below an introduction starts a section.
        Some((place, _))
            if lines[place.start].starts_with("##")
                && lines[..place.start].iter().any(|it| !it.is_empty()) =>
        {
            declared
        }
        Some((place, heading)) if declared.is_empty() || declared == heading => {
            lines.drain(place);
            heading
        }
        _ => declared,
    }
}

/// Removes YAML between `---` lines or TOML between `+++` lines, and returns its title, or "".
fn take_front_matter(lines: &mut Vec<String>) -> String {
    let fence = lines
        .first()
        .filter(|it| ["---", "+++"].contains(&it.as_str()));
    let Some(last) = fence.and_then(|fence| lines[1..].iter().position(|it| it == fence)) else {
        return String::new();
    };
    // Between two rules there may be ordinary paragraphs.
    let is_field = |line: &&String| {
        let key = line.split_once([':', '=']).map(|it| it.0.trim_end());
        line.is_empty()
            || line.starts_with([' ', '\t', '-', '#', '[', ']'])
            || key.is_some_and(|key| !key.contains(' '))
    };
    if lines[1..=last].iter().any(|line| !is_field(&line)) {
        return String::new();
    }
    let title = |line: String| {
        let (key, value) = line.split_once([':', '='])?;
        let value = value.trim();
        let unquoted = |mark| value.strip_prefix(mark)?.strip_suffix(mark);
        let value = unquoted('"').or_else(|| unquoted('\'')).unwrap_or(value);
        // A YAML block has its text on later lines.
        let is_title =
            key.trim_end().eq_ignore_ascii_case("title") && !value.starts_with(['>', '|']);
        is_title.then(|| value.to_owned())
    };
    lines.drain(..last + 2).find_map(title).unwrap_or_default()
}

/// The lines and the text of the first heading outside code: after `#`, or above `===`.
fn first_heading(lines: &[String]) -> Option<(std::ops::Range<usize>, String)> {
    let mut in_code = false;
    lines.iter().enumerate().find_map(|(at, line)| {
        in_code ^= line.starts_with("```") || line.starts_with("~~~");
        let is_rule = |next: &String| next.len() > 2 && next.trim_matches('=').is_empty();
        let marked = line.strip_prefix('#').map(|it| it.trim_start_matches('#'));
        match marked.and_then(|it| it.strip_prefix(' ')) {
            _ if in_code || line.is_empty() => None,
            Some(text) => {
                // Marks may close a heading, but those of "C#" follow no space.
                let closed = text.trim_end_matches('#').strip_suffix(' ');
                Some((at..at + 1, closed.unwrap_or(text).trim().into()))
            }
            None => {
                (lines.get(at + 1).is_some_and(is_rule)).then(|| (at..at + 2, line.trim().into()))
            }
        }
    })
}
