//! A user's account: their profile, their standing in the default programme, and the service's own
//! books. There is one for every user, so what most users lack takes no room.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    StoredToday,
    ledger::Tail,
    standing::{self, StandingPart, StoredSpans},
    version_1,
};
use crate::{
    domain::{Day, Instant, Month, Profile, ProgrammeId, Standing, Travel, Zone},
    store::Result,
};

const VERSION: u8 = 2;

#[derive(Default)]
pub struct Account {
    pub profile: Profile,
    pub standing: Standing,
    pub books: Books,
}

/// What the service keeps of a user, and no rule needs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Books {
    /// Every write raises it, so an unchanged account means an unchanged user.
    pub revision: u32,
    /// The number of the last pass that has dealt with the user.
    pub pass: u32,
    /// The first and last of the default programme's months that were written with the account. A
    /// dump reads these with it, since they may be newer than its scan.
    pub written_months: Option<(Month, Month)>,
    pub ledger: Tail,
    /// How many settings the user has changed on this date of the server's.
    pub settings_changes: Option<(Day, u8)>,
}

#[derive(Serialize, Deserialize)]
struct StoredAccount<'a> {
    revision: u32,
    points: i32,
    open_day: Option<StoredToday>,
    /// The first, and how many follow it.
    written_months: Option<(Month, i32)>,
    #[serde(borrow)]
    parts: SmallVec<[Part<'a>; 2]>,
    standing: Vec<StandingPart>,
}

#[derive(Serialize, Deserialize)]
enum Part<'a> {
    Cards(i32),
    Zone(Zone),
    Ledger {
        chunks: u32,
        bytes: &'a [u8],
    },
    Pass(u32),
    Joined(Vec<u16>),
    Tier(&'a str),
    BoardName(&'a str),
    Blocked,
    Unlisted,
    Travel {
        excused: StoredSpans,
        last_excuse: Option<(Instant, Day)>,
        day_of_change: Option<(Day, Instant)>,
    },
    SettingsChanges(Day, u8),
}

pub fn encode(profile: &Profile, standing: &Standing, books: &Books) -> Vec<u8> {
    let stored = StoredAccount {
        revision: books.revision,
        points: profile.points,
        open_day: profile.open_day.map(Into::into),
        written_months: books
            .written_months
            .map(|(first, last)| (first, i32::from(last) - i32::from(first))),
        parts: parts_of(profile, books),
        standing: standing::parts_of(standing, profile.open_day),
    };
    super::encode(VERSION, &stored)
}

fn parts_of<'a>(profile: &'a Profile, books: &'a Books) -> SmallVec<[Part<'a>; 2]> {
    let mut parts = SmallVec::new();
    if profile.make_up_cards != 0 {
        parts.push(Part::Cards(profile.make_up_cards));
    }
    if let Some(zone) = &profile.zone {
        parts.push(Part::Zone(zone.clone()));
    }
    if books.ledger != Tail::default() {
        parts.push(Part::Ledger { chunks: books.ledger.chunks, bytes: &books.ledger.bytes });
    }
    if books.pass != 0 {
        parts.push(Part::Pass(books.pass));
    }
    if !profile.joined.is_empty() {
        parts.push(Part::Joined(profile.joined.iter().map(|id| id.0).collect()));
    }
    if let Some(tier) = &profile.tier {
        parts.push(Part::Tier(tier));
    }
    if let Some(name) = &profile.board_name {
        parts.push(Part::BoardName(name));
    }
    if profile.is_blocked {
        parts.push(Part::Blocked);
    }
    if profile.is_unlisted {
        parts.push(Part::Unlisted);
    }
    if profile.travel != Travel::default() {
        let Travel { ref excused, last_excuse, day_of_change } = profile.travel;
        parts.push(Part::Travel { excused: excused.into(), last_excuse, day_of_change });
    }
    if let Some((date, count)) = books.settings_changes {
        parts.push(Part::SettingsChanges(date, count));
    }
    parts
}

pub fn decode(bytes: Option<&[u8]>) -> Result<Account> {
    let Some(bytes) = bytes else { return Ok(Account::default()) };
    if bytes.first() == Some(&version_1::VERSION) {
        return version_1::account(bytes);
    }
    let stored: StoredAccount<'_> = super::decode(VERSION, bytes)?;
    let open_day = stored.open_day.map(Into::into);
    let mut account = Account {
        profile: Profile { points: stored.points, open_day, ..Profile::default() },
        standing: standing::from_parts(stored.standing, open_day),
        books: Books { revision: stored.revision, ..Books::default() },
    };
    let Account { profile, books, .. } = &mut account;
    books.written_months =
        stored.written_months.map(|(first, further)| (first, first.plus(further)));
    for part in stored.parts {
        match part {
            Part::Cards(cards) => profile.make_up_cards = cards,
            Part::Zone(zone) => profile.zone = Some(zone),
            Part::Ledger { chunks, bytes } => {
                books.ledger = Tail { chunks, bytes: SmallVec::from_slice(bytes) };
            }
            Part::Pass(pass) => books.pass = pass,
            Part::Joined(ids) => profile.joined = ids.into_iter().map(ProgrammeId).collect(),
            Part::Tier(tier) => profile.tier = Some(tier.to_owned()),
            Part::BoardName(name) => profile.board_name = Some(name.to_owned()),
            Part::Blocked => profile.is_blocked = true,
            Part::Unlisted => profile.is_unlisted = true,
            Part::Travel { excused, last_excuse, day_of_change } => {
                profile.travel = Travel { excused: excused.into(), last_excuse, day_of_change };
            }
            Part::SettingsChanges(date, count) => books.settings_changes = Some((date, count)),
        }
    }
    Ok(account)
}
