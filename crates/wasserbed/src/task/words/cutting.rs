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
    /// What a model has settled about scripts without spaces, whatever this text shows.
    pub settled: Option<bool>,
    /// Whether the latest source that showed it was split into words.
    latest: Option<bool>,
    /// Whether the source that is being read has shown it.
    is_judged: bool,
    met_split: bool,
    met_unsplit: bool,
    /// Whether text that was cut at commas had any.
    met_comma: Option<bool>,
}

impl Cutting {
    pub fn of(model: &Model) -> Self {
        let words = model.training().words();
        Self {
            tokens: words.and_then(|words| words.tokens),
            settled: (words.and_then(|words| words.segmented)).or_else(|| by_labels(model)),
            ..Self::default()
        }
    }

    /// Each file is judged by itself.
    pub fn start_source(&mut self) {
        self.is_judged = false;
    }

    /// Whether it is yet to be seen if the source is split into words.
    pub fn is_open(&self) -> bool {
        !self.is_judged && self.tokens.unwrap_or_default() == Tokens::Words
    }

    /// The cut for the next piece of the source.
    pub fn cut(&mut self, piece: &str) -> Cut {
        if self.is_open()
            && let Some(is_split) = is_segmented(piece)
        {
            (self.latest, self.is_judged) = (Some(is_split), true);
            self.met_split |= is_split;
            self.met_unsplit |= !is_split;
        }
        if self.tokens == Some(Tokens::Commas) && self.met_comma != Some(true) {
            self.met_comma = Some(piece.contains(','));
        }
        let segmented = self.settled.or(self.latest) == Some(true);
        self.tokens.get_or_insert_default().cut(segmented)
    }

    /// See [`WordsSettings::segmented`](crate::WordsSettings::segmented).
    pub fn segmented(&self) -> Option<bool> {
        self.settled.or(self.latest.map(|_| self.met_split))
    }

    /// Tells where words were not kept as words.
    pub fn warn(&self, run: &Run) {
        const TEXT: &str = "Chinese, Japanese, Thai or the like";
        if self.met_unsplit {
            let fate = match self.settled {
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
        if self.met_comma == Some(false) {
            run.report(
                Diagnostic::warning("the text has no comma, so each line is one token").with(
                    Remedy::new(
                        "save it with commas, or use {}",
                        [Setting::word("tokens", "spaces")],
                    ),
                ),
            );
        }
        if self.met_split && self.settled == Some(false) {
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
