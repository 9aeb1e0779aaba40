//! Changes that pay nothing: importing, pruning and erasing.

use super::{
    Account, Change, Decision, Event, EventKind, History, Month, MonthBits, MonthView, Need, Now,
    Pruned, Removal, Wallet,
};

impl History {
    /// Adds days from elsewhere, never changing a signed one. The outcome is how many days changed.
    pub fn import(&self, months: impl Iterator<Item = MonthView>) -> Result<Decision<u32>, Need> {
        let mut change = Change::open(self)?;
        let mut changed = 0;
        for MonthView { month, signed, made_up, frozen } in months {
            let before = change.after.month(month)?;
            let frozen = frozen - before.covered();
            change.sign(month, signed, made_up)?;
            if frozen != MonthBits::NONE {
                change.after.account.edit_marks(month, |marks| marks.frozen |= frozen);
            }
            changed += (signed - before.signed).count() + frozen.count();
        }
        // Without an account there is no day to hold open, and the months alone cost less.
        if self.account.open_day.is_none() {
            change.after.account.open_day = None;
        }
        Ok(if changed == 0 { Decision::refuse(0) } else { change.decide(changed) })
    }

    /// Drops the months before `horizon` that the live streak does not reach. The outcome is how
    /// many of them had a day in them.
    pub fn prune(&self, horizon: Month) -> Result<Decision<u32>, Need> {
        let streak_start = self.streak()?.start;
        let kept_from = streak_start.map_or(horizon, |start| start.month().min(horizon));
        let mut change = Change::open(self)?;
        self.require(Month::FIRST, kept_from.plus(-1))?;
        let dropped =
            self.used_months()?.iter().filter(|view| view.month < kept_from).count() as u32;
        if dropped == 0 {
            return Ok(Decision::refuse(0));
        }
        let tally = change.after.tally_since_pruning(kept_from.plus(-1))?;
        let account = &mut change.after.account;
        let (longest_run, last_run) = (tally.longest_run, tally.last_run);
        if account.pruned.is_none_or(|earlier| earlier.kept_from < kept_from) {
            account.pruned = Some(Pruned { kept_from, longest_run, last_run });
        }
        account.marks = account.marks.split_off(&kept_from);
        let still_paid = account.paid_months.filter(|&(_, last)| last >= kept_from);
        account.paid_months = still_paid.map(|(first, last)| (first.max(kept_from), last));
        change.removal = Some(Removal::MonthsBefore(kept_from));
        Ok(change.decide(dropped))
    }

    /// The last event takes back the wallet, so that the ledger adds up to nothing.
    pub fn erase(&self, now: &Now) -> Result<Decision<()>, Need> {
        let Change { after, mut events, .. } = Change::open(self)?;
        let lost = Wallet::default().since(after.account.wallet);
        events.push(Event::new(EventKind::UserErased, None, lost));
        let after = Self::new(Account::default(), now);
        Ok(Change { after, events, removal: Some(Removal::Everything) }.decide(()))
    }
}
