//! Advice that names options, in a form that each front end words its own way.

use std::borrow::Cow;
use std::fmt;

/// What to do about an error or a note: a sentence, and the options that it names.
///
/// ```
/// use wasserbed_io::{Remedy, Setting};
///
/// let remedy = Remedy::new("lower {} or give more text", [Setting::named("min_count")]);
/// assert_eq!(remedy.settings()[0].name, "min_count");
/// assert_eq!(remedy.to_string(), "lower `min_count` or give more text");
/// let shouted = remedy.worded(&|setting| setting.name.to_uppercase());
/// assert_eq!(shouted, "lower MIN_COUNT or give more text");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Remedy {
    /// Has a `{}` for each setting. It is a literal, so nothing from a file is taken for one.
    sentence: &'static str,
    settings: Cow<'static, [Setting]>,
}

/// An option, and perhaps the value to give it.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// The option's name in snake case, such as `min_count`.
    pub name: &'static str,
    /// The value, if the advice has one.
    pub value: Option<SettingValue>,
}

/// The value of a [`Setting`].
#[derive(Clone, Debug, PartialEq)]
pub enum SettingValue {
    /// A name or other text.
    Word(Cow<'static, str>),
    /// A number.
    Number(f64),
    /// Yes or no, for an option that is guessed unless it is given.
    Bool(bool),
    /// Turned on, for an option that is off unless it is given.
    On,
}

/// A front end's way of writing a [`Setting`].
pub type Spelling<'a> = &'a dyn Fn(&Setting) -> String;

impl Remedy {
    /// A sentence with a `{}` for each of `settings`.
    pub fn new(sentence: &'static str, settings: impl Into<Vec<Setting>>) -> Self {
        let settings = Cow::Owned(settings.into());
        Self { sentence, settings }
    }

    /// [`Self::new`] for a constant.
    pub const fn fixed(sentence: &'static str, settings: &'static [Setting]) -> Self {
        let settings = Cow::Borrowed(settings);
        Self { sentence, settings }
    }

    /// The options that it names, in order.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    /// The sentence, with each option as `spell` writes it.
    pub fn worded(&self, spell: Spelling) -> String {
        let mut settings = self.settings.iter().map(spell);
        (self.sentence.splitn(self.settings.len() + 1, "{}"))
            .map(|words| words.to_owned() + &settings.next().unwrap_or_default())
            .collect()
    }
}

impl From<&'static str> for Remedy {
    fn from(sentence: &'static str) -> Self {
        Self::fixed(sentence, &[])
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.worded(&Setting::to_string))
    }
}

impl Setting {
    /// An option, with no value.
    pub const fn named(name: &'static str) -> Self {
        Self { name, value: None }
    }

    /// An option with a value.
    pub const fn to(name: &'static str, value: SettingValue) -> Self {
        let value = Some(value);
        Self { name, value }
    }

    /// An option with a named value.
    pub const fn word(name: &'static str, word: &'static str) -> Self {
        Self::to(name, SettingValue::Word(Cow::Borrowed(word)))
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            None | Some(SettingValue::On) => write!(formatter, "`{}`", self.name),
            Some(value) => write!(formatter, "`{} = {value}`", self.name),
        }
    }
}

impl fmt::Display for SettingValue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => word.fmt(formatter),
            Self::Number(number) => number.fmt(formatter),
            Self::Bool(yes) => yes.fmt(formatter),
            Self::On => true.fmt(formatter),
        }
    }
}
