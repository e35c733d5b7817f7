//! Numbers with a decimal point or a decimal comma, and perhaps thousands separators.

use std::fmt::{self, Debug, Display};

use super::Row;
use crate::error::{Error, Result, quoted};
use crate::{Setting, settings};

/// Reads the numbers of one file, which has one decimal mark throughout.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Numbers {
    /// Unknown until a number shows it.
    mark: Option<char>,
}

impl Numbers {
    /// Takes the decimal mark from the option, or else from a sample of `cells`.
    pub fn guess<'a>(
        cells: impl Iterator<Item = (u64, &'a str)>,
        option: Option<char>,
        separator: char,
    ) -> Result<Self> {
        if option.is_some_and(|mark| mark != '.' && mark != ',') {
            let cause = "must be a point or a comma";
            return Err(Error::about(&[settings::DECIMAL], cause));
        } else if option.is_some() {
            return Ok(Self { mark: option });
        }
        let (mut unclear_point, mut unclear_comma, mut whole) = (None, None, false);
        for (line, cell) in cells {
            match (parse_with(cell, '.'), parse_with(cell, ',')) {
                (Some(_), None) => return Ok(Self { mark: Some('.') }),
                (None, Some(_)) => return Ok(Self { mark: Some(',') }),
                (None, None) => {}
                _ if cell.contains('.') => _ = unclear_point.get_or_insert((line, cell)),
                _ if cell.contains(',') => _ = unclear_comma.get_or_insert((line, cell)),
                _ => whole = true,
            }
        }
        // Semicolons come from spreadsheets that write 1,5 and 1.500, but from other programs too.
        let continental = separator == ';';
        match (unclear_point, unclear_comma) {
            (None, None) => Ok(Self::default()),
            (Some(_), None) if !(continental && whole) => Ok(Self { mark: Some('.') }),
            (None, Some(_)) if continental && !whole => Ok(Self { mark: Some(',') }),
            (_, Some((line, cell))) | (Some((line, cell)), _) => Err(ambiguous(cell).on_line(line)),
        }
    }

    /// For formats that allow only a decimal point.
    pub fn with_point() -> Self {
        Self { mark: Some('.') }
    }

    pub fn has_decimal_commas(self) -> bool {
        self.mark == Some(',')
    }

    /// The value in `column`: as it is stored, or else as it is written.
    #[inline]
    pub fn read(&mut self, row: &Row, column: usize) -> Result<f64> {
        (row.number(column)).map_or_else(|| self.parse(row.cell(column)), Ok)
    }

    /// The value of `cell`, which may be infinite or NaN.
    pub fn parse(&mut self, cell: &str) -> Result<f64> {
        if let Some(value) = self.mark.and_then(|mark| parse_with(cell, mark)) {
            return Ok(value);
        }
        if let Ok(whole) = cell.parse::<u32>() {
            return Ok(whole.into());
        }
        let (mark, value) = match (parse_with(cell, '.'), parse_with(cell, ',')) {
            (None, None) if cell.is_empty() => return Err(Error::new("a number is missing")),
            (None, None) => return Err(Error::new(format!("{} is not a number", quoted(cell)))),
            _ if self.mark.is_some() => {
                let cause = quoted(cell) + " has another decimal mark than the numbers before it";
                let remedy = "use one mark throughout, or name it with {}";
                return Err(Error::new(cause).advise(remedy, &[settings::DECIMAL]));
            }
            (Some(_), Some(_)) if cell.contains(',') => return Err(ambiguous(cell)),
            (Some(value), _) => (cell.contains('.').then_some('.'), value),
            (None, Some(value)) => (Some(','), value),
        };
        self.mark = mark;
        Ok(value)
    }
}

fn ambiguous(cell: &str) -> Error {
    let marks = [Setting::word("decimal", "."), Setting::word("decimal", ",")];
    Error::new(quoted(cell) + " may have a decimal mark or a thousands separator")
        .advise("say which with {} or {}", &marks)
}

/// Whether `cell` is a number in digits, under either decimal mark. `Nan` and `Inf` may be names.
pub(crate) fn is_number(cell: &str) -> bool {
    cell.bytes().any(|byte| byte.is_ascii_digit())
        && !cell.contains(' ')
        && (parse_with(cell, '.').is_some() || parse_with(cell, ',').is_some())
}

/// Whether `cell` belongs in a column of numbers, though it may be no usable one.
pub(crate) fn is_value(cell: &str) -> bool {
    let missing = ["", "na", "n/a", "#n/a", "null", "none", "-", "?"];
    parse_with(cell, '.').is_some()
        || parse_with(cell, ',').is_some()
        || missing.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// `True` or `false`, in any letter case.
pub(crate) fn truth(cell: &str) -> Option<bool> {
    let is = |word| cell.eq_ignore_ascii_case(word);
    (is("true") || is("false")).then(|| is("true"))
}

/// Whether `text` starts with what a spreadsheet writes for a failed formula.
pub(crate) fn is_spreadsheet_error(text: &str) -> bool {
    let errors = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"];
    errors.iter().any(|error| text.starts_with(error))
}

pub(crate) fn is_integer(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `cells` count up from `first`.
pub(crate) fn counts_from<'a>(first: usize, cells: impl Iterator<Item = &'a str>) -> bool {
    (cells.zip(first..)).all(|(cell, number)| cell.parse() == Ok(number))
}

/// Whether `cells` count up from 0 or 1.
pub(crate) fn counts_up<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    counts_from(0, cells.clone()) || counts_from(1, cells)
}

pub(crate) fn parse_with(cell: &str, mark: char) -> Option<f64> {
    if (mark == '.' || !cell.contains('.'))
        && let Ok(value) = cell.parse()
    {
        return Some(value);
    }
    let (sign, unsigned) = match cell.strip_prefix(['-', '−']) {
        Some(unsigned) => (-1.0, unsigned),
        None => (1.0, cell.strip_prefix('+').unwrap_or(cell)),
    };
    let (whole, fraction) = unsigned.split_once(mark).unwrap_or((unsigned, ""));
    let mut groups = whole.split([',', '.', ' ', '\'', '’', '\u{A0}', '\u{202F}']);
    let mut digits = groups.next()?.to_owned();
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let may_lead = (1..=3).contains(&digits.len()) && !digits.starts_with('0');
    for group in groups {
        if !(may_lead && group.len() == 3 && is_integer(group)) {
            return None;
        }
        digits.push_str(group);
    }
    Some(sign * format!("{digits}.{fraction}").parse::<f64>().ok()?)
}

/// A mistyped number in the first row must not turn that row into a header.
pub(crate) fn could_name_column(cell: &str) -> bool {
    let has_fraction = (cell.split(' ')).any(|word| is_number(word) && word.contains(['.', ',']));
    !is_value(cell)
        && !is_spreadsheet_error(cell)
        && !has_fraction
        && !cell.starts_with(char::is_numeric)
}

/// A stored number as text. A whole one has no `.0`, since ids are often stored as floats. NaN is a
/// missing cell.
pub(super) struct Float<T>(pub T);

impl<T: Copy + Into<f64> + Debug> Display for Float<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.into() {
            value if value.is_nan() => Ok(()),
            value if value.fract() == 0.0 && value.abs() < 1e19 => {
                Display::fmt(&(value as i128), formatter)
            }
            _ => Debug::fmt(&self.0, formatter),
        }
    }
}
