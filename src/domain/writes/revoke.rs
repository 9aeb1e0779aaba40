use std::collections::BTreeMap;

use super::{Decision, draft::Draft};
use crate::domain::{Day, Event, EventKind, MonthBits, Need, Participant, Span, WalletChange};

/// What a day's check-in or make-up earned, as the ledger has it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Payment {
    pub reward: WalletChange,
    pub milestone_keys: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Revocation {
    pub dates: Vec<Day>,
    /// Those for which there was no payment to take back.
    pub unpaid_dates: Vec<Day>,
    pub change: WalletChange,
}

pub fn revoke(
    user: Participant<'_>,
    span: Span,
    payments: &BTreeMap<Day, Payment>,
) -> Result<Decision<Revocation>, Need> {
    user.months().require(span.from.month(), span.to.month())?;
    let mut revocation = Revocation::default();
    for month in span.months() {
        revocation.dates.extend((user.months().signed(month)? & span.days_of(month)).dates(month));
    }
    if revocation.dates.is_empty() {
        return Ok(Decision::unchanged(revocation));
    }

    let mut draft = Draft::settled(user)?;
    for &date in &revocation.dates {
        let (month, day) = (date.month(), MonthBits::of(date));
        draft.months.set(month, draft.months.signed(month)? - day);
        draft.standing.edit_marks(month, |marks| {
            marks.made_up -= day;
            marks.frozen -= day;
            marks.revoked |= day;
        });
        if !payments.contains_key(&date) {
            revocation.unpaid_dates.push(date);
        }
        let Payment { reward, milestone_keys } = payments.get(&date).cloned().unwrap_or_default();
        let taken = draft.pay(reward.reversed());
        draft.unscore_points(date, reward.points);
        revocation.change = revocation.change.plus(taken);
        let event = draft.event(EventKind::CheckInRevoked, date, taken);
        draft.events.push(Event { milestone_keys, ..event });
    }
    Ok(draft.decide(revocation))
}

#[cfg(test)]
mod tests {
    use crate::domain::{example::Example, writes::CheckInStatus};

    #[test]
    fn a_revoked_day_is_taken_back_once_and_never_pays_again() {
        let mut user = Example::new(
            "rewards.ladder = [10]\nrewards.milestones = [{ key = 'm', kind = 'streak', days = 3, points = 50 }]",
        );
        user.sign("06-01", "06-03");
        assert_eq!(user.revoke("06-02", "06-03").change.points, -70);
        assert_eq!(user.revoke("06-02", "06-03").change.points, 0);
        assert_eq!((user.calendar("06-01", "06-03").as_str(), user.streak()), ("SRR", 0));
        assert_eq!(user.check_in().status, CheckInStatus::DateNotAllowed);
        assert_eq!(user.sign("06-04", "06-06"), [10, 10, 10]);
    }

    #[test]
    fn a_month_whose_days_are_all_revoked_keeps_its_places_and_its_milestones() {
        let mut user = Example::new(
            "from = 2026-05-01\nrewards = { ladder = [1, 2, 3, 4], count = 'total', reset = 'never' }",
        );
        user.sign("05-30", "05-31");
        user.revoke("05-30", "05-31");
        assert_eq!(user.sign("06-01", "06-02"), [3, 4]);
    }
}
