//! How long each list can be, from which the gate works out a request's cost. A list that is
//! missing here stops the server from starting.

use super::{range::RangeArguments, scalars::Date};
use crate::{
    domain::{Day, Month, Programme, Span},
    graphql::gate::{Arguments, Extent, Size},
    service::{Call, Consumer},
};

const RANGE: Size = Size::Computed(range);
const A_YEAR: Size = Size::AtMost(366);
const PROGRAMMES: Size = Size::Known(|call| call.service.catalogue().programmes.len());
const MILESTONES: Size =
    Size::Known(|call| most(call, |one| one.definition.rewards.milestones.len()));
const BOOSTS: Size = Size::Known(|call| most(call, |one| one.definition.rewards.boosts.len()));
/// A long reason counts as several.
const EXCUSES: Size = Size::Known(|call| {
    most(call, |one| one.excuses.everyone.iter().map(|excuse| 1 + excuse.reason.len() / 64).sum())
});

pub const SIZES: &[(&str, Size)] = &[
    ("Query.users", Size::AsAsked("ids")),
    ("Query._entities", Size::AsAsked("representations")),
    ("Query.events", Size::AsAsked("first")),
    ("SignEventPage.nodes", Size::AsParentSays),
    ("Query.eventConsumers", Size::AtMost(Consumer::MOST)),
    ("SignMonth.days", Size::AtMost(31)),
    ("User.signRange", RANGE),
    ("Standing.signRange", RANGE),
    ("SignRange.days", Size::AsParentSays),
    ("RewardPolicy.ladder", Size::AsAsked("first")),
    ("RewardPolicy.milestones", MILESTONES),
    ("Reward.milestones", MILESTONES),
    ("Reward.boosts", BOOSTS),
    ("CheckInPayload.milestones", MILESTONES),
    ("MakeUpPayload.milestones", MILESTONES),
    ("SignEvent.milestoneKeys", MILESTONES),
    ("Query.programmes", PROGRAMMES),
    ("User.standings", PROGRAMMES),
    ("ExcusePayload.programmes", PROGRAMMES),
    ("Programme.restWeekdays", Size::AtMost(6)),
    ("Programme.userMay", Size::AtMost(3)),
    ("Programme.boards", Size::AtMost(3)),
    ("Programme.excuses", EXCUSES),
    ("Programme.versions", Size::AsAsked("first")),
    ("Programme.signedCounts", A_YEAR),
    ("Programme.leaderboard", Size::AsAsked("first")),
    ("Leaderboard.entries", Size::AsParentSays),
    ("Query.previewProgramme", Size::AsAsked("days")),
    ("ProgrammePreview.days", Size::AsParentSays),
    // Every other day of a year.
    ("Standing.pauses", Size::AtMost(183)),
    ("User.ledger", Size::AsAsked("first")),
    ("LedgerPage.nodes", Size::AsParentSays),
    ("LedgerEntry.milestoneKeys", MILESTONES),
    ("RevokePayload.dates", A_YEAR),
    ("RevokePayload.unpaidDates", A_YEAR),
];

/// The most that any programme has.
fn most(call: &Call, count: fn(&Programme) -> usize) -> usize {
    call.service.catalogue().programmes.iter().map(count).max().unwrap_or(0)
}

/// The days and months of a field with `from` and `to`, and perhaps `lastDays`.
fn range(arguments: &Arguments<'_>, call: &Call) -> Extent {
    let date = |name| Date::given(arguments.get(name));
    let range =
        RangeArguments { from: date("from"), to: date("to"), last_days: arguments.int("lastDays") };
    // The user's today can be ahead of the server's by two dates.
    let latest_today = call.now.today.date.next().next();
    let span = match range.stated(latest_today) {
        Ok(Some(span)) => span,
        Ok(None) => Span { from: Day::FIRST, to: range.end(latest_today) },
        // The field will fail, and say why.
        Err(_) => return Extent { items: 1, months: 0 },
    };
    let days = span.to.days_since(span.from) + 1;
    let months = i32::from(span.to.month()) - i32::from(span.from.month().max(Month::FIRST)) + 1;
    Extent { items: days.max(1) as usize, months: months.max(0) as usize }
}
