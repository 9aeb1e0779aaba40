use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Month, MonthBits, Now, Today, Wallet, Zone};

/// Everything about a user but their signed days.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    pub wallet: Wallet,
    /// The today of the last write. Freezes are settled for the days before it.
    pub open_day: Option<Today>,
    pub zone: Option<Zone>,
    /// The first and last month in which a check-in or make-up was paid. A dump reads these
    /// months with the account, since they may be newer than its scan.
    pub paid_months: Option<(Month, Month)>,
    pub marks: BTreeMap<Month, Marks>,
    pub pruned: Option<Pruned>,
}

/// The days of a month that were made up or frozen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marks {
    pub made_up: MonthBits,
    pub frozen: MonthBits,
}

/// What milestones must remember of pruned months, so that none pays again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pruned {
    pub kept_from: Month,
    pub longest_run: u32,
    /// The length of the run that ended on the last pruned day.
    pub last_run: u32,
}

impl Account {
    /// The user's date. It never goes back from the open day, and the open day never ends early.
    pub fn today(&self, now: &Now) -> Today {
        let own_rule = self.zone.as_ref().map(|zone| now.rule.in_zone(zone));
        let by_clock = own_rule.as_ref().map_or(now.today, |rule| rule.today(now.instant));
        match self.open_day {
            Some(open) if now.instant < open.ends_at || by_clock.date < open.date => {
                let in_zone = own_rule.as_ref().unwrap_or(&now.rule).end_of(open.date);
                Today { date: open.date, ends_at: open.ends_at.max(in_zone) }
            }
            _ => by_clock,
        }
    }

    pub fn marks_in(&self, month: Month) -> Marks {
        self.marks.get(&month).copied().unwrap_or_default()
    }

    pub(super) fn edit_marks(&mut self, month: Month, edit: impl FnOnce(&mut Marks)) {
        let mut marks = self.marks_in(month);
        edit(&mut marks);
        if marks == Marks::default() {
            self.marks.remove(&month);
        } else {
            self.marks.insert(month, marks);
        }
    }
}
