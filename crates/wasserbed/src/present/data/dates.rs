//! Dates, with or without a time of day, in their usual spellings.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime};

/// Those that no one reads in two ways. `%B` also takes a month's short name.
const PLAIN: [&str; 17] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y年%m月%d日",
    "%d.%m.%Y",
    "%d %B %Y",
    "%d %B, %Y",
    "%d-%B-%Y",
    "%d/%B/%Y",
    "%d%B%Y",
    "%B %d, %Y",
    "%B %d %Y",
    "%A, %d %B %Y",
    "%A, %B %d, %Y",
    "%d-%B-%y",
    "%d %B %y",
    "%Y-%B-%d",
];
const MONTHS: [&str; 5] = ["%d %Y-%m", "%d %Y/%m", "%d %m/%Y", "%d %B %Y", "%d %B-%Y"];
const DAY_FIRST: [&str; 4] = ["%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y", "%d-%m-%y"];
const MONTH_FIRST: [&str; 4] = ["%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y", "%m-%d-%y"];
const TIMES: [&str; 4] = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];

/// Which comes first in `01/02/2024`.
#[derive(Clone, Copy)]
pub(super) enum Order {
    DayFirst,
    MonthFirst,
}

/// The seconds since 1970 by the clock that `cell` was written by, or in UTC if it has an offset.
pub(super) fn seconds(cell: &str, order: Order) -> Option<f64> {
    if cell.len() > 48 || !cell.contains(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    let numeric = match order {
        Order::DayFirst => DAY_FIRST,
        Order::MonthFirst => MONTH_FIRST,
    };
    let day = PLAIN
        .iter()
        .chain(&numeric)
        .find_map(|format| parse(cell, format));
    let month = || {
        MONTHS
            .iter()
            .find_map(|format| parse(&format!("1 {cell}"), format))
    };
    Some(day.or_else(month)?.and_utc().timestamp_millis() as f64 / 1e3)
}

fn parse(cell: &str, format: &str) -> Option<NaiveDateTime> {
    let (date, rest) = NaiveDate::parse_and_remainder(cell, format).ok()?;
    // `%Y` takes any number of digits, and so would take a day, or a part of a version number.
    if !(1000..=9999).contains(&date.year()) {
        return None;
    }
    if rest.is_empty() {
        return Some(date.into());
    }
    let rest = rest.strip_prefix(['T', ' ', ','])?.trim_start();
    let time = |format: &&str| NaiveTime::parse_and_remainder(rest, format).ok();
    let (time, zone) = TIMES.iter().find_map(time)?;
    match zone.trim() {
        "" | "Z" | "UTC" | "GMT" => Some(date.and_time(time)),
        offset => date.and_time(time).checked_sub_offset(offset.parse().ok()?),
    }
}

/// The same for `20240229`, which is also a number.
pub(super) fn compact_seconds(cell: &str) -> Option<f64> {
    let date = NaiveDate::parse_from_str(cell, "%Y%m%d").ok()?;
    let is_likely = cell.len() == 8 && (1900..2100).contains(&date.year());
    is_likely.then(|| NaiveDateTime::from(date).and_utc().timestamp() as f64)
}

/// With the year first, and as much of the time of day as a scale that spans `span` seconds needs.
pub(super) fn spell(seconds: f64, span: f64) -> String {
    let format = match span {
        0.0 | 86_400.0.. => "%Y-%m-%d",
        600.0.. => "%Y-%m-%d %H:%M",
        _ => "%Y-%m-%d %H:%M:%S",
    };
    let moment = DateTime::from_timestamp(seconds.floor() as i64, 0).unwrap_or_default();
    moment.format(format).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_give_one_moment() {
        let read = |cell| seconds(cell, Order::DayFirst).map(|seconds| spell(seconds, 1.0));
        let days = "2024-02-09|2024/2/9|09.02.2024|9 Feb 2024|09-Feb-24|February 9, 2024|09/02/2024|9/2/24|Fri, 09 Feb 2024";
        for cell in days.split('|') {
            assert_eq!(read(cell).as_deref(), Some("2024-02-09 00:00:00"), "{cell}");
        }
        let times =
            "2024-02-09T13:05:00Z|2024-02-09 13:05|2024-02-09 14:05:00.25+01:00|9/2/2024 1:05 PM";
        for cell in times.split('|') {
            assert_eq!(read(cell).as_deref(), Some("2024-02-09 13:05:00"), "{cell}");
        }
        for cell in ["2024-02", "Feb 2024", "02/2024"] {
            assert_eq!(read(cell).as_deref(), Some("2024-02-01 00:00:00"), "{cell}");
        }
        for cell in [
            "1.2.10",
            "2024-02-30",
            "2024-02-09 and later",
            "May",
            "10-20",
            "3/4",
        ] {
            assert_eq!(read(cell), None, "{cell}");
        }
    }
}
