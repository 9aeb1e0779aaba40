use super::{CheckInRequest, Reward, When, check_in};
use crate::domain::{Day, History, Months, Need, Now, Profile, Programme, Span, Standing};

/// What a new user with no tier earns by checking in daily, from the later of the programme's first
/// date and today, for this many days or until it ends.
pub fn preview(programme: &Programme, days: i32, now: &Now) -> Result<Vec<(Day, Reward)>, Need> {
    let open = programme.definition.open_dates();
    let from = open.from.max(now.today.date);
    let span = Span { from, to: open.to.min(from.shifted(days - 1)) };
    let amount = programme.definition.goal;
    let request = CheckInRequest { when: When::Today, amount, may_be_late: false, amount_days: 1 };

    let mut history = History::new(Profile::default(), Standing::default(), now);
    history.default.months = Months::whole([]);
    let mut earned = Vec::new();
    for date in span.dates() {
        let then = Now::new(now.rule.end_of(date.previous()), &now.rule);
        history.today = then.today;
        let decision = check_in(history.in_programme(programme, &then)?, request)?;
        earned.push((date, decision.outcome.reward));
        if let Some(change) = decision.change {
            history = change.after;
        }
    }
    Ok(earned)
}
