use std::time::Duration;

use super::{
    Change, Decision, Extent, Reward,
    draft::Draft,
    reward::{Signing, sign_and_pay},
};
use crate::domain::{Day, DayStatus, Instant, Need, Participant, WalletChange};

/// A sender's clock may be this far ahead of ours.
const CLOCK_LEEWAY: Duration = Duration::from_mins(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckInStatus {
    CheckedIn,
    AlreadyCheckedIn,
    DateNotAllowed,
    InProgress,
    NotOpen,
    Blocked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Today,
    On(Day),
    At(Instant),
}

#[derive(Clone, Copy)]
pub struct CheckInRequest {
    pub when: When,
    /// Towards the programme's goal.
    pub amount: i32,
    pub may_be_late: bool,
    /// For how many days, today among them, amounts are kept.
    pub amount_days: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CheckIn {
    pub status: CheckInStatus,
    pub date: Day,
    pub reward: Reward,
    pub change: WalletChange,
}

pub fn check_in(user: Participant<'_>, request: CheckInRequest) -> Result<Decision<CheckIn>, Need> {
    let date = date_of(user, request.when);
    let unpaid =
        |status| CheckIn { status, date, reward: Reward::default(), change: WalletChange::NONE };
    if let Some(status) = refusal(user, request, date)? {
        return Ok(Decision::unchanged(unpaid(status)));
    }
    let amount = kept_amount(user, request, date).unwrap_or(0).saturating_add(request.amount);
    if amount < user.programme().definition.goal {
        let mut draft = Draft::as_stored(user);
        let is_other_and_kept = |day| day != date && kept_amount(user, request, day).is_some();
        draft.standing.amounts.retain(|&(day, _)| is_other_and_kept(day));
        draft.standing.amounts.push((date, amount));
        let change = Change { extent: Extent::Progress, ..draft.into_change() };
        return Ok(change.decide(unpaid(CheckInStatus::InProgress)));
    }
    let mut draft = Draft::settled(user)?;
    let (reward, change) = sign_and_pay(&mut draft, date, Signing::CheckIn, WalletChange::NONE)?;
    Ok(draft.decide(CheckIn { status: CheckInStatus::CheckedIn, date, reward, change }))
}

fn refusal(
    user: Participant<'_>,
    request: CheckInRequest,
    date: Day,
) -> Result<Option<CheckInStatus>, Need> {
    if user.history.profile.is_blocked {
        return Ok(Some(CheckInStatus::Blocked));
    }
    if !user.programme().is_open_on(date) {
        return Ok(Some(CheckInStatus::NotOpen));
    }
    let is_whole_goal = request.amount >= user.programme().definition.goal;
    let is_allowed = user.scene.is_writable(date)
        && (request.may_be_late || date == user.today())
        && !is_yet_to_come(user, request.when)
        && (is_whole_goal || kept_amount(user, request, date).is_some());
    if !is_allowed {
        return Ok(Some(CheckInStatus::DateNotAllowed));
    }
    // No freeze that is due changes these, so the stored calendar will do.
    Ok(match user.stored_calendar().status(date)? {
        DayStatus::Revoked => Some(CheckInStatus::DateNotAllowed),
        DayStatus::Signed | DayStatus::MadeUp => Some(CheckInStatus::AlreadyCheckedIn),
        _ => None,
    })
}

fn date_of(user: Participant<'_>, when: When) -> Day {
    let (scene, today) = (user.scene, user.today());
    let instant = match when {
        When::Today => return today,
        When::On(date) => return date,
        When::At(instant) => instant,
    };
    let in_zone = scene.profile.day_rule(scene.now).date_at(instant);
    if is_yet_to_come(user, when) {
        return in_zone;
    }
    // After a move to the west, today began before the new zone says that it did.
    let began_in_old_zone = |(date, began): (Day, Instant)| date == today && began <= instant;
    if instant >= scene.now.instant
        || scene.profile.travel.day_of_change.is_some_and(began_in_old_zone)
    {
        return today;
    }
    in_zone.min(today)
}

fn is_yet_to_come(user: Participant<'_>, when: When) -> bool {
    matches!(when, When::At(instant) if instant > user.scene.now.instant.plus(CLOCK_LEEWAY))
}

/// Nothing, if the date is too long ago for its amount to be kept.
fn kept_amount(user: Participant<'_>, request: CheckInRequest, date: Day) -> Option<i32> {
    let is_recent = user.today().days_since(date) < request.amount_days;
    is_recent.then(|| user.track.standing.amount_on(date))
}

#[cfg(test)]
mod tests {
    use super::{CheckInStatus::*, *};
    use crate::domain::example::{Example, date};

    #[test]
    fn amounts_add_up_for_each_recent_date() {
        let mut user = Example::new("goal = 10");
        let mut add = |day, amount| user.at("06-10").add(When::On(date(day)), amount).status;
        assert_eq!([add("06-10", 4), add("06-09", 6)], [InProgress, InProgress]);
        assert_eq!([add("06-10", 6), add("06-10", 1)], [CheckedIn, AlreadyCheckedIn]);
        assert_eq!([add("06-04", 9), add("06-03", 9)], [InProgress, DateNotAllowed]);
        assert_eq!(add("06-03", 10), CheckedIn);
    }

    #[test]
    fn an_instant_is_dated_in_the_users_day() {
        let mut user = Example::new("goal = 10");
        user.at("2026-06-10T23:58:00Z");
        let mut add = |at: &str| {
            let CheckIn { status, date, .. } = user.add(When::At(at.parse().unwrap()), 1);
            (status, date)
        };
        assert_eq!(add("2026-06-09T23:59:59Z"), (InProgress, date("06-09")));
        assert_eq!(add("2026-06-11T00:03:00Z"), (InProgress, date("06-10")));
        assert_eq!(add("2026-06-11T00:03:01Z").0, DateNotAllowed);
    }
}
