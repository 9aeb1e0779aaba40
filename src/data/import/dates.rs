//! Dates and instants as files spell them. Nothing is guessed: 05/01/2025 needs a format.

use std::{str::FromStr, sync::LazyLock};

use chrono::{
    Datelike, NaiveDate, NaiveTime,
    format::{Item, Parsed, StrftimeItems, parse_and_remainder},
};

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
    fn all(patterns: &[&str]) -> Vec<Self> {
        patterns
            .iter()
            .map(|pattern| pattern.parse().expect("the built-in patterns are valid"))
            .collect()
    }

    /// Reads the start of the text on top of `known`, and returns the rest.
    fn read<'a>(&self, known: &Parsed, text: &'a str) -> Option<(Parsed, &'a str)> {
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
static TIMES: LazyLock<Vec<DateFormat>> = LazyLock::new(|| {
    DateFormat::all(&[
        "%H:%M:%S%.f",
        "%H:%M",
        "%I:%M:%S%.f %p",
        "%I:%M %p",
        "%H时%M分%S秒",
        "%H时%M分",
        "%H%M%S%.f",
    ])
});
static OFFSET: LazyLock<Vec<DateFormat>> = LazyLock::new(|| DateFormat::all(&[" %#z"]));

pub fn read(text: &str, format: Option<&DateFormat>) -> Result<When, Invalid> {
    if let Some(when) = format.and_then(|format| spelled(text, format)) {
        return Ok(when);
    }
    if let Some(date) = Day::read(text) {
        return Ok(When::Date(date));
    }
    // Seven digits, as in 2025115, could be January or November.
    let starts_with_year =
        matches!(text.bytes().take_while(u8::is_ascii_digit).count(), 4 | 8 | 14);
    // A two-digit year would fit these too, and could as well be a day.
    let has_full_year =
        |when: &When| !matches!(when, When::Date(date) if date.month().year() < 1000);
    let formats = if starts_with_year { &YEAR_FIRST } else { &NAMED_MONTH };
    let found = unix_time(text)
        .or_else(|| formats.iter().find_map(|format| spelled(text, format)).filter(has_full_year));
    found.ok_or_else(|| {
        let advice = match format {
            Some(_) => "it does not fit --date-format, or is not on the calendar",
            None if text.len() == 5 && text.parse::<u32>().is_ok() => "it may be a spreadsheet's day number; format the column as a date and save it again",
            None if starts_with_year => "it is not on the calendar, or needs --date-format",
            None => "say how it is written with --date-format, such as %d/%m/%Y or %m/%d/%Y",
        };
        Invalid(format!("cannot read the date {}: {advice}", quoted(text)))
    })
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

/// A date in this format, then perhaps a time, then perhaps an offset.
fn spelled(text: &str, format: &DateFormat) -> Option<When> {
    let (parsed, rest) = format.read(&Parsed::new(), text)?;
    let rest = rest.trim_start_matches(['T', 't', ' ', ',', '\u{a0}']);
    let with_offset = |(parsed, rest): (Parsed, &str)| match rest.trim_start() {
        "" => Some(parsed),
        "UTC" | "GMT" => OFFSET[0].read(&parsed, "Z").map(|(parsed, _)| parsed),
        offset => {
            let (parsed, rest) = OFFSET[0]
                .read(&parsed, offset.trim_start_matches("UTC").trim_start_matches("GMT"))?;
            rest.is_empty().then_some(parsed)
        }
    };
    let parsed = match rest {
        "" => parsed,
        _ => TIMES.iter().find_map(|time| with_offset(time.read(&parsed, rest)?))?,
    };
    if let Some(seconds) = parsed.timestamp() {
        return Some(When::Instant(seconds.into()));
    }
    let date: NaiveDate = parsed.to_naive_date().ok()?;
    match parsed.offset() {
        None => Day::new(date.year(), date.month(), date.day()).map(When::Date),
        Some(offset) => {
            let time: NaiveTime = parsed.to_naive_time().ok()?;
            Some(When::Instant(
                (date.and_time(time).and_utc().timestamp() - i64::from(offset)).into(),
            ))
        }
    }
}
