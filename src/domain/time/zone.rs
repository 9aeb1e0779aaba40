//! Instants, time zones, and the rule that turns them into dates. Zones come from jiff's bundled
//! database, so that every server agrees whatever its system has installed.

use std::{fmt, str::FromStr, time::Duration};

use jiff::{
    Timestamp, civil,
    tz::{AmbiguousOffset, TimeZone},
};
use serde::{Deserialize, Serialize};

use super::{Day, Month};
use crate::domain::{Invalid, quoted};

/// Whole seconds since 1970, within the years that a [`Day`] can name in any zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "i64")]
pub struct Instant(i64);

impl Instant {
    pub fn unix_seconds(self) -> i64 {
        self.0
    }

    pub fn plus(self, duration: Duration) -> Self {
        self.0.saturating_add_unsigned(duration.as_secs()).into()
    }

    pub fn minus(self, duration: Duration) -> Self {
        self.0.saturating_sub_unsigned(duration.as_secs()).into()
    }

    pub fn date_in_utc(self) -> Day {
        const UNIX_DAY_OF_FIRST: i64 = 14_610;
        Day::FIRST.shifted((self.0.div_euclid(86_400) - UNIX_DAY_OF_FIRST) as i32)
    }

    /// The latest date that any clock on Earth shows.
    pub fn latest_date(self) -> Day {
        DayRule::default().latest_date(self)
    }

    fn timestamp(self) -> Timestamp {
        Timestamp::from_second(self.0).expect("an instant is within jiff's range")
    }
}

impl From<i64> for Instant {
    fn from(unix_seconds: i64) -> Self {
        const YEAR_1: i64 = -62_135_596_800;
        const YEAR_9999: i64 = 253_370_764_800;
        Self(unix_seconds.clamp(YEAR_1, YEAR_9999))
    }
}

impl FromStr for Instant {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let parsed = text.parse::<Timestamp>();
        let invalid = |_| Invalid(format!("{} is not an RFC 3339 instant", quoted(text)));
        Ok(parsed.map_err(invalid)?.as_second().into())
    }
}

impl fmt::Display for Instant {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.timestamp().fmt(out)
    }
}

/// An IANA time zone.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Zone(TimeZone);

impl Zone {
    pub fn name(&self) -> &str {
        self.0.iana_name().unwrap_or("UTC")
    }
}

impl Default for Zone {
    fn default() -> Self {
        Self(TimeZone::UTC)
    }
}

impl PartialEq for Zone {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl FromStr for Zone {
    type Err = Invalid;

    fn from_str(name: &str) -> Result<Self, Invalid> {
        let zone = TimeZone::get(name).ok().filter(|zone| !zone.is_unknown());
        zone.map(Self).ok_or_else(|| {
            Invalid(format!("{} is not an IANA time zone, such as Asia/Shanghai", quoted(name)))
        })
    }
}

impl TryFrom<String> for Zone {
    type Error = Invalid;

    fn try_from(name: String) -> Result<Self, Invalid> {
        name.parse()
    }
}

impl From<Zone> for String {
    fn from(zone: Zone) -> Self {
        zone.name().to_owned()
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// A user's current date, and when it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Today {
    pub date: Day,
    pub ends_at: Instant,
}

impl Today {
    /// No two zones are more than two dates apart, so this must come from a wrong clock.
    pub fn is_far_ahead_of(self, date: Day) -> bool {
        self.date.days_since(date) > 2
    }
}

/// When dates turn: as the clock in `zone` first reads `start_hour` or later.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DayRule {
    pub zone: Zone,
    pub start_hour: u8,
}

impl DayRule {
    pub fn in_zone(&self, zone: &Zone) -> Self {
        Self { zone: zone.clone(), start_hour: self.start_hour }
    }

    pub fn date_at(&self, instant: Instant) -> Day {
        self.today(instant).date
    }

    /// The earliest date that is still today anywhere on Earth.
    pub fn earliest_date(&self, instant: Instant) -> Day {
        self.in_zone(&Zone::default()).date_at((instant.0 - 12 * 3600).into())
    }

    /// The latest date that has begun anywhere on Earth.
    pub fn latest_date(&self, instant: Instant) -> Day {
        self.in_zone(&Zone::default()).date_at((instant.0 + 14 * 3600).into())
    }

    pub fn today(&self, instant: Instant) -> Today {
        let clock = self.zone.0.to_datetime(instant.timestamp());
        let mut date = Day::new(clock.year().into(), clock.month() as u32, clock.day() as u32)
            .expect("an instant has a date in every zone");
        if (clock.hour() as u8) < self.start_hour {
            date = date.previous();
        }
        let mut ends_at = self.end_of(date);
        // A clock that was set back over the turn reads an earlier date than has begun.
        while ends_at <= instant {
            date = date.next();
            ends_at = self.end_of(date);
        }
        Today { date, ends_at }
    }

    pub fn end_of(&self, date: Day) -> Instant {
        let (next, zone) = (date.next(), &self.zone.0);
        let (year, month) = (next.month().year() as i16, next.month().number() as i8);
        let turn = civil::Date::new(year, month, next.number() as i8)
            .unwrap_or(civil::Date::MAX)
            .at(self.start_hour as i8, 0, 0, 0);
        let turn = zone.to_ambiguous_timestamp(turn);
        let skipped = matches!(turn.offset(), AmbiguousOffset::Gap { .. });
        let earlier = turn.earlier().unwrap_or(Timestamp::MAX);
        // Where the clock jumps over the turn, the jump is when it first reads later.
        let jump = skipped.then(|| zone.following(earlier).next()).flatten();
        // Not clamped, so that every instant has a later end of day.
        Instant(jump.map_or(earlier, |jump| jump.timestamp()).as_second())
    }
}

/// One reading of the clock, with the server's date at that instant.
#[derive(Clone, Debug)]
pub struct Now {
    pub instant: Instant,
    pub rule: DayRule,
    pub today: Today,
}

impl Now {
    pub fn new(instant: Instant, rule: &DayRule) -> Self {
        Self { instant, rule: rule.clone(), today: rule.today(instant) }
    }

    /// The server's month, which is nearly always a user's too.
    pub fn month(&self) -> Month {
        self.today.date.month()
    }

    /// The first date that has not begun in any zone.
    pub fn first_new_date(&self) -> Day {
        self.rule.latest_date(self.instant).next()
    }
}
