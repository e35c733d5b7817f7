//! A stored value as the text of a cell.

use std::fmt::{self, Write};

use chrono::DateTime;
use half::f16;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::data_type::{ByteArray, FixedLenByteArray, Int96};
use parquet::schema::types::ColumnDescriptor;

use crate::table::spelling::{Float, Moment};

const SECOND: i64 = 1_000_000_000;

/// What a column's numbers or bytes stand for. Times have the nanoseconds in their unit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Plain,
    Text,
    Unsigned,
    Decimal { scale: u8 },
    Moment { unit: i64 },
    TimeOfDay { unit: i64 },
    Half,
    Uuid,
}

impl Meaning {
    pub fn of(column: &ColumnDescriptor) -> Self {
        use ConvertedType as Old;
        let nanoseconds = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000_000,
            TimeUnit::MICROS => 1000,
            TimeUnit::NANOS => 1,
        };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Float16), _) => Self::Half,
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (Some(LogicalType::Timestamp(time)), _) => Self::Moment {
                unit: nanoseconds(&time.unit),
            },
            (Some(LogicalType::Time(time)), _) => Self::TimeOfDay {
                unit: nanoseconds(&time.unit),
            },
            (_, Old::UTF8 | Old::ENUM | Old::JSON) => Self::Text,
            (_, Old::UINT_32 | Old::UINT_64) => Self::Unsigned,
            (_, Old::DECIMAL) => Self::Decimal {
                scale: column.type_scale().clamp(0, 255) as u8,
            },
            (_, Old::DATE) => Self::Moment {
                unit: 86_400 * SECOND,
            },
            (_, Old::TIMESTAMP_MILLIS) => Self::Moment { unit: 1_000_000 },
            (_, Old::TIMESTAMP_MICROS) => Self::Moment { unit: 1000 },
            (_, Old::TIME_MILLIS) => Self::TimeOfDay { unit: 1_000_000 },
            (_, Old::TIME_MICROS) => Self::TimeOfDay { unit: 1000 },
            _ => Self::Plain,
        }
    }
}

pub(super) trait Value {
    /// Fails on text that is not UTF-8.
    fn write(&self, meaning: Meaning, text: &mut String) -> fmt::Result;

    fn float(&self, _meaning: Meaning) -> Option<f32> {
        None
    }
}

impl Value for bool {
    fn write(&self, _: Meaning, text: &mut String) -> fmt::Result {
        write!(text, "{self}")
    }
}

impl Value for f32 {
    fn write(&self, _: Meaning, text: &mut String) -> fmt::Result {
        write!(text, "{}", Float(*self))
    }

    fn float(&self, _: Meaning) -> Option<f32> {
        Some(*self)
    }
}

impl Value for f64 {
    fn write(&self, _: Meaning, text: &mut String) -> fmt::Result {
        write!(text, "{}", Float(*self))
    }

    fn float(&self, _: Meaning) -> Option<f32> {
        Some(*self as f32)
    }
}

impl Value for i32 {
    fn write(&self, meaning: Meaning, text: &mut String) -> fmt::Result {
        match meaning {
            Meaning::Unsigned => write!(text, "{}", self.cast_unsigned()),
            _ => i64::from(*self).write(meaning, text),
        }
    }
}

impl Value for i64 {
    fn write(&self, meaning: Meaning, text: &mut String) -> fmt::Result {
        let moment = |unit: i64| {
            let (nanoseconds, second) = (i128::from(*self) * i128::from(unit), SECOND.into());
            let seconds = nanoseconds.div_euclid(second).try_into().ok()?;
            let moment = DateTime::from_timestamp(seconds, nanoseconds.rem_euclid(second) as u32);
            Some(moment?.naive_utc())
        };
        match meaning {
            Meaning::Unsigned => write!(text, "{}", self.cast_unsigned()),
            Meaning::Decimal { scale } => write_decimal((*self).into(), scale, text),
            Meaning::Moment { unit } | Meaning::TimeOfDay { unit } => match (moment(unit), meaning)
            {
                (Some(moment), Meaning::Moment { .. }) => write!(text, "{}", Moment(moment)),
                (Some(moment), _) => write!(text, "{}", moment.time()),
                (None, _) => write!(text, "{self}"),
            },
            _ => write!(text, "{self}"),
        }
    }
}

/// Spark's timestamps.
impl Value for Int96 {
    fn write(&self, _: Meaning, text: &mut String) -> fmt::Result {
        self.to_micros().write(Meaning::Moment { unit: 1000 }, text)
    }
}

impl Value for ByteArray {
    fn write(&self, meaning: Meaning, text: &mut String) -> fmt::Result {
        let bytes = self.data();
        if let Some(half) = self.float(meaning) {
            return half.write(meaning, text);
        }
        if let Meaning::Decimal { scale } = meaning
            && let Some(digits) = big_endian(bytes)
        {
            return write_decimal(digits, scale, text);
        }
        // Old programs do not mark their strings.
        let is_text = || !bytes.contains(&0) && str::from_utf8(bytes).is_ok();
        match meaning {
            _ if meaning == Meaning::Text || (meaning == Meaning::Plain && is_text()) => {
                text.write_str(str::from_utf8(bytes).map_err(|_| fmt::Error)?)
            }
            _ => bytes.iter().enumerate().try_for_each(|(index, byte)| {
                if meaning == Meaning::Uuid && [4, 6, 8, 10].contains(&index) {
                    text.push('-');
                } else if index == 0 && meaning != Meaning::Uuid {
                    text.push_str("0x");
                }
                write!(text, "{byte:02x}")
            }),
        }
    }

    fn float(&self, meaning: Meaning) -> Option<f32> {
        let bytes = self.data().try_into().ok()?;
        (meaning == Meaning::Half).then(|| f16::from_le_bytes(bytes).to_f32())
    }
}

impl Value for FixedLenByteArray {
    fn write(&self, meaning: Meaning, text: &mut String) -> fmt::Result {
        (**self).write(meaning, text)
    }

    fn float(&self, meaning: Meaning) -> Option<f32> {
        (**self).float(meaning)
    }
}

/// A number in two's complement, unless it has over 38 digits.
fn big_endian(bytes: &[u8]) -> Option<i128> {
    let (first, rest) = bytes.split_first()?;
    rest.iter()
        .try_fold(first.cast_signed().into(), |sum: i128, &byte| {
            sum.checked_mul(256)?.checked_add(byte.into())
        })
}

/// Zeros at the end are left out, as they are from a float.
fn write_decimal(digits: i128, scale: u8, text: &mut String) -> fmt::Result {
    let (sign, scale) = (if digits < 0 { "-" } else { "" }, usize::from(scale));
    let padded = format!("{:01$}", digits.unsigned_abs(), scale + 1);
    let (whole, fraction) = padded.split_at(padded.len() - scale);
    match fraction.trim_end_matches('0') {
        "" => write!(text, "{sign}{whole}"),
        fraction => write!(text, "{sign}{whole}.{fraction}"),
    }
}
