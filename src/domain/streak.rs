//! Runs of signed days, across months and years.

use super::{Day, History, Month, MonthBits, MonthView, Need};

/// Signed days in a row. Frozen days join a run and add nothing to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub length: u32,
    /// Its first day, which may be a frozen one.
    pub start: Option<Day>,
    pub first_signed: Option<Day>,
    pub last_signed: Option<Day>,
}

impl History {
    /// The live run: the one that ends today or, while today is unsigned, yesterday.
    pub fn streak(&self) -> Result<Run, Need> {
        let today = self.today.date;
        let is_covered = self.month(today.month())?.covered().has(today.number());
        self.run_to(if is_covered { today } else { today.previous() })
    }

    /// The run that ends on this day.
    pub fn run_to(&self, last: Day) -> Result<Run, Need> {
        let mut run = Run::default();
        for month in Month::FIRST.through(last.month()).rev() {
            self.signed(month).map_err(|_| Need::RunFrom(month))?;
            let view = self.month(month)?;
            let end = if month == last.month() { last.number() } else { month.length() };
            let stretch = view.covered().stretch_to(end);
            let (signed, date) = (stretch & view.signed, |number| month.day(number));
            run.length += signed.count();
            run.start = stretch.first().map(date).or(run.start);
            run.first_signed = signed.first().map(date).or(run.first_signed);
            run.last_signed = run.last_signed.or_else(|| signed.last().map(date));
            if !stretch.has(1) {
                break;
            }
        }
        Ok(run)
    }

    /// The latest loaded month before this one that no run can pass through.
    pub fn gap_before(&self, month: Month) -> Option<Month> {
        let has_gap = |view: MonthView| view.covered() != MonthBits::all(view.month);
        let mut earlier =
            self.loaded_months().iter().map(|&(loaded, _)| loaded).filter(|&loaded| loaded < month);
        earlier.rfind(|&loaded| self.month(loaded).is_ok_and(has_gap))
    }

    /// The length of the run that starts on this day.
    pub(super) fn run_from(&self, first: Day) -> Result<u32, Need> {
        let (mut month, mut number, mut length) = (first.month(), first.number(), 0);
        loop {
            let up_to_now = Need::Months(month, month.max(self.today.date.month()));
            self.signed(month).map_err(|_| up_to_now)?;
            let view = self.month(month)?;
            let stretch = view.covered().stretch_from(number);
            length += (stretch & view.signed).count();
            if !stretch.has(month.length()) || month == Month::LAST {
                return Ok(length);
            }
            (month, number) = (month.plus(1), 1);
        }
    }
}
