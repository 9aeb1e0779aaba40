//! What a standing and its months mean.

mod daily;
mod milestones;
mod month_view;
mod placings;
mod streaks;
mod tally;
mod weekly;

pub use milestones::Reached;
pub use month_view::{DayStatus, ExcuseKind, MonthView};
pub use placings::Placings;
pub use streaks::{Run, StreakBreak, Streaks};
pub use tally::Tally;

use super::{
    Day, Month, MonthBits, Months, Need, PrunedDays, Span, Standing, programme::Count, user::Scene,
};

/// A user's days in one programme.
#[derive(Clone, Copy)]
pub struct Calendar<'a> {
    pub(super) scene: Scene<'a>,
    standing: &'a Standing,
    months: &'a Months,
    /// Excuses with a later serial are left out.
    excuses_known: u32,
    takes_revoked_as_signed: bool,
}

impl<'a> Calendar<'a> {
    pub(super) fn new(scene: Scene<'a>, standing: &'a Standing, months: &'a Months) -> Self {
        Self { scene, standing, months, excuses_known: u32::MAX, takes_revoked_as_signed: false }
    }

    /// With only the excuses that the standing has been settled with.
    pub(super) fn as_far_as_settled(self) -> Self {
        Self { excuses_known: self.standing.excuses_known, ..self }
    }

    pub(super) fn with_revoked_as_signed(self) -> Self {
        Self { takes_revoked_as_signed: true, ..self }
    }

    pub fn today(&self) -> Day {
        self.scene.today.date
    }

    pub fn standing(&self) -> &'a Standing {
        self.standing
    }

    pub fn streaks(self) -> Streaks<'a> {
        Streaks(self)
    }

    pub fn month(&self, month: Month) -> Result<MonthView, Need> {
        Ok(self.view(month, self.months.signed(month)?))
    }

    pub fn status(&self, date: Day) -> Result<DayStatus, Need> {
        Ok(self.month(date.month())?.status(date, self.today()))
    }

    /// Why a day would be excused if it were unsigned. Of several reasons, the first.
    pub fn excuse_on(&self, date: Day) -> Option<ExcuseKind> {
        let excuses = self.excuses_in(date.month());
        excuses.into_iter().find(|(_, days)| days.has(date.number())).map(|(kind, _)| kind)
    }

    pub fn tally(&self, span: Span) -> Result<Tally, Need> {
        let (first, last) = (span.from.month().max(Month::FIRST), span.to.month());
        self.months.require(first, last)?;
        let mut tally = Tally::default();
        for month in first.max(self.first_possible_month()).through(last) {
            tally = tally.and(self.month(month)?.within(span.days_of(month)));
        }
        Ok(tally)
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
        self.months.require(span.from.month(), span.to.month())?;
        let mut days = Vec::with_capacity(span.length() as usize);
        let (mut date, today) = (span.from, self.today());
        for month in span.months() {
            let view = self.month(month)?;
            for _ in 0..span.days_of(month).count() {
                days.push(describe(date, view.status(date, today)));
                date = date.next();
            }
        }
        Ok(days)
    }

    /// Every loaded or marked month that has a signed, frozen or revoked day, earliest first.
    pub fn used_months(&self) -> Result<Vec<MonthView>, Need> {
        let loaded = self.months.loaded().iter().map(|&(month, _)| month);
        let mut months: Vec<Month> = loaded.chain(self.standing.marks.keys().copied()).collect();
        months.sort_unstable();
        months.dedup();
        let mut views =
            months.into_iter().map(|month| self.month(month)).collect::<Result<Vec<_>, _>>()?;
        views.retain(|view| !view.recorded().is_empty());
        Ok(views)
    }

    pub fn days_this_week(&self) -> Result<u32, Need> {
        Ok(weekly::Week::of(self, self.today())?.signed)
    }

    /// The place on the ladder that this unsigned day would have, from 1.
    pub(super) fn place_of(&self, date: Day) -> Result<u32, Need> {
        let programme = self.scene.programme;
        let rewards = &programme.definition.rewards;
        let with_revoked = self.with_revoked_as_signed();
        let is_revoked = self.standing.marks_in(date.month()).revoked.has(date.number());
        let others = match (rewards.count, rewards.resets_monthly()) {
            (Count::Total, true) => {
                with_revoked.month(date.month())?.signed.count() - u32::from(is_revoked)
            }
            (Count::Total, false) => with_revoked
                .total(date.max(self.today()).month())?
                .saturating_sub(is_revoked.into()),
            (Count::Streak, true) => self.month(date.month())?.run_to(date.number() - 1),
            (Count::Streak, false) => self.streaks().run_before(date)?.length,
        };
        Ok(others + 1)
    }

    /// The signed days from the programme's first date to the end of a month, pruned ones too.
    pub(super) fn total(&self, last: Month) -> Result<u32, Need> {
        let open = self.scene.programme.definition.open_dates();
        let mut counted = Span { from: open.from, to: open.to.min(last.last_day()) };
        let mut pruned = 0;
        if let Some(kept_from) = self.kept_from().filter(|month| month.first_day() > open.from) {
            counted.from = kept_from.first_day();
            pruned = self.pruned_days().count;
        }
        Ok(pruned + self.tally(counted)?.count)
    }

    /// The days whose freezes an excuse has freed.
    pub(super) fn frozen_though_excused(&self, month: Month) -> MonthBits {
        let frozen = self.standing.marks_in(month).frozen;
        if frozen.is_empty() {
            return frozen;
        }
        frozen & self.view(month, MonthBits::NONE).excused
    }

    /// Like [`Self::month`], but a month that has not begun need not be loaded.
    fn month_or_later(&self, month: Month) -> Result<MonthView, Need> {
        match self.months.signed(month) {
            Err(_) if month > self.today().month() => Ok(self.view(month, MonthBits::NONE)),
            signed => Ok(self.view(month, signed?)),
        }
    }

    /// No earlier month has a day in it. One whose days were all revoked has only its marks.
    fn first_possible_month(&self) -> Month {
        let first_marked = self.standing.marks.keys().next().copied().unwrap_or(Month::LAST);
        self.months.first_possible().min(first_marked)
    }

    fn kept_from(&self) -> Option<Month> {
        self.standing.pruned.map(|pruned| pruned.kept_from)
    }

    fn pruned_days(&self) -> PrunedDays {
        match self.standing.pruned {
            Some(pruned) if self.takes_revoked_as_signed => pruned.with_revoked,
            Some(pruned) => pruned.signed,
            None => PrunedDays::default(),
        }
    }

    fn excuses_in(&self, month: Month) -> [(ExcuseKind, MonthBits); 4] {
        let excuses = &self.scene.programme.excuses;
        [
            (ExcuseKind::RestDay, excuses.rest_days(month, self.excuses_known)),
            (ExcuseKind::Everyone, excuses.everyones_days(month, self.excuses_known)),
            (ExcuseKind::Pause, self.standing.pauses.days_of(month)),
            (ExcuseKind::Travel, self.scene.profile.travel.excused.days_of(month)),
        ]
    }

    fn view(&self, month: Month, mut signed: MonthBits) -> MonthView {
        let marks = self.standing.marks_in(month);
        if self.takes_revoked_as_signed {
            signed |= marks.revoked;
        }
        let revoked = marks.revoked - signed;
        let open = self.scene.programme.definition.open_dates().days_of(month);
        let is_pruned = self.kept_from().is_some_and(|kept_from| month < kept_from);
        let mut excused = MonthBits::NONE;
        if !is_pruned {
            for (_, days) in self.excuses_in(month) {
                excused |= days;
            }
        }
        MonthView {
            month,
            signed,
            made_up: marks.made_up & signed,
            frozen: marks.frozen - signed,
            revoked,
            excused: (excused & open) - revoked,
            open,
            is_pruned,
        }
    }
}
