use smallvec::SmallVec;

use super::{Change, Decision, settle};
use crate::domain::{
    Board, Calendar, Day, Event, EventKind, History, Month, MonthBits, MonthPoints, Months, Need,
    Participant, Placings, Span, Standing, Wallet, WalletChange, calendar::Reached, user::Scene,
};

/// A user in one programme, while a write works on them.
#[derive(Clone)]
pub(super) struct Draft<'a> {
    history: &'a History,
    pub scene: Scene<'a>,
    pub standing: Standing,
    pub months: Months,
    pub points: i32,
    pub make_up_cards: i32,
    pub events: SmallVec<[Event; 1]>,
}

impl<'a> Draft<'a> {
    pub fn as_stored(user: Participant<'a>) -> Self {
        Self {
            history: user.history,
            scene: user.scene,
            standing: user.track.standing.clone(),
            months: user.track.months.clone(),
            points: user.scene.profile.points,
            make_up_cards: user.scene.profile.make_up_cards,
            events: SmallVec::new(),
        }
    }

    /// With all that has fallen due since the last write. Nearly every write starts here.
    pub fn settled(user: Participant<'a>) -> Result<Self, Need> {
        let mut draft = Self::as_stored(user);
        settle::for_writing(&mut draft)?;
        Ok(draft)
    }

    pub fn into_change(self) -> Change {
        let mut change = Change::open(self.history);
        change.add(self);
        change
    }

    pub fn decide<T>(self, outcome: T) -> Decision<T> {
        self.into_change().decide(outcome)
    }

    pub fn calendar(&self) -> Calendar<'_> {
        Calendar::new(self.scene, &self.standing, &self.months).as_far_as_settled()
    }

    pub fn wallet(&self) -> Wallet {
        let (points, make_up_cards) = (self.points, self.make_up_cards);
        Wallet { points, freezes: self.standing.freezes, make_up_cards }
    }

    /// Changes the wallet as far as its limits allow, and returns how far that was.
    pub fn pay(&mut self, change: WalletChange) -> WalletChange {
        let mut wallet = self.wallet();
        let applied = wallet.apply(change, self.scene.programme.max_freezes());
        self.points = wallet.points;
        self.standing.freezes = wallet.freezes;
        self.make_up_cards = wallet.make_up_cards;
        applied
    }

    /// An event of this programme's, not yet recorded.
    pub fn event(&self, kind: EventKind, date: Day, change: WalletChange) -> Event {
        Event { date: Some(date), ..Event::new(kind, Some(self.scene.programme.id), change) }
    }

    pub fn record(&mut self, kind: EventKind, date: Day, change: WalletChange) {
        let event = self.event(kind, date, change);
        self.events.push(event);
    }

    /// Signs those of these days that are unsigned. Returns the frozen
    /// ones among them, whose freezes the caller must free.
    pub fn sign(
        &mut self,
        month: Month,
        days: MonthBits,
        made_up: MonthBits,
    ) -> Result<MonthBits, Need> {
        let signed = self.months.signed(month)?;
        let added = days - signed;
        let thawed = self.standing.marks_in(month).frozen & added;
        self.months.set(month, signed | added);
        self.standing.edit_marks(month, |marks| {
            marks.frozen -= added;
            marks.revoked -= added;
            marks.made_up = (marks.made_up - added) | (made_up & added);
        });
        self.standing
            .amounts
            .retain(|(date, _)| date.month() != month || !added.has(date.number()));
        Ok(thawed)
    }

    /// Covers a day with a freeze that the caller has found for it.
    pub fn freeze(&mut self, date: Day) {
        self.standing.edit_marks(date.month(), |marks| marks.frozen |= MonthBits::of(date));
        self.record(EventKind::FreezeUsed, date, WalletChange::freezes(-1));
    }

    /// Moves the freeze that a day no longer needs to the missed day that ended its streak. Tells
    /// whether there was one before `today`; if not, the caller gives the freeze back.
    pub fn pass_freeze_on(&mut self, date: Day, today: Day) -> Result<bool, Need> {
        if self.scene.programme.is_weekly() {
            return Ok(false);
        }
        let streaks = self.calendar().streaks();
        let gap = streaks.first_gap(Span { from: date, to: today.previous() }, 0)?;
        let Some(Span { from: missed, .. }) = gap else { return Ok(false) };
        if !streaks.was_broken_by(missed)? {
            return Ok(false);
        }
        self.record(EventKind::FreezeReturned, date, WalletChange::freezes(1));
        self.freeze(missed);
        Ok(true)
    }

    /// Passes the freeze on, or else gives it back.
    pub fn free_freeze(&mut self, date: Day, today: Day) -> Result<(), Need> {
        if !self.pass_freeze_on(date, today)? {
            let returned = self.pay(WalletChange::freezes(1));
            self.record(EventKind::FreezeReturned, date, returned);
        }
        Ok(())
    }

    pub fn free_excused_freezes(&mut self, today: Day) -> Result<(), Need> {
        let mut freed = Vec::new();
        for &month in self.standing.marks.keys() {
            freed.extend(self.calendar().frozen_though_excused(month).dates(month));
        }
        for date in freed {
            self.standing.edit_marks(date.month(), |marks| marks.frozen -= MonthBits::of(date));
            // A bit that another program has set frees nothing.
            if !self.months.is_signed(date)? {
                self.free_freeze(date, today)?;
            }
        }
        Ok(())
    }

    /// Makes a change to the days of a span, and notes the milestones that it reaches as owed.
    pub fn owe_milestones_of<T>(
        &mut self,
        mut changed: Span,
        change: impl FnOnce(&mut Self) -> Result<T, Need>,
    ) -> Result<T, Need> {
        if self.scene.programme.definition.rewards.milestones.is_empty() {
            return change(self);
        }
        let before = self.clone();
        let outcome = change(self)?;
        // A freeze that has moved on has changed a later day.
        let later = self.events[before.events.len()..].iter().filter_map(|event| event.date);
        changed.to = later.fold(changed.to, Day::max);
        let reached = Reached::between(before.calendar(), self.calendar(), changed)?;
        self.standing.owed.extend(reached.keys);
        for month in reached.full_months {
            self.standing.edit_marks(month, |marks| marks.was_full = true);
        }
        Ok(outcome)
    }

    /// Counts a day's pay on the board of its month's points.
    pub fn score_points(&mut self, date: Day, points: i32) {
        let Some(board_since) = self.scene.programme.board_since(Board::MonthPoints) else {
            return;
        };
        let (month, first_kept) = (date.month(), Placings::months(self.scene.now).0);
        let empty = MonthPoints { month, board_since, points: 0, days: MonthBits::NONE };
        let mut score = self.standing.points_in(month, board_since).copied().unwrap_or(empty);
        score.points = score.points.saturating_add(points);
        score.days |= MonthBits::of(date);

        let scores = &mut self.standing.month_points;
        scores.retain(|other| other.board_since == board_since && other.month != month);
        if month >= first_kept {
            scores.push(score);
        }
        scores.sort_by_key(|score| score.month);
        scores.drain(..scores.len().saturating_sub(MonthPoints::MOST_KEPT));
    }

    /// Takes a day's pay off that board, if it was counted.
    pub fn unscore_points(&mut self, date: Day, points: i32) {
        for score in &mut self.standing.month_points {
            if score.month == date.month() && score.days.has(date.number()) {
                score.points = score.points.saturating_sub(points);
                score.days -= MonthBits::of(date);
            }
        }
    }
}
