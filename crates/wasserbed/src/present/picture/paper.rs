//! The four figures of words in Frogner, Mirzazadeh and Solomon (2019).

use super::{Class, Picture, PlotOptions};
use crate::{Model, Result};

/// The words of each figure.
#[derive(Clone, Debug)]
pub struct PaperWords {
    /// Two related words and an unrelated one.
    pub words: Vec<String>,
    /// Classes that should lie apart.
    pub classes: Vec<Class>,
    /// Words with several meanings, whose blobs are labelled.
    pub meanings: Vec<String>,
    /// A word, the word that people associate with it, and one that a corpus may put nearer.
    pub association: Vec<String>,
}

impl Default for PaperWords {
    fn default() -> Self {
        let list = |words: [&str; 3]| words.map(String::from).to_vec();
        Self {
            words: list(["guitar", "drums", "parliament"]),
            classes: vec![
                Class::new("cities", ["paris", "berlin", "rome", "vienna", "madrid"]),
                Class::new("metals", ["iron", "copper", "zinc", "nickel", "silver"]),
            ],
            meanings: vec!["rock".into()],
            association: list(["nice", "friendly", "venice"]),
        }
    }
}

impl Model {
    /// The paper's four figures, each with a name for its file: three words, two classes, a word with
    /// several meanings, and a failed association.
    pub fn paper_pictures(
        &self,
        words: &PaperWords,
        options: &PlotOptions,
    ) -> Result<Vec<(&'static str, Picture)>> {
        let titled = |title: &str, side_by_side| PlotOptions {
            title: Some(title.into()),
            side_by_side,
            hide_meanings: true,
            ..options.clone()
        };
        Ok(vec![
            (
                "words",
                self.plot(&words.words, &titled("Words as densities", false))?,
            ),
            (
                "classes",
                self.plot_classes(&words.classes, &titled("Classes of words", false))?,
            ),
            (
                "meanings",
                self.plot(
                    &words.meanings,
                    &PlotOptions {
                        blob_labels: 4,
                        ..titled("A word with several meanings", words.meanings.len() > 1)
                    },
                )?,
            ),
            (
                "association",
                self.plot(&words.association, &titled("A failed association", true))?,
            ),
        ])
    }
}
