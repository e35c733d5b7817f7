//! What the user is told about work that goes on.

use std::fmt;

use crate::{Remedy, Setting, Spelling};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// What was read, guessed or chosen. A front end may hide it.
    Note,
    /// Data was dropped, merged or changed, or the result is likely not what was meant. Every front
    /// end shows it.
    Warning,
}

/// One fact for the user, perhaps with a remedy.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    /// Whether it may be hidden.
    pub severity: Severity,
    /// The fact, with no prefix such as "warning:".
    pub text: String,
    /// What to do about it.
    pub remedy: Option<Remedy>,
}

impl Diagnostic {
    /// A [`Severity::Note`].
    pub fn note(text: impl Into<String>) -> Self {
        Self {
            severity: Severity::Note,
            text: text.into(),
            remedy: None,
        }
    }

    /// A [`Severity::Warning`].
    pub fn warning(text: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::note(text)
        }
    }

    /// The same with a remedy.
    #[must_use]
    pub fn with(self, remedy: impl Into<Remedy>) -> Self {
        let remedy = Some(remedy.into());
        Self { remedy, ..self }
    }

    /// The text and the remedy, with each option as `spell` writes it.
    pub fn worded(&self, spell: Spelling) -> String {
        match &self.remedy {
            Some(remedy) => format!("{}; {}", self.text, remedy.worded(spell)),
            None => self.text.clone(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.worded(&Setting::to_string))
    }
}
