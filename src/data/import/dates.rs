//! Dates and instants as files spell them. Nothing is guessed: 05/01/2025 needs a format.

use std::{str::FromStr, sync::LazyLock};

use chrono::{
    Datelike, NaiveDate,
    format::{Item, Parsed, StrftimeItems, parse_and_remainder},
};
use jiff::{
    Timestamp,
    tz::{Offset, TimeZone},
};

use super::{CsvOptions, times};
use crate::domain::{Day, Instant, Invalid, quoted};

pub enum When {
    /// As written, whatever local time follows it.
    Date(Day),
    /// To be dated in its user's zone.
    Instant(Instant),
}

/// A strftime pattern.
#[derive(Clone)]
pub struct DateFormat(Vec<Item<'static>>);

impl FromStr for DateFormat {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let items = StrftimeItems::new(text).parse_to_owned().ok().filter(|_| text.contains('%'));
        items.map(Self).ok_or("it is not a strftime pattern, such as %d/%m/%Y")
    }
}

impl DateFormat {
    pub fn all(patterns: &[&str]) -> Vec<Self> {
        patterns
            .iter()
            .map(|pattern| pattern.parse().expect("the built-in patterns are valid"))
            .collect()
    }

    /// Reads the start of the text on top of `known`, and returns the rest.
    pub fn read<'a>(&self, known: &Parsed, text: &'a str) -> Option<(Parsed, &'a str)> {
        let mut parsed = known.clone();
        let rest = parse_and_remainder(&mut parsed, text, self.0.iter()).ok()?;
        Some((parsed, rest))
    }
}

static YEAR_FIRST: LazyLock<Vec<DateFormat>> = LazyLock::new(|| {
    DateFormat::all(&[
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y.%m.%d",
        "%Y. %m. %d.",
        "%Y 년 %m 월 %d 일",
        "%Y 年 %m 月 %d 日",
        "%Y 年 %m 月 %d 号",
        "%Y%m%d",
    ])
});
static NAMED_MONTH: LazyLock<Vec<DateFormat>> = LazyLock::new(|| {
    DateFormat::all(&[
        "%d %B %Y",
        "%d-%B-%Y",
        "%B %d, %Y",
        "%B %d %Y",
        "%A, %B %d, %Y",
        "%A, %d %B %Y",
    ])
});

/// How this file's dates are read.
pub struct Dates {
    format: Option<DateFormat>,
    /// Of the times that have no offset.
    zone: Option<TimeZone>,
}

impl Dates {
    pub fn new(options: &CsvOptions) -> Self {
        Self { format: options.date_format.clone(), zone: options.file_time_zone.clone() }
    }

    pub fn read(&self, text: &str) -> Result<When, Invalid> {
        self.recognise(text).ok_or_else(|| {
            let advice = match self.format {
                Some(_) => "it does not fit --date-format, or is not on the calendar",
                None if text.len() == 5 && text.parse::<u32>().is_ok() => "it may be a spreadsheet's day number; format the column as a date and save it again",
                None if starts_with_year(text) => "it is not on the calendar, or needs --date-format",
                None => "say how it is written with --date-format, such as %d/%m/%Y or %m/%d/%Y",
            };
            Invalid(format!("cannot read the date {}: {advice}", quoted(text)))
        })
    }

    /// Whether it reads as a day of our times, and is not just any long number.
    pub fn could_be_recent(&self, text: &str) -> bool {
        let date = match self.recognise(text) {
            Some(When::Date(date)) => date,
            Some(When::Instant(instant)) => instant.latest_date(),
            None => return false,
        };
        date >= Day::FIRST && date.month().year() < 2100
    }

    fn recognise(&self, text: &str) -> Option<When> {
        if let Some(when) = self.format.as_ref().and_then(|format| self.spelled(text, format)) {
            return Some(when);
        }
        if let Some(date) = Day::read(text) {
            return Some(When::Date(date));
        }
        let formats = if starts_with_year(text) { &YEAR_FIRST } else { &NAMED_MONTH };
        unix_time(text).or_else(|| formats.iter().find_map(|format| self.spelled(text, format)))
    }

    /// A date in this format, then perhaps a time, then perhaps an offset.
    fn spelled(&self, text: &str, format: &DateFormat) -> Option<When> {
        let (parsed, rest) = format.read(&Parsed::new(), text)?;
        let parsed = times::read(parsed, rest)?;
        if let Some(seconds) = parsed.timestamp() {
            return Some(When::Instant(seconds.into()));
        }
        // A two-digit year fits %Y too, and could as well be a day.
        let date: NaiveDate = parsed.to_naive_date().ok().filter(|date| date.year() >= 1000)?;
        let clock = || Some(date.and_time(parsed.to_naive_time().ok()?).and_utc().timestamp());
        let seconds = match (parsed.offset(), &self.zone) {
            (Some(offset), _) => clock()? - i64::from(offset),
            (None, Some(zone)) if parsed.hour_mod_12().is_some() => {
                let clock = Offset::UTC.to_datetime(Timestamp::from_second(clock()?).ok()?);
                zone.to_timestamp(clock).ok()?.as_second()
            }
            (None, _) => return Day::new(date.year(), date.month(), date.day()).map(When::Date),
        };
        Some(When::Instant(seconds.into()))
    }
}

/// Seven digits, as in 2025115, could be January or November.
fn starts_with_year(text: &str) -> bool {
    matches!(text.bytes().take_while(u8::is_ascii_digit).count(), 4 | 8 | 14)
}

/// Seconds have 9 or 10 digits from 1973 to 2286, and milliseconds three more.
fn unix_time(text: &str) -> Option<When> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let number: i64 =
        whole.parse().ok().filter(|_| fraction.bytes().all(|byte| byte.is_ascii_digit()))?;
    match whole.len() {
        9 | 10 => Some(When::Instant(number.into())),
        13 => Some(When::Instant((number / 1_000).into())),
        _ => None,
    }
}
