//! What a reader tells the user about a file.

use std::fmt::Display;

use crate::{Diagnostic, Remedy};

#[derive(Debug, Default, Clone)]
pub(crate) struct Notes {
    /// What was read and guessed, as phrases of the description.
    facts: Vec<String>,
    /// What was dropped, merged or changed.
    pub warnings: Vec<Diagnostic>,
    /// The bytes that were not valid in the file's encoding.
    pub invalid_bytes: u64,
}

impl Notes {
    pub fn add(&mut self, fact: impl Into<String>) {
        self.facts.push(fact.into());
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.warnings.push(Diagnostic::warning(text));
    }

    /// A warning with a remedy.
    pub fn advise(&mut self, text: impl Into<String>, remedy: impl Into<Remedy>) {
        self.warnings.push(Diagnostic::warning(text).with(remedy));
    }

    /// Warns that `number` of `noun` were treated as `fate` says, unless none was.
    pub fn warn_of(&mut self, number: u64, noun: &str, fate: &str) {
        if number > 0 {
            self.warn(format!("{} {fate}", were(number, noun)));
        }
    }

    pub fn has_facts(&self) -> bool {
        !self.facts.is_empty()
    }

    pub fn extend(&mut self, other: Self) {
        self.facts.extend(other.facts);
        self.warnings.extend(other.warnings);
    }

    /// The format's name followed by the facts.
    pub fn describe(&self, format: &str) -> String {
        (self.facts.iter()).fold(format.into(), |text, fact| text + ", " + fact)
    }
}

/// "1 row", "2 rows".
pub(crate) fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    let ending = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// "1 row was", "2 rows were".
pub(crate) fn were(number: u64, noun: &str) -> String {
    count(number, noun) + if number == 1 { " was" } else { " were" }
}
