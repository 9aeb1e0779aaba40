//! How long each list can be, from which the gate works out a request's cost. A list that is
//! missing here stops the server from starting.

use super::{range::RangeArguments, scalars::Date};
use crate::{
    domain::{Day, Month, Span},
    graphql::gate::{Arguments, Extent, Size},
    service::{Call, Consumer},
};

const MILESTONES: Size = Size::Known(|call| call.service.policy.rewards.milestones.len());
const RANGE: Size = Size::Computed(range);

pub const SIZES: &[(&str, Size)] = &[
    ("Query.users", Size::AsAsked("ids")),
    ("Query._entities", Size::AsAsked("representations")),
    ("Query.events", Size::AsAsked("first")),
    ("SignEventPage.nodes", Size::AsParentSays),
    ("Query.eventConsumers", Size::AtMost(Consumer::MOST)),
    ("SignMonth.days", Size::AtMost(31)),
    ("User.signRange", RANGE),
    ("SignRange.days", Size::AsParentSays),
    ("RewardPolicy.ladder", Size::AsAsked("first")),
    ("RewardPolicy.milestones", MILESTONES),
    ("Reward.milestones", MILESTONES),
    ("CheckInPayload.milestones", MILESTONES),
    ("MakeUpPayload.milestones", MILESTONES),
    ("SignEvent.milestoneKeys", MILESTONES),
];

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
