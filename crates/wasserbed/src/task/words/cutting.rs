//! How a corpus is cut: as the user says, as a model's was, or as the text shows.

use wasserbed_io::{Cut, Remedy, Setting, has_unspaced_script, is_segmented};

use crate::Diagnostic;
use crate::Model;
use crate::base::run::Run;
use crate::model::Tokens;

/// A model has been trained on a script if one label in this many is in it.
const RARE_SCRIPT: usize = 20;

#[derive(Debug, Default)]
pub(super) struct Cutting {
    /// `None` until it is chosen or some text is cut.
    pub tokens: Option<Tokens>,
    /// Whether a model's text in scripts without spaces was split into words. It overrides this text's.
    pub model_segmented: Option<bool>,
    /// Whether the latest source that showed it was split into words.
    latest: Option<bool>,
    /// Whether that is known of the source that is being read.
    is_detected: bool,
    saw_segmented: bool,
    saw_unsegmented: bool,
    /// Whether text that was cut at commas had any.
    saw_comma: Option<bool>,
}

impl Cutting {
    pub fn of(model: &Model) -> Self {
        let words = model.training().words();
        Self {
            tokens: words.and_then(|words| words.tokens),
            model_segmented: (words.and_then(|words| words.segmented)).or_else(|| by_labels(model)),
            ..Self::default()
        }
    }

    /// Each file is judged by itself.
    pub fn start_source(&mut self) {
        self.is_detected = false;
    }

    /// Whether it is yet to be seen if the source is split into words.
    pub fn is_open(&self) -> bool {
        !self.is_detected && self.tokens.unwrap_or_default() == Tokens::Words
    }

    /// The cut for the next piece of the source.
    pub fn cut(&mut self, piece: &str) -> Cut {
        if self.is_open()
            && let Some(is_split) = is_segmented(piece)
        {
            (self.latest, self.is_detected) = (Some(is_split), true);
            self.saw_segmented |= is_split;
            self.saw_unsegmented |= !is_split;
        }
        if self.tokens == Some(Tokens::Commas) && self.saw_comma != Some(true) {
            self.saw_comma = Some(piece.contains(','));
        }
        let segmented = self.model_segmented.or(self.latest) == Some(true);
        self.tokens.get_or_insert_default().cut(segmented)
    }

    /// See [`WordsSettings::segmented`](crate::WordsSettings::segmented).
    pub fn segmented(&self) -> Option<bool> {
        self.model_segmented
            .or(self.latest.map(|_| self.saw_segmented))
    }

    /// Tells where words were not kept as words.
    pub fn warn(&self, run: &Run) {
        const TEXT: &str = "Chinese, Japanese, Thai or the like";
        if self.saw_unsegmented {
            let fate = match self.model_segmented {
                Some(true) => "as the model's text was, so whole phrases count as words",
                _ => "by spaces, so it falls into single characters",
            };
            run.report(
                Diagnostic::warning(format!("{TEXT} is not split into words {fate}")).with(
                    Remedy::new(
                        "split it first, as jieba, MeCab or PyThaiNLP do; if it is split, use {}",
                        [Setting::word("tokens", "spaces")],
                    ),
                ),
            );
        }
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
        if self.saw_segmented && self.model_segmented == Some(false) {
            run.warn(format!("{TEXT} is cut into single characters, as the model's text was; to keep its words, train a new model"));
        }
    }
}

/// For a model that does not say: whether its labels are words of such a script, or characters.
fn by_labels(model: &Model) -> Option<bool> {
    let (mut in_script, mut long) = (0, 0);
    for label in model
        .labels()
        .iter()
        .filter(|label| has_unspaced_script(label))
    {
        let mut parts = 0;
        Cut::Words.tokenize(label, false, |_| parts += 1);
        in_script += 1;
        long += usize::from(parts > 1);
    }
    (RARE_SCRIPT * in_script >= model.len()).then_some(RARE_SCRIPT * long >= in_script)
}
