use serde::{Deserialize, Serialize};

use super::{
    Day, DayStatus, Decision, EventKind, History, MonthView, Need, Policy, Reward, WalletChange,
};

/// Refusals are checked in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MakeUpStatus {
    MadeUp,
    AlreadyCheckedIn,
    DateNotAllowed,
    MonthlyLimitReached,
    CannotPay,
}

/// The result of a make-up. The order of the fields is the stored format of its receipt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MakeUp {
    pub status: MakeUpStatus,
    pub date: Day,
    /// What it cost, in negative amounts.
    pub price: WalletChange,
    pub reward: Reward,
    pub change: WalletChange,
}

impl MonthView {
    pub fn make_ups_left(self, policy: &Policy) -> i32 {
        (policy.make_up.per_month - self.made_up.count() as i32).max(0)
    }
}

impl History {
    /// A `free` make-up has no price, window or limit.
    pub fn make_up(
        &self,
        policy: &Policy,
        date: Day,
        free: bool,
    ) -> Result<Decision<MakeUp>, Need> {
        let refuse = |status| {
            let (reward, none) = (Reward::default(), WalletChange::NONE);
            Ok(Decision::refuse(MakeUp { status, date, price: none, reward, change: none }))
        };
        if let Some(status) = self.make_up_refusal(policy, date, free)? {
            return refuse(status);
        }
        let wallet = self.account.wallet;
        let price = match policy.make_up.price {
            _ if free => WalletChange::NONE,
            _ if wallet.make_up_cards > 0 => WalletChange::make_up_cards(-1),
            Some(price) if wallet.points >= price => WalletChange::points(-price),
            _ => return refuse(MakeUpStatus::CannotPay),
        };
        let reward = Reward { daily_points: 0, ..self.reward(policy, date)? };
        let (stored, change) = self.pay(policy, EventKind::MadeUp, date, price, &reward)?;
        Ok(stored.decide(MakeUp { status: MakeUpStatus::MadeUp, date, price, reward, change }))
    }

    /// Whether the day and the monthly limit allow a make-up, whatever the wallet holds.
    pub fn can_make_up(&self, policy: &Policy, date: Day) -> Result<bool, Need> {
        Ok(self.make_up_refusal(policy, date, false)?.is_none())
    }

    fn make_up_refusal(
        &self,
        policy: &Policy,
        date: Day,
        free: bool,
    ) -> Result<Option<MakeUpStatus>, Need> {
        let view = self.month(date.month())?;
        let in_window = free || self.today.date.days_since(date) <= policy.make_up.window_days;
        Ok(match view.status(date, self.today.date) {
            DayStatus::Signed | DayStatus::MadeUp => Some(MakeUpStatus::AlreadyCheckedIn),
            DayStatus::Missed if in_window && self.is_writable(date)? => {
                let is_over = !free && view.make_ups_left(policy) == 0;
                is_over.then_some(MakeUpStatus::MonthlyLimitReached)
            }
            _ => Some(MakeUpStatus::DateNotAllowed),
        })
    }
}
