//! The ladder of daily points, and what multiplies them.

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use super::{Milestone, date_text};
use crate::domain::Day;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rewards {
    /// With none, the nth day pays n.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) ladder: Option<Vec<i32>>,
    after_ladder: AfterLadder,
    /// Its default depends on whether the ladder counts weeks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) reset: Option<Reset>,
    pub count: Count,
    pub milestones: Vec<Milestone>,
    pub boosts: Vec<Boost>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum AfterLadder {
    #[default]
    Hold,
    Repeat,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Reset {
    Monthly,
    Never,
}

/// What gives a day its place on the ladder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Count {
    #[default]
    Streak,
    Total,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Boost {
    pub key: String,
    pub percent: i32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tier: Option<String>,
    #[serde(default, with = "date_text", skip_serializing_if = "Option::is_none")]
    pub from: Option<Day>,
    #[serde(default, with = "date_text", skip_serializing_if = "Option::is_none")]
    pub to: Option<Day>,
}

impl Rewards {
    /// The rung that a place lands on, after repeating or holding. Both count from 1.
    pub fn rung_for(&self, place: u32) -> u32 {
        match &self.ladder {
            None => place,
            Some(ladder) if self.repeats() => place.saturating_sub(1) % ladder.len() as u32 + 1,
            Some(ladder) => place.min(ladder.len() as u32),
        }
    }

    /// What a place pays before boosts.
    pub fn points_for(&self, place: u32) -> i32 {
        match &self.ladder {
            None => place as i32,
            Some(ladder) => ladder[self.rung_for(place).saturating_sub(1) as usize],
        }
    }

    /// The daily points, and the keys of the boosts that are in them.
    pub fn boosted(&self, place: u32, date: Day, tier: Option<&str>) -> (i32, Vec<String>) {
        let points = self.points_for(place);
        let boosts: Vec<&Boost> =
            self.boosts.iter().filter(|boost| boost.applies(date, tier)).collect();
        if boosts.is_empty() {
            return (points, Vec::new());
        }
        // Exact however many apply, so that the points are rounded once.
        let product = boosts.iter().fold(BigInt::from(points), |sum, boost| sum * boost.percent);
        let points = product / BigInt::from(100).pow(boosts.len() as u32);
        let keys = boosts.iter().map(|boost| boost.key.clone()).collect();
        (points.try_into().unwrap_or(i32::MAX), keys)
    }

    pub fn repeats_after(&self) -> Option<u32> {
        let ladder = self.ladder.as_ref().filter(|_| self.repeats())?;
        Some(ladder.len() as u32)
    }

    pub fn resets_monthly(&self) -> bool {
        self.reset != Some(Reset::Never)
    }

    pub(super) fn repeats(&self) -> bool {
        self.after_ladder == AfterLadder::Repeat
    }
}

impl Boost {
    fn applies(&self, date: Day, tier: Option<&str>) -> bool {
        self.from.is_none_or(|from| from <= date)
            && self.to.is_none_or(|to| date <= to)
            && (self.tier.is_none() || self.tier.as_deref() == tier)
    }
}

#[cfg(test)]
mod tests {
    use crate::domain::example::{date, definition};

    #[test]
    fn a_ladder_holds_or_repeats() {
        let holds = definition("rewards.ladder = [1, 2, 9]").rewards;
        let repeats =
            definition("rewards = { ladder = [1, 2, 9], after_ladder = 'repeat' }").rewards;
        assert_eq!((holds.rung_for(32), holds.points_for(32)), (3, 9));
        assert_eq!((repeats.rung_for(32), repeats.points_for(32)), (2, 2));
    }

    #[test]
    fn boosts_multiply_and_round_down_once() {
        let rewards = definition(
            "rewards.ladder = [5]\nrewards.boosts = [
                { key = 'vip', percent = 150, tier = 'vip' },
                { key = 'june', percent = 150, from = 2026-06-01, to = 2026-06-30 }]",
        )
        .rewards;
        assert_eq!(rewards.boosted(1, date("07-01"), None).0, 5);
        assert_eq!(rewards.boosted(1, date("06-30"), Some("gold")), (7, vec!["june".into()]));
        assert_eq!(rewards.boosted(1, date("06-30"), Some("vip")).0, 11);
    }
}
