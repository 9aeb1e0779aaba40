//! Changing zone. Today keeps its date and is never shortened, so that no day is paid twice, and
//! the days that the journey takes are excused, so that no streak is lost.

use std::time::Duration;

use super::{Change, Decision};
use crate::domain::{
    Day, DayRule, Event, History, Instant, Need, Now, Participant, Programme, Span, Today, Travel,
    Zone,
};

const RECENT_DAYS: i32 = 7;
/// A date may lose this much and not be excused.
const BEARABLE_LOSS: Duration = Duration::from_hours(3);
const LEAST_BETWEEN_EXCUSES: Duration = Duration::from_hours(14 * 24);

pub fn set_zone(
    history: &History,
    programmes: &[Programme],
    zone: &Zone,
    now: &Now,
) -> Result<Decision<()>, Need> {
    if history.profile.zone.as_ref() == Some(zone) {
        return Ok(Decision::unchanged(()));
    }
    let mut change = Change::open(history);
    let mut is_active = false;
    for user in history.in_joined(programmes, now)? {
        is_active |= has_something_to_lose(user)?;
        if !user.programme().definition.archived {
            change.settle(user)?;
        }
    }

    let rule = now.rule.in_zone(zone);
    let Today { date, ends_at } = history.today;
    let after = &mut change.after;
    let travel = &mut after.profile.travel;
    if is_active {
        after.today = Today { date, ends_at: ends_at.max(rule.end_of(date)) };
        let began = history.profile.day_rule(now).end_of(date.previous());
        let earlier = travel.day_of_change.filter(|&(day, earlier)| day == date && earlier < began);
        travel.day_of_change = earlier.or(Some((date, began)));
    } else {
        after.today = rule.today(now.instant);
        travel.day_of_change = None;
    }
    excuse_lost_days(travel, after.today, &rule, now.instant);

    after.profile.zone = Some(zone.clone());
    after.profile.open_day = Some(after.today);
    let today = after.today;
    for &id in &change.programmes {
        if let Some(standing) = after.standing_mut(id) {
            standing.open_day = Some(today);
        }
    }
    change.events.push(Event::setting(None, "timeZone", Some(zone.name().to_owned())));
    Ok(change.decide(()))
}

/// Whether the user has a recent day that could be paid again, or a streak that could be broken.
fn has_something_to_lose(user: Participant<'_>) -> Result<bool, Need> {
    let today = user.today();
    let recent = Span { from: today.shifted(-RECENT_DAYS), to: today.month().plus(1).last_day() };
    user.months().require(recent.from.month(), recent.to.month())?;
    let calendar = user.calendar()?;
    for month in recent.months() {
        if !(calendar.month(month)?.recorded() & recent.days_of(month)).is_empty() {
            return Ok(true);
        }
    }
    Ok(user.programme().is_open_on(today) && calendar.streaks().was_live_on(recent.from)?)
}

/// `today` is as the change leaves it, and `rule` is the new zone's.
fn excuse_lost_days(travel: &mut Travel, today: Today, rule: &DayRule, now: Instant) {
    let is_lost = |date: Day| rule.end_of(date.previous()).plus(BEARABLE_LOSS) < today.ends_at;
    let tomorrow = today.date.next();
    let mut first_whole = tomorrow;
    while is_lost(first_whole) {
        first_whole = first_whole.next();
    }

    travel.excused.remove(Span { from: first_whole, to: first_whole.shifted(RECENT_DAYS) });
    // An excuse that has been taken back whole does not count.
    travel.last_excuse = travel.last_excuse.filter(|&(_, first)| first < first_whole);

    let may_excuse = travel.last_excuse.is_none_or(|(at, _)| at.plus(LEAST_BETWEEN_EXCUSES) <= now);
    if first_whole > tomorrow && may_excuse {
        travel.excused.add(Span { from: tomorrow, to: first_whole.previous() });
        travel.last_excuse = Some((now, tomorrow));
    }
}

#[cfg(test)]
mod tests {
    use crate::domain::example::Example;

    fn in_los_angeles() -> Example {
        let mut user = Example::new("");
        user.at("06-01").set_zone("America/Los_Angeles");
        user.sign("06-01", "06-08");
        user.at("2026-06-09T06:00:00Z");
        user
    }

    #[test]
    fn a_day_that_a_flight_takes_is_excused_once_a_fortnight() {
        let mut user = in_los_angeles();
        user.set_zone("Asia/Tokyo");
        user.at("2026-06-10T00:00:00Z").check_in();
        assert_eq!((user.calendar("06-08", "06-10").as_str(), user.streak()), ("SES", 9));

        user.set_zone("America/Los_Angeles");
        user.set_zone("Asia/Tokyo");
        assert_eq!(user.at("06-12").calendar("06-10", "06-12"), "S.o");
    }

    #[test]
    fn going_back_before_the_day_begins_takes_its_excuse_back() {
        let mut user = in_los_angeles();
        user.set_zone("Asia/Tokyo");
        user.set_zone("America/New_York");
        assert_eq!(user.at("06-10").calendar("06-08", "06-10"), "S.o");
    }
}
