use serde::{Deserialize, Serialize};

/// What a user holds. No amount is negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wallet {
    pub points: i32,
    pub freezes: i32,
    pub make_up_cards: i32,
}

/// What a wallet gains or, where negative, loses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WalletChange {
    pub points: i32,
    pub freezes: i32,
    pub make_up_cards: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AdjustStatus {
    Adjusted,
    Insufficient,
    OverLimit,
}

impl Wallet {
    /// Applies as much of a change as the limits allow. Freezes held from before `max_freezes`
    /// was lowered are kept.
    pub fn apply(&mut self, change: WalletChange, max_freezes: i32) {
        let add = |held: i32, gain: i32| held.saturating_add(gain).max(0);
        self.points = add(self.points, change.points);
        self.freezes = add(self.freezes, change.freezes).min(max_freezes.max(self.freezes));
        self.make_up_cards = add(self.make_up_cards, change.make_up_cards);
    }

    /// Whether a change can be applied in full.
    pub fn judge(self, change: WalletChange, max_freezes: i32) -> AdjustStatus {
        let overdraws = |held: i32, gain: i32| held.saturating_add(gain) < 0;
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
}
