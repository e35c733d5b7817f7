//! Specialises WGSL: declares its constants, and unrolls its marked loops.
//!
//! An array stays in registers only if every index is a constant. No driver promises to unroll, so
//! `@unroll(LIMIT) for (var i = START; i < END; i++) { … }` is written out here if `END` is at most
//! `LIMIT`, and otherwise left as a loop.

use std::fmt::Write;

const MARK: &str = "@unroll(";

/// A shader's constants.
#[derive(Default)]
pub struct Template {
    declarations: String,
    counts: Vec<(String, usize)>,
}

impl Template {
    /// Declares a `u32`, which loops may use.
    pub fn count(mut self, name: &str, value: usize) -> Self {
        self.counts.push((name.into(), value));
        self.declare(name, format!("{value}u"))
    }

    pub fn flag(self, name: &str, value: bool) -> Self {
        self.declare(name, value.to_string())
    }

    fn declare(mut self, name: &str, value: String) -> Self {
        self.declarations += &format!("const {name} = {value};\n");
        self
    }

    /// The declarations, and then the parts.
    pub fn fill(mut self, parts: &[&str]) -> String {
        let mut source = std::mem::take(&mut self.declarations);
        for part in parts {
            self.expand(part, &mut source);
        }
        source
    }

    fn expand(&mut self, mut text: &str, source: &mut String) {
        while let Some((before, marked)) = text.split_once(MARK) {
            source.push_str(before);
            let Loop {
                limit,
                counter,
                start,
                end,
                body,
                rest,
            } = Loop::parse(marked).expect("a marked loop has the documented form");
            match [start, end, limit].map(|sum| self.evaluate(sum)) {
                [Some(start), Some(end), Some(limit)] if end <= limit => {
                    for value in start..end {
                        let _ = write!(source, "{{ const {counter} = {value}u;");
                        self.counts.push((counter.into(), value));
                        self.expand(body, source);
                        self.counts.pop();
                        source.push('}');
                    }
                }
                _ => {
                    let _ = write!(
                        source,
                        "for (var {counter} = {start}; {counter} < {end}; {counter}++) {{"
                    );
                    self.expand(body, source);
                    source.push('}');
                }
            }
            text = rest;
        }
        source.push_str(text);
    }

    /// The value of a sum of numbers, constants and counters of unrolled loops.
    fn evaluate(&self, sum: &str) -> Option<usize> {
        let term = |term: &str| match self.counts.iter().rfind(|(name, _)| name == term) {
            Some(&(_, value)) => Some(value),
            None => term.trim_end_matches('u').parse().ok(),
        };
        sum.split(" + ").map(term).sum()
    }
}

struct Loop<'a> {
    limit: &'a str,
    counter: &'a str,
    start: &'a str,
    end: &'a str,
    body: &'a str,
    rest: &'a str,
}

impl<'a> Loop<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (limit, text) = text.split_once(") for (var ")?;
        let (counter, text) = text.split_once(" = ")?;
        let (start, text) = text.split_once(';')?;
        let (end, text) = text.split_once(" < ")?.1.split_once(';')?;
        let text = text.split_once('{')?.1;
        let mut depth = 1;
        let close = text.bytes().position(|byte| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            depth == 0
        })?;
        Some(Self {
            limit,
            counter,
            start,
            end,
            body: &text[..close],
            rest: &text[close + 1..],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Template;

    #[test]
    fn loops_are_unrolled_up_to_their_limit() {
        let text = "@unroll(2) for (var i = 0u; i < N; i++) {\
                    @unroll(2) for (var j = i + 1u; j < N; j++) {if a {b}}}c";
        let fill = |count| Template::default().count("N", count).fill(&[text]);
        assert_eq!(
            fill(2),
            "const N = 2u;\n{ const i = 0u;{ const j = 1u;if a {b}}}{ const i = 1u;}c"
        );
        assert_eq!(
            fill(3),
            "const N = 3u;\nfor (var i = 0u; i < N; i++) {for (var j = i + 1u; j < N; j++) {if a {b}}}c"
        );
    }
}
