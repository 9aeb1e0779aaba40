//! The steps of a weekly streak, which is walked a week at a time.

use smallvec::SmallVec;

use super::{Calendar, Run};
use crate::domain::{Day, Need, Span};

pub struct Week {
    pub span: Span,
    pub signed: u32,
    /// The signed days that meet it.
    target: u32,
    /// The signed days with which it joins a streak, given its excused and closed days.
    least: u32,
    first_signed: Option<Day>,
    last_signed: Option<Day>,
}

impl Week {
    pub fn of(calendar: &Calendar<'_>, date: Day) -> Result<Self, Need> {
        let programme = calendar.scene.programme;
        let span = programme.definition.streak.week_starts.week_of(date);
        let target = programme.target_for(span);
        let mut week =
            Self { span, signed: 0, target, least: 0, first_signed: None, last_signed: None };
        let mut expected_days = 0;
        for month in span.months() {
            let view = calendar.month_or_later(month).or(Err(Need::RunFrom(month)))?;
            let view = view.within(span.days_of(month));
            week.signed += view.signed.count();
            week.first_signed = week.first_signed.or(view.signed.dates(month).next());
            week.last_signed = view.signed.dates(month).last().or(week.last_signed);
            expected_days += (view.open - view.excused).count();
        }
        // Rounded to the nearest.
        week.least = (2 * target * expected_days + 7) / 14;
        Ok(week)
    }

    pub fn is_short(&self) -> bool {
        self.signed < self.least
    }

    /// The day after which the week cannot do without a single one, if it can still be saved.
    pub fn first_day_needed(&self, calendar: &Calendar<'_>) -> Result<Option<Day>, Need> {
        let left = Span { from: self.span.from.max(calendar.today()), to: self.span.to };
        let mut signable = SmallVec::<[Day; 7]>::new();
        for month in left.months() {
            let view = calendar.month_or_later(month)?.within(left.days_of(month));
            signable.extend((view.open - view.signed - view.revoked).dates(month));
        }
        let spare = signable.len().checked_sub(self.least.saturating_sub(self.signed) as usize);
        Ok(spare.and_then(|spare| signable.get(spare).copied()))
    }
}

/// The week of this day as a piece of a run, unless it has ended short.
pub fn piece_to(calendar: &Calendar<'_>, date: Day) -> Result<Option<Run>, Need> {
    let week = Week::of(calendar, date)?;
    let Week { span, first_signed, last_signed, .. } = week;
    if week.signed >= week.target {
        return Ok(Some(Run { length: 1, span, first_signed, last_signed }));
    }
    if week.is_short() && calendar.streaks().step_of(date).to < calendar.today() {
        return Ok(None);
    }
    Ok(Some(Run { length: 0, span, first_signed: None, last_signed: None }))
}

/// A day of the first week within the span that is short as it stands.
pub fn first_gap(calendar: &Calendar<'_>, span: Span) -> Result<Option<Day>, Need> {
    let mut date = span.from;
    while date <= span.to {
        let up_to_now = Need::Months(date.shifted(-6).month(), calendar.today().month());
        let week = Week::of(calendar, date).or(Err(up_to_now))?;
        if week.is_short() {
            return Ok(Some(date));
        }
        date = week.span.to.next();
    }
    Ok(None)
}
