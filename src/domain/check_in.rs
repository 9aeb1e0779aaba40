use serde::{Deserialize, Serialize};

use super::{
    Change, Day, DayStatus, Decision, Event, EventKind, History, Milestone, MonthBits, Need,
    Policy, WalletChange,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CheckInStatus {
    CheckedIn,
    AlreadyCheckedIn,
    DateNotAllowed,
}

/// The result of a check-in. The order of the fields is the stored format of its receipt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckIn {
    pub status: CheckInStatus,
    pub date: Day,
    pub reward: Reward,
    pub change: WalletChange,
}

/// What signing a day earns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reward {
    /// The day's place on the ladder, from 1.
    pub streak: u32,
    /// Paid by the ladder; 0 for a make-up.
    pub daily_points: i32,
    pub milestones: Vec<Milestone>,
}

impl Reward {
    pub fn points(&self) -> i32 {
        let prizes = self.milestones.iter().map(|milestone| milestone.points);
        prizes.fold(self.daily_points, i32::saturating_add)
    }
}

impl History {
    /// `date` defaults to today. Only a late delivery may name an earlier one.
    pub fn check_in(
        &self,
        policy: &Policy,
        date: Option<Day>,
        may_be_late: bool,
    ) -> Result<Decision<CheckIn>, Need> {
        let date = date.unwrap_or(self.today.date);
        let refuse = |status| {
            let (reward, change) = (Reward::default(), WalletChange::NONE);
            Ok(Decision::refuse(CheckIn { status, date, reward, change }))
        };
        if !((may_be_late || date == self.today.date) && self.is_writable(date)?) {
            return refuse(CheckInStatus::DateNotAllowed);
        }
        let refund = match self.status(date)? {
            DayStatus::Signed | DayStatus::MadeUp => {
                return refuse(CheckInStatus::AlreadyCheckedIn);
            }
            // Only an import can show today as frozen, and no freeze was spent on it.
            DayStatus::Frozen if date < self.today.date => WalletChange::freezes(1),
            _ => WalletChange::NONE,
        };
        let reward = self.reward(policy, date)?;
        let (stored, change) = self.pay(policy, EventKind::CheckedIn, date, refund, &reward)?;
        Ok(stored.decide(CheckIn { status: CheckInStatus::CheckedIn, date, reward, change }))
    }

    /// What the next check-in pays: today's, or tomorrow's once today is signed.
    pub fn next_reward(&self, policy: &Policy) -> Result<Reward, Need> {
        let mut date = self.today.date;
        while self.is_signed(date)? {
            date = date.next();
        }
        self.reward(policy, date)
    }

    /// What checking in on this unsigned day earns.
    pub(super) fn reward(&self, policy: &Policy, date: Day) -> Result<Reward, Need> {
        let rewards = &policy.rewards;
        let streak = 1 + if rewards.resets_monthly() {
            self.month(date.month())?.run_to(date.number() - 1)
        } else {
            self.run_to(date.previous())?.length
        };
        let mut milestones = Vec::new();
        for milestone in &rewards.milestones {
            let times = milestone.times_reached(self, date)?;
            milestones.extend((0..times).map(|_| milestone.clone()));
        }
        Ok(Reward { streak, daily_points: rewards.points_for(streak), milestones })
    }

    /// Signs a day, settles its price or refund and pays its reward. Also returns what the wallet
    /// really gained.
    pub(super) fn pay(
        &self,
        policy: &Policy,
        kind: EventKind,
        date: Day,
        price_or_refund: WalletChange,
        reward: &Reward,
    ) -> Result<(Change, WalletChange), Need> {
        let (month, day) = (date.month(), MonthBits::day(date.number()));
        let mut change = Change::open(self)?;
        change.sign(month, day, if kind == EventKind::MadeUp { day } else { MonthBits::NONE })?;

        let account = &mut change.after.account;
        let (first, last) = account.paid_months.unwrap_or((month, month));
        account.paid_months = Some((first.min(month), last.max(month)));
        let before = account.wallet;
        let own = [price_or_refund, WalletChange::points(reward.daily_points)];
        for part in own.into_iter().chain(reward.milestones.iter().map(Milestone::prize)) {
            account.wallet.apply(part, policy.freezes.max);
        }
        let gained = account.wallet.since(before);

        change.events.push(Event {
            streak: Some(reward.streak),
            milestone_keys: reward.milestones.iter().map(|reached| reached.key.clone()).collect(),
            ..Event::new(kind, Some(date), gained)
        });
        Ok((change, gained))
    }
}
