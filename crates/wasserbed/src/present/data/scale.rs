//! Whether a column is coloured by a scale, and by which values: numbers, dates, prices or percentages.

use std::collections::HashSet;

use wasserbed_io::{Declared, ItemColumn, is_gap, parse_number, quote};

use super::dates::{self, Order};
use crate::{Error, Result};

/// Whole numbers that repeat are classes if there are up to this many, or the larger number if
/// their column's name says so or it has none.
const FEW_CLASSES: usize = 20;
const MANY_CLASSES: usize = 200;
const SIGNS: [char; 16] = [
    '%', '‰', '$', '€', '£', '¥', '₹', '₩', '₽', '₺', '₪', '₫', '₱', '₴', '₦', '฿',
];
const CURRENCIES: [&str; 22] = [
    "USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "NZD", "CNY", "INR", "SEK", "NOK", "DKK",
    "PLN", "CZK", "BRL", "MXN", "kr", "kr.", "zł", "Kč", "円",
];

/// The values of a column that is coloured by a scale.
#[derive(Clone, Debug)]
pub struct Scale {
    /// One for each row; NaN for a gap.
    pub values: Vec<f64>,
    unit: Unit,
}

#[derive(Clone, Copy, Debug)]
enum Unit {
    None,
    /// Seconds since 1970, and how many lie between the first date and the last.
    Date {
        span: f64,
    },
    /// A currency or a percent sign, which each cell has.
    Written,
}

impl Scale {
    /// `None` for classes or text. A column that is mostly of one kind, but not wholly, is an error.
    pub(super) fn of(
        column: &ItemColumn,
        lines: &[u64],
        decimal: Option<char>,
    ) -> Result<Option<Self>> {
        if let Some(Declared::Classes(_)) = column.declared {
            return Ok(None);
        }
        let cells = Cells { column, lines };
        let Some(numbers) = &column.numbers else {
            return Ok(cells.dates()?.or(cells.amounts(decimal)?));
        };
        if cells
            .filled()
            .all(|cell| dates::compact_seconds(cell).is_some())
        {
            return Ok(cells
                .values(dates::compact_seconds, "date")?
                .map(Self::of_dates));
        }
        if column.declared != Some(Declared::Quantities) && cells.are_classes() {
            return Ok(None);
        }
        let (values, unit) = (numbers.clone()?, Unit::None);
        Ok(Some(Self { values, unit }))
    }

    fn of_dates(values: Vec<f64>) -> Self {
        let ends = [f64::min, f64::max].map(|end| values.iter().copied().fold(f64::NAN, end));
        let unit = Unit::Date {
            span: ends[1] - ends[0],
        };
        Self { values, unit }
    }

    pub fn is_of_dates(&self) -> bool {
        matches!(self.unit, Unit::Date { .. })
    }

    /// What the legend says for the value of `row`, unless that is a plain number.
    pub fn spell(&self, column: &ItemColumn, row: usize) -> Option<String> {
        match self.unit {
            Unit::None => None,
            Unit::Date { span } => Some(dates::spell(self.values[row], span)),
            Unit::Written => Some(column.cells[row].clone()),
        }
    }
}

struct Cells<'a> {
    column: &'a ItemColumn,
    lines: &'a [u64],
}

impl Cells<'_> {
    fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        let cells = self.column.cells.iter().map(String::as_str);
        cells.filter(|cell| !is_gap(cell))
    }

    fn are_classes(&self) -> bool {
        let is_named = self.column.is_named_as_classes;
        let distinct = HashSet::<_>::from_iter(self.filled()).len();
        let is_whole = |cell: &str| {
            cell.contains(char::is_alphabetic) && cell.parse::<f64>().is_err()
                || cell.trim_end_matches(".0").parse::<i64>().is_ok()
        };
        distinct <= if is_named { MANY_CLASSES } else { FEW_CLASSES }
            && (is_named || 2 * distinct <= self.filled().count())
            && self.filled().all(is_whole)
    }

    /// `None` unless `read` takes most of the first cells. It must then take all.
    fn values(&self, read: impl Fn(&str) -> Option<f64>, kind: &str) -> Result<Option<Vec<f64>>> {
        let first = self.filled().take(200);
        if 2 * first.clone().filter_map(&read).count() <= first.count() {
            return Ok(None);
        }
        let value = |(cell, line): (&String, &u64)| match read(cell) {
            None if !is_gap(cell) => {
                let (cell, name) = (
                    quote(&String::from_iter(cell.chars().take(40))),
                    quote(&self.column.name),
                );
                let cause = format!("{cell} on line {line} is no {kind} like the others of {name}");
                Err(Error::data(cause).with("correct the cell, or empty it"))
            }
            value => Ok(value.unwrap_or(f64::NAN)),
        };
        let cells = self.column.cells.iter().zip(self.lines);
        cells.map(value).collect::<Result<_>>().map(Some)
    }

    fn dates(&self) -> Result<Option<Scale>> {
        let read = |order| self.values(|cell| dates::seconds(cell, order), "date");
        let differ = |a: &[f64], b: &[f64]| a.iter().zip(b).any(|(a, b)| a.total_cmp(b).is_ne());
        match (read(Order::DayFirst), read(Order::MonthFirst)) {
            (Ok(Some(a)), Ok(Some(b))) if differ(&a, &b) => {
                let name = quote(&self.column.name);
                let cause = format!("the dates of {name} may have the day or the month first");
                Err(Error::data(cause).with("write them with the year first, as in 2024-02-29"))
            }
            (Ok(Some(values)), _) | (_, Ok(Some(values))) => Ok(Some(Scale::of_dates(values))),
            (Err(error), _) | (_, Err(error)) => Err(error),
            _ => Ok(None),
        }
    }

    /// Prices in one currency, or percentages.
    fn amounts(&self, decimal: Option<char>) -> Result<Option<Scale>> {
        let Some((unit, _)) = self.filled().take(200).find_map(split_unit) else {
            return Ok(None);
        };
        let numbers = || self.filled().filter_map(split_unit).map(|split| split.1);
        let fits = |mark| {
            numbers()
                .filter_map(|number| parse_number(&number, mark))
                .count()
        };
        let mark = decimal.unwrap_or_else(|| match fits('.').cmp(&fits(',')) {
            std::cmp::Ordering::Greater => '.',
            std::cmp::Ordering::Less => ',',
            // Each mark has three digits after it: thousands in a price, and decimals in a percentage.
            _ if unit == "%" && numbers().any(|number| number.contains(',')) => ',',
            _ if unit == "%" || numbers().any(|number| number.contains(',')) => '.',
            _ if numbers().any(|number| !number.contains('.')) => ',',
            _ => '.',
        });
        let read = |cell: &str| {
            let (_, number) = split_unit(cell).filter(|split| split.0 == unit)?;
            parse_number(&number, mark)
        };
        let kind = if unit == "%" { "percentage" } else { "price" };
        let unit = Unit::Written;
        Ok(self
            .values(read, kind)?
            .map(|values| Scale { values, unit }))
    }
}

/// The unit and the number of `$5`, `-US$ 5`, `$-5`, `($5)`, `5,00 €` or `5%`.
fn split_unit(cell: &str) -> Option<(&str, String)> {
    let in_brackets = cell.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let (sign, rest) = match in_brackets.or(cell.strip_prefix(['-', '−'])) {
        Some(rest) => ("-", rest),
        None => ("", cell.strip_prefix('+').unwrap_or(cell)),
    };
    let start = rest.find(|letter: char| letter.is_ascii_digit() || "-−".contains(letter))?;
    let end = rest.rfind(|letter: char| letter.is_ascii_digit())? + 1;
    let start = start - usize::from(rest[..start].ends_with('.') && !rest.starts_with("kr"));
    let unit = match (rest[..start].trim(), rest[end..].trim()) {
        ("", unit) | (unit, "") => unit,
        _ => return None,
    };
    let is_sign =
        unit.ends_with(SIGNS) && unit.chars().count() <= 3 && !unit.starts_with(['<', '>']);
    let number = format!("{sign}{}", rest.get(start..end)?);
    (is_sign || CURRENCIES.contains(&unit)).then_some((unit, number))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(cells: &str) -> Result<Option<String>> {
        let column = ItemColumn {
            at: 0,
            name: "it".into(),
            is_named_as_classes: false,
            declared: None,
            cells: cells.split('|').map(String::from).collect(),
            numbers: None,
        };
        let scale = Scale::of(&column, &[2, 3, 4, 5], None)?;
        Ok(scale.map(|scale| format!("{:?}", scale.values)))
    }

    #[test]
    fn prices_and_percentages_have_values() {
        for (cells, expected) in [
            ("$1,200.50|-$3|($4)|n/a", "[1200.5, -3.0, -4.0, NaN]"),
            ("$1,200|$950|$.50", "[1200.0, 950.0, 0.5]"),
            ("1.200,50 €|3 €|-0,5 €", "[1200.5, 3.0, -0.5]"),
            ("1.200 €|950 €", "[1200.0, 950.0]"),
            ("€1.859|€1.799", "[1.859, 1.799]"),
            ("USD 5|USD -7.25", "[5.0, -7.25]"),
            ("12.5%|+3 %||0.125%", "[12.5, 3.0, NaN, 0.125]"),
            ("12,125%|3%", "[12.125, 3.0]"),
        ] {
            assert_eq!(values(cells).unwrap().as_deref(), Some(expected), "{cells}");
        }
        for classes in ["$|$$|$$$", "0-10%|10-20%", "A1|B2", "$5-$10|$10-$20|<$5"] {
            assert_eq!(values(classes).unwrap(), None, "{classes}");
        }
    }

    #[test]
    fn a_column_shows_whether_the_day_comes_first() {
        let days = Some("[86400.0, 1036800.0]");
        assert_eq!(values("02/01/1970|13/01/1970").unwrap().as_deref(), days);
        assert_eq!(values("01/02/1970|01/13/1970").unwrap().as_deref(), days);
    }

    #[test]
    fn what_would_be_misread_is_refused() {
        for (cells, cause) in [
            ("01/02/2024|03/04/2024", "the day or the month first"),
            ("13/02/2024|03/04/2024|02/13/2024", "is no date"),
            ("2024-01-02|2024-01-03|soon", "line 4"),
            ("$5|$6|€7", "line 4 is no price"),
        ] {
            let error = values(cells).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
