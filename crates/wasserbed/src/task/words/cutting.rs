//! How a corpus is cut: as the user says, as a model's was, or as the text shows.

use wasserbed_io::{Cut, Remedy, Setting, has_unspaced_script, is_segmented};

use crate::Diagnostic;
use crate::Model;
use crate::base::run::Run;
use crate::model::Tokens;

/// A model has been trained on a script if one label in this many is in it.
const RARE_SCRIPT: usize = 20;
/// A piece of this many bytes shows by itself whether it is split into words.
const TELLING: usize = 4096;

#[derive(Debug, Default)]
pub(super) struct Cutting {
    /// `None` until it is chosen or some text is cut.
    pub tokens: Option<Tokens>,
    /// Whether scripts without spaces fall into characters, as they did for a model of format 1 or 2.
    pub by_characters: bool,
    /// Whether the latest text in such a script was split into words.
    is_split: Option<bool>,
    /// Whether that was in the source that is being read.
    is_detected: bool,
    /// Whether text that was cut at commas had any.
    saw_comma: Option<bool>,
}

impl Cutting {
    pub fn of(model: &Model) -> Self {
        let words = model.training().words();
        let segmented = words.and_then(|words| words.segmented);
        Self {
            tokens: words.and_then(|words| words.tokens),
            by_characters: segmented.map_or_else(|| has_characters(model), |is| !is),
            ..Self::default()
        }
    }

    /// Each file is judged by itself.
    pub fn start_source(&mut self) {
        self.is_detected = false;
    }

    pub fn finds_words(&self) -> bool {
        self.tokens.unwrap_or_default() == Tokens::Words
    }

    /// The cut for the next piece of the source.
    pub fn cut(&mut self, piece: &str) -> Cut {
        if self.finds_words()
            && (!self.is_detected || piece.len() >= TELLING)
            && let Some(is_split) = is_segmented(piece)
        {
            (self.is_split, self.is_detected) = (Some(is_split), true);
        }
        if self.tokens == Some(Tokens::Commas) && self.saw_comma != Some(true) {
            self.saw_comma = Some(piece.contains(','));
        }
        match *self.tokens.get_or_insert_default() {
            Tokens::Words if self.by_characters => Cut::Characters,
            tokens => tokens.cut(self.is_split == Some(true)),
        }
    }

    /// [`WordsSettings::segmented`](crate::WordsSettings::segmented), if it applies to the vocabulary.
    pub fn segmented(&self) -> Option<bool> {
        (self.tokens == Some(Tokens::Words)).then_some(!self.by_characters)
    }

    /// Tells where words were not kept as words.
    pub fn warn(&self, run: &Run) {
        if self.saw_comma == Some(false) {
            run.report(
                Diagnostic::warning("the text has no comma, so each line is one token").with(
                    Remedy::new(
                        "save it with commas, or use {}",
                        [Setting::word("tokens", "spaces")],
                    ),
                ),
            );
        }
        if self.by_characters && self.is_split.is_some() {
            run.warn("Chinese, Japanese, Thai or the like is cut into single characters, as the model's text was; to keep its words, train a new model");
        }
    }
}

/// For a model that does not say: whether its labels are characters of such a script, and not words.
fn has_characters(model: &Model) -> bool {
    let (mut in_script, mut long) = (0, 0);
    for label in (model.labels().iter()).filter(|label| has_unspaced_script(label)) {
        let mut parts = 0;
        Cut::Characters.tokenize(label, false, |_| parts += 1);
        in_script += 1;
        long += usize::from(parts > 1);
    }
    RARE_SCRIPT * in_script >= model.len() && RARE_SCRIPT * long < in_script
}
