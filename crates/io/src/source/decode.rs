//! Bytes to text, a block at a time.
//!
//! The encoding is that of the byte-order mark, else the one that the user names, else chardetng's
//! guess. ASCII reads the same in all that it can guess, so the guess waits for another byte.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::error::{Error, Result, quoted};
use crate::notes::{Notes, were};
use crate::{Remedy, Setting, settings};

/// What chardetng sees after the first byte that is not ASCII. It reads only a few MB a second.
pub(super) const SAMPLE_BYTES: usize = 32 << 10;

const ENCODING: &[Setting] = &[settings::ENCODING];
pub(crate) const NAME_ENCODING: Remedy = Remedy::fixed(
    "if that is not the file's encoding, name it with {}, such as utf-8, windows-1250 or shift_jis",
    ENCODING,
);

/// What becomes of bytes that the encoding does not allow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Damage {
    Refuse,
    /// They become U+FFFD, with a warning: a large corpus nearly always has some.
    Count,
}

pub(super) struct Decoder {
    inner: encoding_rs::Decoder,
    is_settled: bool,
    pub damage: Damage,
    /// The first word that is not ASCII, if a legacy encoding was guessed.
    example: Option<String>,
    decoded_bytes: u64,
    pub invalid_bytes: u64,
}

impl Decoder {
    pub fn new(head: &[u8], name: Option<&str>, damage: Damage) -> Result<Self> {
        let marked = Encoding::for_bom(head).map(|(encoding, _)| encoding);
        let known = marked.or(name.map(named).transpose()?);
        let encoding = known.unwrap_or(UTF_8);
        let is_control = |byte: &&u8| matches!(byte, 0..=8 | 14..=25 | 28..=30);
        let controls = head.iter().filter(is_control).count();
        if ![UTF_16LE, UTF_16BE].contains(&encoding) && controls > 1 && controls * 25 > head.len() {
            return Err(binary_data());
        }
        Ok(Self {
            inner: encoding.new_decoder_with_bom_removal(),
            is_settled: known.is_some(),
            damage,
            example: None,
            decoded_bytes: 0,
            invalid_bytes: 0,
        })
    }

    /// Whether the encoding will be guessed from `block`.
    pub fn guesses_from(&self, block: &[u8]) -> bool {
        !self.is_settled && !block.is_ascii()
    }

    /// Puts the text of `block` in the empty `out`. After an error, `out` ends where the fault is.
    pub fn decode(&mut self, mut block: &[u8], last: bool, out: &mut String) -> Result<()> {
        let is_guessed = self.guesses_from(block);
        if is_guessed {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            let end = (Encoding::ascii_valid_up_to(block) + SAMPLE_BYTES).min(block.len());
            // A character that is cut by the end of the file rules an encoding out, but one that is
            // cut by the end of the sample must not.
            detector.feed(&block[..end], last && end == block.len());
            let guess = detector.guess(None, Utf8Detection::Allow);
            (self.inner, self.is_settled) = (guess.new_decoder_without_bom_handling(), true);
        }
        let invalid = format!("not valid {}", self.inner.encoding().name());
        // Not encoding_rs_io, which replaces invalid bytes without telling where or how many.
        // The buffer is small because the decoder touches all of it on each call.
        let mut piece = String::with_capacity(4096);
        loop {
            piece.clear();
            let (result, read) =
                (self.inner).decode_to_string_without_replacement(block, &mut piece, last);
            out.push_str(&piece);
            block = &block[read..];
            match result {
                DecoderResult::InputEmpty => break,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) if self.damage == Damage::Refuse => {
                    return Err(Error::new(format!("the text is {invalid}")).remedy(NAME_ENCODING));
                }
                DecoderResult::Malformed(length, _) => {
                    self.invalid_bytes += u64::from(length);
                    out.push(char::REPLACEMENT_CHARACTER);
                }
            }
        }
        if is_guessed && self.inner.encoding() != UTF_8 {
            let mut words =
                out.split(|letter: char| letter.is_ascii() && !letter.is_alphanumeric());
            self.example = words.find(|word| !word.is_ascii()).map(quoted);
        }
        self.decoded_bytes += out.len() as u64;
        if self.invalid_bytes > 100 && self.invalid_bytes * 10 > self.decoded_bytes {
            return Err(Error::new(format!("much of the text is {invalid}")).remedy(NAME_ENCODING));
        }
        Ok(())
    }

    /// `invalid_line` is that of the first invalid byte, if there was one.
    pub fn add_notes(&self, invalid_line: Option<u64>, notes: &mut Notes) {
        let name = self.inner.encoding().name();
        if self.inner.encoding() != UTF_8 {
            notes.add(name);
        }
        if let Some(word) = &self.example {
            let text =
                format!("the encoding was guessed to be {name}, in which one word is {word}");
            notes.advise(text, NAME_ENCODING);
        }
        if let Some(line) = invalid_line {
            let bytes = were(self.invalid_bytes, "byte");
            let text =
                format!("{bytes} not valid {name} and became U+FFFD, the first on line {line}");
            notes.advise(text, NAME_ENCODING);
        }
        notes.invalid_bytes = self.invalid_bytes;
    }
}

pub(super) fn binary_data() -> Error {
    let remedy = "check the file, or name its encoding with {}, such as utf-16";
    Error::new("it holds binary data, not text").advise(remedy, ENCODING)
}

fn named(name: &str) -> Result<&'static Encoding> {
    // Python's spellings differ from the web's in their hyphens.
    let plain = name.to_lowercase().replace(['-', '_'], "");
    let python = match plain.as_str() {
        "utf8sig" => "utf-8",
        "utf16" | "utf16le" => "utf-16le",
        "utf16be" => "utf-16be",
        "macroman" => "macintosh",
        "cp932" => "shift_jis",
        other => other,
    };
    [name, &name.replace('_', "-"), python]
        .iter()
        .find_map(|name| Encoding::for_label_no_replacement(name.as_bytes()))
        .ok_or_else(|| {
            Error::about(ENCODING, format!("{} is not known", quoted(name)))
                .remedy("try utf-8, utf-16, windows-1252, shift_jis or gbk")
        })
}
