//! Brings a standing from its open day up to today.
//!
//! There is no midnight job. Instead, the ends of the days since the last write and the excuses made
//! since then are gone through in the order in which they happened. A read does this in memory and
//! a write stores it, so both see the same, however long the user was away.

use super::draft::Draft;
use crate::domain::{
    Day, Event, EventKind, Instant, MonthBits, Need, Participant, Span, Standing, WalletChange,
};

#[derive(Clone, Debug)]
pub struct Settled {
    pub standing: Standing,
    pub events: Vec<Event>,
}

/// A read shows no notice and no owed milestone, and so need not load the months for them.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Reading,
    Writing,
}

pub fn settled_for_reading(user: Participant<'_>) -> Result<Settled, Need> {
    let mut draft = Draft::as_stored(user);
    settle(&mut draft, Purpose::Reading)?;
    Ok(Settled { standing: draft.standing, events: draft.events.into_vec() })
}

pub(super) fn for_writing(draft: &mut Draft<'_>) -> Result<(), Need> {
    settle(draft, Purpose::Writing)
}

fn settle(draft: &mut Draft<'_>, purpose: Purpose) -> Result<(), Need> {
    let scene = draft.scene;
    let (today, excuses) = (scene.today, &scene.programme.excuses);
    if draft.standing.open_day.is_none() {
        draft.standing.excuses_known = excuses.last_serial;
    }
    if draft.standing.was_written_ahead(today.date) {
        return_early_freezes(draft);
    }
    let open = draft.standing.open_day.filter(|open| open.date < today.date).unwrap_or(today);
    // A first definition's rest days come with no serial.
    if !excuses.is_empty() {
        draft.free_excused_freezes(open.date)?;
    }

    let notices_since = scene.programme.ended_notices_since;
    let notices_since =
        notices_since.filter(|_| purpose == Purpose::Writing && !scene.profile.is_blocked);
    let mut additions = excuses.added_after(draft.standing.excuses_known).into_iter().peekable();
    let mut date = open.date;
    loop {
        let is_over = date < today.date;
        let ends_at = || open.ends_at.max(scene.profile.day_rule(scene.now).end_of(date));
        while let Some(addition) = additions.next_if(|next| !is_over || next.at < ends_at()) {
            let learn = |draft: &mut Draft<'_>| {
                draft.standing.excuses_known = addition.serial;
                draft.free_excused_freezes(date)
            };
            match purpose {
                Purpose::Reading => learn(draft)?,
                Purpose::Writing => draft.owe_milestones_of(addition.span, learn)?,
            }
        }
        let is_watched = draft.standing.freezes > 0 || notices_since.is_some();
        if !is_over || (!is_watched && additions.peek().is_none()) {
            break;
        }
        if is_watched {
            // Asked for at once, since the loop would otherwise ask for one month at a time.
            if draft.months.signed(date.month()).is_err() {
                return Err(Need::Months(date.previous().month(), today.date.month()));
            }
            let is_announced = |since: Instant| since < ends_at();
            end_day(draft, date, notices_since.is_some_and(is_announced))?;
        }
        date = date.next();
    }
    draft.standing.open_day = Some(today);
    draft.standing.excuses_known = excuses.last_serial;
    Ok(())
}

/// A write under a clock that was far ahead has spent freezes on days that have not ended. If it is
/// this clock that is wrong, they are spent on the same days again once it is put right.
fn return_early_freezes(draft: &mut Draft<'_>) {
    const LOOKED_AHEAD_DAYS: i32 = 31;
    let today = draft.scene.today.date;
    for date in (Span { from: today, to: today.shifted(LOOKED_AHEAD_DAYS) }).dates() {
        let is_frozen = draft.standing.marks_in(date.month()).frozen.has(date.number());
        if is_frozen && draft.standing.freezes < draft.scene.programme.max_freezes() {
            draft.standing.edit_marks(date.month(), |marks| marks.frozen -= MonthBits::of(date));
            let returned = draft.pay(WalletChange::freezes(1));
            draft.record(EventKind::FreezeReturned, date, returned);
        }
    }
}

fn end_day(draft: &mut Draft<'_>, date: Day, announces: bool) -> Result<(), Need> {
    let streaks = draft.calendar().streaks();
    if !streaks.was_broken_by(date)? {
        return Ok(());
    }
    if draft.standing.freezes > 0 && !draft.scene.programme.is_weekly() {
        draft.standing.freezes -= 1;
        draft.freeze(date);
    } else if announces {
        let streak_length = Some(streaks.run_before(date)?.length);
        let ended = draft.event(EventKind::StreakEnded, date, WalletChange::NONE);
        draft.events.push(Event { streak_length, ..ended });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::domain::example::Example;

    fn a_week_and_a_freeze() -> Example {
        let mut user = Example::new("");
        user.sign("06-01", "06-07");
        user.give_freezes(1);
        user
    }

    #[test]
    fn an_excuse_gives_back_the_freeze_that_its_day_cost() {
        let mut user = a_week_and_a_freeze();
        user.at("06-09").check_in();
        user.at("06-10").excuse("06-08", "06-08");
        assert_eq!(user.calendar("06-08", "06-10"), "ESo");
        assert_eq!((user.streak(), user.freezes()), (8, 1));
    }

    #[test]
    fn a_freed_freeze_covers_the_day_that_ended_its_streak() {
        for checks_in_first in [true, false] {
            let mut user = a_week_and_a_freeze();
            user.at("06-10");
            if checks_in_first {
                user.check_in();
            }
            user.excuse("06-08", "06-08");
            user.check_in();
            assert_eq!(user.calendar("06-08", "06-10"), "EFS");
            assert_eq!((user.streak(), user.freezes()), (8, 0));
        }
    }

    #[test]
    fn late_days_give_one_calendar_in_any_order() {
        for order in [["06-08", "06-09", "06-11"], ["06-11", "06-09", "06-08"]] {
            let mut user = a_week_and_a_freeze();
            for day in order {
                user.at("06-12").deliver(day);
            }
            assert_eq!((user.calendar("06-08", "06-12").as_str(), user.streak()), ("SSFSo", 10));
        }
    }

    #[test]
    fn days_that_ended_before_an_excuse_are_settled_without_it() {
        let mut user = Example::new("");
        user.sign("06-01", "06-06");
        user.at("06-08").give_freezes(1);
        user.at("06-10").excuse("06-07", "06-07");
        assert_eq!((user.calendar("06-06", "06-10").as_str(), user.freezes()), ("SE..o", 1));
    }
}
