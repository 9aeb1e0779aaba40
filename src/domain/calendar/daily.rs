//! The steps of a daily streak, which is walked a month at a time.

use super::{Calendar, Run};
use crate::domain::{Day, Need, Span};

/// The part of the run ending on this day that lies in its month.
pub fn piece_to(calendar: &Calendar<'_>, last: Day) -> Result<Option<Run>, Need> {
    let month = last.month();
    let view = calendar.month_or_later(month).or(Err(Need::RunFrom(month)))?;
    let stretch = view.covered().stretch_to(last.number());
    let Some(first) = stretch.first() else { return Ok(None) };
    let signed = stretch & view.signed;
    Ok(Some(Run {
        length: signed.count(),
        span: Span { from: month.day(first), to: last },
        first_signed: signed.first().map(|number| month.day(number)),
        last_signed: signed.last().map(|number| month.day(number)),
    }))
}

/// The latest day before this uncovered one on which a run could end.
pub fn skip_back(calendar: &Calendar<'_>, date: Day) -> Result<Day, Need> {
    let month = date.month();
    let earlier = Span { from: month.first_day(), to: date }.days_of(month);
    Ok(match (calendar.month_or_later(month)?.covered() & earlier).last() {
        Some(number) => month.day(number),
        None => month.first_day().previous(),
    })
}

/// The first day of the span that is not covered, once `freezes` of them have been.
pub fn first_gap(
    calendar: &Calendar<'_>,
    span: Span,
    mut freezes: u32,
) -> Result<Option<Day>, Need> {
    for month in span.months() {
        let up_to_now = Need::Months(month, calendar.today().month());
        let view = calendar.month_or_later(month).or(Err(up_to_now))?;
        let gaps = span.days_of(month) - view.covered();
        if let Some(gap) = gaps.dates(month).nth(freezes as usize) {
            return Ok(Some(gap));
        }
        freezes -= gaps.count();
    }
    Ok(None)
}

/// Whether a run with a signed day in it ends on the day before this one. It loads no more of the
/// run than it must.
pub fn is_live_before(calendar: &Calendar<'_>, date: Day) -> Result<bool, Need> {
    let mut last = date.previous();
    while last >= calendar.streaks().floor() {
        match piece_to(calendar, last)? {
            Some(piece) if piece.length > 0 => return Ok(true),
            Some(piece) => last = piece.span.from.previous(),
            None => return Ok(false),
        }
    }
    Ok(calendar.streaks().run_to(last)?.length > 0)
}
