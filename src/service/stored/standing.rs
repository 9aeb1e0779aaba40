//! A standing, as a list of the parts that it has. The default programme's is in the account, and
//! any other is a cell of its own, with its months.

use serde::{Deserialize, Serialize};

use super::StoredToday;
use crate::{
    domain::{
        Day, Instant, Marks, Month, MonthBits, MonthPoints, Months, Pruned, PrunedDays, Span,
        Spans, Standing, StreakScore, Today, Track,
    },
    store::Result,
};

const VERSION: u8 = 1;

#[derive(Serialize, Deserialize)]
struct StoredTrack {
    parts: Vec<StandingPart>,
    first_month: Month,
    /// One for each month from the first to the last that has a day.
    bitmaps: Vec<[u8; 4]>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum StandingPart {
    /// Left out if it is the usual one.
    OpenDay(Option<StoredToday>),
    ExcusesKnown(u32),
    Freezes(i32),
    Marks {
        month: Month,
        made_up: MonthBits,
        frozen: MonthBits,
        revoked: MonthBits,
        was_full: bool,
    },
    Pauses(StoredSpans),
    /// Each summary is a count, a longest run and a last run.
    Pruned {
        kept_from: Month,
        signed: [u32; 3],
        with_revoked: [u32; 3],
    },
    PaidOnce(String),
    Owed(String),
    Amount(Day, i32),
    MonthPoints {
        month: Month,
        board_since: u32,
        points: i32,
        days: MonthBits,
    },
    WarnedOn(Day),
    StreakScore {
        length: u32,
        ends_at: Instant,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSpans(Vec<(Day, Day)>);

impl From<&Spans> for StoredSpans {
    fn from(spans: &Spans) -> Self {
        Self(spans.as_slice().iter().map(|span| (span.from, span.to)).collect())
    }
}

impl From<StoredSpans> for Spans {
    fn from(stored: StoredSpans) -> Self {
        stored.0.into_iter().filter_map(|(from, to)| Span::between(from, to).ok()).collect()
    }
}

pub fn encode(track: &Track) -> Vec<u8> {
    let mut used = track.months.loaded().iter().filter(|(_, days)| !days.is_empty());
    let first_month = used.clone().next().map_or(Month::FIRST, |&(month, _)| month);
    let last_month = used.next_back().map_or(first_month.plus(-1), |&(month, _)| month);
    let bitmap = |month| track.months.signed(month).unwrap_or_default().to_bytes();
    let bitmaps = first_month.through(last_month).map(bitmap).collect();
    let parts = parts_of(&track.standing, None);
    super::encode(VERSION, &StoredTrack { parts, first_month, bitmaps })
}

pub fn decode(bytes: Option<&[u8]>) -> Result<Track> {
    let Some(bytes) = bytes else { return Ok(Track::new(Standing::default(), Months::whole([]))) };
    let StoredTrack { parts, first_month, bitmaps } = super::decode(VERSION, bytes)?;
    let months = first_month.through(Month::LAST).zip(bitmaps);
    let months = months.map(|(month, bitmap)| (month, MonthBits::from_stored(&bitmap, month)));
    Ok(Track::new(from_parts(parts, None), Months::whole(months)))
}

pub(super) fn parts_of(standing: &Standing, usual_open_day: Option<Today>) -> Vec<StandingPart> {
    let mut parts = Vec::new();
    if standing.open_day != usual_open_day {
        parts.push(StandingPart::OpenDay(standing.open_day.map(Into::into)));
    }
    if standing.excuses_known != 0 {
        parts.push(StandingPart::ExcusesKnown(standing.excuses_known));
    }
    if standing.freezes != 0 {
        parts.push(StandingPart::Freezes(standing.freezes));
    }
    for (&month, &Marks { made_up, frozen, revoked, was_full }) in &standing.marks {
        parts.push(StandingPart::Marks { month, made_up, frozen, revoked, was_full });
    }
    if !standing.pauses.is_empty() {
        parts.push(StandingPart::Pauses((&standing.pauses).into()));
    }
    if let Some(Pruned { kept_from, signed, with_revoked }) = standing.pruned {
        let [signed, with_revoked] =
            [signed, with_revoked].map(|days| [days.count, days.longest_run, days.last_run]);
        parts.push(StandingPart::Pruned { kept_from, signed, with_revoked });
    }
    parts.extend(standing.paid_once.iter().cloned().map(StandingPart::PaidOnce));
    parts.extend(standing.owed.iter().cloned().map(StandingPart::Owed));
    for &(date, amount) in &standing.amounts {
        parts.push(StandingPart::Amount(date, amount));
    }
    for &MonthPoints { month, board_since, points, days } in &standing.month_points {
        parts.push(StandingPart::MonthPoints { month, board_since, points, days });
    }
    if let Some(date) = standing.warned_on {
        parts.push(StandingPart::WarnedOn(date));
    }
    if let Some(StreakScore { length, ends_at }) = standing.streak_score {
        parts.push(StandingPart::StreakScore { length, ends_at });
    }
    parts
}

pub(super) fn from_parts(parts: Vec<StandingPart>, usual_open_day: Option<Today>) -> Standing {
    let mut standing = Standing { open_day: usual_open_day, ..Standing::default() };
    for part in parts {
        match part {
            StandingPart::OpenDay(open_day) => standing.open_day = open_day.map(Into::into),
            StandingPart::ExcusesKnown(serial) => standing.excuses_known = serial,
            StandingPart::Freezes(freezes) => standing.freezes = freezes.max(0),
            StandingPart::Marks { month, made_up, frozen, revoked, was_full } => {
                let [made_up, frozen, revoked] =
                    [made_up, frozen, revoked].map(|days| days & MonthBits::all(month));
                standing.marks.insert(month, Marks { made_up, frozen, revoked, was_full });
            }
            StandingPart::Pauses(pauses) => standing.pauses = pauses.into(),
            StandingPart::Pruned { kept_from, signed, with_revoked } => {
                let summary = |[count, longest_run, last_run]: [u32; 3]| PrunedDays {
                    count,
                    longest_run,
                    last_run,
                };
                let (signed, with_revoked) = (summary(signed), summary(with_revoked));
                standing.pruned = Some(Pruned { kept_from, signed, with_revoked });
            }
            StandingPart::PaidOnce(key) => standing.paid_once.push(key),
            StandingPart::Owed(key) => standing.owed.push(key),
            StandingPart::Amount(date, amount) => standing.amounts.push((date, amount)),
            StandingPart::MonthPoints { month, board_since, points, days } => {
                standing.month_points.push(MonthPoints { month, board_since, points, days });
            }
            StandingPart::WarnedOn(date) => standing.warned_on = Some(date),
            StandingPart::StreakScore { length, ends_at } => {
                standing.streak_score = Some(StreakScore { length, ends_at });
            }
        }
    }
    standing
}
