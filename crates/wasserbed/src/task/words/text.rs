//! The one pass over a corpus: it counts the words, and spools a number for each.

use std::path::Path;
use std::time::Instant;

use foldhash::HashMap;
use wasserbed_io::{Passage, Passages, ReadOptions, Token, has_unspaced_script, normal_form};
use wasserbed_stats::BREAK;

use super::cutting::Cutting;
use super::spool::Spool;
use crate::model::Tokens;
use crate::{Error, Model, Observer, Progress, Result, TrainOptions};

/// Strings wait until they are this long together, to show whether they are split into words.
const SAMPLE_BYTES: usize = 1 << 20;

/// A corpus, gathered from files, strings or lists of tokens. Each source is read once, and its
/// words wait in a temporary file, so memory follows the vocabulary alone.
#[derive(Debug)]
pub struct Text {
    pub(super) lowercase: bool,
    pub(super) cutting: Cutting,
    column: Option<String>,
    /// See [`SAMPLE_BYTES`].
    waiting: String,
    pub(super) words: HashMap<Box<str>, Word>,
    pub(super) spool: Spool,
    pub(super) tokens: u64,
    pub(super) invalid_bytes: u64,
    /// Words seen at most this often were forgotten at some time.
    pub(super) forgotten_up_to: u64,
    pub(super) started: Instant,
    most_distinct: usize,
    next_number: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Word {
    /// What stands for it in the spool.
    pub number: u32,
    pub count: u64,
}

impl Text {
    /// The most distinct words that are counted at once. Past it, the rarest are forgotten.
    pub const MOST_DISTINCT: usize = 7_000_000;

    /// An empty corpus.
    pub fn new(lowercase: bool) -> Result<Self> {
        Ok(Self {
            lowercase,
            cutting: Cutting::default(),
            column: None,
            waiting: String::new(),
            words: HashMap::default(),
            spool: Spool::new()?,
            tokens: 0,
            invalid_bytes: 0,
            forgotten_up_to: 0,
            started: Instant::now(),
            most_distinct: Self::MOST_DISTINCT,
            next_number: 0,
        })
    }

    /// An empty corpus that is cut, and treats capitals, as the corpus of `model` did.
    pub fn for_model(model: &Model) -> Result<Self> {
        model.require_task(&["words"])?;
        let recorded = model.training().words().and_then(|words| words.lowercase);
        let is_lowercase = || {
            model
                .labels()
                .iter()
                .all(|word| word.to_lowercase() == word)
        };
        Ok(Self {
            cutting: Cutting::of(model),
            ..Self::new(recorded.unwrap_or_else(is_lowercase))?
        })
    }

    /// An empty corpus that is cut as that of the run that `options` resume or start from. So are
    /// capitals treated, unless `lowercase` is given.
    pub fn for_run(lowercase: Option<bool>, options: &TrainOptions) -> Result<Self> {
        let checkpoint = options.checkpoint.as_ref().filter(|_| options.resume);
        // Training says what is wrong with a checkpoint that does not load.
        let saved = checkpoint.and_then(|path| Model::load(path).ok());
        let earlier =
            (saved.iter().chain(&options.init)).find_map(|model| model.training().words());
        let lowercase = lowercase.or(earlier.and_then(|words| words.lowercase));
        let mut text = Self::new(lowercase.unwrap_or(true))?;
        text.cutting.by_characters = saved.as_ref().is_some_and(|saved| {
            let segmented = saved.training().words().and_then(|words| words.segmented);
            segmented.map_or(saved.format() < 3, |is| !is)
        });
        Ok(text.with_tokens(earlier.and_then(|words| words.tokens)))
    }

    /// Sets how strings and files are cut, unless `tokens` is `None`.
    #[must_use]
    pub fn with_tokens(mut self, tokens: Option<Tokens>) -> Self {
        self.cutting.tokens = tokens.or(self.cutting.tokens);
        self
    }

    /// Takes each file for a table, whose text is in this column: a name, or a number from 1. If it
    /// is `None`, the column of a file that plainly is a table is guessed.
    #[must_use]
    pub fn with_text_column(self, column: Option<String>) -> Self {
        Self { column, ..self }
    }

    /// Adds a sentence that is already cut into tokens. Only their case and normal form change.
    pub fn add_sentence(
        &mut self,
        tokens: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<()> {
        self.add_waiting()?;
        for token in tokens {
            match token.as_ref() {
                token if self.lowercase => self.add_word(&normal_form(&token.to_lowercase()))?,
                token => self.add_word(&normal_form(token))?,
            }
        }
        self.spool.push(BREAK)
    }

    /// Adds running text. Its end is the end of a sentence.
    pub fn add_text(&mut self, text: &str) -> Result<()> {
        if self.waiting.is_empty() && !(self.cutting.finds_words() && has_unspaced_script(text)) {
            self.add_piece(text)?;
            return self.spool.push(BREAK);
        }
        self.waiting.extend([text, "\n"]);
        if self.waiting.len() >= SAMPLE_BYTES {
            self.add_waiting()?;
        }
        Ok(())
    }

    pub(super) fn add_waiting(&mut self) -> Result<()> {
        match std::mem::take(&mut self.waiting) {
            text if text.is_empty() => Ok(()),
            text => self.add_piece(&text),
        }
    }

    /// Adds a text file or a table's column of text, compressed or not; `-` is standard input.
    pub fn add_file(
        &mut self,
        path: impl AsRef<Path>,
        options: &ReadOptions,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        self.add_waiting()?;
        self.cutting.start_source();
        let (path, before) = (path.as_ref(), self.tokens);
        let mut wanted = options.clone();
        wanted.text_column.clone_from(&self.column);
        wanted.whole_lines = self.cutting.tokens == Some(Tokens::Commas);
        let mut corpus = Passages::open(path, &wanted)?;
        while let Some(passage) = corpus.next_passage()? {
            if observer.should_stop() {
                return Err(Error::interrupted(None));
            }
            self.add_passage(&passage)?;
            let stage = format!("reading ({:.1}M words)", self.tokens as f64 / 1e6);
            observer.progress(&Progress {
                stage,
                done: 0.0,
                loss: None,
            });
        }
        self.invalid_bytes += corpus.invalid_bytes();
        let name = if path == "-" {
            "standard input".into()
        } else {
            path.display().to_string()
        };
        let description = format!("{} words; {}", self.tokens - before, corpus.description());
        observer.read(name, &description, corpus.warnings());
        self.spool.push(BREAK)
    }

    fn add_passage(&mut self, passage: &Passage) -> Result<()> {
        if !passage.text.is_empty() {
            self.add_piece(&passage.text)?;
        }
        (passage.sentences.iter()).try_for_each(|tokens| self.add_sentence(tokens))
    }

    fn add_piece(&mut self, piece: &str) -> Result<()> {
        let mut outcome = Ok(());
        let cut = self.cutting.cut(piece);
        cut.tokenize(piece, self.lowercase, |token| {
            if outcome.is_ok() {
                outcome = match token {
                    Token::Word(word) => self.add_word(word),
                    Token::SentenceEnd => self.spool.push(BREAK),
                };
            }
        });
        outcome
    }

    fn add_word(&mut self, word: &str) -> Result<()> {
        self.tokens += 1;
        if let Some(known) = self.words.get_mut(word) {
            known.count += 1;
            return self.spool.push(known.number);
        }
        if self.words.len() >= self.most_distinct {
            self.forget_rare_words();
        }
        let number = self.next_number;
        if number == BREAK {
            return Err(Error::data(format!(
                "the corpus has over {BREAK} distinct words; check that it is text"
            )));
        }
        self.next_number += 1;
        self.words.insert(word.into(), Word { number, count: 1 });
        self.spool.push(number)
    }

    /// A forgotten word that comes again gets a new number, and is counted from there.
    fn forget_rare_words(&mut self) {
        let mut counts: Vec<_> = self.words.values().map(|word| word.count).collect();
        let cut = *counts.select_nth_unstable(self.words.len() / 4).1;
        self.words.retain(|_, word| word.count > cut);
        self.forgotten_up_to = self.forgotten_up_to.max(cut);
    }
}

#[cfg(test)]
mod tests {
    use super::Text;

    #[test]
    fn endless_rare_words_neither_fill_memory_nor_hurt_common_ones() {
        let mut text = Text {
            most_distinct: 100,
            ..Text::new(true).unwrap()
        };
        for serial in 0..1000 {
            text.add_text(&format!("order n{serial}")).unwrap();
            assert!(text.words.len() <= 100);
        }
        assert_eq!((text.words["order"].count, text.forgotten_up_to), (1000, 1));
    }
}
