//! The phrase that tells the user what was read and guessed.

/// Remarks on a file, in the order in which they are shown.
#[derive(Debug, Default, Clone)]
pub(crate) struct Notes(Vec<String>);

impl Notes {
    pub fn add(&mut self, note: impl Into<String>) {
        self.0.push(note.into());
    }

    /// Notes that `number` of `noun` were skipped, unless none was.
    pub fn skipped(&mut self, number: u64, noun: &str) {
        if number > 0 {
            self.add(format!("{} skipped", count(number, noun)));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The format's name followed by the remarks.
    pub fn describe(mut self, format: &str) -> String {
        self.0.insert(0, format.into());
        self.0.join(", ")
    }
}

/// "1 row", "2 rows".
pub(crate) fn count<N: std::fmt::Display>(number: N, noun: &str) -> String {
    let number = number.to_string();
    let ending = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{ending}")
}
