//! Writes that no user asks for: timers, pruning and erasing.

use super::{Change, Decision, Extent, draft::Draft};
use crate::domain::{
    Calendar, Day, Event, EventKind, History, Month, Months, Need, Now, Participant, Placings,
    Profile, Programme, Pruned, PrunedDays, Span, Standing, Wallet, WalletChange,
};

/// What a timer does: it stores what has fallen due, and warns of a streak at risk. It decides
/// afresh, so a timer that fires early or twice does no harm.
pub fn tick(user: Participant<'_>) -> Result<Decision<()>, Need> {
    let mut draft = Draft::settled(user)?;
    if !user.history.profile.is_blocked
        && let Some((date, at)) = Placings::next_warning(draft.calendar())?
        && date == user.today()
        && at <= user.scene.now.instant
    {
        let streak_length = Some(draft.calendar().streaks().live()?.length);
        let warning = draft.event(EventKind::StreakAtRisk, date, WalletChange::NONE);
        draft.events.push(Event { streak_length, ..warning });
        draft.standing.warned_on = Some(date);
    }
    Ok(draft.decide(()))
}

/// Drops the months before `horizon` that no live streak reaches, in every programme. The outcome
/// is how many of them had a day in them.
pub fn prune(
    history: &History,
    programmes: &[Programme],
    horizon: Month,
    now: &Now,
) -> Result<Decision<u32>, Need> {
    let mut change = Change { extent: Extent::Pruning, ..Change::open(history) };
    let (mut total, mut first_needed) = (0, horizon);
    for user in history.in_joined(programmes, now)? {
        let kept_from = first_month_to_keep(user.calendar()?, horizon)?;
        first_needed = first_needed.min(kept_from);
        user.months().require(Month::FIRST, kept_from.plus(-1))?;
        let used = user.calendar()?.used_months()?;
        let dropped = used.iter().filter(|view| view.month < kept_from).count() as u32;
        if dropped > 0 {
            let mut draft = Draft::settled(user)?;
            drop_before(&mut draft, kept_from)?;
            change.add(draft);
            total += dropped;
        }
    }
    change.after.profile.travel.excused.remove(days_before(first_needed));
    Ok(if total == 0 { Decision::unchanged(0) } else { change.decide(total) })
}

fn first_month_to_keep(calendar: Calendar<'_>, horizon: Month) -> Result<Month, Need> {
    let streaks = calendar.streaks();
    let live = streaks.live()?;
    let first =
        if live.length > 0 { live.span.from } else { streaks.step_of(calendar.today()).from };
    Ok(first.month().min(horizon))
}

fn drop_before(draft: &mut Draft<'_>, kept_from: Month) -> Result<(), Need> {
    if draft.standing.pruned.is_none_or(|earlier| earlier.kept_from < kept_from) {
        let summary = |calendar: Calendar<'_>| {
            let streaks = calendar.streaks();
            let runs = streaks.summary(streaks.first_step_from(kept_from).previous())?;
            Ok(PrunedDays { count: calendar.total(kept_from.plus(-1))?, ..runs })
        };
        let signed = summary(draft.calendar())?;
        let with_revoked = summary(draft.calendar().with_revoked_as_signed())?;
        draft.standing.pruned = Some(Pruned { kept_from, signed, with_revoked });
    }
    draft.standing.marks = draft.standing.marks.split_off(&kept_from);
    draft.standing.pauses.remove(days_before(kept_from));
    draft.months.empty_before(kept_from);
    Ok(())
}

fn days_before(month: Month) -> Span {
    Span { from: Day::FIRST, to: month.first_day().previous() }
}

/// The events take back the wallet and every programme's freezes, so that all add up to nothing.
pub fn erase(history: &History, programmes: &[Programme], now: &Now) -> Result<Decision<()>, Need> {
    let mut change = Change { extent: Extent::Erasure, ..Change::open(history) };
    let mut lost = WalletChange::NONE;
    for user in history.in_joined(programmes, now)? {
        let mut draft = Draft::settled(user)?;
        let (id, freezes) = (user.programme().id, draft.standing.freezes);
        if user.programme().is_default() {
            lost = Wallet::default().since(draft.wallet());
        } else if freezes > 0 {
            let taken = WalletChange::freezes(-freezes);
            draft.events.push(Event::new(EventKind::WalletAdjusted, Some(id), taken));
        }
        change.add(draft);
    }
    change.events.push(Event::new(EventKind::UserErased, None, lost));
    change.after = History::new(Profile::default(), Standing::default(), now);
    change.after.default.months = Months::whole([]);
    Ok(change.decide(()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::example::{Example, date};

    #[test]
    fn pruning_keeps_the_best_streak_and_the_run_that_crosses_the_horizon() {
        let mut user = Example::new("");
        user.sign("01-01", "03-01");
        user.sign("04-21", "05-05");
        user.at("07-01").prune(date("05-01").month());
        assert_eq!(user.calendar("04-29", "05-01"), "PPS");
        assert_eq!(user.streaks(|streaks| streaks.best()), 60);
        assert_eq!(user.streaks(|streaks| streaks.run_to(date("05-05"))).length, 15);
    }

    #[test]
    fn a_timer_warns_once_and_then_tells_of_the_end() {
        let mut user = Example::new("notices = { at_risk_hours = 4, streak_ended = true }");
        user.sign("06-01", "06-07");
        let mut notices = Vec::new();
        while let Some(due) = user.timer() {
            user.at(&due.to_string()).write(tick);
            user.write(tick);
            let event = user.events.last().unwrap();
            notices.push(format!("{due} {:?} {:?}", event.kind, event.streak_length));
        }
        assert_eq!(
            notices,
            [
                "2026-06-08T20:00:00Z StreakAtRisk Some(7)",
                "2026-06-09T00:00:00Z StreakEnded Some(7)"
            ]
        );
        assert_eq!(user.events.iter().filter(|event| event.kind.is_notice()).count(), 2);
    }
}
