//! What a write decides, and the steps that writes share.

use smallvec::SmallVec;

use super::{
    AdjustStatus, Event, EventKind, History, Month, MonthBits, Need, Now, Policy, Span, Today,
    WalletChange, Zone,
};

/// The answer to a write, and what to store. A refusal stores nothing.
#[derive(Debug)]
pub struct Decision<T> {
    pub outcome: T,
    pub change: Option<Change>,
}

impl<T> Decision<T> {
    pub fn refuse(outcome: T) -> Self {
        Self { outcome, change: None }
    }
}

/// A user's next state, with the events that lead to it.
#[derive(Debug)]
pub struct Change {
    pub after: History,
    pub events: SmallVec<[Event; 1]>,
    pub removal: Option<Removal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    /// The months before this one.
    MonthsBefore(Month),
    /// All months, the account and the receipts.
    Everything,
}

impl Change {
    /// Starts a change by storing the freezes that have fallen due, and making today the open day.
    pub(super) fn open(before: &History) -> Result<Self, Need> {
        let due = before.due_freezes()?;
        let (mut after, mut events) = (before.clone(), SmallVec::new());
        for &date in due {
            after.account.wallet.freezes -= 1;
            let day = MonthBits::day(date.number());
            after.account.edit_marks(date.month(), |marks| marks.frozen |= day);
            events.push(Event::new(EventKind::FreezeUsed, Some(date), WalletChange::freezes(-1)));
        }
        after.account.open_day = Some(after.today);
        after.due_freezes.take();
        Ok(Self { after, events, removal: None })
    }

    /// Signs days of a month, as made up where they are among `made_up`.
    pub(super) fn sign(
        &mut self,
        month: Month,
        days: MonthBits,
        made_up: MonthBits,
    ) -> Result<(), Need> {
        let signed = self.after.signed(month)?;
        let added = days - signed;
        self.after.set_month(month, signed | added);
        self.after.account.edit_marks(month, |marks| {
            marks.frozen = marks.frozen - added;
            marks.made_up = (marks.made_up - added) | (made_up & added);
        });
        Ok(())
    }

    pub(super) fn decide<T>(self, outcome: T) -> Decision<T> {
        Decision { outcome, change: Some(self) }
    }
}

impl History {
    pub fn adjust_wallet(
        &self,
        policy: &Policy,
        by: WalletChange,
    ) -> Result<Decision<AdjustStatus>, Need> {
        let status = self.wallet()?.judge(by, policy.freezes.max);
        if status != AdjustStatus::Adjusted {
            return Ok(Decision::refuse(status));
        }
        let mut change = Change::open(self)?;
        change.after.account.wallet.apply(by, policy.freezes.max);
        change.events.push(Event::new(EventKind::WalletAdjusted, None, by));
        Ok(change.decide(status))
    }

    /// Today keeps its date and is never shortened, so that a change of zone neither breaks a
    /// streak nor pays a day twice. A user with no recent days has neither to lose.
    pub fn set_zone(&self, zone: &Zone, now: &Now) -> Result<Decision<()>, Need> {
        if self.account.zone.as_ref() == Some(zone) {
            return Ok(Decision::refuse(()));
        }
        let Today { date, ends_at } = self.today;
        let week_ago = date.plus(-7).unwrap_or(date);
        let recent = Span { from: week_ago, to: date.month().plus(1).last_day() };
        self.require(recent.from.month(), recent.to.month())?;
        let mut is_active = false;
        for month in recent.from.month().through(recent.to.month()) {
            is_active |= !(self.month(month)?.covered() & recent.days_of(month)).is_empty();
        }
        let rule = now.rule.in_zone(zone);
        let mut change = Change::open(self)?;
        change.after.today = if is_active {
            Today { date, ends_at: ends_at.max(rule.end_of(date)) }
        } else {
            rule.today(now.instant)
        };
        change.after.account.open_day = Some(change.after.today);
        change.after.account.zone = Some(zone.clone());
        Ok(change.decide(()))
    }
}
