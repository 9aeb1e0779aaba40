//! The reward policy, in the shape of its tables in the configuration file.

use serde::Deserialize;

use super::{Milestone, MilestoneKind, Month, quoted};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Policy {
    pub rewards: Rewards,
    pub freezes: Freezes,
    pub make_up: MakeUps,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rewards {
    /// With none, the nth day pays n.
    ladder: Option<Vec<i32>>,
    after_ladder: AfterLadder,
    reset: Reset,
    pub milestones: Vec<Milestone>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum AfterLadder {
    #[default]
    Hold,
    Repeat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reset {
    #[default]
    Monthly,
    Never,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Freezes {
    pub max: i32,
}

impl Default for Freezes {
    fn default() -> Self {
        Self { max: 2 }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MakeUps {
    pub window_days: i32,
    pub per_month: i32,
    /// With none, only a card pays for a make-up.
    pub price: Option<i32>,
}

impl Default for MakeUps {
    fn default() -> Self {
        Self { window_days: 30, per_month: 3, price: None }
    }
}

impl Rewards {
    /// What the day at this place in a row pays, counting from 1.
    pub fn points_for(&self, streak: u32) -> i32 {
        let Some(ladder) = &self.ladder else {
            return streak as i32;
        };
        let place = streak.saturating_sub(1) as usize;
        let rung = self.repeats_after().map_or(place, |length| place % length as usize);
        ladder.get(rung).or(ladder.last()).copied().unwrap_or(0)
    }

    pub fn repeats_after(&self) -> Option<u32> {
        let ladder = self.ladder.as_ref().filter(|_| self.after_ladder == AfterLadder::Repeat)?;
        Some(ladder.len() as u32)
    }

    pub fn resets_monthly(&self) -> bool {
        self.reset == Reset::Monthly
    }

    /// The first and last month on which the reward for a day of this one usually depends.
    pub fn months_for(&self, month: Month) -> (Month, Month) {
        let mut kinds = self.milestones.iter().map(|milestone| milestone.kind);
        let looks_back = !self.resets_monthly() || kinds.any(|kind| kind == MilestoneKind::Streak);
        (month.plus(-i32::from(looks_back)), month)
    }
}

impl Policy {
    /// Everything that makes no sense, each starting with the name of its setting.
    pub fn faults(&self) -> Vec<String> {
        let Rewards { ladder, after_ladder, milestones, .. } = &self.rewards;
        let MakeUps { window_days, per_month, price } = self.make_up;
        let rungs = ladder.as_deref().unwrap_or(&[0]);
        let checks = [
            (rungs.is_empty(), "rewards.ladder must have a rung; leave it out for 1, 2, 3, …"),
            (rungs.iter().any(|&points| points < 0), "rewards.ladder must not pay negative points"),
            (
                ladder.is_none() && *after_ladder == AfterLadder::Repeat,
                "rewards.after_ladder = \"repeat\" needs a rewards.ladder to repeat",
            ),
            (self.freezes.max < 0, "freezes.max must not be negative"),
            (window_days < 0, "make_up.window_days must not be negative"),
            (per_month < 0, "make_up.per_month must not be negative"),
            (price.is_some_and(|price| price < 0), "make_up.price must not be negative"),
        ];
        let failed = checks.into_iter().filter(|&(fails, _)| fails);
        let mut faults: Vec<String> = failed.map(|(_, fault)| fault.to_owned()).collect();
        for (index, milestone) in milestones.iter().enumerate() {
            let is_repeated = milestones[..index].iter().any(|other| other.key == milestone.key);
            if let Some(fault) = milestone.fault().or(is_repeated.then_some("key is used twice")) {
                faults.push(format!("rewards.milestones {}: {fault}", quoted(&milestone.key)));
            }
        }
        faults
    }
}
