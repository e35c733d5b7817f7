//! Bytes to text, a block at a time.

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result, quoted};
use crate::notes::{Notes, count};

/// What becomes of bytes that the encoding does not allow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Damage {
    Refuse,
    /// They become U+FFFD: a large corpus nearly always has some.
    Count,
}

pub(super) struct Decoder {
    /// Known from an option or from the first bytes; otherwise each block is judged.
    known: Option<encoding_rs::Decoder>,
    damage: Damage,
    /// The start of a character that the last block cut.
    carried: Vec<u8>,
    saw_utf8: bool,
    saw_windows_1252: bool,
    pub invalid_bytes: u64,
}

impl Decoder {
    pub fn new(head: &[u8], name: Option<&str>, damage: Damage) -> Result<Self> {
        let encoding = match name {
            Some(name) => Some(encoding_named(name)?),
            None => evident_encoding(head),
        };
        if head.starts_with(b"\xFF\xFE\0\0") || head.starts_with(b"\0\0\xFE\xFF") {
            return Err(Error::new("the text is in UTF-32").remedy("save it as UTF-8"));
        }
        let controls = head
            .iter()
            .filter(|&&byte| matches!(byte, 0..=8 | 14..=25 | 28..=30))
            .count();
        let wide = encoding.is_some_and(|encoding| [UTF_16LE, UTF_16BE].contains(&encoding));
        if !wide && controls > 1 && controls * 25 > head.len() {
            return Err(binary_data());
        }
        Ok(Self {
            known: encoding.map(Encoding::new_decoder),
            damage,
            carried: Vec::new(),
            saw_utf8: false,
            saw_windows_1252: false,
            invalid_bytes: 0,
        })
    }

    /// Appends the text of `block` to `out`. After an error, `out`
    /// ends where the fault is.
    pub fn decode(&mut self, block: &[u8], last: bool, out: &mut String) -> Result<()> {
        if let Some(mut decoder) = self.known.take() {
            self.run(&mut decoder, block, last, out)?;
            self.known = Some(decoder);
            return Ok(());
        }
        let mut bytes = std::mem::take(&mut self.carried);
        bytes.extend_from_slice(block);
        if !last {
            let unfinished = bytes.iter().rev().take(3).position(|&byte| byte >= 0xC0);
            self.carried = bytes.split_off(bytes.len() - unfinished.map_or(0, |back| back + 1));
        }
        let encoding = self.judge(&bytes);
        self.run(
            &mut encoding.new_decoder_without_bom_handling(),
            &bytes,
            true,
            out,
        )
    }

    fn judge(&mut self, bytes: &[u8]) -> &'static Encoding {
        let strict = self.damage == Damage::Refuse;
        if bytes.is_ascii() {
            return UTF_8;
        }
        if (strict && self.saw_windows_1252) || (!(strict && self.saw_utf8) && is_western(bytes)) {
            self.saw_windows_1252 = true;
            return WINDOWS_1252;
        }
        self.saw_utf8 = true;
        UTF_8
    }

    fn run(
        &mut self,
        decoder: &mut encoding_rs::Decoder,
        mut bytes: &[u8],
        last: bool,
        out: &mut String,
    ) -> Result<()> {
        // A small buffer, because the decoder touches all of it on each call.
        let mut piece = String::with_capacity(4096);
        loop {
            piece.clear();
            let (result, read) =
                decoder.decode_to_string_without_replacement(bytes, &mut piece, last);
            out.push_str(&piece);
            bytes = &bytes[read..];
            match result {
                DecoderResult::InputEmpty => return Ok(()),
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) if self.damage == Damage::Refuse => {
                    let cause = format!("the text is not valid {}", decoder.encoding().name());
                    return Err(Error::new(cause).remedy(
                        "name its encoding with --encoding, such as windows-1252 or shift_jis",
                    ));
                }
                DecoderResult::Malformed(length, _) => {
                    self.invalid_bytes += u64::from(length);
                    out.push(char::REPLACEMENT_CHARACTER);
                }
            }
        }
    }

    pub fn notes(&self) -> Notes {
        let mut notes = Notes::default();
        match self.known.as_ref().map(encoding_rs::Decoder::encoding) {
            Some(encoding) if encoding != UTF_8 => notes.add(encoding.name()),
            _ if self.saw_windows_1252 && self.saw_utf8 => notes.add("partly windows-1252"),
            _ if self.saw_windows_1252 => notes.add("taken as windows-1252"),
            _ => {}
        }
        if self.invalid_bytes > 0 {
            notes.add(format!(
                "{} replaced",
                count(self.invalid_bytes, "invalid byte")
            ));
        }
        notes
    }
}

pub(super) fn binary_data() -> Error {
    Error::new("it holds binary data, not text")
        .remedy("check the file, or name its encoding with --encoding")
}

fn encoding_named(name: &str) -> Result<&'static Encoding> {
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
            Error::new(format!("--encoding {} is not known", quoted(name)))
                .remedy("try utf-8, utf-16, windows-1252, shift_jis or gbk")
        })
}

/// The encoding that a byte-order mark, UTF-16's zero bytes or an XML declaration shows.
fn evident_encoding(head: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(head) {
        return Some(encoding);
    }
    if head.contains(&0) {
        let reads_as_text = |unit: fn([u8; 2]) -> u16| {
            let units = || head.as_chunks().0.iter().map(|&pair| unit(pair));
            let is_ascii_text = |unit: &u16| matches!(unit, 9 | 10 | 13 | 32..127);
            units().filter(is_ascii_text).count() * 8 >= head.len()
                && units().all(|unit| unit >= 26 || is_ascii_text(&unit))
        };
        let little = reads_as_text(u16::from_le_bytes).then_some(UTF_16LE);
        return little.or_else(|| reads_as_text(u16::from_be_bytes).then_some(UTF_16BE));
    }
    let declaration = head
        .strip_prefix(b"<?xml")?
        .split(|&byte| byte == b'>')
        .next()?;
    let after = &declaration[memchr::memmem::find(declaration, b"encoding")?..];
    let name = after.split(|byte| b"\"'".contains(byte)).nth(1)?;
    // Editors change a file's encoding and leave its declaration, so valid UTF-8 outranks it.
    let is_utf8 = !head.is_ascii()
        && str::from_utf8(head)
            .err()
            .is_none_or(|error| error.error_len().is_none());
    Encoding::for_label_no_replacement(name)
        .filter(|encoding| !is_utf8 && encoding.output_encoding() != UTF_8)
}

/// Whether bytes are Windows-1252 text: not UTF-8, and with accents one or two at a time. Other
/// alphabets come in longer runs, and must be named.
fn is_western(bytes: &[u8]) -> bool {
    if str::from_utf8(bytes).is_ok() {
        return false;
    }
    let (mut western, mut other) = (0, 0);
    for run in bytes.split(u8::is_ascii).filter(|run| !run.is_empty()) {
        let unlikely = run
            .iter()
            .any(|byte| matches!(byte, 0x81 | 0x8D | 0x8F | 0x90 | 0x9D | 0xFF));
        if run.len() > 3 || unlikely || str::from_utf8(run).is_ok() {
            other += 1;
        } else {
            western += 1;
        }
    }
    western > 10 * other
}
