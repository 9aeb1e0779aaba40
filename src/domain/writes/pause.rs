use super::{Decision, draft::Draft};
use crate::domain::{Day, Event, Month, Need, Participant, Span, Spans};

/// A user's own pause starts within this many days, today among them.
const START_WITHIN_DAYS: i32 = 366;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PauseStatus {
    Saved,
    DateNotAllowed,
    LimitReached,
}

/// A user's own pause cannot be in the past, and is held to the programme's days for a year.
pub fn pause(
    user: Participant<'_>,
    span: Span,
    is_own: bool,
) -> Result<Decision<PauseStatus>, Need> {
    let today = user.today();
    let is_allowed = match is_own {
        true => (0..START_WITHIN_DAYS).contains(&span.from.days_since(today)),
        false => span.from.month() >= user.programme().horizon,
    };
    if !is_allowed {
        return Ok(Decision::unchanged(PauseStatus::DateNotAllowed));
    }
    let before = &user.track.standing.pauses;
    let mut pauses = before.clone();
    pauses.add(span);
    if pauses == *before {
        return Ok(Decision::unchanged(PauseStatus::Saved));
    }
    let limit = user.programme().definition.pause_days;
    let passes_limit = |date: Day| {
        let days = |pauses: &Spans| pauses.count_within(year_of(date));
        days(&pauses) > limit.max(days(before))
    };
    if is_own && (passes_limit(span.from) || passes_limit(span.to)) {
        return Ok(Decision::unchanged(PauseStatus::LimitReached));
    }

    let mut draft = Draft::settled(user)?;
    let value = format!("{}/{}", span.from, span.to);
    draft.events.push(Event::setting(Some(user.programme().id), "pause", Some(value)));
    draft.owe_milestones_of(span, |draft| {
        draft.standing.pauses = pauses;
        draft.free_excused_freezes(today)
    })?;
    Ok(draft.decide(PauseStatus::Saved))
}

/// Drops the paused days after today.
pub fn resume(user: Participant<'_>) -> Result<Decision<PauseStatus>, Need> {
    let mut pauses = user.track.standing.pauses.clone();
    pauses.remove(Span { from: user.today().next(), to: Month::LAST.last_day() });
    if pauses == user.track.standing.pauses {
        return Ok(Decision::unchanged(PauseStatus::Saved));
    }
    let mut draft = Draft::settled(user)?;
    draft.standing.pauses = pauses;
    draft.events.push(Event::setting(Some(user.programme().id), "pause", None));
    Ok(draft.decide(PauseStatus::Saved))
}

fn year_of(date: Day) -> Span {
    let january = date.month().plus(1 - date.month().number() as i32);
    Span::whole_months(january, january.plus(11))
}

#[cfg(test)]
mod tests {
    use super::{PauseStatus::*, *};
    use crate::domain::example::{Example, span};

    #[test]
    fn a_users_own_pauses_are_held_to_the_years_days_whoever_set_them() {
        let mut user = Example::new("pause_days = 5");
        let mut ask =
            |from, to, is_own| user.at("06-07").write(|user| pause(user, span(from, to), is_own));
        assert_eq!(ask("06-06", "06-06", true), DateNotAllowed);
        assert_eq!(ask("06-06", "06-06", false), Saved);
        assert_eq!([ask("06-08", "06-11", true), ask("06-08", "06-11", true)], [Saved, Saved]);
        assert_eq!(ask("06-20", "06-20", true), LimitReached);
        user.at("06-09").write(resume);
        assert_eq!(user.at("06-12").calendar("06-06", "06-11"), "E.EE..");
    }
}
