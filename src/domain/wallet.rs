/// What a user holds, with one programme's freezes. Only a revocation takes points below zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wallet {
    pub points: i32,
    pub freezes: i32,
    pub make_up_cards: i32,
}

/// What a wallet gains or, where negative, loses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WalletChange {
    pub points: i32,
    pub freezes: i32,
    pub make_up_cards: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AdjustStatus {
    Adjusted,
    Insufficient,
    OverLimit,
}

impl Wallet {
    /// Applies as much of a change as the limits allow. Freezes held from before `max_freezes`
    /// was lowered are kept. Returns what was applied.
    pub fn apply(&mut self, change: WalletChange, max_freezes: i32) -> WalletChange {
        let before = *self;
        let add = |held: i32, gain: i32| held.saturating_add(gain).max(0);
        self.points = self.points.saturating_add(change.points);
        self.freezes = add(self.freezes, change.freezes).min(max_freezes.max(self.freezes));
        self.make_up_cards = add(self.make_up_cards, change.make_up_cards);
        self.since(before)
    }

    /// Whether a change can be applied in full.
    pub fn judge(self, change: WalletChange, max_freezes: i32) -> AdjustStatus {
        let overdraws = |held: i32, gain: i32| gain < 0 && held.saturating_add(gain) < 0;
        let mut after = self;
        after.apply(change, max_freezes);
        if overdraws(self.points, change.points)
            || overdraws(self.freezes, change.freezes)
            || overdraws(self.make_up_cards, change.make_up_cards)
        {
            AdjustStatus::Insufficient
        } else if after.since(self) != change {
            AdjustStatus::OverLimit
        } else {
            AdjustStatus::Adjusted
        }
    }

    pub fn since(self, before: Self) -> WalletChange {
        WalletChange {
            points: self.points.saturating_sub(before.points),
            freezes: self.freezes.saturating_sub(before.freezes),
            make_up_cards: self.make_up_cards.saturating_sub(before.make_up_cards),
        }
    }
}

impl WalletChange {
    pub const NONE: Self = Self { points: 0, freezes: 0, make_up_cards: 0 };

    pub fn points(points: i32) -> Self {
        Self { points, ..Self::NONE }
    }

    pub fn freezes(freezes: i32) -> Self {
        Self { freezes, ..Self::NONE }
    }

    pub fn make_up_cards(make_up_cards: i32) -> Self {
        Self { make_up_cards, ..Self::NONE }
    }

    pub fn reversed(self) -> Self {
        Self {
            points: self.points.saturating_neg(),
            freezes: self.freezes.saturating_neg(),
            make_up_cards: self.make_up_cards.saturating_neg(),
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            points: self.points.saturating_add(other.points),
            freezes: self.freezes.saturating_add(other.freezes),
            make_up_cards: self.make_up_cards.saturating_add(other.make_up_cards),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_debt_refuses_only_a_change_that_takes_more_points() {
        let wallet = Wallet { points: -65, freezes: 1, make_up_cards: 0 };
        let judge = |change| wallet.judge(change, 2);
        assert_eq!(judge(WalletChange::points(-1)), AdjustStatus::Insufficient);
        assert_eq!(judge(WalletChange::points(10)), AdjustStatus::Adjusted);
        assert_eq!(judge(WalletChange::freezes(-1)), AdjustStatus::Adjusted);
        assert_eq!(judge(WalletChange::freezes(2)), AdjustStatus::OverLimit);
    }
}
