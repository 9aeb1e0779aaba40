//! Months and spans of days as a calendar shows them.

use super::{Day, History, Invalid, Marks, Month, MonthBits, Need};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DayStatus {
    Signed,
    MadeUp,
    Frozen,
    Missed,
    Open,
    Future,
}

/// One month's three bitmaps, made to agree: a made-up day is signed and a frozen one is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MonthView {
    pub month: Month,
    pub signed: MonthBits,
    pub made_up: MonthBits,
    pub frozen: MonthBits,
}

impl MonthView {
    pub fn new(month: Month, signed: MonthBits, marks: Marks) -> Self {
        Self { month, signed, made_up: marks.made_up & signed, frozen: marks.frozen - signed }
    }

    /// The days that hold a run together.
    pub fn covered(self) -> MonthBits {
        self.signed | self.frozen
    }

    /// `date` is a day of this month.
    pub fn status(self, date: Day, today: Day) -> DayStatus {
        match date.number() {
            number if self.made_up.has(number) => DayStatus::MadeUp,
            number if self.signed.has(number) => DayStatus::Signed,
            number if self.frozen.has(number) => DayStatus::Frozen,
            _ if date < today => DayStatus::Missed,
            _ if date == today => DayStatus::Open,
            _ => DayStatus::Future,
        }
    }

    /// The streak within this month. An unsigned today breaks nothing.
    pub fn streak(self, today: Day) -> u32 {
        let last = match self.month.cmp(&today.month()) {
            std::cmp::Ordering::Less => self.month.length(),
            std::cmp::Ordering::Equal if self.covered().has(today.number()) => today.number(),
            std::cmp::Ordering::Equal => today.number() - 1,
            std::cmp::Ordering::Greater => 0,
        };
        self.run_to(last)
    }

    /// The length of the run that ends on this day of the month, cut at the 1st.
    pub fn run_to(self, last: u32) -> u32 {
        (self.covered().stretch_to(last) & self.signed).count()
    }

    pub fn tally(self) -> Tally {
        Tally::default().and(self)
    }

    fn within(self, days: MonthBits) -> Self {
        let (signed, made_up, frozen) = (self.signed, self.made_up, self.frozen);
        Self { signed: signed & days, made_up: made_up & days, frozen: frozen & days, ..self }
    }
}

/// The figures of consecutive months, taken earliest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub count: u32,
    pub longest_run: u32,
    pub first_signed: Option<Day>,
    pub last_signed: Option<Day>,
    /// The run that reaches the end of the last month taken.
    pub last_run: u32,
}

impl Tally {
    pub fn and(mut self, view: MonthView) -> Self {
        let date = |number: u32| view.month.day(number);
        self.count += view.signed.count();
        self.first_signed = self.first_signed.or_else(|| view.signed.first().map(date));
        self.last_signed = view.signed.last().map(date).or(self.last_signed);
        let carried = std::mem::take(&mut self.last_run);
        for stretch in view.covered().stretches() {
            let run = (stretch & view.signed).count() + if stretch.has(1) { carried } else { 0 };
            self.longest_run = self.longest_run.max(run);
            self.last_run = if stretch.has(view.month.length()) { run } else { 0 };
        }
        self
    }
}

/// The days from one date to another, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub from: Day,
    pub to: Day,
}

impl Span {
    pub fn months(first: Month, last: Month) -> Self {
        Self { from: first.first_day(), to: last.last_day() }
    }

    /// `last_days` days that end on `to`.
    pub fn ending(to: Day, last_days: i32) -> Result<Self, Invalid> {
        let from = (last_days > 0).then(|| to.plus(1 - last_days)).flatten();
        let invalid = || {
            Invalid(format!(
                "lastDays must be 1 or more, and stay on the calendar; it is {last_days}"
            ))
        };
        Ok(Self { from: from.ok_or_else(invalid)?, to })
    }

    pub fn between(from: Day, to: Day) -> Result<Self, Invalid> {
        let invalid = || Invalid(format!("the range is backwards: from {from} is after to {to}"));
        (from <= to).then_some(Self { from, to }).ok_or_else(invalid)
    }

    /// Those of a month's days that are in the span.
    pub fn days_of(self, month: Month) -> MonthBits {
        if month < self.from.month() || month > self.to.month() {
            return MonthBits::NONE;
        }
        let first = if month == self.from.month() { self.from.number() } else { 1 };
        let last = if month == self.to.month() { self.to.number() } else { month.length() };
        MonthBits::days(first, last)
    }
}

impl History {
    pub fn status(&self, date: Day) -> Result<DayStatus, Need> {
        Ok(self.month(date.month())?.status(date, self.today.date))
    }

    pub fn tally(&self, span: Span) -> Result<Tally, Need> {
        let (first, last) = (span.from.month().max(Month::FIRST), span.to.month());
        self.require(first, last)?;
        first.through(last).try_fold(Tally::default(), |tally, month| {
            Ok(tally.and(self.month(month)?.within(span.days_of(month))))
        })
    }

    /// Every loaded or marked month that has a signed or frozen day, earliest first.
    pub fn used_months(&self) -> Result<Vec<MonthView>, Need> {
        let loaded = self.loaded_months().iter().map(|&(month, _)| month);
        let frozen_since = self.due_freezes()?.iter().map(|date| date.month());
        let mut months: Vec<Month> =
            loaded.chain(self.account.marks.keys().copied()).chain(frozen_since).collect();
        months.sort_unstable();
        months.dedup();
        let views = months.into_iter().map(|month| self.month(month));
        views.filter(|view| !view.is_ok_and(|view| view.covered().is_empty())).collect()
    }

    /// From the first signed day to `to`; only `to` if nothing is signed by then.
    pub fn span_to(&self, to: Day) -> Result<Span, Need> {
        let first_signed = self.tally(Span { from: Day::FIRST, to })?.first_signed;
        Ok(Span { from: first_signed.unwrap_or(to), to })
    }

    /// Each day of the span with its status, passed through `describe`.
    pub fn days<T>(
        &self,
        span: Span,
        describe: impl Fn(Day, DayStatus) -> T,
    ) -> Result<Vec<T>, Need> {
        self.require(span.from.month(), span.to.month())?;
        let mut days = Vec::with_capacity(span.to.days_since(span.from).max(0) as usize + 1);
        let mut date = span.from;
        for month in span.from.month().through(span.to.month()) {
            let view = self.month(month)?;
            for _ in 0..span.days_of(month).count() {
                days.push(describe(date, view.status(date, self.today.date)));
                date = date.next();
            }
        }
        Ok(days)
    }
}
