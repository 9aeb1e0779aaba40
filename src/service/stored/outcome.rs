//! A write's answer as a receipt keeps it: all that its payload can show.

use serde::{Deserialize, Serialize};

use super::StoredAmounts;
use crate::{
    domain::{
        AdjustStatus, Day, Milestone, MilestoneKind,
        writes::{CheckIn, CheckInStatus, MakeUp, MakeUpStatus, Revocation, Reward},
    },
    store::Result,
};

const VERSION: u8 = 1;

pub trait Outcome: Sized {
    fn encode(&self) -> Vec<u8>;

    fn decode(bytes: &[u8]) -> Result<Self>;

    /// Whether a repeat could pay again however late it came, so that the key must never expire.
    fn is_kept_for_ever(&self) -> bool {
        false
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "CheckInStatus")]
enum StoredCheckInStatus {
    CheckedIn,
    AlreadyCheckedIn,
    DateNotAllowed,
    InProgress,
    NotOpen,
    Blocked,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "MakeUpStatus")]
enum StoredMakeUpStatus {
    MadeUp,
    AlreadyCheckedIn,
    DateNotAllowed,
    MonthlyLimitReached,
    CannotPay,
    Blocked,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "AdjustStatus")]
enum StoredAdjustStatus {
    Adjusted,
    Insufficient,
    OverLimit,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "MilestoneKind")]
enum StoredMilestoneKind {
    Streak,
    MonthStreak,
    MonthCount,
    FullMonth,
    Total,
}

/// A copy, since the definition may change.
#[derive(Serialize, Deserialize)]
struct StoredMilestone {
    key: String,
    #[serde(with = "StoredMilestoneKind")]
    kind: MilestoneKind,
    days: Option<u32>,
    repeat: bool,
    prize: StoredAmounts,
}

#[derive(Serialize, Deserialize)]
struct StoredReward {
    place: u32,
    daily_points: i32,
    milestones: Vec<StoredMilestone>,
}

#[derive(Serialize, Deserialize)]
struct StoredCheckIn(
    #[serde(with = "StoredCheckInStatus")] CheckInStatus,
    Day,
    StoredReward,
    StoredAmounts,
);

#[derive(Serialize, Deserialize)]
struct StoredMakeUp {
    #[serde(with = "StoredMakeUpStatus")]
    status: MakeUpStatus,
    date: Day,
    price: StoredAmounts,
    reward: StoredReward,
    change: StoredAmounts,
}

#[derive(Serialize, Deserialize)]
struct StoredAdjustment(#[serde(with = "StoredAdjustStatus")] AdjustStatus);

impl From<&Reward> for StoredReward {
    fn from(reward: &Reward) -> Self {
        let stored = |milestone: &Milestone| StoredMilestone {
            key: milestone.key.clone(),
            kind: milestone.kind,
            days: milestone.days,
            repeat: milestone.repeat,
            prize: milestone.prize().into(),
        };
        let milestones = reward.milestones.iter().map(stored).collect();
        Self { place: reward.place, daily_points: reward.daily_points, milestones }
    }
}

impl From<StoredReward> for Reward {
    fn from(StoredReward { place, daily_points, milestones }: StoredReward) -> Self {
        let milestone = |StoredMilestone { key, kind, days, repeat, prize }| {
            let StoredAmounts(points, freezes, make_up_cards) = prize;
            Milestone { key, kind, days, repeat, points, freezes, make_up_cards }
        };
        let milestones = milestones.into_iter().map(milestone).collect();
        Self { place, daily_points, milestones, ..Self::default() }
    }
}

impl Outcome for CheckIn {
    fn encode(&self) -> Vec<u8> {
        let stored =
            StoredCheckIn(self.status, self.date, (&self.reward).into(), self.change.into());
        super::encode(VERSION, &stored)
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        let StoredCheckIn(status, date, reward, change) = super::decode(VERSION, bytes)?;
        Ok(Self { status, date, reward: reward.into(), change: change.into() })
    }
}

impl Outcome for MakeUp {
    fn encode(&self) -> Vec<u8> {
        let stored = StoredMakeUp {
            status: self.status,
            date: self.date,
            price: self.price.into(),
            reward: (&self.reward).into(),
            change: self.change.into(),
        };
        super::encode(VERSION, &stored)
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        let StoredMakeUp { status, date, price, reward, change } = super::decode(VERSION, bytes)?;
        Ok(Self { status, date, price: price.into(), reward: reward.into(), change: change.into() })
    }
}

impl Outcome for AdjustStatus {
    fn encode(&self) -> Vec<u8> {
        super::encode(VERSION, &StoredAdjustment(*self))
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        super::decode(VERSION, bytes).map(|StoredAdjustment(status)| status)
    }

    fn is_kept_for_ever(&self) -> bool {
        *self == Self::Adjusted
    }
}

impl Outcome for Revocation {
    fn encode(&self) -> Vec<u8> {
        super::encode(VERSION, &(&self.dates, &self.unpaid_dates, StoredAmounts::from(self.change)))
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        let (dates, unpaid_dates, change): (_, _, StoredAmounts) = super::decode(VERSION, bytes)?;
        Ok(Self { dates, unpaid_dates, change: change.into() })
    }
}
